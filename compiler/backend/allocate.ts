// Gives each IR variable one of the brick's variables or timers. Two share one if they are never live together.
import { GLOBAL_COUNT, LOCAL_COUNT, type Target, TIMER_COUNT } from "../bytecode/machine.js";
import { errors } from "../diagnostics/catalogue.js";
import { Refusal } from "../diagnostics/diagnostic.js";
import { type TaskCode, type Unit, type Variable, variableOf, variablesOf } from "../ir/ir.js";
import { visitLiveness } from "../ir/liveness.js";

export type Allocation = ReadonlyMap<Variable, number>;

/** Far more than can fit. Giving up here keeps the interference graph small. */
const HOPELESSLY_MANY = 200;

const range = (from: number, count: number): number[] => Array.from({ length: count }, (_, index) => from + index);

class Relations {
  private readonly related = new Map<Variable, Set<Variable>>();

  add(a: Variable, b: Variable): void {
    this.related.set(a, this.of(a).add(b)).set(b, this.of(b).add(a));
  }

  of(variable: Variable): Set<Variable> {
    return this.related.get(variable) ?? new Set();
  }
}

export function allocate(unit: Unit, target: Target): Allocation {
  return new Allocator(target).run(unit);
}

class Allocator {
  private readonly places = new Map<Variable, number>();
  /** The globals and timers that no volatile variable and no earlier task has. Tasks interleave, so they cannot share. */
  private readonly free = { variable: new Set(range(0, GLOBAL_COUNT)), timer: new Set(range(0, TIMER_COUNT)) };

  constructor(private readonly target: Target) {}

  run({ tasks }: Unit): Allocation {
    const volatile = new Set(tasks.flatMap((task) => [...variablesOf(task)].filter((variable) => variable.volatile)));
    for (const variable of [...volatile].sort((a, b) => (a.fixed ?? GLOBAL_COUNT) - (b.fixed ?? GLOBAL_COUNT))) {
      const free = this.free[variable.storage];
      const place = variable.fixed ?? [...free].at(0);
      if (place === undefined || !free.delete(place)) throw this.shortage(variable, []);
      this.places.set(variable, place);
    }
    for (const task of tasks) this.colour(task);
    return this.places;
  }

  private colour(task: TaskCode): void {
    const { conflicts, copies } = this.relate(task);
    const variables = [...variablesOf(task)].filter((variable) => !variable.volatile);
    const placesOf = (others: Iterable<Variable>): number[] => [...others].flatMap((it) => this.places.get(it) ?? []);
    for (const variable of variables.toSorted((a, b) => Number(b.global ?? false) - Number(a.global ?? false))) {
      const mayBeLocal = variable.storage === "variable" && !variable.global;
      const locals = range(GLOBAL_COUNT, mayBeLocal ? LOCAL_COUNT[this.target] : 0);
      const taken = new Set(placesOf(conflicts.of(variable)));
      const open = [...locals, ...this.free[variable.storage]].filter((place) => !taken.has(place));
      // Sharing a place with its copy makes the copying instruction vanish.
      const place = placesOf(copies.of(variable)).find((wish) => open.includes(wish)) ?? open.at(0);
      if (place === undefined) throw this.shortage(variable, conflicts.of(variable));
      this.places.set(variable, place);
    }
    for (const variable of variables) this.free[variable.storage].delete(this.places.get(variable) ?? -1);
  }

  private relate(task: TaskCode): { readonly conflicts: Relations; readonly copies: Relations } {
    const [conflicts, copies] = [new Relations(), new Relations()];
    visitLiveness(task, (step, live) => {
      if (step.kind !== "assign" || step.target.volatile) return;
      const { target } = step;
      if (live.size > HOPELESSLY_MANY) throw this.shortage(target, live);
      const source = step.op === "set" ? variableOf(step.operands[0]) : undefined;
      if (source?.storage === target.storage) copies.add(target, source);
      for (const other of live) {
        if (other !== target && other !== source && other.storage === target.storage) conflicts.add(target, other);
      }
    });
    return { conflicts, copies };
  }

  private shortage(variable: Variable, rivals: Iterable<Variable>): Refusal {
    const holders = [...this.places].filter(([it, place]) => place < GLOBAL_COUNT && !this.free[it.storage].has(place));
    const involved = [variable, ...rivals, ...holders.map(([holder]) => holder)];
    const names = [...new Set(involved.flatMap((it) => (it.storage === variable.storage && it.name) || []))];
    const locals = LOCAL_COUNT[this.target];
    const room = `${GLOBAL_COUNT} variables${locals > 0 ? ` and ${locals} more in each task` : ""}`;
    const isTimer = variable.storage === "timer";
    const problem = isTimer ? errors.tooManyTimers(TIMER_COUNT, names) : errors.tooManyVariables(room, names);
    return new Refusal(problem, variable.origin);
  }
}
