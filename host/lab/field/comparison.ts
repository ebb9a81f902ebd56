// The pilots side by side, over seeds.
import { type FieldSetup, type PilotName, runOnce } from "./run.js";

export interface Score {
  readonly planner: PilotName;
  readonly arrived: number;
  /** Arrived with no collision. */
  readonly untouched: number;
  readonly stuck: number;
  /** Still on the way at the cap. */
  readonly late: number;
  readonly collisions: number;
  /** These two are over the runs in which every pilot arrived, so that giving up on a hard one gains nothing. */
  readonly meanLength: number | null;
  readonly meanSteps: number | null;
}

export interface Comparison {
  /** The runs in which every pilot arrived. */
  readonly common: number;
  readonly planners: readonly Score[];
}

export function compare(
  names: readonly PilotName[],
  setup: FieldSetup,
  seeds: readonly number[],
  onRun?: (done: number) => void,
): Comparison {
  onRun?.(0);
  const bySeed = seeds.map((seed, index) => {
    const results = names.map((name) => {
      const { outcome, length, path, collisions } = runOnce(name, setup, seed);
      return { outcome, length, steps: path.length - 1, collisions: collisions.length };
    });
    onRun?.(index + 1);
    return results;
  });
  const common = bySeed.filter((results) => results.every(({ outcome }) => outcome === "arrived"));
  const planners = names.map((planner, index): Score => {
    const own = bySeed.map((results) => results[index]);
    const ending = (outcome: string): typeof own => own.filter((it) => it.outcome === outcome);
    const meanOf = (key: "length" | "steps"): number | null =>
      common.length > 0 ? common.reduce((sum, results) => sum + results[index][key], 0) / common.length : null;
    return {
      planner,
      arrived: ending("arrived").length,
      untouched: ending("arrived").filter(({ collisions }) => collisions === 0).length,
      stuck: ending("stuck").length,
      late: ending("late").length,
      collisions: own.reduce((sum, { collisions }) => sum + collisions, 0),
      meanLength: meanOf("length"),
      meanSteps: meanOf("steps"),
    };
  });
  return { common: common.length, planners };
}
