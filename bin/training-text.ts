import { counted } from "../common/counted.js";
import type { FitErrors } from "../host/lab/learning/table.js";

/** What `rcxc train` reports. All of it is measured on the weights as they were saved. */
export interface Training {
  readonly output: string;
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  readonly layers: readonly number[];
  readonly patterns: number;
  readonly epochs: number;
  readonly rate: number;
  readonly seed: number;
  /** Against the table. */
  readonly errors: FitErrors;
  /** Against the network before it was quantised. */
  readonly quantisation?: FitErrors;
  readonly nothingInView?: readonly number[];
}

const describeErrors = ({ meanRms, worst }: FitErrors): string =>
  `mean RMS error per pattern ${meanRms.toFixed(4)}, worst ${worst.toFixed(4)}`;

export function describeTraining(training: Training): string {
  const { output, inputs, outputs, layers, patterns, epochs, rate, errors, quantisation, nothingInView } = training;
  const results = nothingInView?.map((value, index) => `${outputs[index]} ${Number(value.toPrecision(4))}`);
  return [
    `${output}: a ${layers.join("-")} network${quantisation ? " in 16 bits" : ""}, from ${inputs.join(", ")} to ${outputs.join(", ")}`,
    `${counted(patterns, "pattern")}, ${counted(epochs, "epoch")} at the rate ${rate}. Errors are shares of an output's range.`,
    `Against the table: ${describeErrors(errors)}`,
    quantisation && `Against the unquantised network: ${describeErrors(quantisation)}`,
    results && `With nothing in view: ${results.join(", ")}`,
    quantisation ? undefined : "These weights are for the host. For a program on the brick, add --quantise.",
  ]
    .filter((line) => line !== undefined)
    .join("\n");
}
