// The loops of any graph, as nested strongly connected components, so that a jump into a loop's middle is no obstacle.

export interface Loop<Node> {
  /** The first of its nodes to be reached from the entry. An iteration is a path from here back to here. */
  readonly header: Node;
  /** Those of the inner loops too. */
  readonly nodes: ReadonlySet<Node>;
  readonly parent: Loop<Node> | undefined;
}

type Next<Node> = (node: Node) => readonly Node[];

/** The nodes that the roots lead to, each after those that it leads to, except around a loop. */
export function postorder<Node>(roots: Iterable<Node>, next: Next<Node>, seen: Set<Node> = new Set()): Node[] {
  const order: Node[] = [];
  // No recursion: a task may have thousands of blocks in a row.
  const path: [Node, Node[]][] = [];
  const enter = (node: Node): void => {
    if (seen.has(node)) return;
    seen.add(node);
    path.push([node, [...next(node)]]);
  };
  for (const root of roots) {
    enter(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const child = top[1].pop();
      if (child !== undefined) enter(child);
      else {
        order.push(top[0]);
        path.pop();
      }
    }
  }
  return order;
}

/** Reverse postorder: each reachable node comes before its successors, except along a back edge. */
export function flowOrder<Node>(entry: Node, next: Next<Node>): Node[] {
  return postorder([entry], next).reverse();
}

/** The strongly connected components of a whole graph, each before those that it leads to. */
export function componentsOf<Node>(nodes: readonly Node[], next: Next<Node>, previous: Next<Node>): Node[][] {
  const seen = new Set<Node>();
  const roots = postorder(nodes, next).reverse();
  return roots.map((root) => postorder([root], previous, seen)).filter(({ length }) => length > 0);
}

export function predecessorsOf<Node>(nodes: readonly Node[], next: Next<Node>): Map<Node, Node[]> {
  const predecessors = new Map<Node, Node[]>(nodes.map((node) => [node, []]));
  for (const node of nodes) for (const successor of next(node)) predecessors.get(successor)?.push(node);
  return predecessors;
}

/** Every loop that can be reached, each before those inside it. A loop's nodes come in the order of flow. */
export function findLoops<Node>(entry: Node, next: Next<Node>): Loop<Node>[] {
  const all = flowOrder(entry, next);
  // Loops may nest hundreds deep, and each is searched again, so the search works on the nodes' ranks.
  const ranks = new Map(all.map((node, rank) => [node, rank]));
  const forward = all.map((node) => next(node).map((it) => ranks.get(it) ?? 0));
  const backward = all.map((): number[] => []);
  for (const [rank, successors] of forward.entries())
    for (const successor of successors) backward[successor].push(rank);
  const isOpen = new Uint8Array(all.length);
  const edgesLeft = new Int32Array(all.length);
  /** Adds the open nodes that the root leads to, in postorder, and closes them. */
  const visit = (root: number, edges: readonly (readonly number[])[], order: number[]): number[] => {
    const path: number[] = [];
    for (let found: number = root; ; ) {
      if (found >= 0 && isOpen[found]) {
        isOpen[found] = 0;
        edgesLeft[found] = edges[found].length;
        path.push(found);
      }
      if (path.length === 0) return order;
      const top = path[path.length - 1];
      found = edgesLeft[top] > 0 ? edges[top][--edgesLeft[top]] : -1;
      if (found < 0) order.push(path.pop() ?? top);
    }
  };
  const found: { readonly loop: Loop<Node>; readonly members: Int32Array }[] = [];
  const search = (members: Int32Array, parent: Loop<Node> | undefined): void => {
    const order: number[] = [];
    for (const member of members) isOpen[member] = 1;
    for (const member of members) if (isOpen[member]) visit(member, forward, order);
    for (const member of members) isOpen[member] = 1;
    for (const root of order.reverse()) {
      if (!isOpen[root]) continue;
      const component = visit(root, backward, []);
      if (component.length === 1 && !forward[root].includes(root)) continue;
      const sorted = Int32Array.from(component).sort();
      const nodes = new Set<Node>();
      for (const rank of sorted) nodes.add(all[rank]);
      found.push({ loop: { header: all[sorted[0]], nodes, parent }, members: sorted });
    }
  };
  search(Int32Array.from(all.keys()), undefined);
  for (const { loop, members } of found) search(members.subarray(1), loop);
  return found.map(({ loop }) => loop);
}

/** For each node in a loop, the innermost one that holds it. */
export function innermostLoops<Node>(loops: readonly Loop<Node>[]): Map<Node, Loop<Node>> {
  const innermost = new Map<Node, Loop<Node>>();
  for (const loop of loops) for (const node of loop.nodes) innermost.set(node, loop);
  return innermost;
}
