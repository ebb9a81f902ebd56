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
  const predecessors = predecessorsOf(all, next);
  const ranks = new Map(all.map((node, rank) => [node, rank]));
  const loops: Loop<Node>[] = [];
  const search = (nodes: readonly Node[], parent: Loop<Node> | undefined): void => {
    const inside = new Set(nodes);
    const forward: Next<Node> = (node) => next(node).filter((it) => inside.has(it));
    const backward: Next<Node> = (node) => predecessors.get(node)?.filter((it) => inside.has(it)) ?? [];
    const seen = new Set<Node>();
    for (const root of parent ? postorder(nodes, forward).reverse() : nodes) {
      const component = postorder([root], backward, seen);
      if (component.length === 0 || (component.length === 1 && !next(root).includes(root))) continue;
      component.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
      loops.push({ header: component[0], nodes: new Set(component), parent });
    }
  };
  search(all, undefined);
  for (const loop of loops) search([...loop.nodes].slice(1), loop);
  return loops;
}

/** For each node in a loop, the innermost one that holds it. */
export function innermostLoops<Node>(loops: readonly Loop<Node>[]): Map<Node, Loop<Node>> {
  const innermost = new Map<Node, Loop<Node>>();
  for (const loop of loops) for (const node of loop.nodes) innermost.set(node, loop);
  return innermost;
}
