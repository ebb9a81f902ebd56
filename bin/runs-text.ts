// What `--runs` prints, for `sim` and `navigate` alike.
import type { Spread } from "../host/sim/runs/summary.js";

const LISTED_SEEDS = 10;

export function describeSpread({ mean, deviation, least, most }: Spread): string {
  return `mean ${mean.toFixed(2)}, standard deviation ${deviation.toFixed(2)}, from ${least} to ${most}`;
}

/** One line, or none if there are no such runs. */
export function seedsOf(title: string, runs: readonly { readonly seed: number }[]): string[] {
  const seeds = runs.slice(0, LISTED_SEEDS).map(({ seed }) => seed);
  return runs.length > 0 ? [`  ${title}: ${seeds.join(", ")}${runs.length > seeds.length ? " and more" : ""}`] : [];
}
