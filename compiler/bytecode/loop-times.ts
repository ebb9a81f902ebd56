// How long a turn of each loop takes with one task running, from the bytecode alone.
import { findLoops, flowOrder } from "../../common/graph-loops.js";
import { END, type FlowNode, flowOf } from "./flow.js";
import type { Chunk, Image } from "./image.js";
import { ROUND_TIMES, Source, TICK_MS } from "./machine.js";

export interface Duration {
  readonly leastMs: number;
  readonly mostMs: number;
  /** The whole turns of inner loops, and waits whose length is not a constant, come on top of the figures. */
  readonly innerLoop: boolean;
  readonly varyingWait: boolean;
}

type FlowGraph = ReadonlyMap<number, FlowNode>;

/** For a chunk of the image, the time of each loop, by the address at which its turns begin. */
export function loopTimes(image: Pick<Image, "target" | "chunks">, chunk: Chunk): Map<number, Duration> {
  const timer = new PathTimer(image);
  const graph = timer.flowOf(chunk);
  const loops = findLoops(0, nextIn(graph));
  const outer = new Set(loops.map(({ parent }) => parent));
  return new Map(
    loops.map((loop) => [loop.header, timer.between(graph, [...loop.nodes], loop.header, outer.has(loop))]),
  );
}

function nextIn(graph: FlowGraph): (address: number) => readonly number[] {
  return (address) => graph.get(address)?.next ?? [];
}

const fixed = (leastMs: number, mostMs: number = leastMs): Duration => ({
  leastMs,
  mostMs,
  innerLoop: false,
  varyingWait: false,
});

class PathTimer {
  private readonly roundMs: number;
  /** From a sub's first instruction through its return. The times are infinite if it cannot get there. */
  private readonly subs = new Map<number, Duration>();

  constructor(private readonly image: Pick<Image, "target" | "chunks">) {
    this.roundMs = ROUND_TIMES[image.target].roundMs + ROUND_TIMES[image.target].taskMs;
  }

  flowOf(chunk: Chunk): FlowGraph {
    return flowOf(chunk, this.image.target, (number) => Number.isFinite(this.ofSub(number).leastMs));
  }

  /** Times the paths from the first of `addresses` to `goal` that stay among them. `addresses` are in flow order. */
  between(graph: FlowGraph, addresses: readonly number[], goal: number, innerLoop: boolean): Duration {
    const ranks = new Map(addresses.map((address, rank) => [address, rank]));
    const costs = addresses.map((address) => this.ofNode(graph.get(address)));
    const arrival = addresses.length;
    const least = [0, ...addresses.map(() => Number.POSITIVE_INFINITY)];
    const most = least.map((ms) => -ms);
    // One sweep will do, unless a short cut leads into the middle of an inner loop and back through its top.
    for (let improved = true; improved; ) {
      improved = false;
      for (const [from, { leastMs, mostMs }] of costs.entries()) {
        for (const address of nextIn(graph)(addresses[from])) {
          const to = address === goal ? arrival : ranks.get(address);
          if (to === undefined) continue;
          if (to > from) most[to] = Math.max(most[to], most[from] + mostMs);
          else improved ||= least[from] + leastMs < least[to];
          least[to] = Math.min(least[to], least[from] + leastMs);
        }
      }
    }
    return {
      leastMs: least[arrival],
      mostMs: most[arrival],
      innerLoop: innerLoop || costs.some((cost) => cost.innerLoop),
      varyingWait: costs.some((cost) => cost.varyingWait),
    };
  }

  private ofNode(node: FlowNode | undefined): Duration {
    const { op, args = [] } = node?.instruction ?? {};
    if (op === "wait") return this.ofWait(args[0], args[1]);
    if (op !== "call") return fixed(this.roundMs);
    const sub = this.ofSub(args[0]);
    // Only a handler gets a task out of a sub that never returns.
    const { leastMs, mostMs } = Number.isFinite(sub.leastMs) ? sub : fixed(0);
    return { ...sub, leastMs: this.roundMs + leastMs, mostMs: this.roundMs + mostMs };
  }

  /** A wait counts the ticks of a free-running clock, and the task goes on in the first round after the last. */
  private ofWait(source: number, argument: number): Duration {
    if (source !== Source.constant) return { ...fixed(this.roundMs), varyingWait: true };
    const { target } = this.image;
    const ticks = target === "rcx1" ? argument & 0xffff : argument;
    if (ticks <= 0) return fixed(this.roundMs);
    return fixed(Math.max(this.roundMs, (ticks - 1) * TICK_MS), ticks * TICK_MS + ROUND_TIMES[target].roundMs);
  }

  private ofSub(number: number): Duration {
    const known = this.subs.get(number);
    if (known) return known;
    const sub = this.image.chunks.find((chunk) => chunk.kind === "sub" && chunk.number === number);
    if (!sub) return fixed(0);
    // This placeholder ends the recursion for a sub that calls itself.
    this.subs.set(number, fixed(Number.POSITIVE_INFINITY));
    const graph = this.flowOf(sub);
    const addresses = flowOrder(0, nextIn(graph)).filter((address) => address !== END);
    const duration = this.between(graph, addresses, END, findLoops(0, nextIn(graph)).length > 0);
    this.subs.set(number, duration);
    return duration;
  }
}
