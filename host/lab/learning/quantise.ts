// Turns a network into whole numbers, so that no step of robot/avoid-network.ts leaves 16 bits for any readings.

import { leastBy } from "../../../common/least-by.js";
import { UserError } from "../../../common/user-error.js";
import { MAX_INT } from "../../../compiler/bytecode/machine.js";
import {
  evaluate,
  type Piece,
  type QuantisedNetwork,
  type QuantisedNeuron,
  type Scale,
} from "../../../robot/avoid-network.js";
import {
  type Column,
  MARGIN,
  type NeuralNetwork,
  type Neuron,
  predict,
  resultOfLevel,
  sigmoid,
  spanOf,
} from "./network.js";
import type { Table } from "./table.js";

/** A level and a weight share the 15 bits of their product about evenly. */
const LEVELS = 128;
const RESULT_LEVELS = 256;
/** With fewer whole numbers in a column's range, rounding would drown what was learnt. */
const LEAST_SPAN = 5;
/** The room that is kept in each sum for `withoutDrift`. */
const MOST_NUDGE = 1500;
/** The sums at which the straight pieces of a sigmoid meet. It is flat beyond the last. */
const HIDDEN_KNOTS = [0.75, 1.4, 2.05, 2.8, 3.9, 5.8];
const OUTPUT_KNOTS = [0.6, 1.15, 1.65, Math.log((1 - MARGIN) / MARGIN)];

/** A whole number from 0 to `most`, which stands for the level `zero + unit * it`. */
interface Coding {
  readonly zero: number;
  readonly unit: number;
  readonly most: number;
}

/** Refuses a table whose units the brick cannot count in. */
export function checkQuantisable({ inputs, outputs }: Pick<Table, "inputs" | "outputs">): void {
  for (const { name, min, max } of [...inputs, ...outputs]) {
    const refuse = (advice: string): UserError =>
      new UserError(
        `The column "${name}" runs from ${min} to ${max}, and the brick has only 16-bit integers. ${advice}`,
      );
    if (Math.max(-min, max, max - min) > MAX_INT - RESULT_LEVELS) throw refuse("Give it in a larger unit.");
    const isWholeInput = Number.isInteger(min) && Number.isInteger(max) && inputs.some((it) => it.name === name);
    if (max - min >= LEAST_SPAN || isWholeInput) continue;
    if (min === max)
      throw new UserError(
        `The column "${name}" is always ${min}, so it has no range to count in. Add rows where it differs.`,
      );
    throw refuse(
      `It needs a range of ${LEAST_SPAN} or more. Give it in a smaller unit, such as millimetres or percent.`,
    );
  }
}

export function quantise(network: NeuralNetwork): QuantisedNetwork {
  checkQuantisable(network);
  const inputs = network.inputs.map((column) => scaleOf(column, LEVELS));
  const clearView = network.inputs.map(({ max }) => max);
  const wanted = predict(network, clearView);
  const outputs = network.outputs.map((column, index) => alignedTo(scaleOf(column, RESULT_LEVELS), wanted[index]));
  let codings = inputs.map((scale, index) => codingOf(scale, network.inputs[index]));
  const layers = network.layers.map((layer, depth) => {
    const neurons = layer.map((neuron, index): QuantisedNeuron => {
      const { bias, weights, one } = inIntegers(neuron, codings);
      if (depth < network.layers.length - 1)
        return { bias, weights, sigmoid: piecesOf((sum) => LEVELS * sigmoid(sum), HIDDEN_KNOTS, one, LEVELS) };
      const { min, max, step } = outputs[index];
      const curve = (sum: number): number => (resultOfLevel(sigmoid(sum), network.outputs[index]) - min) / step;
      return { bias, weights, sigmoid: piecesOf(curve, OUTPUT_KNOTS, one, Math.floor((max - min) / step)) };
    });
    codings = layer.map(() => ({ zero: 0, unit: 1 / LEVELS, most: LEVELS }));
    return neurons;
  });
  return withoutDrift({ inputs, outputs, layers }, clearView, wanted);
}

