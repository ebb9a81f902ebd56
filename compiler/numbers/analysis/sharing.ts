// Which task can follow a variable from one statement to the next, and where a variable can be caught half written.
import { addTo } from "../../../common/add-to.js";
import { memoised } from "../../../common/memoise.js";
import { readsOf, statementsOf, stepsOf, writesOf } from "../../ir/def-use.js";
import { nextBlocks } from "../../ir/graph.js";
import type { Block, Statement, Step, TaskCode, Variable } from "../../ir/ir.js";
import { handlersOf } from "../../ir/regions.js";
import { isRestartable, withThoseStarted } from "../../ir/tasks.js";

type Stores = ReadonlyMap<Variable, readonly Statement[]>;

function storesAmong(statements: readonly Statement[]): Map<Variable, Statement[]> {
  const stores = new Map<Variable, Statement[]>();
  for (const statement of statements) for (const variable of writesOf(statement)) addTo(stores, variable, statement);
  return stores;
}

export class Sharing {
  private readonly stores: readonly Stores[];
  private readonly inRegions = new Map<Block, Statement[]>();

  constructor(private readonly tasks: readonly TaskCode[]) {
    this.stores = tasks.map((task) => storesAmong(statementsOf(task)));
    for (const [{ statements }, handlers] of tasks.flatMap((task) => [...handlersOf(task)]))
      for (const handler of handlers) addTo(this.inRegions, handler, ...statements);
  }

  /** The stores of the region that this block is the handler of. Any of them may have been the last. */
  interruptedAt(block: Block): Stores {
    return storesAmong(this.inRegions.get(block) ?? []);
  }

  /** Whether no other task can write the variable while this one runs. */
  isFollowedBy(task: TaskCode, variable: Variable): boolean {
    if (variable.external || variable.storage === "timer") return false;
    const writers = variable.volatile ? this.writersOf(variable) : [task];
    return writers.length === 1 && writers[0] === task;
  }

  /** Whether the task starts with no value in it, or with one that it has been handed. */
  isSetFirstBy(task: TaskCode, variable: Variable): boolean {
    return this.isFollowedBy(task, variable) && !this.isRestartable(task);
  }

  /** The main task's stores to the variables that it then leaves to this task, which it starts once. */
  handedOverTo(task: TaskCode): Stores {
    if (task.number === 0) return new Map();
    return new Map([...this.stores[0]].filter(([variable]) => variable.volatile && this.isSetFirstBy(task, variable)));
  }

  /** The tasks that write it, leaving out the main task if it only sets it before the others can start. */
  readonly writersOf: (variable: Variable) => readonly TaskCode[] = memoised((variable: Variable) => {
    const writers = this.tasks.filter(({ number }) => this.stores[number].has(variable));
    const others = writers.filter(({ number }) => number > 0);
    const isEarly = (store: Statement): boolean => others.every((task) => !this.stepsBeside(task).has(store));
    return others.length > 0 && this.stores[0].get(variable)?.every(isEarly) ? others : writers;
  });

  /** Whether it is written in a region, which may be cut short. */
  isInterruptible(variable: Variable): boolean {
    const stores = this.storesTo(variable);
    return [...this.inRegions.values()].some((all) => stores.some((store) => all.includes(store)));
  }

  private storesTo(variable: Variable): Statement[] {
    return this.stores.flatMap((it) => it.get(variable) ?? []);
  }

  /** Whether something may read it between two of its writer's instructions, or after that was cut short. */
  isContended(variable: Variable): boolean {
    const stores = this.storesTo(variable);
    const isInterruptible = this.isInterruptible(variable);
    if (!variable.volatile) return isInterruptible && stores.length > 1;
    const [writer, ...others] = this.writersOf(variable);
    if (isInterruptible || others.length > 0 || this.isRestartable(writer)) return true;
    const reads = (step: Step): boolean => readsOf(step).includes(variable);
    const readers = this.tasks.filter((task) => task !== writer && stepsOf(task).some(reads));
    if (writer.number > 0) return readers.some((task) => task.number > 0 || [...this.stepsBeside(writer)].some(reads));
    return readers.some((task) => stores.some((store) => this.stepsBeside(task).has(store)));
  }

  readonly isRestartable: (task: TaskCode) => boolean = memoised((task: TaskCode) => isRestartable(task, this.tasks));

  /** The main task's steps that may run once this task has been started. */
  private readonly stepsBeside = memoised(({ number }: TaskCode): ReadonlySet<Step> => {
    const leadsToStart = (it: Statement): boolean =>
      it.kind === "effect" && it.op === "startTask" && withThoseStarted(this.tasks, it.literals).has(number);
    const [main] = this.tasks;
    const handlers = handlersOf(main);
    const after = (block: Block): Block[] => [...nextBlocks(block), ...(handlers.get(block) ?? [])];
    const starting = main.blocks.filter(({ statements }) => statements.some(leadsToStart));
    const later = new Set(starting.flatMap(after));
    for (const block of later) for (const next of after(block)) later.add(next);
    const rests = starting.flatMap(({ statements, exit }) => [
      ...statements.slice(statements.findIndex(leadsToStart)),
      exit,
    ]);
    return new Set([...rests, ...stepsOf({ blocks: [...later] })]);
  });
}
