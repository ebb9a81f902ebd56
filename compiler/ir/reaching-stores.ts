// Reaching definitions: which of the source's assignments may have been the last to write each variable.
import { writesOf } from "./def-use.js";
import { type Block, type Step, successors, type TaskCode, type Variable } from "./ir.js";
import { closesRegion, handlersOf } from "./regions.js";

/** The stores' points, in order. A variable is left out if some path gives it no value, or none from the source. */
export type ReachingStores = ReadonlyMap<Variable, readonly number[]>;

export interface Tracking {
  readonly atStart: ReachingStores;
  isTracked(variable: Variable): boolean;
  /** The variables that lose their values when this one is written. */
  sharersOf(variable: Variable): readonly Variable[];
}

function union(a: readonly number[], b: readonly number[]): readonly number[] {
  if (a === b || b.every((it) => a.includes(it))) return a;
  return [...new Set([...a, ...b])].sort((x, y) => x - y);
}

/** Gives `known` itself if the other path adds nothing. */
function join(known: ReachingStores, other: ReachingStores): ReachingStores {
  const both = new Map<Variable, readonly number[]>();
  let isSame = true;
  for (const [variable, stores] of known) {
    const others = other.get(variable);
    if (others) both.set(variable, union(stores, others));
    isSame &&= both.get(variable) === stores;
  }
  return isSame ? known : both;
}

function stepForward(state: Map<Variable, readonly number[]>, step: Step, tracking: Tracking): void {
  const store = step.origin?.store;
  for (const variable of writesOf(step)) {
    // A store at a run-time index may leave any one cell as it was.
    const kept = step.kind === "store" ? state.get(variable) : [];
    for (const sharer of tracking.sharersOf(variable)) state.delete(sharer);
    if (kept && store !== undefined && tracking.isTracked(variable)) state.set(variable, union(kept, [store]));
    else state.delete(variable);
  }
}

/** Visits every step, with what holds just before it. */
export function visitReachingStores(
  task: TaskCode,
  tracking: Tracking,
  visit: (step: Step, stores: ReachingStores) => void,
): void {
  const handlers = handlersOf(task);
  const atEntry = new Map<Block, ReachingStores>([[task.blocks[0], tracking.atStart]]);
  const pending = new Set([task.blocks[0]]);
  const reach = (block: Block, state: ReachingStores): void => {
    const known = atEntry.get(block);
    const joined = known ? join(known, state) : new Map(state);
    atEntry.set(block, joined);
    if (joined !== known) pending.add(block);
  };
  for (const block of pending) {
    pending.delete(block);
    const state = new Map(atEntry.get(block));
    let interrupters = handlers.get(block) ?? [];
    for (const statement of block.statements) {
      if (closesRegion(statement)) interrupters = [];
      stepForward(state, statement, tracking);
      for (const handler of interrupters) reach(handler, state);
    }
    for (const next of successors(block.exit)) reach(next, state);
  }
  for (const [{ statements, exit }, entering] of atEntry) {
    const state = new Map(entering);
    for (const step of [...statements, exit]) {
      visit(step, state);
      stepForward(state, step, tracking);
    }
  }
}
