// What is said of a value that passes the brick's 16 bits.
import { MAX_INT, MIN_INT, wrap16 } from "./machine.js";
import { OPERATIONS, type Operator } from "./operators.js";
import type { Program, Wording } from "./program.js";

const OVERFLOW_ADVICE: string = `It has no bound in sight, so keep it within ${MIN_INT} to ${MAX_INT}, or ask for the wrap with int16()`;
const CLIPPING_ADVICE = "Divide it, limit it with Math.min or Math.max, or ask for a wrap with int16()";

const SIGNS: Readonly<Record<string, string>> = { add: "+", subtract: "-", multiply: "*", shiftLeft: "<<" };

/** Whether the brick's result is not the true one. Its absolute value saturates, and the others wrap. */
export function overflows(op: Operator, left: number, right: number): boolean {
  const exact = op === "abs" ? Math.abs(left) : OPERATIONS[op](left, right);
  return exact !== wrap16(exact);
}

export function describeOverflow(op: Operator, left: number, right: number): string {
  if (op === "abs") return describeAbsolute();
  const exact = OPERATIONS[op](left, right);
  const sum = `${left} ${SIGNS[op] ?? "/"} ${right} = ${exact}`;
  return `a 16-bit overflow wraps ${sum} to ${wrap16(exact)}. ${OVERFLOW_ADVICE}`;
}

export function describeCut(): string {
  return `a 16-bit overflow wraps a result. ${OVERFLOW_ADVICE}`;
}

function describeAbsolute(): string {
  return `a 16-bit overflow makes Math.abs(${MIN_INT}) ${MAX_INT}. Its argument has no bound in sight, so keep that above ${MIN_INT}`;
}

export function describeOutgrown(limit: number): string {
  return `a value with no bound in sight has passed ${limit} either way, and has no defined result. Limit it, or reset it`;
}

/** For a result that leaves the program. `reach` is how far it can go, if the compiler can see that. */
export function clippingOf(limit: number, reach: number | undefined): Wording {
  return {
    message: `a result is beyond what the brick can take, so it becomes ${limit}. ${CLIPPING_ADVICE}`,
    warning: reach
      ? `this may reach ${reach}, and the brick takes nothing beyond ${limit}. ${CLIPPING_ADVICE}`
      : undefined,
  };
}

/** One for each line that has a risk. */
export function overflowWarnings({ sourceMap }: Program): string[] {
  const warnings = new Map<string, string>();
  for (const { file, line, warning } of sourceMap.flatMap(({ checks = [] }) => checks))
    if (warning) warnings.set(`${file}:${line}`, `${file}:${line}: ${warning}.`);
  return [...warnings.values()];
}
