import type { Command } from "commander";
import { UserError } from "../../common/user-error.js";
import { sizeOfProgram } from "../../compiler/bytecode/program.js";
import type { Progress } from "../../host/link/blocks.js";
import { announceNumber } from "../../host/link/fleet/numbered-slot.js";
import { builder } from "../builds.js";
import { withBrickAndProgram } from "../connect-and-compile.js";
import { interruptSignal, isCancellation } from "../interrupt.js";
import { debugOption, example, jsonOption, portOption, robotOption, type SharedFlags, slotOption } from "../options.js";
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
    .addOption(robotOption("make the one brick in view this robot of a fleet, counting the lot's robots from 1"))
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
      let isRepeat = false;
      const downloadAgain = async (): Promise<void> => {
        await download(file, flags, isRepeat);
        isRepeat = true;
      };
      // Between downloads the port is free for other commands.
      await watchProgram(file, signal, downloadAgain, builder);
    });
}

/** `isRepeat` says that this follows a save. The user is waiting then, and has been told the slot and the battery. */
async function download(file: string, flags: Flags, isRepeat: boolean = false): Promise<void> {
  await withBrickAndProgram(builder, file, { ...flags, isHurried: isRepeat }, async (brick, program, signal) => {
    if (!flags.watch) builder?.stop();
    const { firmware, slots } = brick;
    const { robot } = flags;
    const options = { slot: flags.slot, signal };
    const report = (place: string): void => {
      if (!flags.json)
        console.log(`${file} is in ${place} of a brick with firmware ${firmware}: ${describeSize(program)}`);
      for (const warning of slots.warnings) console.error(`warning: ${warning}`);
    };
    warnOfBuild(program);
    if (isRepeat && flags.run) {
      await send((onProgress) => slots.downloadAndStart(program, { ...options, onProgress }));
      report(flags.slot ? `slot ${flags.slot}` : "the selected slot");
    } else {
      const slot = await send((onProgress) => brick.download(program, { ...options, onProgress }));
      report(`slot ${slot}`);
      if (robot !== undefined && !isRepeat) {
        await announceNumber(brick.link, robot, { signal });
        if (!flags.json) console.log(`It is robot ${robot}, and shows ${robot}.00.`);
      }
      if (flags.run) await brick.start({ slot, signal });
      if (flags.json) printJson({ slot, firmware, bytes: sizeOfProgram(program), running: flags.run === true, robot });
    }
    if (flags.run && !flags.json) console.log("It is running.");
  });
}

function send<Result>(job: (onProgress: (progress: Progress) => void) => Promise<Result>): Promise<Result> {
  let isUnderWay = false;
  return withByteProgress("Downloading", (show) =>
    job((progress) => {
      isUnderWay = progress.sentBytes < progress.totalBytes;
      show(progress);
    }),
  ).catch((error: unknown) => {
    if (!isUnderWay || !isCancellation(error)) throw error;
    throw new UserError("Cancelled. The slot holds no part of a program that can start, so download again.");
  });
}
