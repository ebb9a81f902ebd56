import type { Command } from "commander";
import { type Check, checkUp } from "../../host/link/checkup.js";
import { openPort } from "../../host/node/towers/ports.js";
import { exitStatusOfFailure, interruptSignal } from "../interrupt.js";
import { example, jsonOption, portOption, type SharedFlags } from "../options.js";
import { printJson } from "../output.js";

const INDENT = " ".repeat(19);

export function define(command: Command): void {
  command
    .description("check the port, the tower, the brick, its firmware, its battery and the link, and say what to do")
    .addOption(portOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc doctor --port /dev/ttyUSB0"))
    .action(doctor);
}

async function doctor({ port, json }: SharedFlags): Promise<void> {
  const checks: Check[] = [];
  for await (const check of checkUp(() => openPort(port), { signal: interruptSignal() })) {
    checks.push(check);
    const heading = `${check.ok ? "ok     " : "PROBLEM"}  ${check.name}`.padEnd(INDENT.length);
    if (!json) console.log(heading + check.text.replaceAll("\n", `\n${INDENT}`));
  }
  const failure = checks.find(({ ok }) => !ok);
  if (json) printJson({ ok: !failure, problem: failure?.problem, error: failure?.text, checks });
  else if (!failure) console.log("All is well.");
  if (failure) process.exitCode = exitStatusOfFailure();
}
