import type { Command } from "commander";
import { UserError } from "../../common/user-error.js";
import { type Program, sizeOfProgram } from "../../compiler/bytecode/program.js";
import type { ConnectedBrick } from "../../host/link/connected-brick.js";
import { consoleWarningFor } from "../../host/link/download.js";
import { builder } from "../builds.js";
import { withBrickAndProgram } from "../connect-and-compile.js";
import { interruptSignal, isCancellation } from "../interrupt.js";
import { debugOption, example, jsonOption, portOption, type SharedFlags, slotOption } from "../options.js";
import { describeSize, printJson, warnOfBuild } from "../output.js";
import { withByteProgress } from "../progress.js";

interface Flags extends SharedFlags {
  readonly run?: boolean;
  readonly watch?: boolean;
}

export function define(command: Command): void {
  command
    .description("compile a program for the brick that answers, and send it there")
    .argument("<file>", "a .ts program or an .rcx image")
    .addOption(portOption())
    .addOption(slotOption())
    .option("--run", "start the program afterwards")
    .addOption(debugOption())
    .option("--watch", "download again whenever the file or an import changes, until Ctrl-C")
    .addOption(jsonOption().conflicts("watch"))
    .addHelpText("after", example("rcxc download robot/agv.ts --port /dev/ttyUSB0"))
    .action(async (file: string, flags: Flags) => {
      if (!flags.watch) return download(file, flags);
      const signal = interruptSignal();
      const { watchProgram } = await import("../../host/node/watch-program.js");
      console.error(`Watching ${file} and its imports until Ctrl-C.`);
      // Between downloads the port is free for other commands.
      await watchProgram(file, signal, () => download(file, flags), builder);
    });
}

async function download(file: string, flags: Flags): Promise<void> {
  await withBrickAndProgram(builder, file, flags, async (brick, program, signal) => {
    if (!flags.watch) builder?.stop();
    const { firmware } = brick;
    warnOfBuild(program);
    const slot = await send(brick, program, flags.slot, signal);
    if (!flags.json)
      console.log(`${file} is in slot ${slot} of a brick with firmware ${firmware}: ${describeSize(program)}`);
    const warning = await consoleWarningFor(brick.link, program, { signal });
    if (warning) console.error(`warning: ${warning}`);
    if (flags.run) await brick.start({ slot, signal });
    if (flags.json) printJson({ slot, firmware, bytes: sizeOfProgram(program), running: flags.run === true });
    else if (flags.run) console.log("It is running.");
  });
}

function send(brick: ConnectedBrick, program: Program, slot: number | undefined, signal: AbortSignal): Promise<number> {
  let hasBegun = false;
  return withByteProgress("Downloading", (show) => {
    const onProgress: typeof show = (progress) => {
      hasBegun = true;
      show(progress);
    };
    return brick.download(program, { slot, signal, onProgress });
  }).catch((error: unknown) => {
    if (!hasBegun || !isCancellation(error)) throw error;
    throw new UserError("Cancelled. The slot holds no part of a program that can start, so download again.");
  });
}
