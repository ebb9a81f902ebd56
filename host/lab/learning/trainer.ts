// Back-propagation of the squared error, one pattern at a time, with no momentum.
import type { Random } from "../../../common/random.js";
import { activate, levelOfReading, levelOfResult, type NeuralNetwork, type Neuron } from "./network.js";
import { nothingInView, type Table, type TrainingPattern } from "./table.js";

/**
 * The least error on average leaves a little on each pattern. With nothing in view, where a robot spends most of its
 * time, that would be a steady drift. So that one pattern is shown again and again, and last of all until it is met.
 */
const CLEAR_VIEW = { every: 20, tolerance: 1e-5, mostRepeats: 5000 } as const;
const SAVED_DECIMALS = 6;

export class Trainer {
  private readonly layers: Neuron[][];
  /** In the network's own levels. */
  private readonly patterns: TrainingPattern[];
  private readonly clearView: TrainingPattern | undefined;
  /** By layer: what each neuron gave, and how fast the error falls as its sum rises. */
  private readonly levels: number[][];
  private readonly slopes: number[][];

  constructor(
    private readonly table: Table,
    hidden: readonly number[],
    private readonly rate: number,
    private readonly random: Random,
  ) {
    const sizes = [table.inputs.length, ...hidden, table.outputs.length];
    const small = (): number => random() - 0.5;
    this.layers = sizes
      .slice(1)
      .map((length, index) =>
        Array.from({ length }, () => ({ bias: small(), weights: Array.from({ length: sizes[index] }, small) })),
      );
    this.levels = this.layers.map((layer) => layer.map(() => 0));
    this.slopes = this.layers.map((layer) => layer.map(() => 0));
    const inLevels = ({ readings, results }: TrainingPattern): TrainingPattern => ({
      readings: readings.map((value, index) => levelOfReading(value, table.inputs[index])),
      results: results.map((value, index) => levelOfResult(value, table.outputs[index])),
    });
    this.patterns = table.patterns.map(inLevels);
    const clearView = nothingInView(table);
    this.clearView = clearView && inLevels(clearView);
  }

  /** Shows every pattern once, in a new order. */
  runEpoch(): void {
    const { patterns, clearView } = this;
    for (let left = patterns.length; left > 0; left--) {
      const drawn = Math.floor(this.random() * left);
      [patterns[drawn], patterns[left - 1]] = [patterns[left - 1], patterns[drawn]];
      this.learn(patterns[left - 1]);
      if (clearView && left % CLEAR_VIEW.every === 0) this.learn(clearView);
    }
  }

  /** The network, rounded as it is saved, so that what is measured is what is kept. */
  finish(): NeuralNetwork {
    for (let repeat = 0; this.clearView && repeat < CLEAR_VIEW.mostRepeats; repeat++) {
      if (this.learn(this.clearView) < CLEAR_VIEW.tolerance) break;
    }
    const rounded = (value: number): number => Number(value.toFixed(SAVED_DECIMALS));
    const layers = this.layers.map((layer) =>
      layer.map(({ bias, weights }) => ({ bias: rounded(bias), weights: weights.map(rounded) })),
    );
    return { inputs: this.table.inputs, outputs: this.table.outputs, layers };
  }

  /** One step down the gradient. Gives the largest miss before it. */
  private learn({ readings, results }: TrainingPattern): number {
    const { layers, levels, slopes, rate } = this;
    const last = layers.length - 1;
    for (let depth = 0; depth <= last; depth++) {
      const below = depth === 0 ? readings : levels[depth - 1];
      for (let n = 0; n < layers[depth].length; n++) {
        levels[depth][n] = activate(layers[depth][n], below);
        slopes[depth][n] = depth === last ? results[n] - levels[depth][n] : 0;
      }
    }
    const miss = slopes[last].reduce((most, slope) => Math.max(most, Math.abs(slope)), 0);
    for (let depth = last; depth >= 0; depth--) {
      const below = depth === 0 ? readings : levels[depth - 1];
      for (let n = 0; n < layers[depth].length; n++) {
        const neuron = layers[depth][n];
        const slope = slopes[depth][n] * levels[depth][n] * (1 - levels[depth][n]);
        neuron.bias += rate * slope;
        for (let from = 0; from < below.length; from++) {
          if (depth > 0) slopes[depth - 1][from] += slope * neuron.weights[from];
          neuron.weights[from] += rate * slope * below[from];
        }
      }
    }
    return miss;
  }
}
