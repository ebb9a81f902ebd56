import { holds } from "../ir/fold.js";
import {
  type Block,
  goto,
  newBlock,
  type Operand,
  type Relation,
  type Rule,
  type Statement,
  successors,
  type Terminator,
  type Variable,
} from "../ir/ir.js";
import { type InlinedCall, type Origin, withoutStore } from "../ir/origin.js";

/** For the selectors of choices, the keys that they cannot hold. */
type Exclusions = ReadonlyMap<Variable, ReadonlySet<number>>;

/** What holds on each of two paths. */
function common(a: Exclusions, b: Exclusions): Exclusions {
  if (a === b) return a;
  const both = new Map<Variable, ReadonlySet<number>>();
  for (const [selector, keys] of a) {
    const others = b.get(selector);
    const shared = others === keys ? keys : new Set([...keys].filter((key) => others?.has(key)));
    if (shared.size > 0) both.set(selector, shared);
  }
  return both;
}

/** Builds one task's blocks. A block that nothing jumps to is never entered, so dead code is never lowered. */
export class Builder {
  readonly blocks: Block[] = [];
  /** The place in the source that new steps are credited to. */
  origin: Origin | undefined;
  /** The innermost call whose body is being built. */
  call: InlinedCall | undefined;
  /** Counts what has been built. */
  clock: number = 0;
  /** The number of the task that each start so far has named. */
  readonly started: number[] = [];
  private current: Block | undefined;
  private exclusions: Exclusions = new Map();
  /** The blocks that something leads to, or that have been set aside, and what is known there. */
  private readonly reached = new Map<Block, Exclusions>();
  private readonly entered = new Set<Block>();
  /** Those of them that still wait for their code, and when the last path to each was made. */
  private readonly waiting = new Map<Block, number>();

  /** `stamp` makes one step's own origin. */
  constructor(
    private readonly onStep: () => void,
    private readonly stamp: (origin: Origin, call: InlinedCall | undefined) => Origin,
  ) {
    this.current = this.newBlock();
    this.blocks.push(this.current);
  }

  get reachable(): boolean {
    return this.current !== undefined;
  }

  newBlock(): Block {
    return newBlock();
  }

  /** Falls into `block` and goes on there, if anything leads to it. */
  enter(block: Block): boolean {
    this.jump(block);
    if (!this.reached.has(block)) return false;
    this.blocks.push(block);
    this.entered.add(block);
    this.resume(block);
    return true;
  }

  /** Sets the present block aside unfinished, for `resume`. */
  suspend(): Block | undefined {
    const block = this.current;
    this.current = undefined;
    if (!block) return undefined;
    this.reached.set(block, this.exclusions);
    this.waiting.set(block, ++this.clock);
    return block;
  }

  resume(block: Block | undefined): void {
    this.current = block;
    if (!block) return;
    this.exclusions = this.reached.get(block) ?? new Map();
    this.waiting.delete(block);
  }

  /** Whether every path from that time to the code that is still to be built leads through here. */
  isOnlyPathSince(clock: number): boolean {
    for (const made of this.waiting.values()) if (made > clock) return false;
    return true;
  }

  excluded(selector: Variable): ReadonlySet<number> | undefined {
    return this.exclusions.get(selector);
  }

  /** Notes that from here on the selector holds none of these keys. */
  exclude(selector: Variable, keys: readonly number[]): void {
    if (keys.length === 0) return;
    this.exclusions = new Map(this.exclusions).set(selector, new Set([...(this.excluded(selector) ?? []), ...keys]));
  }

  /** The simulator reports a run that breaks one of the rules here. */
  emit(statement: Statement, rules: readonly Rule[] = []): void {
    this.onStep();
    this.clock++;
    if (statement.kind === "effect" && statement.op === "startTask") this.started.push(statement.literals[0]);
    const { origin } = this;
    const checks = origin && rules.length > 0 ? rules.map((rule) => ({ ...rule, origin })) : statement.checks;
    this.current?.statements.push({ ...statement, origin: origin && this.stamp(origin, this.call), checks });
  }

  /** Emits what serves only a debugger. It does not count as work, so a debug build is lowered as any other is. */
  annotate(statement: Statement, origin: Origin | undefined): void {
    this.current?.statements.push({ ...statement, origin: origin && this.stamp(origin, this.call) });
  }

  /** Says that the last statement has stored no value that the source knows. */
  disownLast(): void {
    const last = this.current?.statements.pop();
    if (last) this.current?.statements.push(withoutStore(last));
  }

  jump(target: Block): void {
    const { origin, call } = this;
    this.leave(goto(target, origin && call ? { ...origin, call } : origin));
  }

  branch(left: Operand, relation: Relation, right: Operand, ifTrue: Block, ifFalse: Block): void {
    // An expression whose value is not used ends in such a branch.
    if (ifTrue === ifFalse) this.jump(ifTrue);
    else if (left.kind === "constant" && right.kind === "constant") {
      this.jump(holds(relation, left.value, right.value) ? ifTrue : ifFalse);
    } else {
      this.onStep();
      this.leave({ kind: "branch", relation, operands: [left, right], ifTrue, ifFalse, origin: this.origin });
    }
  }

  /** Runs `body` only if the relation holds. */
  when(left: Operand, relation: Relation, right: Operand, body: () => void): void {
    const then = this.newBlock();
    const after = this.newBlock();
    this.branch(left, relation, right, then, after);
    if (this.enter(then)) body();
    this.enter(after);
  }

  leave(exit: Terminator): void {
    const { current, exclusions } = this;
    if (!current) return;
    this.current = undefined;
    current.exit = exit.origin && exit.kind !== "goto" ? { ...exit, origin: this.stamp(exit.origin, this.call) } : exit;
    this.clock++;
    for (const next of successors(exit)) {
      // A path back to the head of a loop knows all that was known there.
      if (this.entered.has(next)) continue;
      this.reached.set(next, common(exclusions, this.reached.get(next) ?? exclusions));
      this.waiting.set(next, this.clock);
    }
  }
}
