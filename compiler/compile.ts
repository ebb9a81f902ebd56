// The pipeline: load, check, lower, choose the numbers' formats, optimise, select, generate.

import type { Files } from "../common/files.js";
import { memoised } from "../common/memoise.js";
import { causeOf, UserError } from "../common/user-error.js";
import type { Line } from "./backend/code.js";
import { generate } from "./backend/generate.js";
import { SELECTION } from "./backend/select.js";
import { Shortage } from "./backend/shortage.js";
import { MEMORY_BYTES, TARGETS, type Target } from "./bytecode/machine.js";
import { type Program, sizeOfProgram, type WatchableProgram } from "./bytecode/program.js";
import { errors } from "./diagnostics/catalogue.js";
import { type Diagnostic, Diagnostics, Refusal, startOf } from "./diagnostics/diagnostic.js";
import { check } from "./frontend/check/check.js";
import { lower } from "./frontend/lower.js";
import { load, type Sources } from "./frontend/source/load.js";
import { type Built, smallestBuild } from "./functions/search.js";
import { bytesOf } from "./ir/cost-model.js";
import { stepsOf } from "./ir/def-use.js";
import type { TaskCode, Unit } from "./ir/ir.js";
import { printIr } from "./ir/print.js";
import { snapshotOf } from "./ir/snapshot.js";
import { verifyIr } from "./ir/verify.js";
import { chooseFormats } from "./numbers/choose-formats.js";
import { finishPrinting } from "./numbers/printing.js";
import { forkingsOf } from "./passes/fork/fork.js";
import { PassManager, type PassOptions, passNames } from "./passes/manager.js";
import { OPTIMISATION } from "./passes/pipeline.js";
import { type Plan, plansFor } from "./plan.js";

const SUSPECT_BYTES = 1.25 * MEMORY_BYTES;
/** A plan can come out a little smaller than the one that is meant to be smallest, but not by a fifth. */
const HOPELESS_EXCESS = 1.25;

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
  /** By default arithmetic is forked over spare tasks where that pays. The others are for tests and benchmarks. */
  readonly forks?: "never" | "always";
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
      firstThatFits(sources, { target, debug: isDebug }, diagnostics, debug ? { ...hooks, forks: "never" } : hooks);
    let outcome = check(sources, diagnostics) ? attempt(debug) : undefined;
    if (debug && outcome instanceof Shortage) outcome = inPlaceOfDebugBuild(attempt(false), outcome);
    if (outcome instanceof Shortage) throw outcome;
    if (outcome) return { program: outcome, diagnostics: [] };
  } catch (error) {
    if (error instanceof Refusal) diagnostics.report(error.problem, error.span);
    // Lowering carries on past errors to find more, so a failure after one is only a consequence.
    else if (!diagnostics.any) diagnostics.report(errors.internal(causeOf(error)), startOf(file));
  }
  return { diagnostics: diagnostics.sorted() };
}

/** A shortage means that the program does not fit. Undefined means that its errors have been reported. */
type Outcome = WatchableProgram | Shortage | undefined;

function firstThatFits(
  sources: Sources,
  options: Required<CompileOptions>,
  diagnostics: Diagnostics,
  hooks: BuildOptions,
): Outcome {
  const lowered = memoised((hasFullDebugInfo: boolean): (() => Unit) | undefined => {
    const unit = lower(sources, { ...options, hasFullDebugInfo }, diagnostics);
    chooseFormats(unit.tasks, options.debug, diagnostics);
    if (diagnostics.any) return undefined;
    finishPrinting(unit);
    return snapshotOf(unit);
  });
  const refusals = new Map<Plan, Shortage>();
  const attempt = (plan: Plan, buildOptions: BuildOptions): Outcome => {
    const fresh = refusals.has(plan) ? undefined : lowered(plan.hasFullDebugInfo);
    const outcome = fresh ? build(fresh, plan, buildOptions) : refusals.get(plan);
    if (outcome instanceof Shortage) refusals.set(plan, outcome);
    return outcome;
  };
  const plans = plansFor(options.target, options.debug);
  // This plan is for size alone. If no optimised plan fits, its shortage is the one to report.
  const smallest = plans[plans.findIndex(({ speed }) => speed === 0)];
  const last = plans[plans.length - 1];
  const isFarTooLarge = (): boolean => isHopeless(attempt(smallest, {}), "memory");
  if (looksTooLarge(lowered(plans[0].hasFullDebugInfo)?.()) && isFarTooLarge()) return refusals.get(smallest);
  for (const plan of plans) {
    const outcome = attempt(plan, hooks);
    if (!(outcome instanceof Shortage)) return outcome;
    // The plans after the smallest save only variables. In a debug build that saves bytes too, most in the last plan.
    if (plan === smallest && outcome.lack === "memory" && (!options.debug || lacksMemory(attempt(last, {})))) break;
    if (options.debug && isHopeless(outcome, "memory") && isFarTooLarge()) return outcome;
    // The last two plans are those that need the fewest variables.
    const isFarOff = (it: Plan): boolean => isHopeless(attempt(it, {}), "variables");
    if (isHopeless(outcome, "variables") && plans.slice(-2).every(isFarOff)) return outcome;
  }
  return refusals.get(options.debug ? last : smallest);
}

