// A feed-forward network in 16-bit integers, as `rcxc train --quantise` saves it. The weights are constants, so the
// compiler unrolls all of this, and only the readings and the neurons' results take variables.

/** From the sum `from` upward, the sigmoid is `offset + sum / divisor`. With a divisor of 0 it is flat. */
export interface Piece {
  readonly from: number;
  readonly divisor: number;
  readonly offset: number;
}

export interface QuantisedNeuron {
  readonly bias: number;
  readonly weights: readonly number[];
  readonly sigmoid: readonly Piece[];
}

/** A column of the table, counted in steps from its least value. */
export interface Scale {
  readonly min: number;
  readonly max: number;
  readonly step: number;
}

export interface QuantisedNetwork {
  readonly inputs: readonly Scale[];
  readonly outputs: readonly Scale[];
  readonly layers: readonly (readonly QuantisedNeuron[])[];
}

/** A binary search, whose recursion ends at compile time. */
function squash(sum: number, pieces: readonly Piece[], first: number, last: number): number {
  if (first === last) {
    const { divisor, offset } = pieces[first];
    return divisor === 0 ? offset : Math.trunc(sum / divisor) + offset;
  }
  const middle = (first + last + 1) >> 1;
  return sum < pieces[middle].from ? squash(sum, pieces, first, middle - 1) : squash(sum, pieces, middle, last);
}

function fire({ bias, weights, sigmoid }: QuantisedNeuron, levels: readonly number[], base: number): number {
  const sum = weights.reduce((total, weight, index) => total + levels[index] * weight, bias);
  const pieces = sigmoid.map(({ from, divisor, offset }) => ({ from, divisor, offset: base + offset }));
  return squash(sum, pieces, 0, pieces.length - 1);
}

/** From the readings to the results, each in the units of the table that the network was trained on. */
export function evaluate({ inputs, outputs, layers }: QuantisedNetwork, readings: readonly number[]): number[] {
  // Going by the readings here, and by the weights in `fire`, a network with too few inputs or too many does not compile.
  const first = readings.map((reading, index) => {
    const { min, max, step } = inputs[index];
    return Math.trunc((Math.max(min, Math.min(reading, max)) - min) / step);
  });
  // A result's least value goes into its sigmoid's offsets, as far as it is whole steps, where adding it takes no time.
  const baseOf = (depth: number, index: number): number =>
    depth === layers.length - 1 ? Math.trunc(outputs[index].min / outputs[index].step) : 0;
  const last = layers.reduce(
    (levels, layer, depth) => layer.map((neuron, index) => fire(neuron, levels, baseOf(depth, index))),
    first,
  );
  return outputs.map(({ min, step }, index) => (min % step) + last[index] * step);
}
