import type { Command } from "commander";
import { connect } from "../../host/link/brick.js";
import { interruptSignal } from "../interrupt.js";
import { checkReadable, loadProgram } from "../load-program.js";
import { debugOption, example, slotOption } from "../options.js";
import { describeSize, downloadWithProgress, warnOfOverflows } from "../output.js";

interface Flags {
  readonly port?: string;
  readonly slot?: number;
  readonly run?: boolean;
  readonly debug?: boolean;
}

export function addDownload(rcxc: Command): void {
  rcxc
    .command("download")
    .description("compile a program for the brick that answers, and send it there")
    .argument("<file>", "a .ts program or an .rcx image")
    .option("--port <port>", "the tower: a serial port, or tcp:HOST:PORT (default: $RCX_PORT)")
    .addOption(slotOption())
    .option("--run", "start the program afterwards")
    .addOption(debugOption())
    .addHelpText("after", example("rcxc download robot/agv.ts --port /dev/ttyUSB0"))
    .action(download);
}

async function download(file: string, { port, slot, run, debug }: Flags): Promise<void> {
  checkReadable(file);
  const signal = interruptSignal();
  const brick = await connect({ port, signal });
  try {
    const program = await loadProgram(file, { target: brick.target, debug });
    warnOfOverflows(program);
    const usedSlot = await downloadWithProgress(brick, program, { slot, signal });
    console.log(`${file} is in slot ${usedSlot} of a brick with firmware ${brick.firmware}: ${describeSize(program)}`);
    if (!run) return;
    signal.throwIfAborted();
    await brick.start({ slot: usedSlot });
    console.log("It is running.");
  } finally {
    await brick.close();
  }
}
