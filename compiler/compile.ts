// The pipeline: load, check, lower, choose the numbers' formats, optimise, select, generate.

import type { Files } from "../common/files.js";
import { causeOf, UserError } from "../common/user-error.js";
import { generate } from "./backend/generate.js";
import { SELECTION } from "./backend/select.js";
import { TARGETS, type Target } from "./bytecode/machine.js";
import type { Program, WatchableProgram } from "./bytecode/program.js";
import { errors } from "./diagnostics/catalogue.js";
import { type Diagnostic, Diagnostics, Refusal, startOf } from "./diagnostics/diagnostic.js";
import { check } from "./frontend/check/check.js";
import { lower } from "./frontend/lower.js";
import { load, type Sources } from "./frontend/source/load.js";
import { copyOfTask } from "./ir/ir.js";
import { printIr } from "./ir/print.js";
import { chooseFormats } from "./numbers/choose-formats.js";
import { finishPrinting } from "./numbers/printing.js";
import { PassManager, type PassOptions, passNames } from "./passes/manager.js";
import { OPTIMISATION } from "./passes/pipeline.js";
import { plansFor, SMALLEST_PLAN } from "./plan.js";

/** Except in a debug build, the plans after the smallest save only variables, so they cannot cure this error. */
const TOO_MANY_BYTES = errors.tooManyBytes(0, 0, []).code;

const PASS_NAMES = [...new Set([OPTIMISATION, SELECTION].flatMap(passNames))];

export interface CompileOptions {
  /** By default `rcx2`. */
  readonly target?: Target;
  /** Keeps every line's work and every variable, in globals that the host can poll. See `debugWarning`. */
  readonly debug?: boolean;
}

/** What the commands may ask for, beyond what the library offers. */
export interface BuildOptions extends CompileOptions, PassOptions {
  /** Gets the text of the IR as the back end receives it. */
  readonly onIr?: (text: string) => void;
}

export interface CompileResult {
  /** Absent if there are errors. */
  readonly program?: Program;
  readonly diagnostics: readonly Diagnostic[];
}

/** Compiles the program whose main file is `file`. */
export function compileProgram(
  files: Files,
  file: string,
  { target = "rcx2", debug = false, ...hooks }: BuildOptions = {},
): CompileResult & { readonly program?: WatchableProgram } {
  if (!TARGETS.includes(target)) throw new UserError(`There is no target "${target}". Use rcx1 or rcx2.`);
  if (hooks.printAfter && !PASS_NAMES.includes(hooks.printAfter.pass))
    throw new UserError(`There is no pass "${hooks.printAfter.pass}". Use one of ${PASS_NAMES.join(", ")}.`);
  const diagnostics = new Diagnostics();
  try {
    const sources = load(files, file, diagnostics);
    const attempt = (isDebug: boolean): Outcome =>
      firstThatFits(sources, { target, debug: isDebug }, diagnostics, hooks);
    let outcome = check(sources, diagnostics) ? attempt(debug) : undefined;
    if (debug && outcome instanceof Refusal) outcome = inPlaceOfDebugBuild(attempt(false), outcome);
    if (outcome instanceof Refusal) throw outcome;
    if (outcome) return { program: outcome, diagnostics: [] };
  } catch (error) {
    if (error instanceof Refusal) diagnostics.report(error.problem, error.span);
    // Lowering carries on past errors to find more, so a failure after one is only a consequence.
    else if (!diagnostics.any) diagnostics.report(errors.internal(causeOf(error)), startOf(file));
  }
  return { diagnostics: diagnostics.sorted() };
}

/** A refusal means that the program does not fit. Undefined means that its errors have been reported. */
type Outcome = WatchableProgram | Refusal | undefined;

function firstThatFits(
  sources: Sources,
  options: Required<CompileOptions>,
  diagnostics: Diagnostics,
  { onIr, ...passOptions }: BuildOptions,
): Outcome {
  const shortages: Refusal[] = [];
  for (const plan of plansFor(options.target, options.debug)) {
    const unit = lower(sources, { ...options, hasFullDebugInfo: plan.hasFullDebugInfo }, diagnostics);
    chooseFormats(unit.tasks, options.debug, diagnostics);
    if (diagnostics.any) return undefined;
    finishPrinting(unit);
    const asWritten = unit.tasks.map(copyOfTask);
    const passes = new PassManager(unit.tasks, plan, passOptions);
    passes.run(OPTIMISATION);
    const ir = onIr ? printIr(unit.tasks) : "";
    passes.run(SELECTION);
    try {
      const program = generate(unit, asWritten, plan);
      onIr?.(ir);
      return program;
    } catch (error) {
      // Only a lack of room is refused here, and a later plan may find enough.
      if (!(error instanceof Refusal)) throw error;
      shortages.push(error);
      if (!options.debug && error === shortages[SMALLEST_PLAN] && error.problem.code === TOO_MANY_BYTES) break;
    }
  }
  return options.debug ? shortages.at(-1) : shortages[SMALLEST_PLAN];
}

/** Falls back on the optimised build, with a warning, when no debug build fits. */
function inPlaceOfDebugBuild(optimised: Outcome, { problem }: Refusal): Outcome {
  if (!optimised || optimised instanceof Refusal) return optimised;
  const lack = problem.code === TOO_MANY_BYTES ? "memory" : "variables";
  const remedy = optimised.target === "rcx1" && lack === "variables" ? "use rcx2, which has more, or " : "";
  const debugWarning =
    `a full debug build needs more ${lack} than an ${optimised.target} has, so this one is optimised. ` +
    "Lines may be merged, and only the variables that are shared or that several tasks use can be watched. " +
    `To see the others, ${remedy}debug a smaller part of the program.`;
  return { ...optimised, debugWarning };
}
