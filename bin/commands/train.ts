import { type Command, InvalidArgumentError, Option } from "commander";
import { counted } from "../../common/counted.js";
import type { FitErrors } from "../../host/lab/learning/table.js";
import { DEFAULT_LEVELS, type Training, type TrainingOptions, trainNetwork } from "../../host/node/train-network.js";
import { WEIGHTS } from "../../robot/avoid-rule.js";
import { interruptSignal } from "../interrupt.js";
import { example, jsonOption, parseSeed, type SharedFlags, wholeNumber } from "../options.js";
import { printResult } from "../output.js";
import { withProgress } from "../progress.js";

const MAX_HIDDEN = { layers: 3, neurons: 200 } as const;

const list = (text: string): string[] => text.split(",").map((item) => item.trim());

export function define(command: Command): void {
  const rule = new Option("--rule <sensors>", "in place of a file, the wanderer's rule for this many range sensors");
  const hidden = new Option("--hidden <sizes>", "the neurons in each hidden layer, such as 25 or 8,4");
  command
    .description("fit a sigmoid network to a table of readings and wheel speeds, and save its weights")
    .argument("[table]", "a CSV file with a row for each pattern: the readings, then the left and the right speed")
    .option("-o, --output <file.json>", "where to write the weights", "weights.json")
    .option("--inputs <columns>", "the readings, by name or number (default: all but the outputs)", list)
    .option("--outputs <columns>", "the results, by name or number (default: the last two)", list)
    .addOption(rule.choices(Object.keys(WEIGHTS)).conflicts(["inputs", "outputs"]))
    .option(
      "--levels <n>",
      `with --rule, the distances for each sensor (default: ${DEFAULT_LEVELS})`,
      wholeNumber(2, 301),
    )
    .option("--save-table <file.csv>", "also write the table that is learnt")
    .addOption(hidden.argParser(layerSizes).default([25], "25"))
    .option("--rate <rate>", "the learning rate", learningRate, 0.5)
    .option("--epochs <n>", "passes through the table (default: enough to show a million rows)", wholeNumber(1, 1e7))
    .option("--seed <n>", "for the first weights and the order of the rows", parseSeed, 1)
    .option("--quantise", "save 16-bit integers, for a program on the brick")
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc train --rule 5 --save-table rule.csv -o weights.json"))
    .action(run);
}

function layerSizes(text: string): number[] {
  const sizes = list(text).map(wholeNumber(1, MAX_HIDDEN.neurons));
  if (sizes.length > MAX_HIDDEN.layers)
    throw new InvalidArgumentError(`Use at most ${MAX_HIDDEN.layers} hidden layers.`);
  return sizes;
}

function learningRate(text: string): number {
  if (Number(text) > 0 && Number(text) <= 10) return Number(text);
  throw new InvalidArgumentError("Use a number above 0 and up to 10, such as 0.5.");
}

async function run(file: string | undefined, flags: TrainingOptions & SharedFlags): Promise<void> {
  const training = await withProgress("Training", "epochs", (show) =>
    trainNetwork(file, flags, interruptSignal(), show),
  );
  printResult(flags, training, describeTraining(training));
}

const describeErrors = ({ meanRms, worst }: FitErrors): string =>
  `mean RMS error per pattern ${meanRms.toFixed(4)}, worst ${worst.toFixed(4)}`;

function describeTraining(training: Training): string {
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
