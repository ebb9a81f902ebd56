// The flags that several commands share.
import { type Command, InvalidArgumentError, Option } from "commander";
import { SLOT_COUNT, TARGETS } from "../compiler/bytecode/machine.js";
import { parseGrid } from "../host/planning/grid.js";
import type { World } from "../host/planning/lot.js";

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text): number => {
    if (/^\s*\d+\s*$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Use a whole number from ${min} to ${max}.`);
  };
}

export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

export const targetOption = (): Option =>
  new Option("--target <target>", "rcx1 is firmware 0309; rcx2, the default, is 0328 or 0332").choices(TARGETS);
export const debugOption = (): Option => new Option("--debug", "keep every line and variable observable");
export const jsonOption = (): Option => new Option("--json", "print the result as one JSON object");
export const slotOption = (): Option =>
  new Option("--slot <1-5>", "the program slot (default: the selected one)").argParser(wholeNumber(1, SLOT_COUNT));

export interface WorldFlags {
  readonly grid?: string;
  readonly from?: string;
  readonly car?: readonly string[];
  readonly seed?: number;
}

export function addWorldFlags(command: Command): Command {
  return command
    .option("--grid <4x3>", "the lot's crossings, columns by rows")
    .option("--from <0,0,E>", "where the robot starts, and which way it faces")
    .option("--car <1,0:2,0>", "a simulated car on that road, unannounced (repeatable)", repeated)
    .option("--seed <n>", "for sensor noise and random() (default: 1)", wholeNumber(0, 2 ** 32 - 1));
}

/** Nothing if no flag describes a lot. */
export function worldOf({ grid, from, car }: WorldFlags): World | undefined {
  if (grid === undefined && from === undefined && car === undefined) return undefined;
  return {
    grid: grid === undefined ? undefined : parseGrid(grid),
    robots: [{ start: from }],
    cars: car?.map((road) => ({ road })),
  };
}

export function example(line: string): string {
  return `\nExample:\n  ${line}`;
}
