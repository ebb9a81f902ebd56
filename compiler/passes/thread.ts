// Jump threading. Where the way into a block decides the tests ahead, it goes straight to where they lead, with a copy
// of the statements between if that pays. This turns a state variable into jumps, and moves a loop's test to its end.
import { bytesOf, JUMP_BYTES, type Prices, pricesOf } from "../ir/cost.js";
import { type BlockLoop, loopsOf } from "../ir/graph.js";
import { type Block, goto, isPure, isStable, redirect, type Statement, type TaskCode, targetOf } from "../ir/ir.js";
import { innermostLoops } from "../ir/loops.js";
import { outcome } from "../ir/range.js";
import { closesRegion } from "../ir/regions.js";
import { rangeIn, stepForward, type ValueRanges } from "../ir/value-ranges.js";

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
  for (const block of [...task.blocks]) {
    block.exit = redirect(block.exit, (next, position) => {
      const shortcut = threader.find(block, position, next);
      if (!shortcut || shortcut.statements.length === 0) return shortcut?.target ?? next;
      const copy = {
        statements: shortcut.statements.map((it) => ({ ...it })),
        exit: goto(shortcut.target, block.exit.origin),
      };
      task.blocks.push(copy);
      return copy;
    });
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

  find(from: Block, position: number, start: Block): Shortcut | undefined {
    const leadsOn = start.exit.kind === "goto" || (start.exit.kind === "branch" && start.exit.operands.every(isStable));
    const facts = leadsOn && this.ranges.along(from, position);
    if (!facts) return undefined;
    const passed = new Set<Block>();
    const statements: Statement[] = [];
    let best: Shortcut | undefined;
    let [bestGain, skipped] = [-1, 0];
    for (let block = start; passed.size < MAX_BLOCKS_AHEAD && !passed.has(block) && this.mayPass(from, block); ) {
      passed.add(block);
      if (statements.push(...block.statements) > MAX_COPIED) break;
      for (const statement of block.statements) stepForward(facts, statement);
      const { exit } = block;
      if (exit.kind === "goto") {
        block = exit.target;
        continue;
      }
      if (exit.kind !== "branch" || !exit.operands.every(isStable)) break;
      // From outside, only a loop's own test is passed. Any other would leave it with a new header, in mid-turn.
      const loop = this.innermost.get(block);
      if (loop && !loop.nodes.has(from) && loop.nodes.has(exit.ifTrue) && loop.nodes.has(exit.ifFalse)) break;
      const holds = outcome(rangeIn(facts, exit.operands[0]), exit.relation, rangeIn(facts, exit.operands[1]));
      if (holds === undefined) break;
      block = holds ? exit.ifTrue : exit.ifFalse;
      skipped++;
      const gain = statements.length === 0 ? skipped : this.gainOf(from, position, statements, skipped, block);
      if (gain < 0 || (gain < bestGain && statements.length > 0)) continue;
      [best, bestGain] = [{ statements: [...statements], target: block }, statements.length === 0 ? 0 : gain];
    }
    return best;
  }

  /** Copying from a loop that the way is not in yet would unroll it, turn by turn. */
  private mayPass(from: Block, block: Block): boolean {
    if (!this.known.has(block) || block.statements.some(closesRegion)) return false;
    return block.statements.length === 0 || (block !== from && (this.innermost.get(block)?.nodes.has(from) ?? true));
  }

  private gainOf(from: Block, position: number, copied: readonly Statement[], skipped: number, target: Block): number {
    this.prices ??= pricesOf(this.task, this.speed);
    // What only fed the tests will be dropped.
    const isKept = (statement: Statement): boolean => {
      const variable = targetOf(statement);
      return !variable || !isPure(statement) || this.ranges.liveness.before(target).has(variable);
    };
    const bytes = copied.filter(isKept).reduce((sum, statement) => sum + bytesOf(statement), 0);
    const jump = bytes > 0 && from.exit.kind !== "goto" ? JUMP_BYTES : 0;
    return skipped * (this.prices.along(from, position) + SHARE_OF_TEST_BYTES) - bytes - jump;
  }
}
