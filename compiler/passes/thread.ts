// Jump threading. Where the way into a block decides the tests ahead, it goes straight to where they lead, with a copy
// of the statements between if that pays. This turns a state variable into jumps, and moves a loop's test to its end.

import { innermostLoops } from "../../common/graph-loops.js";
import { bytesOf, JUMP_BYTES, type Prices, pricesOf, TEST_BYTES } from "../ir/cost.js";
import { type BlockLoop, loopsOf } from "../ir/graph.js";
import {
  type Assignment,
  type Block,
  type Branch,
  copiedBy,
  type Exit,
  goto,
  readsOf,
  redirect,
  type Statement,
  successors,
  type TaskCode,
  targetOf,
  type Variable,
} from "../ir/ir.js";
import { isPure, isStable } from "../ir/purity.js";
import { outcome } from "../ir/range.js";
import { closesRegion } from "../ir/regions.js";
import { areIdentical } from "../ir/rewrite.js";
import { type Facts, rangeIn, stepForward, ValueRanges } from "../ir/value-ranges.js";
import type { Plan } from "../plan.js";
import { applyRanges } from "./apply-ranges.js";

const MAX_COPIED = 12;
const MAX_BLOCKS_AHEAD = 64;
/** Once every way to a test is threaded, the test itself goes. Each way is credited with this much of it. */
const SHARE_OF_TEST_BYTES = 5;
/** Entering a state and staying in it share one copy of the loop's test. */
const WAYS_INTO_A_STATE = 2;
/** More would copy a loop's body for each value of a flag. */
const MAX_BYTES_FOR_A_STATE = 2 * TEST_BYTES;

/** A test that may leave the loop, which is copied along with the statements. */
interface WayOut {
  /** How many of the statements come before it. */
  readonly at: number;
  readonly tester: Block;
  readonly test: Branch;
  readonly inside: Block;
  readonly outside: Block;
}

interface Shortcut {
  readonly statements: readonly Statement[];
  readonly wayOut?: WayOut;
  readonly target: Block;
}

/** Also applies the ranges, since they are costly to find and still hold after threading. */
export function threadJumps(task: TaskCode, { speed }: Plan): boolean {
  const ranges = new ValueRanges(task);
  const threader = new Threader(task, ranges, speed);
  let changed = false;
  const blocks = [...task.blocks];
  const shared: (readonly [Shortcut, Block])[] = [];
  // What needs no copy goes first, or a block would be copied for the sake of a test that it can skip by itself.
  for (const maxCopied of [0, MAX_COPIED]) {
    for (const block of blocks) {
      block.exit = redirect(block.exit, (next, position) => {
        const shortcut = threader.find(block, position, next, maxCopied);
        if (!shortcut) return next;
        const copy =
          shared.find(([other]) => isSame(other, shortcut))?.[1] ?? addCopy(task, shortcut, block.exit.origin);
        if (shortcut.wayOut) shared.push([shortcut, copy]);
        changed ||= copy !== next;
        return copy;
      });
    }
  }
  return applyRanges(task, ranges) || changed;
}

function isSame(a: Shortcut, b: Shortcut): boolean {
  if (a.target !== b.target || a.wayOut?.tester !== b.wayOut?.tester || a.wayOut?.at !== b.wayOut?.at) return false;
  return areIdentical(a.statements, b.statements);
}

/** Gives the block at which the shortcut begins. */
function addCopy(task: TaskCode, { statements, wayOut, target }: Shortcut, origin: Exit["origin"]): Block {
  const add = (copied: readonly Statement[], exit: Exit): Block => {
    task.blocks.push({ statements: copied.map((it) => ({ ...it })), exit });
    return task.blocks[task.blocks.length - 1];
  };
  const rest = statements.slice(wayOut?.at);
  const onward = rest.length === 0 ? target : add(rest, goto(target, origin));
  if (!wayOut) return onward;
  const test = redirect({ ...wayOut.test }, (next) => (next === wayOut.inside ? onward : next));
  return add(statements.slice(0, wayOut.at), test);
}

class Threader {
  private readonly innermost: ReadonlyMap<Block, BlockLoop>;
  private readonly known: ReadonlySet<Block>;
  private prices: Prices | undefined;

  constructor(
    private readonly task: TaskCode,
    private readonly ranges: ValueRanges,
    private readonly speed: number,
  ) {
    this.innermost = innermostLoops(loopsOf(task));
    this.known = new Set(task.blocks);
  }

