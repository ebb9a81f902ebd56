// Node cannot make a pseudo-terminal, so socat does.
import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { causeOf, systemCode, UserError } from "../../../common/user-error.js";
import type { Endpoint } from "./endpoint.js";
import type { RealTimeTower } from "./real-time.js";

const NO_SOCAT =
  'A pseudo-terminal needs socat, which is not installed. Install it ("apt install socat", "brew install socat"), or use --tcp.';
const FOLDER_PREFIX = "rcxc-pty-";
const LINK = "tower";
const POLL_MS = 10;

export async function servePty(tower: RealTimeTower, path: string): Promise<Endpoint> {
  // socat reads commas and colons in a path as options, so it gets a plain name in a folder of its own.
  const folder = mkdtempSync(join(tmpdir(), FOLDER_PREFIX));
  const terminal = join(folder, LINK);
  // Detached, so that Ctrl-C reaches only rcxc, which then cleans up. If rcxc dies, socat ends with its input.
  const socat = spawn("socat", [`pty,raw,echo=0,link=${LINK}`, "stdio"], {
    cwd: folder,
    stdio: ["pipe", "pipe", "inherit"],
    detached: true,
  });
  const failure = new Promise<never>((_, reject) => {
    socat.on("error", (error) =>
      reject(new UserError(systemCode(error) === "ENOENT" ? NO_SOCAT : `Cannot run socat: ${causeOf(error)}.`)),
    );
    socat.on("exit", () =>
      reject(new UserError("socat has ended, and the pseudo-terminal with it. Start again, or use --tcp.")),
    );
  });
  socat.stdin.on("error", () => socat.kill());
  const close = (): void => {
    socat.kill();
    if (linkTarget(path) === terminal) rmSync(path);
    rmSync(folder, { recursive: true, force: true });
  };

  try {
    do await Promise.race([sleep(POLL_MS), failure]);
    while (!existsSync(terminal));
    link(terminal, path);
  } catch (error) {
    close();
    throw error;
  }
  tower.plug(socat.stdout, socat.stdin);
  return { portName: path, failure, close };
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** Replaces nothing but the dead link of an earlier run that was killed. */
function link(terminal: string, path: string): void {
  try {
    if (linkTarget(path)?.includes(FOLDER_PREFIX) && !existsSync(path)) rmSync(path);
    symlinkSync(terminal, path);
  } catch (error) {
    const cause = systemCode(error) === "EEXIST" ? "something is there already" : causeOf(error);
    throw new UserError(`Cannot make the pseudo-terminal ${path}: ${cause}. Choose another path.`);
  }
}
