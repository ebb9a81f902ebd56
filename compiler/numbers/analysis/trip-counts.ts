// How often a recurrence can go round. A loop's turns are bounded by a counter that moves one way by some least step in
// every turn, and stays within its bounds.
import { addTo } from "../../../common/add-to.js";
import { innermostLoops } from "../../../common/graph-loops.js";
import { memoised } from "../../../common/memoise.js";
import { type BlockLoop, loopsOf } from "../../ir/graph.js";
import type { Block, Range, TaskCode } from "../../ir/ir.js";
import { exactly, includes, union } from "../../ir/range.js";
import { scalingOf } from "./denominators.js";
import { absoluteOf, plus, scaledBy } from "./intervals.js";
import { type Component, type Intervals, isCarried, type Rounds } from "./solver.js";
import { aliasOf, type ValueGraph, type ValueNode } from "./value-graph.js";

/** Longer chains of steps are not followed. */
const MAX_DEPTH = 200;

/** A counter that some blocks of its loop set back. */
interface Cycle {
  readonly resets: readonly Block[];
  /** The most times that the loop goes round between one of those and the next. */
  readonly turns: number;
}

/** What has been added to a counter, or "reset" if it has been set anew on every path. */
type Change = Range | "reset";

const eitherOf = (a: Change, b: Change): Change => (a === "reset" ? b : b === "reset" ? a : union(a, b));
const moved = (change: Change, by: Range): Change => (change === "reset" ? change : plus(change, by));

export class TripCounts {
  /** The most times that each loop's body begins, each time that the loop is entered. */
  private readonly turns = new Map<BlockLoop, Rounds>();
  private readonly cycles = new Map<BlockLoop, Cycle[]>();
  private readonly tests = new Map<Block, ValueNode[]>();

  constructor(
    private readonly graph: ValueGraph,
    private readonly intervals: Intervals,
    isWhole: (node: ValueNode) => boolean,
  ) {
    for (const node of graph.nodes) if (node.test) addTo(this.tests, node.test.block, node);
    for (const phi of graph.nodes) {
      const resets = new Set<Block>();
      const step = phi.loop && this.stepOf(phi, resets);
      if (!phi.loop || !step) continue;
      if (resets.size > 0 && isWhole(phi)) this.addCycle(phi, phi.loop, step, [...resets]);
      const found = resets.size === 0 ? this.turnsOf(phi, phi.loop, step) : undefined;
      if (!found) continue;
      // A fraction's rounding may add a turn.
      const turns = isWhole(phi) ? found : { count: Math.ceil(found.count * 1.01) + 1, endsAtHeader: false };
      if (turns.count < (this.turns.get(phi.loop)?.count ?? Infinity)) this.turns.set(phi.loop, turns);
    }
  }

  /** An endless loop counts as `endless` turns in all. */
  roundsOf(component: Component, endless: number = Infinity): Rounds | undefined {
    const loops = new Set(component.filter(isCarried).map(({ loop }) => loop));
    const [loop] = loops;
    const counted = this.roundsIn(loops);
    let count = Infinity;
    if (loops.size === 1) count = loop ? this.turnsBetweenResets(component, loop) : this.storesIn(component);
    if (counted && counted.count <= count) return counted;
    if (count < Infinity) return { count, endsAtHeader: false, isFromReset: loop !== undefined };
    return endless < Infinity ? { count: endless, endsAtHeader: false } : undefined;
  }

  private roundsIn(loops: ReadonlySet<BlockLoop | undefined>): Rounds | undefined {
    const counted = [...loops].flatMap((loop) => (loop && this.turns.has(loop) ? [loop] : []));
    if (counted.length < loops.size) return undefined;
    const only = loops.size === 1 ? this.turns.get(counted[0]) : undefined;
    // A loop that is left from its body does not go round after its last turn.
    if (only) return only.endsAtHeader ? only : { ...only, count: only.count - 1 };
    const totalOf = (loop: BlockLoop | undefined): number =>
      loop ? totalOf(loop.parent) * ((loops.has(loop) && this.turns.get(loop)?.count) || 1) : 1;
    return { count: counted.reduce((sum, loop) => sum + totalOf(loop), 0), endsAtHeader: false };
  }

  /** A total that starts afresh wherever a counter does goes round no more often than the counter. */
  private turnsBetweenResets(component: Component, loop: BlockLoop): number {
    const inside = new Set(component);
    const startsAfresh = (block: Block): boolean => !this.graph.valuesAfter.get(block)?.some((it) => inside.has(it));
    const cycles = this.cycles.get(loop)?.filter(({ resets }) => resets.every(startsAfresh)) ?? [];
    return Math.min(...cycles.map(({ turns }) => turns));
  }

  private addCycle({ id, variable }: ValueNode, loop: BlockLoop, step: Range, resets: readonly Block[]): void {
    const range = this.intervals[id];
    // A block that is cut short may reset the counter and not the total.
    if (!range || !variable || this.graph.sharing.isInterruptible(variable)) return;
    const turns = Math.floor((range.max - range.min) / absoluteOf(step).min);
    addTo(this.cycles, loop, { resets, turns });
  }