const lacksMemory = (outcome: Outcome): boolean => outcome instanceof Shortage && outcome.lack === "memory";

function isHopeless(outcome: Outcome, lack: Shortage["lack"]): boolean {
  return outcome instanceof Shortage && outcome.lack === lack && outcome.excess > HOPELESS_EXCESS;
}

/** Only a guess, which chooses the plan to try first. Most assignments will vanish, so they are not counted. */
function looksTooLarge(unit: Unit | undefined): boolean {
  const steps = unit?.tasks.flatMap(stepsOf).filter(({ kind }) => kind !== "assign") ?? [];
  return steps.reduce((sum, step) => sum + bytesOf(step), 0) > SUSPECT_BYTES;
}

function build(fresh: () => Unit, plan: Plan, { onIr, forks, printAfter, verifiesIr }: BuildOptions): Outcome {
  const chosen = smallestBuild(fresh, plan, (unit, asWritten) => {
    const code = [...unit.tasks, ...(unit.subs ?? [])];
    // Only the build that is chosen shows its IR.
    const printed: string[] = [];
    const keeping = printAfter && { ...printAfter, print: (text: string): void => void printed.push(text) };
    const passes = new PassManager(code, plan, { printAfter: keeping, verifiesIr });
    passes.run(OPTIMISATION);
    const ir = onIr ? printIr(code) : "";
    passes.run(SELECTION);
    return { ...generated(unit, asWritten, plan), unit, asWritten, ir, printed };
  });
  const { outcome: plain, unit, asWritten } = chosen;
  for (const text of chosen.printed) printAfter?.print(text);
  if (plain instanceof Shortage) return plain;
  onIr?.(chosen.ir);
  if (forks === "never") return plain;
  const bytes = sizeOfProgram(plain);
  for (const { tasks, worth } of forkingsOf(unit.tasks, plan, bytes, forks === "always")) {
    if (verifiesIr) verifyIr(tasks, "selected", "fork");
    const forked = generated({ ...unit, tasks }, asWritten, plan).outcome;
    if (!(forked instanceof Shortage) && sizeOfProgram(forked) - bytes <= worth) return forked;
  }
  return plain;
}

function generated(unit: Unit, asWritten: readonly TaskCode[], plan: Plan): Built {
  const lines: Line[] = [];
  try {
    return { outcome: generate(unit, asWritten, plan, (all) => lines.push(...all)), lines };
  } catch (error) {
    // Only a lack of room is refused here, and a later plan may find enough.
    if (error instanceof Shortage) return { outcome: error, lines };
    throw error;
  }
}

/** Falls back on the optimised build, with a warning, when no debug build fits. */
function inPlaceOfDebugBuild(optimised: Outcome, { lack }: Shortage): Outcome {
  if (!optimised || optimised instanceof Shortage) return optimised;
  const remedy = optimised.target === "rcx1" && lack === "variables" ? "use rcx2, which has more, or " : "";
  const debugWarning =
    `a full debug build needs more ${lack} than an ${optimised.target} has, so this one is optimised. ` +
    "Lines may be merged, and only the variables that are shared or that several tasks use can be watched. " +
    `To see the others, ${remedy}debug a smaller part of the program.`;
  return { ...optimised, debugWarning };
}
