import type { RunOutcome } from "./run.js";

export interface Spread {
  readonly mean: number;
  /** The sample's standard deviation, and 0 for one value. */
  readonly deviation: number;
  readonly least: number;
  readonly most: number;
}

export interface Summary {
  readonly runs: number;
  readonly finished: number;
  readonly withoutCollision: number;
  /** Of the runs that finished, if any did. */
  readonly seconds?: Spread;
  /** Of all runs. */
  readonly collisions: Spread;
}

export function spreadOf(values: readonly number[]): Spread {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return {
    mean,
    deviation: Math.sqrt(squares / Math.max(1, values.length - 1)),
    least: values.reduce((a, b) => Math.min(a, b)),
    most: values.reduce((a, b) => Math.max(a, b)),
  };
}

export function summarise(outcomes: readonly RunOutcome[]): Summary {
  const finished = outcomes.filter((outcome) => outcome.finished);
  return {
    runs: outcomes.length,
    finished: finished.length,
    withoutCollision: outcomes.filter(({ collisions }) => collisions === 0).length,
    seconds: finished.length > 0 ? spreadOf(finished.map(({ seconds }) => seconds)) : undefined,
    collisions: spreadOf(outcomes.map(({ collisions }) => collisions)),
  };
}
