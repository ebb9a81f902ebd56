// What a network learns from, and how far a controller is from it.
import { REACH, wheelSpeeds } from "../../../robot/avoid-rule.js";
import { type Column, spanOf } from "./network.js";

export const MAX_PATTERNS = 200_000;

export interface TrainingPattern {
  readonly readings: readonly number[];
  readonly results: readonly number[];
}

export interface Table {
  readonly inputs: readonly Column[];
  readonly outputs: readonly Column[];
  readonly patterns: readonly TrainingPattern[];
}

export function tableOf(inputs: readonly string[], outputs: readonly string[], patterns: Table["patterns"]): Table {
  const columns = (names: readonly string[], part: keyof TrainingPattern): Column[] =>
    names.map((name, index) => {
      const values = patterns.map((pattern) => pattern[part][index]);
      return { name, min: values.reduce((a, b) => Math.min(a, b)), max: values.reduce((a, b) => Math.max(a, b)) };
    });
  return { inputs: columns(inputs, "readings"), outputs: columns(outputs, "results"), patterns };
}

/** Every combination of `levels` evenly spaced distances, labelled by the wanderer's rule. */
export function ruleTable(sensors: number, levels: number): Table {
  const patterns = Array.from({ length: levels ** sensors }, (_, row): TrainingPattern => {
    const levelOf = (sensor: number): number => Math.floor(row / levels ** (sensors - 1 - sensor)) % levels;
    const readings = Array.from({ length: sensors }, (_, sensor) =>
      Math.round((REACH * levelOf(sensor)) / (levels - 1)),
    );
    return { readings, results: wheelSpeeds(readings) };
  });
  const names = Array.from({ length: sensors }, (_, sensor) => `range${sensor + 1}`);
  return tableOf(names, ["left", "right"], patterns);
}

/** The pattern in which every reading is at its greatest. If there are several, their mean. */
export function nothingInView({ inputs, outputs, patterns }: Table): TrainingPattern | undefined {
  const clear = patterns.filter(({ readings }) => inputs.every(({ max }, index) => readings[index] === max));
  if (clear.length === 0) return undefined;
  const mean = (index: number): number => clear.reduce((sum, { results }) => sum + results[index], 0) / clear.length;
  return { readings: clear[0].readings, results: outputs.map((_, index) => mean(index)) };
}

/** As shares of each output's range. */
export interface FitErrors {
  /** The root mean square over a pattern's outputs, averaged over the patterns. */
  readonly meanRms: number;
  /** Of any one output. */
  readonly worst: number;
}

export function errorsOf({ outputs, patterns }: Table, decide: (readings: readonly number[]) => number[]): FitErrors {
  let total = 0;
  let worst = 0;
  for (const { readings, results } of patterns) {
    const misses = decide(readings).map((value, index) => Math.abs(value - results[index]) / spanOf(outputs[index]));
    total += Math.hypot(...misses) / Math.sqrt(misses.length);
    worst = Math.max(worst, ...misses);
  }
  return { meanRms: total / patterns.length, worst };
}

/** The same readings, with the results that `decide` gives. */
export function relabelled(table: Table, decide: (readings: readonly number[]) => number[]): Table {
  return { ...table, patterns: table.patterns.map(({ readings }) => ({ readings, results: decide(readings) })) };
}
