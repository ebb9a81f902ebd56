// Where control can go in a chunk, from its bytes alone.
import { flowOrder } from "../../common/graph-loops.js";
import { branchTargets, decode, lengthOf } from "./encoding.js";
import type { Chunk } from "./image.js";
import type { Target } from "./machine.js";
import { type Instruction, isObeyed, type OpName, specOf } from "./opcodes.js";

/** Where a sub's returns lead. A task that gets here has ended. */
export const END = -1;

export interface FlowNode {
  /** Absent if the firmware skips what stands here. */
  readonly instruction: Instruction | undefined;
  readonly next: number[];
}

/** For each instruction that opens a region, those that end it. A second opening replaces the first. */
const MONITOR_ENDS: readonly OpName[] = ["monitor", "monitorFar", "endMonitor"];
const REGION_ENDS: Partial<Record<OpName, readonly OpName[]>> = {
  monitor: MONITOR_ENDS,
  monitorFar: MONITOR_ENDS,
  acquire: ["acquire", "release"],
};

/** Every instruction that can be reached, by address. `returns` says whether a call of that sub can come back. */
export function flowOf(chunk: Chunk, target: Target, returns: (sub: number) => boolean): Map<number, FlowNode> {
  // The firmware stores a return after each sub.
  const code = chunk.kind === "sub" ? [...chunk.code, specOf("return").code] : chunk.code;
  const nodes = new Map<number, FlowNode>([[END, { instruction: undefined, next: [] }]]);
  flowOrder(code.length > 0 ? 0 : END, (address) => {
    if (address === END) return [];
    const decoded = decode(code, address);
    const instruction = decoded && isObeyed(decoded.op, target, "program") ? decoded : undefined;
    const after = address + lengthOf(code[address]);
    const targets = instruction ? exits(instruction, after, chunk, returns) : [after];
    const next = instruction?.op === "return" ? [END] : targets.filter((to) => to >= 0 && to < code.length);
    nodes.set(address, { instruction, next });
    return next;
  });
  for (const [address, handler] of interruptions(nodes)) nodes.get(address)?.next.push(handler);
  return nodes;
}

function exits({ op, args }: Instruction, after: number, chunk: Chunk, returns: (sub: number) => boolean): number[] {
  const namesItself = chunk.kind === "task" && args[0] === chunk.number;
  if (op === "stopAllTasks" || op === "selectSlot" || (op === "stopTask" && namesItself)) return [];
  if (op === "startTask" && namesItself) return [0];
  if (op === "call" && !returns(args[0])) return [];
  const branches = branchTargets({ op, args });
  return op === "jump" || op === "jumpFar" ? branches : [after, ...branches];
}

/** The edges to a region's handler, which may interrupt any instruction of the region. */
function interruptions(nodes: ReadonlyMap<number, FlowNode>): [address: number, handler: number][] {
  return [...nodes.values()].flatMap(({ instruction, next }) => {
    const ends = instruction && REGION_ENDS[instruction.op];
    if (!ends || next.length < 2) return [];
    const [first, handler] = next;
    const isInside = (address: number): boolean => !ends.some((op) => op === nodes.get(address)?.instruction?.op);
    const region = flowOrder(first, (address) => (isInside(address) ? (nodes.get(address)?.next ?? []) : []));
    return region
      .filter((address) => address !== END && address !== handler && isInside(address))
      .map((address): [number, number] => [address, handler]);
  });
}
