// The built `rcxc` command, in a process of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { packageFile } from "../../host/node/disk.js";

/** `finishing` is the test's own `onTestFinished`, which tests that run side by side have to pass. */
export function startRcxc(args, { cwd = packageFile(), env = {}, input = "", finishing = onTestFinished } = {}) {
  // RCX_PORT is left out, so that no test can reach the real tower of whoever runs it.
  // Extra certificates only slow the start of each process.
  const { RCX_PORT: _, NODE_EXTRA_CA_CERTS: __, ...inherited } = process.env;
  const child = spawn(process.execPath, [packageFile("bin", "rcxc.js"), ...args], {
    cwd,
    env: { ...inherited, ...env },
  });
  child.stdin.on("error", () => undefined).end(input);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const ended = once(child, "close").then(([status]) => ({ status, ...output }));
  finishing(async () => {
    child.kill();
    await ended;
  });

  /** The match, once the stream has one. */
  async function printed(pattern, stream = "stdout") {
    while (!pattern.test(output[stream])) {
      const more = await Promise.race([once(child[stream], "data"), ended.then(() => undefined)]);
      if (!more) throw new Error(`rcxc ended without printing ${pattern}:\n${output.stdout}${output.stderr}`);
    }
    return pattern.exec(output[stream]);
  }
  function interrupt() {
    child.kill("SIGINT");
    return ended;
  }
  return { ended, printed, interrupt };
}

export const rcxc = (args, options) => startRcxc(args, options).ended;