  /** What goes from task to task does so at most once for each time that it is stored. */
  private storesIn(component: Component): number {
    const stores = component.flatMap(({ variable, block }) => (variable?.volatile && block ? [block] : []));
    return stores.reduce((count, block) => count + this.runsOf(block), 0);
  }

  /** The most times that a block runs in a whole run of the program. */
  private runsOf(block: Block): number {
    const task = this.graph.tasks.find(({ blocks }) => blocks.includes(block));
    if (!task || this.graph.sharing.isRestartable(task)) return Infinity;
    let runs = 1;
    for (let loop = this.innermostLoops(task).get(block); loop; loop = loop.parent)
      runs *= (this.turns.get(loop)?.count ?? Infinity) + Number(block === loop.header);
    return runs;
  }

  private readonly innermostLoops = memoised((task: TaskCode) => innermostLoops(loopsOf(task)));

  /** The counter as it goes back to its loop's first block. */
  private endsOf({ inputs }: ValueNode): ValueNode[] {
    return inputs.slice(1).filter(({ id }) => this.intervals[id]);
  }

  /** What a turn adds, if that is never zero. The blocks that set it to a constant instead are added to `resets`. */
  private stepOf(phi: ValueNode, resets: Set<Block>): Range | undefined {
    const changes = this.endsOf(phi).map(this.changeSince(phi, resets));
    if (!changes.every((change) => change !== undefined)) return undefined;
    const step = changes.reduce(eitherOf, "reset");
    return step === "reset" || includes(step, 0) ? undefined : step;
  }

  private turnsOf(phi: ValueNode, loop: BlockLoop, step: Range): Rounds | undefined {
    const start = this.intervals[phi.inputs[0].id];
    if (!start) return undefined;
    const stepsTo = (node: ValueNode, offset: number = 0): number => {
      const { min, max } = plus(this.intervals[node.id] ?? start, exactly(-offset));
      return Math.max(0, Math.floor(step.min > 0 ? (max - start.min) / step.min : (min - start.max) / step.max));
    };
    const inBody = this.testedAtHeader(phi, loop);
    const atHeader = inBody ? stepsTo(inBody, aliasOf(inBody).offset) + 1 : Infinity;
    const anywhere = Math.max(...this.endsOf(phi).map((end) => stepsTo(end))) + 1;
    return Math.min(atHeader, anywhere) < Infinity
      ? { count: Math.min(atHeader, anywhere), endsAtHeader: atHeader <= anywhere }
      : undefined;
  }

  /** The counter as it enters the body, if the loop's first block tests it and may leave. */
  private testedAtHeader(phi: ValueNode, { header, nodes }: BlockLoop): ValueNode | undefined {
    const { exit } = header;
    if (exit.kind !== "branch" || nodes.has(exit.ifTrue) === nodes.has(exit.ifFalse)) return undefined;
    const staying = nodes.has(exit.ifTrue) ? exit.ifTrue : exit.ifFalse;
    return this.tests.get(header)?.findLast((it) => it.test?.to === staying && aliasOf(it).root === phi);
  }

  /** Gives what has been added to the phi on the way to a node, or nothing if more than that has happened. */
  private changeSince(phi: ValueNode, resets: Set<Block>): (node: ValueNode) => Change | undefined {
    let depth = 0;
    const changeTo = memoised((node: ValueNode): Change | undefined => {
      const { root, offset } = aliasOf(node);
      if (root === phi) return exactly(offset);
      if (isCarried(root) || depth > MAX_DEPTH) return undefined;
      depth++;
      const change = changeAt(root);
      depth--;
      return change && moved(change, exactly(offset));
    });
    const changeAt = (node: ValueNode): Change | undefined => {
      const { op, inputs, block, variable } = node;
      if (
        op === "set" &&
        inputs[0].op === "constant" &&
        variable === phi.variable &&
        block &&
        phi.loop?.nodes.has(block)
      ) {
        resets.add(block);
        return "reset";
      }
      const reached = inputs.filter(({ id }) => this.intervals[id]);
      if (op === "phi") {
        const changes = reached.map((input) => changeTo(input));
        return changes.length > 0 && changes.every((it) => it !== undefined) ? changes.reduce(eitherOf) : undefined;
      }
      const scaling = op === "multiply" || op === "quotient" ? scalingOf(node) : undefined;
      if (scaling) {
        // A counter that grows by a factor moves by at least that share of its least value.
        const before = changeTo(scaling.input);
        const value = this.intervals[scaling.input.id];
        return before && value && moved(before, scaledBy(value, scaling.factor - 1));
      }
      if (op !== "add" && op !== "subtract") return undefined;
      const [a, b] = op === "add" && !changeTo(inputs[0]) ? inputs.toReversed() : inputs;
      const before = changeTo(a);
      const added = this.intervals[b.id];
      return before && added && moved(before, scaledBy(added, op === "add" ? 1 : -1));
    };
    return (node) => changeTo(node);
  }
}
