// What one sub must be passed, and must hand back, to stand for several copies of one shape.

import { variableOf } from "../ir/def-use.js";
import { constant, type Operand, use, type Variable } from "../ir/ir.js";
import { type Copy, isCommon } from "./copies.js";

/** A value that the sub only reads. */
export interface Parameter {
  /** What each copy has for it. */
  readonly values: readonly Operand[];
  /** Where it stands, by `slotOf`. */
  readonly slots: number[];
}

export interface Signature {
  readonly parameters: readonly Parameter[];
  /** By their index among a copy's written variables, those whose values some call needs as it begins, or ends. */
  readonly readFirst: readonly number[];
  readonly readLater: readonly number[];
}

/** A step has at most two operands. */
export const slotOf = (node: number, position: number): number => 2 * node + position;

export function signatureOf(copies: readonly Copy[]): Signature {
  const [{ nodes, written }] = copies;
  const own = new Set(written);
  const numbers = new Map<Variable | number, number>();
  const numberOf = (operand: Operand): number => {
    const key = operand.kind === "constant" ? operand.value : (variableOf(operand) ?? 0);
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return numbers.get(key) ?? 0;
  };
  const parameters = new Map<string, Parameter>();
  for (const [node, { step }] of nodes.entries()) {
    for (const [position, first] of step.operands.entries()) {
      if (first.kind === "reading") continue;
      if (first.kind === "variable" && (isCommon(first.variable) || own.has(first.variable))) continue;
      const operands = copies.map((copy) => copy.nodes[node].step.operands[position]);
      const column = operands.map(numberOf);
      if (first.kind === "constant" && column.every((it) => it === column[0])) continue;
      // A range holds only where its operand stands.
      const values = operands.map((it) => (it.kind === "variable" ? use(it.variable) : it));
      const parameter = parameters.get(column.join()) ?? { values, slots: [] };
      parameter.slots.push(slotOf(node, position));
      parameters.set(column.join(), parameter);
    }
  }
  const among = (side: "liveBefore" | "liveAfter"): number[] =>
    [...written.keys()].filter((index) => copies.some((copy) => copy[side].has(copy.written[index])));
  return { parameters: [...parameters.values()], readFirst: among("liveBefore"), readLater: among("liveAfter") };
}

/** What the copy at this index passes: the parameters, and then the variables that are read first. */
export function argumentsOf({ parameters, readFirst }: Signature, copies: readonly Copy[], index: number): Operand[] {
  const { written, liveBefore } = copies[index];
  const ifSet = (it: Operand): Operand => (it.kind === "variable" && !liveBefore.has(it.variable) ? constant(0) : it);
  return [...parameters.map(({ values }) => values[index]), ...readFirst.map((at) => use(written[at]))].map(ifSet);
}
