import { once } from "node:events";
import { statSync } from "node:fs";
import type { Command } from "commander";
import { causeOf, UserError } from "../../common/user-error.js";
import { readLog, refuseChange } from "../../host/dashboard/replay/read-log.js";
import { serve } from "../../host/node/dashboard/server.js";
import { startOf } from "../../host/node/disk.js";
import { interruptSignal } from "../interrupt.js";
import { example, jsonOption, type SharedFlags, uiPortOption } from "../options.js";
import { printResult } from "../output.js";

/** This holds more lines than a replay shows. */
const MOST_BYTES = 100_000_000;

export function define(command: Command): void {
  command
    .description("play a logged run in the dashboard, until Ctrl-C")
    .argument("<log>", "a file that --events wrote")
    .addOption(uiPortOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc sim world.yaml --events run.jsonl\n  rcxc replay run.jsonl"))
    .action(run);
}

async function run(file: string, flags: SharedFlags): Promise<void> {
  const replay = readLog(file, textOf(file));
  for (const note of replay.notes) console.error(`warning: ${note}`);
  const signal = interruptSignal();
  const server = await serve({ state: () => ({ replay }), handle: refuseChange }, flags.uiPort);
  printResult(flags, { url: server.url }, `The replay is at ${server.url} until you press Ctrl-C.`);
  if (!signal.aborted) await once(signal, "abort");
  server.close();
}

function textOf(file: string): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error("it is not a file");
    return startOf(file, Math.min(stats.size, MOST_BYTES)).toString();
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${causeOf(error)}. Name a log that --events wrote.`);
  }
}
