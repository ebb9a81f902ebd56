// How often a loop can turn: a counter moves one way by some least step in every turn, and stays within its bounds.
import { addTo } from "../../../common/add-to.js";
import { memoised } from "../../../common/memoise.js";
import type { BlockLoop } from "../../ir/graph.js";
import type { Block, Range } from "../../ir/ir.js";
import { exactly, union } from "../../ir/range.js";
import { plus, scaledBy } from "./intervals.js";
import { type Component, type Intervals, isCarried, type Rounds } from "./solver.js";
import { aliasOf, type ValueGraph, type ValueNode } from "./value-graph.js";

/** Longer chains of steps are not followed. */
const MAX_DEPTH = 200;

export class TripCounts {
  /** The most times that each loop's body begins, each time that the loop is entered. */
  private readonly turns = new Map<BlockLoop, Rounds>();
  private readonly tests = new Map<Block, ValueNode[]>();

  constructor(
    graph: ValueGraph,
    private readonly intervals: Intervals,
    isWhole: (node: ValueNode) => boolean,
  ) {
    for (const node of graph.nodes) if (node.test) addTo(this.tests, node.test.block, node);
    for (const phi of graph.nodes) {
      const found = phi.loop && this.turnsOf(phi, phi.loop);
      if (!phi.loop || !found) continue;
      // A fraction's rounding may add a turn.
      const turns = isWhole(phi) ? found : { count: Math.ceil(found.count * 1.01) + 1, endsAtHeader: false };
      if (turns.count < (this.turns.get(phi.loop)?.count ?? Infinity)) this.turns.set(phi.loop, turns);
    }
  }

  /** An endless loop counts as `endless` turns in all. */
  roundsOf(component: Component, endless: number = Infinity): Rounds | undefined {
    const loops = new Set(component.filter(isCarried).map(({ loop }) => loop));
    const counted = [...loops].flatMap((loop) => (loop && this.turns.has(loop) ? [loop] : []));
    if (counted.length < loops.size) return endless < Infinity ? { count: endless, endsAtHeader: false } : undefined;
    const only = loops.size === 1 ? this.turns.get(counted[0]) : undefined;
    // A loop that is left from its body does not go round after its last turn.
    if (only) return only.endsAtHeader ? only : { ...only, count: only.count - 1 };
    const totalOf = (loop: BlockLoop | undefined): number =>
      loop ? totalOf(loop.parent) * ((loops.has(loop) && this.turns.get(loop)?.count) || 1) : 1;
    return { count: counted.reduce((sum, loop) => sum + totalOf(loop), 0), endsAtHeader: false };
  }

  private turnsOf(phi: ValueNode, loop: BlockLoop): Rounds | undefined {
    const [entry, ...carried] = phi.inputs;
    const start = this.intervals[entry.id];
    const ends = carried.filter(({ id }) => this.intervals[id]);
    const steps = ends.map(this.changeSince(phi));
    if (!start || steps.length === 0 || !steps.every((step) => step !== undefined)) return undefined;
    const step = steps.reduce(union);
    if (step.min <= 0 && step.max >= 0) return undefined;
    const stepsTo = (node: ValueNode, offset: number = 0): number => {
      const { min, max } = plus(this.intervals[node.id] ?? start, exactly(-offset));
      return Math.max(0, Math.floor(step.min > 0 ? (max - start.min) / step.min : (min - start.max) / step.max));
    };
    const inBody = this.testedAtHeader(phi, loop);
    const atHeader = inBody ? stepsTo(inBody, aliasOf(inBody).offset) + 1 : Infinity;
    const anywhere = Math.max(...ends.map((end) => stepsTo(end))) + 1;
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
  private changeSince(phi: ValueNode): (node: ValueNode) => Range | undefined {
    let depth = 0;
    const changeTo = memoised((node: ValueNode): Range | undefined => {
      const { root, offset } = aliasOf(node);
      if (root === phi) return exactly(offset);
      if (isCarried(root) || depth > MAX_DEPTH) return undefined;
      depth++;
      const change = changeAt(root);
      depth--;
      return change && plus(change, exactly(offset));
    });
    const changeAt = ({ op, inputs }: ValueNode): Range | undefined => {
      const reached = inputs.filter(({ id }) => this.intervals[id]);
      if (op === "phi") {
        const changes = reached.map((input) => changeTo(input));
        return changes.length > 0 && changes.every((it) => it !== undefined) ? changes.reduce(union) : undefined;
      }
      if (op !== "add" && op !== "subtract") return undefined;
      const [a, b] = op === "add" && !changeTo(inputs[0]) ? inputs.toReversed() : inputs;
      const before = changeTo(a);
      const added = this.intervals[b.id];
      return before && added && plus(before, scaledBy(added, op === "add" ? 1 : -1));
    };
    return (node) => changeTo(node);
  }
}
