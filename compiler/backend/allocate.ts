// Register allocation by graph colouring: gives each IR variable one of the brick's variables or timers.
import { COUNTER_COUNT, GLOBAL_COUNT, LOCAL_COUNT, TIMER_COUNT } from "../bytecode/machine.js";
import { errors } from "../diagnostics/catalogue.js";
import { Refusal } from "../diagnostics/diagnostic.js";
import { constantOf, stepsOf, variablesOf } from "../ir/def-use.js";
import type { TaskCode, Variable } from "../ir/ir.js";
import { mayOverflow } from "../ir/range.js";
import type { Plan } from "../plan.js";
import { type Group, groupsOf } from "./coalesce.js";
import { scopeConflictsIn, separate } from "./debug-allocation.js";

export type Allocation = ReadonlyMap<Variable, number>;

const range = (from: number, count: number): number[] => Array.from({ length: count }, (_, index) => from + index);
const membersOf = (groups: Iterable<Group>): Variable[] => [...groups].flatMap(({ members }) => members);

/** The places that are `given` go to nothing else. `separated` are the variables of a debug build that share their globals with no others. */
export function allocate(
  tasks: readonly TaskCode[],
  plan: Plan,
  given: Allocation,
): { allocation: Allocation; separated: Variable[] } {
  const attempt = (keepsScope: boolean): ReturnType<typeof allocate> => {
    const allocator = new Allocator(tasks, plan, keepsScope, given);
    return { allocation: allocator.run(), separated: allocator.separated };
  };
  if (!plan.isDebug || !plan.spendsVariables) return attempt(false);
  try {
    return attempt(true);
  } catch (error) {
    // One task may have taken the globals that a later one needs.
    if (error instanceof Refusal) return attempt(false);
    throw error;
  }
}

class Allocator {
  readonly separated: Variable[] = [];
  private readonly places: Map<Variable, number>;
  private readonly locals: readonly number[];
  /** The globals and timers that no volatile variable and no task has. Tasks interleave, so they cannot share. */
  private readonly free = { variable: new Set(range(0, GLOBAL_COUNT)), timer: new Set(range(0, TIMER_COUNT)) };
  private readonly owners = new Map<Variable, TaskCode>();
  /** How many of a variable's instructions would be shorter if it were one of rcx2's counters. */
  private readonly counting = new Map<Variable, number>();

  constructor(
    private readonly tasks: readonly TaskCode[],
    private readonly plan: Plan,
    /** Whether a variable that is no longer read keeps its place while its name is in scope, if there is room. */
    private readonly keepsScope: boolean,
    given: Allocation,
  ) {
    this.places = new Map(given);
    const taken = new Set(given.values());
    for (const place of taken) this.free.variable.delete(place);
    this.locals = range(GLOBAL_COUNT, LOCAL_COUNT[plan.target]).filter((place) => !taken.has(place));
    for (const task of tasks) for (const variable of variablesOf(task)) this.owners.set(variable, task);
    for (const step of plan.target === "rcx2" && plan.optimises ? tasks.flatMap(stepsOf) : []) {
      if (step.kind !== "assign" || step.target.storage === "timer") continue;
      const value = constantOf(step.operands.at(-1));
      const counts = (step.op === "add" || step.op === "subtract") && Math.abs(value ?? 0) === 1 && !mayOverflow(step);
      if (counts || (step.op === "set" && value === 0))
        this.counting.set(step.target, this.countsOf([step.target]) + 1);
    }
  }

  run(): Allocation {
    const variables = [...this.owners.keys()].filter((it) => !this.places.has(it));
    for (const variable of variables) {
      if (variable.fixed === undefined) continue;
      if (variable.volatile && !this.free.variable.has(variable.fixed)) throw this.shortage(variable, []);
      this.free.variable.delete(variable.fixed);
      this.places.set(variable, variable.fixed);
    }
    const volatile = variables.filter((variable) => variable.volatile && variable.fixed === undefined);
    for (const variable of volatile.sort((a, b) => this.countsOf([b]) - this.countsOf([a]))) {
      const place = this.inOrderOfChoice([...this.free[variable.storage]], [variable]).at(0);
      if (place === undefined) throw this.shortage(variable, []);
      this.free[variable.storage].delete(place);
      this.places.set(variable, place);
    }
    const spare = this.plan.spendsVariables ? this.free.variable : new Set<number>();
    for (const places of this.tasks.map((task) => this.colour(task))) {
      if (!this.plan.optimises) this.separated.push(...membersOf(separate(places, spare, this.plan)));
      for (const [{ members }, place] of places) for (const variable of members) this.places.set(variable, place);
    }
    return this.places;
  }

