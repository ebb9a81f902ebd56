import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type Command, InvalidArgumentError, Option } from "commander";
import { decodeText } from "../../common/decode-text.js";
import { seededRandom } from "../../common/random.js";
import { UserError } from "../../common/user-error.js";
import { type NeuralNetwork, predict } from "../../host/lab/learning/network.js";
import { checkQuantisable, quantise } from "../../host/lab/learning/quantise.js";
import {
  errorsOf,
  MAX_PATTERNS,
  nothingInView,
  relabelled,
  ruleTable,
  type Table,
} from "../../host/lab/learning/table.js";
import { type ChosenColumns, readTable } from "../../host/lab/learning/table-file.js";
import { Trainer } from "../../host/lab/learning/trainer.js";
import { networkFrom, type SavedNetwork, weightsText } from "../../host/lab/learning/weights-file.js";
import { disk } from "../../host/node/disk.js";
import { OutputFile } from "../../host/node/output-file.js";
import { WEIGHTS_FILE } from "../../host/node/output-kinds.js";
import { WEIGHTS } from "../../robot/avoid-rule.js";
import { interruptSignal } from "../interrupt.js";
import { example, jsonOption, parseSeed, wholeNumber } from "../options.js";
import { printResult } from "../output.js";
import { withProgress } from "../progress.js";
import { tableBytes, tableKind } from "../saved-table.js";
import { describeTraining, type Training } from "../training-text.js";

const DEFAULT_LEVELS = 5;
/** How many patterns are shown in all, if the epochs are not given. */
const DEFAULT_SHOWINGS = 1_000_000;
const MAX_HIDDEN = { layers: 3, neurons: 200 } as const;
/** Patterns times epochs times weights: some minutes of work. */
const MAX_UPDATES = 5e10;

interface Flags extends ChosenColumns {
  readonly output: string;
  readonly rule?: string;
  readonly levels?: number;
  readonly saveTable?: string;
  readonly hidden: readonly number[];
  readonly rate: number;
  readonly epochs?: number;
  readonly seed: number;
  readonly quantise?: boolean;
  readonly json?: boolean;
}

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

function chosenTable(file: string | undefined, flags: Flags): Table {
  const { rule, levels = DEFAULT_LEVELS } = flags;
  if ((file === undefined) === (rule === undefined))
    throw new UserError('Name either a CSV file or a rule, as in "rcxc train table.csv" or "rcxc train --rule 5".');
  if (file !== undefined) {
    if (flags.levels !== undefined) throw new UserError("--levels goes with --rule. Leave it out for a file.");
    return readTable(disk, file, flags);
  }
  const rows = levels ** Number(rule);
  if (rows > MAX_PATTERNS)
    throw new UserError(
      `${rule} sensors at ${levels} levels make ${rows} rows, and a table can have ${MAX_PATTERNS}. Use fewer --levels.`,
    );
  return ruleTable(Number(rule), levels);
}

function holdsQuantised(file: string): boolean {
  try {
    return disk.sizeOf(file) < 1e7 && JSON.parse(decodeText(disk.read(file))).quantised === true;
  } catch {
    return false;
  }
}

function checkNames({ output, saveTable, quantise: isForBrick }: Flags): void {
  if (!isForBrick && holdsQuantised(output))
    throw new UserError(
      `${output} holds weights for a brick, which cannot use fractions. Add --quantise, or use another name.`,
    );
  if (saveTable !== undefined && resolve(output) === resolve(saveTable))
    throw new UserError("--save-table and -o name the same file. Change one.");
}

async function run(file: string | undefined, flags: Flags): Promise<void> {
  const weightsFile = new OutputFile(flags.output, WEIGHTS_FILE, "-o", [file]);
  checkNames(flags);
  const table = chosenTable(file, flags);
  if (flags.quantise) checkQuantisable(table);
  const { inputs, outputs, patterns } = table;
  const { output, rate, seed, epochs = Math.ceil(DEFAULT_SHOWINGS / patterns.length) } = flags;
  const layers = [inputs.length, ...flags.hidden, outputs.length];
  const weightCount = layers.slice(1).reduce((sum, size, index) => sum + size * (layers[index] + 1), 0);
  const mostEpochs = Math.floor(MAX_UPDATES / (weightCount * patterns.length));
  if (epochs > mostEpochs)
    throw new UserError(
      `That would train for too long. Use at most ${mostEpochs} --epochs, or fewer --hidden neurons.`,
    );
  const inputNames = inputs.map(({ name }) => name);
  const outputNames = outputs.map(({ name }) => name);
  if (flags.saveTable !== undefined) {
    const tableFile = new OutputFile(flags.saveTable, tableKind(table), "--save-table", [file]);
    tableFile.save(tableBytes(table));
  }

  const network = await train(new Trainer(table, flags.hidden, rate, seededRandom(seed)), epochs);
  const weights: SavedNetwork = flags.quantise
    ? { quantised: true, ...quantise(network) }
    : { quantised: false, ...network };
  const text = weightsText(weights);
  weightsFile.save(Buffer.from(text));

  const saved = networkFrom(JSON.parse(text));
  const clearView = nothingInView(table);
  const training: Training = {
    ...{ output, inputs: inputNames, outputs: outputNames, layers, patterns: patterns.length, epochs, rate, seed },
    errors: errorsOf(table, saved),
    quantisation: flags.quantise
      ? errorsOf(
          relabelled(table, (readings) => predict(network, readings)),
          saved,
        )
      : undefined,
    nothingInView: clearView && saved(clearView.readings),
  };
  printResult(flags, training, describeTraining(training));
}

function train(trainer: Trainer, epochs: number): Promise<NeuralNetwork> {
  const signal = interruptSignal();
  return withProgress("Training", "epochs", async (show) => {
    for (let epoch = 1; epoch <= epochs; epoch++) {
      trainer.runEpoch();
      if (epoch % Math.ceil(epochs / 200) > 0 && epoch < epochs) continue;
      show(epoch, epochs);
      // The bar is drawn by a timer.
      await setImmediate();
      signal.throwIfAborted();
    }
    return trainer.finish();
  });
}
