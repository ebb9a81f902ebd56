// Finds the stretches of a task that always run from end to end, as lists of pieces that can each be moved whole.

import { addTo } from "../../../common/add-to.js";
import { stepsOf } from "../../ir/def-use.js";
import { blocksInOrder, nextBlocks } from "../../ir/graph.js";
import type { Block, Branch, Statement, Step, TaskCode } from "../../ir/ir.js";
import { closesRegion } from "../../ir/regions.js";

/** This keeps the search linear in a long ladder of tests that never comes together. */
const MAX_ARMS = 150;

/** A branch whose ways all come together again, with no loop among them, as a clamp's do. */
export interface Diamond {
  readonly kind: "diamond";
  readonly branch: Branch;
  /** The blocks in between, each after all that lead to it. */
  readonly arms: readonly Block[];
  readonly after: Block;
}

export type Piece = Statement | Diamond;

export interface Stretch {
  /** The block in which it begins. */
  readonly block: Block;
  readonly pieces: readonly Piece[];
}

type Predecessors = ReadonlyMap<Block, readonly Block[]>;

export function stepsOfPiece(piece: Piece): Step[] {
  return piece.kind === "diamond" ? [piece.branch, ...stepsOf({ blocks: [...piece.arms] })] : [piece];
}

/** No helper works across one of these. A probe is checked at the next instruction, which must not be a join. */
function endsStretch(step: Step): boolean {
  return step.kind === "probe" || closesRegion(step) || (step.kind === "effect" && ["wait", "call"].includes(step.op));
}

/** The arms of a diamond have stretches of their own, so two may overlap. */
export function stretchesOf(task: TaskCode): Stretch[] {
  const order = blocksInOrder(task);
  // Only the edges that can be taken count, and the start of the task is one.
  const predecessors = new Map<Block, Block[]>();
  for (const block of order) for (const next of nextBlocks(block)) addTo(predecessors, next, block);
  addTo(predecessors, order[0], order[0]);

  const stretches: Stretch[] = [];
  const seen = new Set<Block>();
  for (const first of order) {
    let pieces: Piece[] = [];
    for (let block: Block | undefined = first; block && !seen.has(block); ) {
      seen.add(block);
      const diamond = diamondAfter(block, predecessors);
      for (const piece of diamond ? [...block.statements, diamond] : block.statements) {
        if (stepsOfPiece(piece).some(endsStretch)) pieces = [];
        else if (pieces.push(piece) === 1) stretches.push({ block, pieces });
      }
      const next: Block | undefined = block.exit.kind === "goto" ? block.exit.target : diamond?.after;
      const sources: readonly Block[] = [block, ...(diamond?.arms ?? [])];
      block = next && predecessors.get(next)?.every((from) => sources.includes(from)) ? next : undefined;
    }
  }
  return stretches;
}

function diamondAfter(head: Block, predecessors: Predecessors): Diamond | undefined {
  const branch = head.exit;
  if (branch.kind !== "branch") return undefined;
  const passed = new Set([head]);
  const ahead = new Set(nextBlocks(head));
  const isArm = (block: Block): boolean =>
    (block.exit.kind === "goto" || block.exit.kind === "branch") &&
    !passed.has(block) &&
    (predecessors.get(block) ?? []).every((from) => passed.has(from));
  while (ahead.size > 1) {
    const arm = [...ahead].find(isArm);
    if (!arm || passed.size > MAX_ARMS) return undefined;
    passed.add(arm);
    ahead.delete(arm);
    for (const next of nextBlocks(arm)) ahead.add(next);
  }
  const [after] = ahead;
  return { kind: "diamond", branch, arms: [...passed].slice(1), after };
}
