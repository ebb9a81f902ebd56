// A feed-forward network of sigmoid neurons, at full precision.

/** A column of the table that the network learnt from. */
export interface Column {
  readonly name: string;
  readonly min: number;
  readonly max: number;
}

export interface Neuron {
  bias: number;
  readonly weights: number[];
}

export interface NeuralNetwork {
  readonly inputs: readonly Column[];
  readonly outputs: readonly Column[];
  /** The hidden layers, and then the output layer. */
  readonly layers: readonly (readonly Neuron[])[];
}

/** A sigmoid never reaches 0 or 1, so an output's range stops this short of each. */
export const MARGIN = 0.1;

export const sigmoid = (sum: number): number => 1 / (1 + Math.exp(-sum));
export const spanOf = ({ min, max }: Column): number => max - min || 1;
const within = (value: number, { min, max }: Column): number => Math.max(min, Math.min(value, max));

/** From -1 to 1. */
export const levelOfReading = (value: number, column: Column): number =>
  (2 * (within(value, column) - column.min)) / spanOf(column) - 1;

export const levelOfResult = (value: number, column: Column): number =>
  MARGIN + ((1 - 2 * MARGIN) * (value - column.min)) / spanOf(column);

export const resultOfLevel = (level: number, column: Column): number =>
  within(column.min + ((level - MARGIN) / (1 - 2 * MARGIN)) * spanOf(column), column);

export function activate({ bias, weights }: Neuron, levels: ArrayLike<number>): number {
  let sum = bias;
  for (let index = 0; index < weights.length; index++) sum += weights[index] * levels[index];
  return sigmoid(sum);
}

/** From the readings to the results, each in its column's units and kept within its range. */
export function predict({ inputs, outputs, layers }: NeuralNetwork, readings: readonly number[]): number[] {
  const first = inputs.map((column, index) => levelOfReading(readings[index], column));
  const last = layers.reduce((levels, layer) => layer.map((neuron) => activate(neuron, levels)), first);
  return outputs.map((column, index) => resultOfLevel(last[index], column));
}
