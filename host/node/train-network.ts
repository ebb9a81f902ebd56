// Trains a network on a table, saves its weights, and measures them.

import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { decodeText } from "../../common/decode-text.js";
import type { OnProgress } from "../../common/progress.js";
import { seededRandom } from "../../common/random.js";
import { UserError } from "../../common/user-error.js";
import { predict } from "../lab/learning/network.js";
import { checkQuantisable, quantise } from "../lab/learning/quantise.js";
import {
  errorsOf,
  type FitErrors,
  MAX_PATTERNS,
  nothingInView,
  relabelled,
  ruleTable,
  type Table,
} from "../lab/learning/table.js";
import { type ChosenColumns, readTable } from "../lab/learning/table-file.js";
import { Trainer } from "../lab/learning/trainer.js";
import { networkFrom, type SavedNetwork, weightsText } from "../lab/learning/weights-file.js";
import { disk } from "./disk.js";
import { OutputFile } from "./output-file.js";
import { WEIGHTS_FILE } from "./output-kinds.js";
import { tableBytes, tableKind } from "./saved-table.js";

export const DEFAULT_LEVELS = 5;
/** How many patterns are shown in all, if the epochs are not given. */
const DEFAULT_SHOWINGS = 1_000_000;
/** Patterns times epochs times weights: some minutes of work. */
const MAX_UPDATES = 5e10;

export interface TrainingOptions extends ChosenColumns {
  readonly output: string;
  readonly rule?: string;
  readonly levels?: number;
  readonly saveTable?: string;
  readonly hidden: readonly number[];
  readonly rate: number;
  readonly epochs?: number;
  readonly seed: number;
  readonly quantise?: boolean;
}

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

function chosenTable(file: string | undefined, options: TrainingOptions): Table {
  const { rule, levels = DEFAULT_LEVELS } = options;
  if ((file === undefined) === (rule === undefined))
    throw new UserError('Name either a CSV file or a rule, as in "rcxc train table.csv" or "rcxc train --rule 5".');
  if (file !== undefined) {
    if (options.levels !== undefined) throw new UserError("--levels goes with --rule. Leave it out for a file.");
    return readTable(disk, file, options);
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

function checkNames({ output, saveTable, quantise: isForBrick }: TrainingOptions): void {
  if (!isForBrick && holdsQuantised(output))
    throw new UserError(
      `${output} holds weights for a brick, which cannot use fractions. Add --quantise, or use another name.`,
    );
  if (saveTable !== undefined && resolve(output) === resolve(saveTable))
    throw new UserError("--save-table and -o name the same file. Change one.");
}

export async function trainNetwork(
  file: string | undefined,
  options: TrainingOptions,
  signal: AbortSignal,
  onProgress: OnProgress,
): Promise<Training> {
  const weightsFile = new OutputFile(options.output, WEIGHTS_FILE, "-o", [file]);
  checkNames(options);
  const table = chosenTable(file, options);
  if (options.quantise) checkQuantisable(table);
  const { inputs, outputs, patterns } = table;
  const { output, rate, seed, epochs = Math.ceil(DEFAULT_SHOWINGS / patterns.length) } = options;
  const layers = [inputs.length, ...options.hidden, outputs.length];
  const weightCount = layers.slice(1).reduce((sum, size, index) => sum + size * (layers[index] + 1), 0);
  const mostEpochs = Math.floor(MAX_UPDATES / (weightCount * patterns.length));
  if (epochs > mostEpochs)
    throw new UserError(
      `That would train for too long. Use at most ${mostEpochs} --epochs, or fewer --hidden neurons.`,
    );
  if (options.saveTable !== undefined)
    new OutputFile(options.saveTable, tableKind(table), "--save-table", [file]).save(tableBytes(table));

  const trainer = new Trainer(table, options.hidden, rate, seededRandom(seed));
  for (let epoch = 1; epoch <= epochs; epoch++) {
    trainer.runEpoch();
    if (epoch % Math.ceil(epochs / 200) > 0 && epoch < epochs) continue;
    onProgress(epoch, epochs);
    // A progress bar is drawn by a timer.
    await setImmediate();
    signal.throwIfAborted();
  }
  const network = trainer.finish();
  const weights: SavedNetwork = options.quantise
    ? { quantised: true, ...quantise(network) }
    : { quantised: false, ...network };
  const text = weightsText(weights);
  weightsFile.save(Buffer.from(text));

  const saved = networkFrom(JSON.parse(text));
  const clearView = nothingInView(table);
  const unquantised = options.quantise ? relabelled(table, (readings) => predict(network, readings)) : undefined;
  return {
    output,
    inputs: inputs.map(({ name }) => name),
    outputs: outputs.map(({ name }) => name),
    ...{ layers, patterns: patterns.length, epochs, rate, seed },
    errors: errorsOf(table, saved),
    quantisation: unquantised && errorsOf(unquantised, saved),
    nothingInView: clearView && saved(clearView.readings),
  };
}