  find(from: Block, position: number, start: Block, maxCopied: number): Shortcut | undefined {
    const copiesTests = maxCopied > 0;
    const leadsOn =
      start.exit.kind === "goto" ||
      (start.exit.kind === "branch" && start.exit.operands.every(isStable)) ||
      (copiesTests && this.wayOutAt(start, from, 0) !== undefined);
    const facts = leadsOn && start.statements.length <= maxCopied && this.ranges.along(from, position);
    if (!facts) return undefined;
    const passed = new Set<Block>();
    const statements: Statement[] = [];
    let best: Shortcut | undefined;
    let wayOut: WayOut | undefined;
    let [bestGain, skipped] = [0, 0];
    let block: Block | undefined = start;
    while (block && passed.size < MAX_BLOCKS_AHEAD && !passed.has(block) && this.mayPass(from, block)) {
      passed.add(block);
      if (statements.push(...block.statements) > maxCopied) break;
      for (const statement of block.statements) stepForward(facts, statement);
      const here: Block = block;
      if (here.exit.kind !== "branch") {
        block = here.exit.kind === "goto" ? here.exit.target : undefined;
        continue;
      }
      block = this.maySkip(from, here, statements) ? wayOn(here.exit, facts) : undefined;
      if (!block && copiesTests && !wayOut) {
        wayOut = this.wayOutAt(here, from, statements.length);
        block = wayOut?.inside;
        continue;
      }
      // A test that goes one way for all is dropped anyway.
      if (!block || !this.ranges.goesBothWays(here)) continue;
      const shortcut: Shortcut = { statements: [...statements], wayOut, target: block };
      const gain = statements.length === 0 && !wayOut ? 0 : this.gainOf(from, position, shortcut, ++skipped);
      if (gain >= bestGain) [best, bestGain] = [shortcut, gain];
    }
    return best;
  }

  /** Only a test of the world counts. A copied test of a counter would hide that the loop counts. */
  private wayOutAt(block: Block, from: Block, at: number): WayOut | undefined {
    const [test, loop] = [block.exit, this.innermost.get(block)];
    if (
      test.kind !== "branch" ||
      !loop?.nodes.has(from) ||
      (block.statements.every(isPure) && test.operands.every(isStable))
    )
      return undefined;
    const [inside, outside] = loop.nodes.has(test.ifTrue) ? [test.ifTrue, test.ifFalse] : [test.ifFalse, test.ifTrue];
    return loop.nodes.has(inside) && !loop.nodes.has(outside)
      ? { at, tester: block, test, inside, outside }
      : undefined;
  }

  /** Copying from a loop that the way is not in yet would unroll it, turn by turn. */
  private mayPass(from: Block, block: Block): boolean {
    if (!this.known.has(block) || block.statements.some(closesRegion)) return false;
    return block.statements.length === 0 || (block !== from && (this.innermost.get(block)?.nodes.has(from) ?? true));
  }

  private maySkip(from: Block, block: Block, copied: readonly Statement[]): boolean {
    // From outside, only a loop's own test is passed. Any other would leave it with a new header, in mid-turn.
    const loop = this.innermost.get(block);
    if (loop && !loop.nodes.has(from) && successors(block.exit).every((next) => loop.nodes.has(next))) return false;
    // Nor a test of what the copy has computed, such as the next value of a counter: that too is unrolling.
    const computed = new Set<Variable | undefined>();
    for (const statement of copied) {
      if (!copiedBy(statement) || readsOf(statement).some((it) => computed.has(it))) computed.add(targetOf(statement));
    }
    return !readsOf(block.exit).some((it) => computed.has(it));
  }

  private gainOf(from: Block, position: number, { statements, wayOut, target }: Shortcut, skipped: number): number {
    this.prices ??= pricesOf(this.task, this.speed);
    const isNeeded = (variable: Variable): boolean =>
      [target, wayOut?.outside].some((next) => next && this.ranges.liveness.before(next).has(variable));
    // What only fed the tests will be dropped, or be read by the copied one itself.
    const feedsTest = (it: Assignment): boolean =>
      it.op === "set" && !!wayOut && readsOf(wayOut.test).includes(it.target);
    const isKept = (it: Statement): boolean =>
      (it.kind === "assign" && feedsTest(it)) || isPure(it) ? isNeeded(it.target) : true;
    const copied = [...statements.filter(isKept), ...(wayOut ? [wayOut.test] : [])];
    const bytes = copied.reduce((sum, step) => sum + bytesOf(step), 0);
    const jump = bytes > 0 && from.exit.kind !== "goto" ? JUMP_BYTES : 0;
    if (wayOut && bytes > MAX_BYTES_FOR_A_STATE) return Number.NEGATIVE_INFINITY;
    const sharers = wayOut ? WAYS_INTO_A_STATE : 1;
    return skipped * (this.prices.along(from, position) + SHARE_OF_TEST_BYTES) - (bytes + jump) / sharers;
  }
}

function wayOn({ operands, relation, ifTrue, ifFalse }: Branch, facts: Facts): Block | undefined {
  const holds = operands.every(isStable)
    ? outcome(rangeIn(facts, operands[0]), relation, rangeIn(facts, operands[1]))
    : undefined;
  return holds === undefined ? undefined : holds ? ifTrue : ifFalse;
}
