// Which process has a port. The system tells only of the user's own processes, and Windows does not tell at all.
import { execFile } from "node:child_process";
import { readdir, readFile, readlink, realpath } from "node:fs/promises";
import { basename } from "node:path";
import { decodeText } from "../../../common/decode-text.js";
import type { PortHolder } from "../../link/problems.js";

const TOOL_TIMEOUT_MS = 2000;
const RCXC = /^rcxc(\.js)?$/;

export async function holderOf(path: string): Promise<PortHolder | undefined> {
  try {
    if (process.platform === "linux") return await holderOnLinux(await realpath(path));
    if (process.platform === "darwin") return await holderOnMac(path);
  } catch {
    // The port is busy all the same, and that is what the user has to hear.
  }
  return undefined;
}

async function holderOnLinux(device: string): Promise<PortHolder | undefined> {
  const pids = (await readdir("/proc")).filter((name) => /^\d+$/.test(name));
  const uses = await Promise.all(pids.map((pid) => useBy(pid, device).catch(() => "none")));
  // Whoever serves a pseudo-terminal has it open too, but has not locked it.
  const pid = pids[uses.indexOf("locked")] ?? pids[uses.indexOf("open")];
  if (pid === undefined) return undefined;
  const words = decodeText(await readFile(`/proc/${pid}/cmdline`)).split("\0");
  return { pid: Number(pid), name: nameOf(words) };
}

async function useBy(pid: string, device: string): Promise<"locked" | "open" | "none"> {
  const descriptors = await readdir(`/proc/${pid}/fd`);
  const targets = await Promise.all(descriptors.map((it) => readlink(`/proc/${pid}/fd/${it}`).catch(() => "")));
  const onDevice = descriptors.filter((_, index) => targets[index] === device);
  for (const descriptor of onDevice) {
    const details = decodeText(await readFile(`/proc/${pid}/fdinfo/${descriptor}`));
    if (/^lock:/m.test(details)) return "locked";
  }
  return onDevice.length > 0 ? "open" : "none";
}

async function holderOnMac(path: string): Promise<PortHolder | undefined> {
  // A port has two names there, and whoever has one blocks the other.
  const names = ["cu", "tty"].map((prefix) => path.replace(/^\/dev\/(cu|tty)\./, `/dev/${prefix}.`));
  const [pid] = /^\d+$/m.exec(await outputOf("lsof", ["-t", "--", ...names])) ?? [];
  if (pid === undefined) return undefined;
  const command = await outputOf("ps", ["-o", "command=", "-p", pid]);
  return { pid: Number(pid), name: nameOf(command.trim().split(" ")) };
}

/** The status is ignored, since lsof fails if any one of its files is not open. */
function outputOf(tool: string, args: readonly string[]): Promise<string> {
  return new Promise((resolve) => execFile(tool, args, { timeout: TOOL_TIMEOUT_MS }, (_, output) => resolve(output)));
}

/** Such as "rcxc watch" or "minicom". */
function nameOf(words: readonly string[]): string {
  const at = words.findIndex((word) => RCXC.test(basename(word)));
  return at < 0 ? basename(words[0]) : `rcxc ${words[at + 1] ?? ""}`.trim();
}
