// Machine instructions after register allocation and before assembly.
import { sizeOf } from "../bytecode/encoding.js";
import { Source } from "../bytecode/machine.js";
import type { OpName } from "../bytecode/opcodes.js";
import { originsOf } from "../bytecode/origins.js";
import type { Check } from "../ir/ir.js";
import type { Origin } from "../ir/origin.js";
import { commonLocations, type Locations } from "./location-lists.js";

export interface Value {
  readonly source: number;
  readonly argument: number;
}

export interface Code {
  /** A probe takes no byte. Its checks are made at the next instruction. */
  readonly op: OpName | "probe";
  readonly literals: readonly number[];
  /** The variable that it assigns to. */
  readonly target?: number;
  readonly values: readonly Value[];
  readonly origin?: Origin;
  readonly otherOrigins?: readonly Origin[];
  readonly checks?: readonly Check[];
  /** `unchecked` arithmetic may overflow or divide by zero, with no fault in the program. */
  readonly safety?: "safe" | "checked" | "unchecked";
  /** It may run while its task holds a resource. */
  readonly isHolding?: boolean;
  /** The bytes that a short form will save. */
  readonly saving?: number;
  /** The source names of the variables that hold a live value here. It is lazy because few builds need it. */
  readonly names?: () => Readonly<Record<number, string>>;
  /** Where the source's variables can be read as it begins. */
  readonly locations?: () => Locations | undefined;
}

/** One way to end a block: a branch to `taken`, if any, and then on to `other`, by a jump unless it lies next. */
export interface CodeTerminator {
  readonly code?: Code;
  readonly taken?: CodeBlock;
  readonly other: CodeBlock;
  /** The time of that jump, in the cost model's bytes. */
  readonly weight: number;
}

export interface CodeBlock {
  codes: readonly Code[];
  /** Equivalent alternatives, of which the layout picks one. There is none after `stopAllTasks`, and none in `END`. */
  terminators: readonly CodeTerminator[];
  /** The time of one instruction here, in the cost model's bytes. */
  weight: number;
  /** Its position in the structured order, which the layout keeps unless another is cheaper. */
  readonly rank: number;
}

/** Just past a task's last byte: getting there ends the task. */
export const END: CodeBlock = { codes: [], terminators: [], weight: 0, rank: Number.MAX_SAFE_INTEGER };

/** An instruction in its final order. */
export interface Line extends Code {
  readonly weight: number;
  /** The outliner has added it, to call a sub or to pass a value. */
  readonly isCalling?: boolean;
  /** The index of the line that it may jump to, which is the number of lines for the end. */
  readonly to?: number;
}

/** In a sub, a jump to the end is a return, which is shorter. */
export function withReturns(lines: readonly Line[]): Line[] {
  return lines.map((it) => (it.op === "jump" && it.to === lines.length ? { ...it, op: "return", to: undefined } : it));
}

export const placeOf = ({ source, argument }: Value): number | undefined =>
  source === Source.variable || source === Source.indirect ? argument : undefined;

function bytesOf({ op, values, saving = 0 }: Code): number {
  if (op === "probe") return 0;
  return sizeOf(op === "playVariableTone" && values[0].source === Source.constant ? "playTone" : op) - saving;
}

export const bytesIn = (codes: readonly Code[]): number => codes.reduce((sum, code) => sum + bytesOf(code), 0);

/** What two instructions must have in common to be one, beside their variables and values. */
export function shapeOf({ op, literals, checks = [], safety, origin }: Code): string {
  const rules = checks.flatMap((it) => {
    if (it.kind === "range") return [`${it.what} ${it.min} ${it.max} ${it.offset ?? 0} ${it.message}`];
    return op === "probe" ? [`${it.kind} ${it.message}`] : [];
  });
  return `${op} ${literals} ${safety === "unchecked"} ${rules.length > 1 ? [...new Set(rules)] : rules}${origin?.isStop ? " stop" : ""}`;
}

/** Equal for instructions that are interchangeable. */
export function keyOf(code: Code): string {
  return `${shapeOf(code)} ${code.target} ${code.values.map(({ source, argument }) => `${source}:${argument}`)}`;
}

/** One instruction for several, with the checks and the origins of them all. */
export function mergedFrom<Kind extends Code>(copies: readonly Kind[]): Kind {
  const [first] = copies;
  const checks = new Map(
    copies.flatMap(({ checks = [] }) => checks).map((it) => [`${it.kind} ${it.origin.file} ${it.origin.line}`, it]),
  );
  const names = (): Record<number, string> => {
    const [own, ...others] = copies.map((it) => it.names?.() ?? {});
    return Object.fromEntries(
      Object.entries(own).filter(([place, name]) => others.every((it) => it[Number(place)] === name)),
    );
  };
  const safety = copies.find((it) => it.safety !== "safe")?.safety ?? first.safety;
  const otherOrigins = [...new Set(copies.flatMap(originsOf))].filter((it) => it !== first.origin);
  const locations = (): Locations => commonLocations(copies.map((it) => it.locations?.()));
  const isHolding = copies.some((it) => it.isHolding);
  return { ...first, otherOrigins, checks: [...checks.values()], names, locations, safety, isHolding };
}
