// What a variable's number may be shown as, given where the program's tasks are.
import { type ChunkId, isSameChunk } from "../../../compiler/bytecode/image.js";
import type { AddressRange, NamedVariable, WatchableProgram } from "../../../compiler/bytecode/program.js";
import { NO_VALUE } from "../../../compiler/bytecode/program.js";
import { type ShownValue, showValue, type ValueType } from "../../../compiler/bytecode/value-type.js";

/** The instruction that a task is about to execute. */
export type CodeLocation = { readonly chunk: ChunkId; readonly address: number };

export function isWithin({ chunk, address }: CodeLocation, range: AddressRange): boolean {
  return isSameChunk(chunk, range.chunk) && address >= range.start && address < range.end;
}

/** Whether a task has yet to reach its declaration. */
export function isUnset({ unsetRanges = [] }: NamedVariable, positions: readonly CodeLocation[]): boolean {
  return positions.some((position) => unsetRanges.some((range) => isWithin(position, range)));
}

/** Nothing for a variable of a debug build that has no value yet. An image may be of such a build. */
export function shownValueOf(
  program: WatchableProgram,
  variable: NamedVariable,
  value: number,
): ShownValue | undefined {
  const isUninitialised = program.isDebug !== false && value === NO_VALUE && !program.shared.includes(variable.name);
  return isUninitialised ? undefined : showValue(value, variable.type);
}

export function typeOfShared({ variables }: Pick<WatchableProgram, "variables">, name: string): ValueType | undefined {
  return variables?.find((it) => it.name === name)?.type;
}

/** A local that shares its name gets its long name, since no task is paused whose scope could choose among them. */
export function nameAmong(all: readonly NamedVariable[], variable: NamedVariable): string {
  const { name, longName = name, scope } = variable;
  const isAmbiguous = scope?.isLocal && all.some((it) => it.scope?.name === name && it.scope.line !== scope.line);
  return isAmbiguous ? longName : name;
}
