// The messages for a 16-bit overflow. An overflow among constants is known before the program runs.
import { MAX_INT, MIN_INT } from "./machine.js";
import type { Program } from "./program.js";

export const OVERFLOW_ADVICE: string = `Keep results within ${MIN_INT} to ${MAX_INT}, for example by dividing earlier`;

export function describeWrapped({ exact, value }: Record<"exact" | "value", number>): string {
  return `a 16-bit overflow makes a constant ${value} instead of ${exact}. ${OVERFLOW_ADVICE}`;
}

/** One for each line on which arithmetic among constants wraps, if the program uses the result. */
export function overflowWarnings({ sourceMap }: Program): string[] {
  const warnings = new Map<string, string>();
  for (const check of sourceMap.flatMap(({ checks = [] }) => checks)) {
    const place = `${check.file}:${check.line}`;
    if (check.kind === "overflow" && check.wrapped && !warnings.has(place))
      warnings.set(place, `${place}: ${describeWrapped(check.wrapped)}.`);
  }
  return [...warnings.values()];
}
