// Runs lists of passes, and lets a build print or verify the IR between them.
import { addTo } from "../../common/add-to.js";
import { stepsOf } from "../ir/def-use.js";
import type { Form, TaskCode } from "../ir/ir.js";
import { printIr } from "../ir/print.js";
import { areIdentical } from "../ir/rewrite.js";
import { verifyIr } from "../ir/verify.js";
import type { Plan } from "../plan.js";

export type Condition = (plan: Plan, form: Form) => boolean;
export const optimising: Condition = (plan) => plan.optimises;

/** A pass works on each task, or on all at once. It returns whether it changed anything. */
export type Pass = { readonly name: string; readonly when?: Condition; readonly produces?: Form } & (
  | { run(task: TaskCode, plan: Plan, tasks: readonly TaskCode[]): boolean }
  | { runOnAll(tasks: readonly TaskCode[], plan: Plan): boolean }
);

export interface Phase {
  readonly when?: Condition;
  readonly passes: readonly (Pass | Phase)[];
  /** Runs after each round, on the tasks that the round changed. */
  readonly cleanUp?: Pass | Phase;
  /** The passes repeat until none changes the task, but at most this often. By default they run once. */
  readonly maxRounds?: number;
}

export interface PassOptions {
  /** Gets the text of the IR each time that the pass of this name has run. */
  readonly printAfter?: { readonly pass: string; print(text: string): void };
  /** Checks the IR, and the pass's report of a change, after every pass. This is for tests. */
  readonly verifiesIr?: boolean;
}

export function passNames(item: Pass | Phase): string[] {
  return "name" in item ? [item.name] : [...item.passes, item.cleanUp ?? []].flat().flatMap(passNames);
}

export class PassManager {
  private form: Form = "source";
  /** The passes that have found nothing to do since the task last changed, and so need not run on it. */
  private readonly idle = new Map<TaskCode, Pass[]>();

  constructor(
    private readonly tasks: readonly TaskCode[],
    private readonly plan: Plan,
    private readonly options: PassOptions,
  ) {
    if (options.verifiesIr) verifyIr(tasks, this.form, "lowering");
  }

  /** Returns the tasks that were changed. */
  run(item: Pass | Phase, tasks: readonly TaskCode[] = this.tasks): readonly TaskCode[] {
    if (item.when && !item.when(this.plan, this.form)) return [];
    return "name" in item ? this.runPass(item, tasks) : this.runPhase(item, tasks, item.maxRounds ?? 1);
  }

  private runPhase(phase: Phase, tasks: readonly TaskCode[], roundsLeft: number): readonly TaskCode[] {
    const changed = [...new Set(phase.passes.flatMap((item) => this.run(item, tasks)))];
    if (changed.length > 0 && phase.cleanUp) this.run(phase.cleanUp, changed);
    if (changed.length > 0 && roundsLeft > 1) this.runPhase(phase, changed, roundsLeft - 1);
    return changed;
  }

  private runPass(pass: Pass, tasks: readonly TaskCode[]): readonly TaskCode[] {
    const { printAfter, verifiesIr } = this.options;
    const before = verifiesIr ? this.tasks.map(contentsOf) : [];
    const changed = this.apply(pass, tasks);
    for (const task of changed) this.idle.delete(task);
    this.form = pass.produces ?? this.form;
    if (printAfter?.pass === pass.name) printAfter.print(`; after ${pass.name}\n${printIr(this.tasks)}`);
    for (const [at, contents] of before.entries()) {
      if (!changed.includes(this.tasks[at]) && !areIdentical(contents, contentsOf(this.tasks[at])))
        throw new Error(`${pass.name} changed task ${this.tasks[at].name} but reported no change`);
    }
    if (verifiesIr) verifyIr(pass.produces ? this.tasks : changed, this.form, pass.name);
    return changed;
  }

  private apply(pass: Pass, tasks: readonly TaskCode[]): readonly TaskCode[] {
    if ("runOnAll" in pass) return pass.runOnAll(this.tasks, this.plan) ? this.tasks : [];
    return tasks.filter((task) => {
      if (this.idle.get(task)?.includes(pass)) return false;
      addTo(this.idle, task, pass);
      return pass.run(task, this.plan, this.tasks);
    });
  }
}

const contentsOf = (task: TaskCode): unknown[] => [...task.blocks, ...stepsOf(task)];