/** Rounding must not bring back a drift with nothing in view, so each output's bias is nudged until it is as before. */
function withoutDrift(
  quantised: QuantisedNetwork,
  clearView: readonly number[],
  wanted: readonly number[],
): QuantisedNetwork {
  const hidden = quantised.layers.slice(0, -1);
  const last = quantised.layers[hidden.length].map((neuron, index) => {
    const alone = { inputs: quantised.inputs, outputs: [quantised.outputs[index]] };
    const missOf = (bias: number): number =>
      Math.abs(evaluate({ ...alone, layers: [...hidden, [{ ...neuron, bias }]] }, clearView)[0] - wanted[index]);
    const biases = [neuron.bias];
    for (let nudge = 1; nudge <= MOST_NUDGE; nudge++) biases.push(neuron.bias + nudge, neuron.bias - nudge);
    return { ...neuron, bias: leastBy(biases, missOf) ?? neuron.bias };
  });
  return { ...quantised, layers: [...hidden, last] };
}

function scaleOf(column: Column, levels: number): Scale {
  const min = Math.round(column.min);
  const max = Math.round(column.max);
  return { min, max, step: Math.max(1, Math.ceil((max - min) / levels)) };
}

/** Begins up to a step later, so that `value` is a whole number of steps from there. */
function alignedTo({ min, max, step }: Scale, value: number): Scale {
  return { min: min + ((Math.round(value) - min) % step), max, step };
}

function codingOf({ min, max, step }: Scale, column: Column): Coding {
  // Dividing by the step rounds down, so a count stands for the middle of the readings that give it.
  const zero = (2 * (min + (step - 1) / 2 - column.min)) / spanOf(column) - 1;
  return { zero, unit: (2 * step) / spanOf(column), most: Math.floor((max - min) / step) };
}

/** The finest weights whose products and running totals all fit. `one` is the whole number that stands for a sum of 1. */
function inIntegers(neuron: Neuron, codings: readonly Coding[]): Neuron & { readonly one: number } {
  for (let one = Math.floor(MAX_INT / Math.max(...HIDDEN_KNOTS)); one > 0; one = Math.floor(one * 0.98)) {
    const exact = neuron.weights.map((weight, index) => weight * codings[index].unit * one);
    const weights = exact.map((weight) => Math.round(weight) || 0);
    // The bias takes up what the rounding of each weight costs in the middle of its range.
    const shifts = codings.map(
      ({ zero, most }, index) => neuron.weights[index] * zero * one + ((exact[index] - weights[index]) * most) / 2,
    );
    const bias = Math.round(shifts.reduce((sum, shift) => sum + shift, neuron.bias * one)) || 0;
    // The compiler may add in any order, so each sign's total must fit, with the bias and without.
    const total = (sign: number): number =>
      weights.reduce(
        (sum, weight, index) => sum + Math.max(0, sign * weight) * codings[index].most,
        Math.max(0, sign * bias),
      );
    if (Math.max(total(1), total(-1)) + MOST_NUDGE <= MAX_INT) return { bias, weights, one };
  }
  throw new UserError("The weights have grown too large for 16 bits. Train with a lower --rate, or fewer --epochs.");
}

/** Straight pieces along `curve`, none of which gives less than 0 or more than `most`. */
function piecesOf(curve: (sum: number) => number, knots: readonly number[], one: number, most: number): Piece[] {
  const ends = [...knots.map((knot) => -knot).reverse(), ...knots].map((knot) => Math.round(knot * one));
  const at = (sum: number): number => curve(sum / one);
  const slopes = ends.slice(1).map((to, index): Piece => {
    const from = ends[index];
    const rise = at(to) - at(from);
    const middle = (from + to) / 2;
    // Halfway between the chord and the curve.
    const height = (at(middle) + (at(from) + at(to)) / 2) / 2;
    const divisor = Math.max(Math.round((to - from) / rise), Math.ceil((to - from) / most));
    if (rise <= 0 || divisor > MAX_INT) return { from, divisor: 0, offset: Math.min(Math.round(height), most) };
    // The brick's division rounds toward zero, which loses a half on average.
    const offset = Math.round(height - middle / divisor + Math.sign(middle) / 2);
    const lowest = -Math.trunc(from / divisor);
    const highest = most - Math.trunc((to - 1) / divisor);
    return { from, divisor, offset: Math.max(lowest, Math.min(offset, highest)) };
  });
  return [
    { from: -MAX_INT, divisor: 0, offset: 0 },
    ...slopes,
    { from: ends[ends.length - 1], divisor: 0, offset: most },
  ];
}
