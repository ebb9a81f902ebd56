// Jump threading. Where the way into a block decides the tests ahead, it goes straight to where they lead, with a copy
// of the statements between if that pays. This turns a state variable into jumps, and moves a loop's test to its end.
import { bytesOf, JUMP_BYTES, type Prices, pricesOf } from "../ir/cost.js";
import { type BlockLoop, loopsOf } from "../ir/graph.js";
import {
  type Block,
  type Branch,
  goto,
  isPure,
  isStable,
  readsOf,
  redirect,
  type Statement,
  successors,
  type TaskCode,
  targetOf,
  type Variable,
} from "../ir/ir.js";
import { innermostLoops } from "../ir/loops.js";
import { outcome } from "../ir/range.js";
import { closesRegion } from "../ir/regions.js";
import { type Facts, rangeIn, stepForward, type ValueRanges } from "../ir/value-ranges.js";

const MAX_COPIED = 12;
const MAX_BLOCKS_AHEAD = 64;
/** Once every way to a test is threaded, the test itself goes. Each way is credited with this much of it. */
const SHARE_OF_TEST_BYTES = 5;

interface Shortcut {
  readonly statements: readonly Statement[];
  readonly target: Block;
}

export function threadJumps(task: TaskCode, ranges: ValueRanges, speed: number): void {
  const threader = new Threader(task, ranges, speed);
  const blocks = [...task.blocks];
  // What needs no copy goes first, or a block would be copied for the sake of a test that it can skip by itself.
  for (const maxCopied of [0, MAX_COPIED]) {
    for (const block of blocks) {
      block.exit = redirect(block.exit, (next, position) => {
        const shortcut = threader.find(block, position, next, maxCopied);
        if (!shortcut || shortcut.statements.length === 0) return shortcut?.target ?? next;
        const statements = shortcut.statements.map((it) => ({ ...it }));
        task.blocks.push({ statements, exit: goto(shortcut.target, block.exit.origin) });
        return task.blocks[task.blocks.length - 1];
      });
    }
  }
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
    const leadsOn = start.exit.kind === "goto" || (start.exit.kind === "branch" && start.exit.operands.every(isStable));
    const facts = leadsOn && start.statements.length <= maxCopied && this.ranges.along(from, position);
    if (!facts) return undefined;
    const passed = new Set<Block>();
    const statements: Statement[] = [];
    let best: Shortcut | undefined;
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
      // A test that goes one way for all is dropped anyway.
      if (!block || !this.ranges.goesBothWays(here)) continue;
      const gain = statements.length === 0 ? 0 : this.gainOf(from, position, statements, ++skipped, block);
      if (gain >= bestGain) [best, bestGain] = [{ statements: [...statements], target: block }, gain];
    }
    return best;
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
      const isCopy = statement.kind === "assign" && statement.op === "set";
      if (!isCopy || readsOf(statement).some((it) => computed.has(it))) computed.add(targetOf(statement));
    }
    return !readsOf(block.exit).some((it) => computed.has(it));
  }

  private gainOf(from: Block, position: number, copied: readonly Statement[], skipped: number, target: Block): number {
    this.prices ??= pricesOf(this.task, this.speed);
    // What only fed the tests will be dropped.
    const isKept = (statement: Statement): boolean =>
      !isPure(statement) || this.ranges.liveness.before(target).has(statement.target);
    const bytes = copied.filter(isKept).reduce((sum, statement) => sum + bytesOf(statement), 0);
    const jump = bytes > 0 && from.exit.kind !== "goto" ? JUMP_BYTES : 0;
    return skipped * (this.prices.along(from, position) + SHARE_OF_TEST_BYTES) - bytes - jump;
  }
}

function wayOn({ operands, relation, ifTrue, ifFalse }: Branch, facts: Facts): Block | undefined {
  const holds = operands.every(isStable)
    ? outcome(rangeIn(facts, operands[0]), relation, rangeIn(facts, operands[1]))
    : undefined;
  return holds === undefined ? undefined : holds ? ifTrue : ifFalse;
}
