// Gathers the pure pieces of a stretch into jobs, such as a neuron, and the jobs into layers that can run side by side.

import { addTo } from "../../../common/add-to.js";
import type { Node } from "./dependences.js";

/** Only the last of its pieces has any outside the job that depend on it. */
export type Job = readonly Node[];

export const roundsOfJob = (job: Job): number => job.reduce((sum, { rounds }) => sum + rounds.usual, 0);

/** Each layer has the jobs, of at least `grain` rounds, that depend on none of each other, in the source's order. */
export function layersOf(nodes: readonly Node[], grain: number): Job[][] {
  const cuts = cutsOf(nodes, grain);
  const lastOf = new Map<Node, Node>();
  for (const node of nodes.filter(({ isPure }) => isPure).reverse()) {
    const [last, ...others] = new Set(node.after.map((next) => lastOf.get(next)));
    lastOf.set(node, last && others.length === 0 && !cuts.has(node) ? last : node);
  }
  const jobs = new Map<Node, Node[]>();
  for (const node of nodes) addTo(jobs, lastOf.get(node) ?? node, node);

  const layers: Job[][] = [];
  /** How many layers must have run before what depends on this piece can. */
  const depths = new Map<Node, number>();
  for (const last of nodes) {
    const job = jobs.get(last);
    if (!job) continue;
    const depth = job.flatMap(({ before }) => before).reduce((most, it) => Math.max(most, depths.get(it) ?? 0), 0);
    const isLong = last.isPure && roundsOfJob(job) >= grain;
    depths.set(last, depth + Number(isLong));
    if (isLong) layers[depth] = [...(layers.at(depth) ?? []), job];
  }
  return layers;
}

/**
 * Where several long computations meet, as the terms of a sum do, each becomes a job of its own. They are the heavy
 * siblings in the tree of post-dominators.
 */
function cutsOf(nodes: readonly Node[], grain: number): Set<Node> {
  const parents = new Map<Node, Node | undefined>();
  const meeting = (first: Node | undefined, second: Node): Node | undefined => {
    let a = first;
    let b: Node | undefined = second;
    while (a && b && a !== b) {
      if (a.index < b.index) a = parents.get(a);
      else b = parents.get(b);
    }
    return b && a;
  };
  for (const node of nodes.toReversed())
    parents.set(node, node.isPure ? node.after.reduce(meeting, node.after.at(0)) : undefined);

  const below = new Map<Node, number>();
  const heavy = new Map<Node, Node[]>();
  for (const node of nodes) {
    const parent = parents.get(node);
    if (!parent) continue;
    const rounds = (below.get(node) ?? 0) + node.rounds.usual;
    below.set(parent, (below.get(parent) ?? 0) + rounds);
    if (rounds >= grain) addTo(heavy, parent, node);
  }
  return new Set([...heavy.values()].filter(({ length }) => length > 1).flat());
}
