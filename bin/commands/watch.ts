import { clearScreenDown, moveCursor } from "node:readline";
import type { Command } from "commander";
import { UserError } from "../../common/user-error.js";
import { SensorType, type Target } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { Identification } from "../../host/link/inspect/identification.js";
import { Inspector } from "../../host/link/inspect/snapshot.js";
import { NoReplyError } from "../../host/link/problems.js";
import { disk } from "../../host/node/disk.js";
import { type IdentifiedFile, loadForBrick } from "../../host/programs/load-for-brick.js";
import { withBrick } from "../connection.js";
import { isCancellation } from "../interrupt.js";
import { debugOption, example, jsonOption, portOption, type SharedFlags, wholeNumber } from "../options.js";
import { printResult } from "../output.js";
import { describeSnapshot, fitScreen } from "../snapshot-text.js";

/** A robot that drives about is often out of sight for a while. */
const SILENCE_LIMIT_MS = 60_000;

interface Flags extends SharedFlags {
  readonly light?: readonly number[];
  readonly once?: boolean;
}

export function define(command: Command): void {
  command
    .description("show the brick's sensors and outputs, and its program's variables and lines, until Ctrl-C")
    .argument("[file]", "the program in the selected slot, as .ts or .rcx")
    .addOption(portOption())
    .option("--light <1,3>", "first power the light sensors on these inputs", (text) =>
      text.split(",").map(wholeNumber(1, 3)),
    )
    .option("--once", "print one reading of everything, and end")
    .addOption(debugOption())
    .addOption(jsonOption().implies({ once: true }))
    .addHelpText("after", example("rcxc watch agv.ts"))
    .action(watch);
}

async function watch(file: string | undefined, flags: Flags): Promise<void> {
  const program = file === undefined ? undefined : await loadForBrick(disk, file, flags.debug);
  await withBrick(flags, async (brick, signal) => {
    const identification = program && new Identification(brick, () => program.identify(brick, { signal }));
    const identified = await identification?.current(await brick.slots.selected({ signal }));
    if (file !== undefined) checkFound(file, identified, brick.target);
    for (const input of flags.light ?? [])
      await brick.link.request(instruction("setSensorType", input - 1, SensorType.light), { signal });
    const inspector = new Inspector(brick, identification, signal);
    const isDebug = identified?.isDebug === true;
    if (flags.once) {
      const snapshot = await inspector.snapshot();
      return printResult(flags, snapshot, describeSnapshot(snapshot, isDebug).join("\n"));
    }
    const show = liveDisplay();
    for (let heardMs = brick.now(); ; ) {
      try {
        show(describeSnapshot(await inspector.snapshot(), isDebug, process.stdout.columns));
        heardMs = brick.now();
      } catch (error) {
        if (isCancellation(error)) return;
        if (!(error instanceof NoReplyError) || brick.now() - heardMs > SILENCE_LIMIT_MS) throw error;
        show([...error.message.split("\n"), "Still trying."]);
      }
    }
  });
}

function checkFound(file: string, identified: IdentifiedFile | undefined, target: Target): void {
  if (!identified)
    throw new UserError(
      `${file}, as it is now, was not found in the selected slot. Download it, or leave the file out.`,
    );
  if (!identified.stored)
    console.error(
      `warning: ${file}, as it is now, was not found in the selected slot, so only its shared variables are shown.`,
    );
  else if (target === "rcx1") console.error("Firmware 0309 cannot tell which line a task is on.");
}

/** On a terminal each reading replaces the last, and is cut to the screen. Elsewhere, those that differ follow each other. */
function liveDisplay(): (lines: readonly string[]) => void {
  const { stdout } = process;
  let shown = "";
  let height = 0;
  return (lines): void => {
    const text = lines.join("\n");
    if (text === shown) return;
    shown = text;
    if (!stdout.isTTY) {
      console.log(`${text}\n`);
      return;
    }
    const fitted = fitScreen(lines, stdout.columns || 80, (stdout.rows || 24) - 1);
    moveCursor(stdout, 0, -height);
    clearScreenDown(stdout);
    console.log(fitted.join("\n"));
    height = fitted.length;
  };
}