  private colour(task: TaskCode): Map<Group, number> {
    const groups = groupsOf(task, this.plan, (overflow) => this.shortage(overflow[0], overflow));
    const places = new Map<Group, number>();
    const neighbours = this.keepsScope ? scopeConflictsIn(task, groups) : undefined;
    const own = groups.flatMap(({ fixed }) => (fixed !== undefined && fixed < GLOBAL_COUNT ? [fixed] : []));
    const urgency = ({ fixed, global, members }: Group): number =>
      fixed === undefined ? Number(global) * 1000 + this.countsOf(members) : Number.MAX_SAFE_INTEGER;
    for (const group of groups.toSorted((a, b) => urgency(b) - urgency(a))) {
      const [first] = group.members;
      const placesOf = (others: Iterable<Group>): number[] => [...others].flatMap((it) => places.get(it) ?? []);
      const locals = group.global ? [] : this.locals;
      const all = first.storage === "timer" ? [...this.free.timer] : [...locals, ...own, ...this.free.variable];
      const taken = new Set(placesOf(group.conflicts));
      const allowed = group.fixed === undefined ? this.inOrderOfChoice(all, group.members) : [group.fixed];
      const open = allowed.filter((it) => !taken.has(it));
      const inView = new Set(placesOf(neighbours?.get(group) ?? []));
      const harmless = open.filter((it) => !inView.has(it));
      const choices = harmless.length > 0 ? harmless : open;
      // SubCandidate a place with its copy makes the copying instruction vanish.
      const place = placesOf(group.copies).find((candidate) => choices.includes(candidate)) ?? choices.at(0);
      if (place === undefined) throw this.shortage(first, membersOf(group.conflicts));
      places.set(group, place);
    }
    for (const [{ members }, place] of places) {
      for (const variable of members) this.places.set(variable, place);
      this.free[members[0].storage].delete(place);
    }
    return places;
  }

  private countsOf(variables: readonly Variable[]): number {
    return variables.reduce((sum, variable) => sum + (this.counting.get(variable) ?? 0), 0);
  }

  /** The counters go to those that can use them. */
  private inOrderOfChoice(places: readonly number[], variables: readonly Variable[]): readonly number[] {
    if (this.counting.size === 0 || variables[0].storage === "timer") return places;
    const counters = places.filter((it) => it < COUNTER_COUNT);
    const others = places.filter((it) => it >= COUNTER_COUNT);
    return this.countsOf(variables) > 0 ? [...counters, ...others] : [...others, ...counters];
  }

  private shortage(variable: Variable, conflicts: Iterable<Variable>): Refusal {
    const isTimer = variable.storage === "timer";
    const holders = [...this.places].flatMap(([holder, place]) => (place < GLOBAL_COUNT ? [holder] : []));
    const involved = [variable, ...conflicts, ...holders].filter(({ storage }) => storage === variable.storage);
    const describe = (it: Variable): string[] => {
      const owner = this.tasks.length > 1 && !it.volatile ? this.owners.get(it) : undefined;
      const name = it.name ?? (isTimer ? `one from line ${it.origin.line}` : undefined);
      return name ? [owner ? `${name} in task ${owner.name}` : name] : [];
    };
    const described = [...new Set(involved)].flatMap(describe);
    // A variable may have several live ranges under one name, but each timer is one that the program made.
    const names = isTimer ? described : [...new Set(described)];
    const locals = LOCAL_COUNT[this.plan.target];
    const room = `${GLOBAL_COUNT} variables${locals > 0 ? ` and ${locals} more in each task` : ""}`;
    return new Refusal(
      isTimer ? errors.tooManyTimers(TIMER_COUNT, names) : errors.tooManyVariables(room, names),
      variable.origin,
    );
  }
}
