import { addTo } from "../../common/add-to.js";
import { type Block, type Guard, type Step, successors, type TaskCode } from "./ir.js";

export function closesRegion(step: Step): boolean {
  return step.kind === "effect" && (step.op === "endMonitor" || step.op === "release");
}

/** For each block that begins inside a region, the handlers that it may be left for, up to the region's close. */
export function handlersOf({ blocks }: TaskCode, only?: Guard["op"]): Map<Block, Block[]> {
  const handlers = new Map<Block, Block[]>();
  for (const { exit } of blocks) {
    if (exit.kind !== "guard" || exit.op !== (only ?? exit.op)) continue;
    const inside = new Set([exit.body]);
    for (const block of inside) {
      addTo(handlers, block, exit.handler);
      if (!block.statements.some(closesRegion)) for (const next of successors(block.exit)) inside.add(next);
    }
  }
  return handlers;
}
