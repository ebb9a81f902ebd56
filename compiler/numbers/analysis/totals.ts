// Which totals with no bound in sight get two variables, because their use shows that they are meant to pass 16 bits.
import type { Range } from "../../ir/ir.js";
import { exactly } from "../../ir/range.js";
import { isDivision } from "./denominators.js";
import { fits, isBounded } from "./intervals.js";
import type { Component, Intervals } from "./solver.js";
import { isClamp, isCopy, type ValueGraph, type ValueNode } from "./value-graph.js";

/** A percentage is the narrowest reading whose total soon passes 16 bits. */
const LEAST_READING = 100;

/** `ideal` has the ranges in which what has no bound is infinite. */
export function isMeantToBeWide(component: Component, graph: ValueGraph, ideal: Intervals): boolean {
  // An item that tasks share cannot be kept in two variables.
  if (component.some(({ step, variable }) => step?.kind === "store" && variable?.volatile)) return false;
  const rangeOf = ({ id }: ValueNode): Range => ideal[id] ?? exactly(0);
  if (component.every((node) => isBounded(rangeOf(node)))) return false;
  return meetsWideLimit(component, graph, rangeOf) || isTotalForMean(component, graph, rangeOf);
}

/** It is compared with a constant of more than 16 bits, or clamped to one. */
function meetsWideLimit(component: Component, graph: ValueGraph, rangeOf: (node: ValueNode) => Range): boolean {
  const copies = graph.descendantsOf(component, (user) => isCopy(user) || user.op === "abs");
  const isLimit = (node: ValueNode): boolean => Number.isFinite(node.value) && !fits(rangeOf(node));
  const meets = (operands: readonly ValueNode[]): boolean =>
    operands.some(isLimit) && operands.some((it) => copies.has(it));
  const clamps = (user: ValueNode): boolean => isClamp(user) && meets(user.inputs);
  return [...copies].some((node) => graph.usersOf(node).some(clamps) || graph.comparisonsOf(node).some(meets));
}

/** A total of readings that is then divided. Where it is reset every so many turns, no range shows that. */
function isTotalForMean(component: Component, graph: ValueGraph, rangeOf: (node: ValueNode) => Range): boolean {
  const steps = component.filter((node) => !isCopy(node));
  const addends = steps.flatMap(({ inputs }) => inputs.filter((input) => !component.includes(input)));
  // Errors on both sides of zero cancel, so only a reading that is mostly on one side adds up.
  const isReading = (node: ValueNode): boolean => {
    const { min, max } = rangeOf(node);
    return max - min >= LEAST_READING && max - min < Infinity && Math.abs(min + max) >= (max - min) / 2;
  };
  if (!steps.every(({ op }) => op === "add") || addends.length === 0 || !addends.every(isReading)) return false;
  const totals = graph.descendantsOf(component, (user) => isCopy(user) || user.op === "multiply");
  const divides = (user: ValueNode): boolean =>
    (isDivision(user) || user.op === "shiftRight") && totals.has(user.inputs[0]) && user.inputs[1].value !== 1;
  return [...totals].some((node) => graph.usersOf(node).some(divides));
}
