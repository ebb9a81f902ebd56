// Firmware 2.0's overrides: an output's limit, inversion and disabling, and muting. They outlive the program that set
// them, a download and the Run button, so each start has to undo them.

import { instructionsIn } from "./disassemble.js";
import { isBranch } from "./encoding.js";
import { type Image, isMainTask } from "./image.js";
import { ALL_OUTPUTS, MAX_POWER, OutputDirection, OutputMode, Source } from "./machine.js";
import { type Instruction, instruction, specOf } from "./opcodes.js";

type Code = Pick<Image, "chunks">;

function undoing(outputs: number, isAudible: boolean): Instruction[] {
  const ofOutputs = [
    instruction("setMaxPower", outputs, Source.constant, MAX_POWER),
    instruction("setGlobalDirection", OutputDirection.forward | outputs),
    instruction("setGlobalOutput", OutputMode.on | outputs),
  ];
  return [...(outputs === 0 ? [] : ofOutputs), ...(isAudible ? [instruction("unmute")] : [])];
}

/** As requests, these put every override back as it is after boot. None switches a motor on. */
export const UNDO_OVERRIDES: readonly Instruction[] = undoing(ALL_OUTPUTS, true);

/** Whether the code may drive an output or play a sound without first undoing the overrides that affect it. */
export function dependsOnOverrides(code: Code): boolean {
  const all = code.chunks.flatMap((chunk) => instructionsIn(chunk.code));
  const undone = undoingAtStart(code);
  const driven = all.reduce((outputs, it) => outputs | outputsDrivenBy(it), 0);
  const isAudible = all.some(({ op }) => specOf(op).audible);
  return undoing(driven, isAudible).some((needed) => !undone.some((done) => covers(done, needed)));
}

/** The first of each kind, among what the main task is sure to do before an override could show. */
export function undoingAtStart({ chunks }: Code): Instruction[] {
  const first = instructionsIn(chunks.find(isMainTask)?.code ?? new Uint8Array());
  // A task 0 that only starts another, as a launcher does, leaves that one to run alone.
  const isLaunch = first.length === 1 && first[0].op === "startTask";
  const launched = isLaunch && chunks.find(({ kind, number }) => kind === "task" && number === first[0].args[0]);
  const main = launched ? instructionsIn(launched.code) : first;
  const end = main
    .map(({ op }) => specOf(op))
    .findIndex((it) => it.audible || it.showsOverrides || it.fields.some(isBranch));
  const opening = end < 0 ? main : main.slice(0, end);
  return UNDO_OVERRIDES.flatMap((whole) => opening.find((it) => covers(whole, it)) ?? []);
}

/** Whether `wide` does what `narrow` does, to the same outputs or more. */
function covers(wide: Instruction, narrow: Instruction): boolean {
  const isCovered = (arg: number, index: number): boolean =>
    wide.args[index] === (index === 0 ? arg | (wide.args[0] & ALL_OUTPUTS) : arg);
  return wide.op === narrow.op && narrow.args.every(isCovered);
}

function outputsDrivenBy({ op, args }: Instruction): number {
  if (op === "setOutput") return args[0] & ALL_OUTPUTS;
  return op === "setSource" && args[0] === Source.outputStatus ? ALL_OUTPUTS : 0;
}
