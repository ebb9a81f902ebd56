// Jump threading. Where the edge into a block decides the tests ahead, it goes straight to where they lead, with a copy
// of the statements between if that pays. This turns a state variable into jumps, and moves a loop's test to its end.

import { addTo } from "../../common/add-to.js";
import { bytesOf, type CostModel, costModelOf, JUMP_BYTES, TEST_BYTES } from "../ir/cost-model.js";
import { copiedBy, readsOf, targetOf } from "../ir/def-use.js";
import { type BlockLoop, innermostLoopsOf } from "../ir/graph.js";
import {
  type Assignment,
  type Block,
  type Branch,
  goto,
  redirect,
  type Statement,
  type Step,
  successors,
  type TaskCode,
  type Terminator,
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
/** A test is dropped once every edge into it is threaded, so each edge is credited with this share of its bytes. */
const SHARE_OF_TEST_BYTES = 5;
/** Entering a state and staying in it share one copy of the loop's test. */
const EDGES_INTO_A_STATE = 2;
/** More would copy a loop's body for each value of a flag. */
const MAX_BYTES_FOR_A_STATE = 2 * TEST_BYTES;

/** A test that may leave the loop, which is copied along with the statements. */
interface LoopExit {
  /** How many of the statements come before it. */
  readonly at: number;
  readonly tester: Block;
  readonly test: Branch;
  readonly inside: Block;
  readonly outside: Block;
}

interface Shortcut {
  readonly statements: readonly Statement[];
  readonly loopExit?: LoopExit;
  readonly target: Block;
}

/** Also applies the ranges, since they are costly to find and still hold after threading. */
export function threadJumps(task: TaskCode, { speed }: Plan): boolean {
  const ranges = new ValueRanges(task);
  const threader = new Threader(task, ranges, speed);
  let changed = false;
  const blocks = [...task.blocks];
  const copiesByTarget = new Map<Block, (readonly [Shortcut, Block])[]>();
  // Threading without copies goes first, or a block would be copied to skip a test that it can skip by itself.
  for (const maxCopied of [0, MAX_COPIED]) {
    for (const block of blocks) {
      block.exit = redirect(block.exit, (next, position) => {
        const shortcut = threader.find(block, position, next, maxCopied);
        if (!shortcut) return next;
        const shared = copiesByTarget.get(shortcut.target)?.find(([other]) => isSame(other, shortcut))?.[1];
        const copy = shared ?? addCopy(task, shortcut, block.exit.origin);
        if (shortcut.loopExit && !shared) addTo(copiesByTarget, shortcut.target, [shortcut, copy]);
        changed ||= copy !== next;
        return copy;
      });
    }
  }
  return applyRanges(task, ranges) || changed;
}

/** Compares two shortcuts to one target. */
function isSame(a: Shortcut, b: Shortcut): boolean {
  if (a.loopExit?.tester !== b.loopExit?.tester || a.loopExit?.at !== b.loopExit?.at) return false;
  return areIdentical(a.statements, b.statements);
}

/** Gives the block at which the shortcut begins. */
function addCopy(task: TaskCode, { statements, loopExit, target }: Shortcut, origin: Terminator["origin"]): Block {
  const add = (copied: readonly Statement[], exit: Terminator): Block => {
    task.blocks.push({ statements: copied.map((it) => ({ ...it })), exit });
    return task.blocks[task.blocks.length - 1];
  };
  const rest = statements.slice(loopExit?.at);
  const onward = rest.length === 0 ? target : add(rest, goto(target, origin));
  if (!loopExit) return onward;
  const test = redirect({ ...loopExit.test }, (next) => (next === loopExit.inside ? onward : next));
  return add(statements.slice(0, loopExit.at), test);
}

class Threader {
  private readonly innermost: ReadonlyMap<Block, BlockLoop>;
  private readonly known: ReadonlySet<Block>;
  private costs: CostModel | undefined;

  constructor(
    private readonly task: TaskCode,
    private readonly ranges: ValueRanges,
    private readonly speed: number,
  ) {
    this.innermost = innermostLoopsOf(task);
    this.known = new Set(task.blocks);
  }

  find(from: Block, position: number, start: Block, maxCopied: number): Shortcut | undefined {
    const copiesTests = maxCopied > 0;
    const leadsOn =
      start.exit.kind === "goto" ||
      (start.exit.kind === "branch" && start.exit.operands.every(isStable)) ||
      (copiesTests && this.loopExitAt(start, from, 0) !== undefined);
    const facts = leadsOn && start.statements.length <= maxCopied && this.ranges.along(from, position);
    if (!facts) return undefined;
    const passed = new Set<Block>();
    const statements: Statement[] = [];
    const computed = new Set<Variable | undefined>();
    let best: Shortcut | undefined;
    let bestGain = 0;
    let loopExit: LoopExit | undefined;
    let skipped = 0;
    let block: Block | undefined = start;
    while (block && passed.size < MAX_BLOCKS_AHEAD && !passed.has(block) && this.mayPass(from, block)) {
      passed.add(block);
      if (statements.length + block.statements.length > maxCopied) break;
      for (const statement of block.statements) {
        statements.push(statement);
        stepForward(facts, statement);
        if (!copiedBy(statement) || readsAnyOf(statement, computed)) computed.add(targetOf(statement));
      }
      const here: Block = block;
      if (here.exit.kind !== "branch") {
        block = here.exit.kind === "goto" ? here.exit.target : undefined;
        continue;
      }
      block = this.maySkip(from, here, computed) ? takenSuccessor(here.exit, facts) : undefined;
      if (!block && copiesTests && !loopExit) {
        loopExit = this.loopExitAt(here, from, statements.length);
        block = loopExit?.inside;
        continue;
      }
      // A test that always has the same outcome is folded anyway.
      if (!block || !this.ranges.goesBothWays(here)) continue;
      const shortcut: Shortcut = { statements: statements.slice(), loopExit, target: block };
      const gain = statements.length === 0 && !loopExit ? 0 : this.gainOf(from, position, shortcut, ++skipped);
      if (gain >= bestGain) {
        best = shortcut;
        bestGain = gain;
      }
    }
    return best;
  }

  /** Only a test of a reading or a shared variable qualifies. Copying a counter's test would hide a counted loop. */
  private loopExitAt(block: Block, from: Block, at: number): LoopExit | undefined {
    const test = block.exit;
    const loop = this.innermost.get(block);
    if (test.kind !== "branch" || !loop?.nodes.has(from)) return undefined;
    if (block.statements.every(isPure) && test.operands.every(isStable)) return undefined;
    const [inside, outside] = loop.nodes.has(test.ifTrue) ? [test.ifTrue, test.ifFalse] : [test.ifFalse, test.ifTrue];
    if (!loop.nodes.has(inside) || loop.nodes.has(outside)) return undefined;
    return { at, tester: block, test, inside, outside };
  }

  /** Copying from a loop that the edge is not yet in would peel one iteration after another. */
  private mayPass(from: Block, block: Block): boolean {
    if (!this.known.has(block) || block.statements.some(closesRegion)) return false;
    return block.statements.length === 0 || (block !== from && (this.innermost.get(block)?.nodes.has(from) ?? true));
  }

  private maySkip(from: Block, block: Block, computed: ReadonlySet<Variable | undefined>): boolean {
    // From outside, only a loop's own test is skipped. Skipping another would give it a new header in mid-body.
    const loop = this.innermost.get(block);
    if (loop && !loop.nodes.has(from) && successors(block.exit).every((next) => loop.nodes.has(next))) return false;
    // Skipping a test of what the copy computes, such as a counter's next value, would unroll the loop.
    return !readsAnyOf(block.exit, computed);
  }

  private gainOf(from: Block, position: number, { statements, loopExit, target }: Shortcut, skipped: number): number {
    this.costs ??= costModelOf(this.task, this.speed);
    const isNeeded = (variable: Variable): boolean =>
      [target, loopExit?.outside].some((next) => next && this.ranges.liveness.before(next).has(variable));
    // What only fed the tests will be dropped, or be read by the copied one itself.
    const feedsTest = (it: Assignment): boolean =>
      it.op === "set" && !!loopExit && readsOf(loopExit.test).includes(it.target);
    const isKept = (it: Statement): boolean =>
      (it.kind === "assign" && feedsTest(it)) || isPure(it) ? isNeeded(it.target) : true;
    const copied = [...statements.filter(isKept), ...(loopExit ? [loopExit.test] : [])];
    const bytes = copied.reduce((sum, step) => sum + bytesOf(step), 0);
    const jump = bytes > 0 && from.exit.kind !== "goto" ? JUMP_BYTES : 0;
    if (loopExit && bytes > MAX_BYTES_FOR_A_STATE) return Number.NEGATIVE_INFINITY;
    const sharers = loopExit ? EDGES_INTO_A_STATE : 1;
    return skipped * (this.costs.along(from, position) + SHARE_OF_TEST_BYTES) - (bytes + jump) / sharers;
  }
}

function readsAnyOf(step: Step, variables: ReadonlySet<Variable | undefined>): boolean {
  return variables.size > 0 && readsOf(step).some((it) => variables.has(it));
}

function takenSuccessor({ operands, relation, ifTrue, ifFalse }: Branch, facts: Facts): Block | undefined {
  if (!operands.every(isStable)) return undefined;
  const holds = outcome(rangeIn(facts, operands[0]), relation, rangeIn(facts, operands[1]));
  return holds === undefined ? undefined : holds ? ifTrue : ifFalse;
}
