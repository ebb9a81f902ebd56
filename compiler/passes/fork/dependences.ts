// The dependence graph of a stretch: how long each piece takes, and which pieces must come before it.

import { addTo } from "../../../common/add-to.js";
import { copiedBy, readsOf, variableOf, writesOf } from "../../ir/def-use.js";
import { nextBlocks } from "../../ir/graph.js";
import type { Block, Statement, Step, TaskCode, Variable } from "../../ir/ir.js";
import { visitLiveness } from "../../ir/liveness.js";
import { isPrivate, isPure, isStable, touchesFixed } from "../../ir/purity.js";
import { includes, mayOverflow, rangeOf } from "../../ir/range.js";
import { type Diamond, type Piece, stepsOfPiece } from "./stretches.js";

/** Most ways through a diamond end in a jump. */
const JUMP_ROUNDS = 0.5;

/** `usual` takes both ways of each test to be as likely, and `least` takes the shorter. */
export type Rounds = Readonly<Record<"usual" | "least", number>>;

export interface Node {
  /** Its place in the stretch. */
  readonly index: number;
  readonly piece: Piece;
  /** Whether it is only arithmetic on the task's own variables, so that a helper can do it. */
  readonly isPure: boolean;
  readonly rounds: Rounds;
  /** If it is a copy that takes no instruction, the other readers of the original. Beside them it does take one. */
  readonly rivals: readonly Node[];
  readonly before: readonly Node[];
  readonly after: Node[];
}

/** The copies whose originals are not read again, which allocation will most likely remove. */
export function freeCopiesIn(task: TaskCode): ReadonlySet<Step> {
  const free = new Set<Step>();
  visitLiveness(task, (step, live) => {
    const original = variableOf(copiedBy(step));
    if (original && !live.has(original) && [original, ...writesOf(step)].every(isPrivate)) free.add(step);
  });
  return free;
}

export function dependencesOf(pieces: readonly Piece[], freeCopies: ReadonlySet<Step>): Node[] {
  const writers = new Map<Variable, Node>();
  const readers = new Map<Variable, Node[]>();
  let lastImpure: Node | undefined;
  return pieces.map((piece, index) => {
    const steps = stepsOfPiece(piece);
    const reads = new Set(steps.flatMap(readsOf));
    const writes = new Set(steps.flatMap(writesOf));
    const isPure = steps.every(isArithmetic);
    const before = new Set([
      ...[...reads, ...writes].flatMap((variable) => writers.get(variable) ?? []),
      ...[...writes].flatMap((variable) => readers.get(variable) ?? []),
    ]);
    // A failed check must not be reported before the readings and effects that lead up to it.
    if (lastImpure && (!isPure || steps.some(mayFailCheck))) before.add(lastImpure);
    const isFree = piece.kind !== "diamond" && freeCopies.has(piece);
    const rivals = isFree ? [...reads].flatMap((variable) => readers.get(variable) ?? []) : [];
    const rounds = roundsOf(piece, freeCopies);
    const node: Node = { index, piece, isPure, rounds, rivals, before: [...before], after: [] };
    for (const earlier of before) earlier.after.push(node);
    for (const variable of reads) addTo(readers, variable, node);
    for (const variable of writes) {
      writers.set(variable, node);
      readers.delete(variable);
    }
    if (!isPure) lastImpure = node;
    return node;
  });
}

function isArithmetic(step: Step): boolean {
  if (step.kind === "assign") return isPure(step) && !touchesFixed(step);
  const isTest = step.kind === "branch" && step.operands.every(isStable);
  return step.kind === "goto" || (isTest && readsOf(step).every(({ fixed }) => fixed === undefined));
}

function mayFailCheck(step: Step): boolean {
  return (step.checks ?? []).some(({ kind }) => {
    if (step.kind !== "assign" || kind === "range") return true;
    return kind === "overflow" ? mayOverflow(step) : step.op !== "divide" || includes(rangeOf(step.operands[1]), 0);
  });
}

function roundsOf(piece: Piece, freeCopies: ReadonlySet<Step>): Rounds {
  const count = (statements: readonly Statement[]): number =>
    statements.filter((it) => !freeCopies.has(it) && !(it.kind === "assign" && it.op === "forget")).length;
  if (piece.kind !== "diamond") return { usual: count([piece]), least: count([piece]) };
  return {
    usual: roundsThrough(piece, count, (a, b) => (a + b) / 2) + JUMP_ROUNDS,
    least: roundsThrough(piece, count, Math.min),
  };
}

function roundsThrough(
  { branch, arms }: Diamond,
  count: (statements: readonly Statement[]) => number,
  choose: (a: number, b: number) => number,
): number {
  const remaining = new Map<Block, number>();
  const from = (block: Block): number => remaining.get(block) ?? 0;
  const through = ([first, second]: readonly Block[]): number =>
    second ? 1 + choose(from(first), from(second)) : from(first);
  for (const arm of arms.toReversed()) remaining.set(arm, count(arm.statements) + through(nextBlocks(arm)));
  return through([branch.ifTrue, branch.ifFalse]);
}
