// Location lists: where each source variable is at each step. A place holds a variable only if the stores that reach it
// are exactly those that reach the variable in the source. So a store that the optimiser drops, moves or changes ends
// the location, and no pass has to keep debug information up to date.
import { addTo } from "../../common/add-to.js";
import { memoised } from "../../common/memoise.js";
import { originsOf } from "../bytecode/origins.js";
import { readsOf, stepsOf, targetOf, variablesOf } from "../ir/def-use.js";
import { isSub, type Step, type TaskCode, type Variable } from "../ir/ir.js";
import { visitLiveness } from "../ir/liveness.js";
import { type Origin, type Watch, watchesAt } from "../ir/origin.js";
import { type ReachingStores, type Tracking, visitReachingStores } from "../ir/reaching-stores.js";
import type { Plan } from "../plan.js";
import type { Allocation } from "./allocate.js";

/** The brick's variable that holds each of the source's, as an instruction begins. A constant needs none. */
export type Locations = ReadonlyMap<Watch, number | undefined>;

/** The same for the inlined copies of a declaration that have one format. */
export const keyOf = ({ declaration, variable }: Watch): string =>
  `${declaration.key} ${JSON.stringify(variable?.format)}`;

/** The locations that all of them agree on. The inlined copies of a declaration count as one. */
export function commonLocations([first, ...others]: readonly (Locations | undefined)[]): Locations {
  const isAlike = (a: Watch, b: Watch): boolean => a.constant === b.constant && keyOf(a) === keyOf(b);
  const isIn = (locations: Locations | undefined, watch: Watch, place: number | undefined): boolean =>
    [...(locations ?? [])].some(([other, at]) => at === place && isAlike(other, watch));
  return new Map([...(first ?? [])].filter(([watch, place]) => others.every((it) => isIn(it, watch, place))));
}

/** Nothing is worked out until it is asked for, since most builds are never debugged. */
export class LocationLists {
  /** Splitting a variable keeps its id. */
  private readonly watchedIds: ReadonlySet<number | undefined>;

  constructor(
    watches: readonly Watch[],
    private readonly asWritten: readonly TaskCode[],
    private readonly allocation: Allocation,
    private readonly plan: Plan,
  ) {
    this.watchedIds = new Set(watches.map(({ variable }) => variable?.id));
  }

  before(task: TaskCode, step: Step): Locations | undefined {
    return this.locationsIn(task).get(step);
  }

  private readonly isTracked = ({ id, volatile }: Variable): boolean => !volatile && this.watchedIds.has(id);

  private readonly locationsIn = memoised((task: TaskCode): ReadonlyMap<Step, Locations> => {
    const expected = this.storesInSource(isSub(task) ? task.callers[0] : task.number);
    // A sub need not copy back a value that nothing reads. In a debug build it leaves the named ones where they are.
    const live = this.plan.isDebug ? undefined : liveBeforeSteps(task);
    const locations = new Map<Step, Locations>();
    visitReachingStores(task, this.trackingOfPlaces(task), (step, stores) => {
      const usable = new Map([...stores].filter(([variable]) => !live || live.get(step)?.has(variable)));
      const each = originsOf(step).map((origin) => this.locationsAt(origin, expected.get(origin.point), usable));
      locations.set(step, commonLocations(each));
    });
    return locations;
  });

  private locationsAt(
    origin: Origin,
    expected: ReadonlyMap<Watch, string> | undefined,
    stores: ReachingStores,
  ): Locations {
    const versions = new Map<number, Variable[]>();
    for (const variable of stores.keys()) addTo(versions, variable.id, variable);
    const locations = new Map<Watch, number | undefined>();
    for (const watch of watchesAt(origin)) {
      const { variable } = watch;
      if (watch.constant !== undefined && !watch.declaration.isTopLevel) locations.set(watch, undefined);
      if (!variable || variable.format === "hidden") continue;
      const isCurrent = (version: Variable): boolean => stores.get(version)?.join() === expected?.get(watch);
      const holders = variable.volatile ? [variable] : (versions.get(variable.id) ?? []).filter(isCurrent);
      const place = holders.length === 1 ? this.allocation.get(holders[0]) : undefined;
      if (place !== undefined) locations.set(watch, place);
    }
    return locations;
  }

  /** By point, the last stores to each variable in scope, in the program as it was written. */
  private storesInSource(number: number): Map<number | undefined, Map<Watch, string>> {
    const { asWritten } = this;
    // A variable that was made private to a task begins with the value that the main task gave it.
    const atStart = new Map<Variable, readonly number[]>();
    for (const step of number === 0 ? [] : stepsOf(asWritten[0])) {
      const target = targetOf(step);
      if (target && this.isTracked(target) && step.origin?.store !== undefined)
        atStart.set(target, [step.origin.store]);
    }
    const expected = new Map<number | undefined, Map<Watch, string>>();
    const tracking: Tracking = { atStart, isTracked: this.isTracked, sharersOf: () => [] };
    visitReachingStores(asWritten[number], tracking, ({ origin }, stores) => {
      if (origin?.point === undefined) return;
      const known = new Map<Watch, string>();
      for (const watch of watchesAt(origin)) {
        const points = watch.variable && stores.get(watch.variable);
        if (points) known.set(watch, points.join());
      }
      expected.set(origin.point, known);
    });
    return expected;
  }

  private trackingOfPlaces(task: TaskCode): Tracking {
    const { allocation, isTracked } = this;
    const byPlace = new Map<number | undefined, Variable[]>();
    for (const variable of [...variablesOf(task)].filter(isTracked)) addTo(byPlace, allocation.get(variable), variable);
    const sharersOf = (variable: Variable): readonly Variable[] =>
      variable.storage === "timer" ? [] : (byPlace.get(allocation.get(variable)) ?? []);
    // The allocator ensures that nothing overwrites a live variable, and a copy may share its original's place.
    return { atStart: new Map(), isTracked, sharersOf: this.plan.isDebug ? sharersOf : () => [] };
  }
}

function liveBeforeSteps(task: TaskCode): Map<Step, ReadonlySet<Variable>> {
  const before = new Map<Step, ReadonlySet<Variable>>();
  visitLiveness(task, (step, after) => {
    const live = new Set([...after].filter((it) => it !== targetOf(step)));
    for (const variable of readsOf(step)) live.add(variable);
    before.set(step, live);
  });
  return before;
}
