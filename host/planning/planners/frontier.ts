const FIRST_CAPACITY = 1024;

/** A binary heap of nodes in typed arrays. The least rank comes first, and of equal ranks the least tie-break. */
export class Frontier {
  size: number = 0;
  private nodes: Int32Array = new Int32Array(FIRST_CAPACITY);
  private ranks: Float64Array = new Float64Array(FIRST_CAPACITY);
  private ties: Int32Array = new Int32Array(FIRST_CAPACITY);

  push(node: number, rank: number, tie: number): void {
    if (this.size === this.nodes.length) this.grow();
    const { nodes, ranks, ties } = this;
    let index = this.size++;
    while (index > 0) {
      const parent = (index - 1) >> 1;
      if (ranks[parent] < rank || (ranks[parent] === rank && ties[parent] <= tie)) break;
      nodes[index] = nodes[parent];
      ranks[index] = ranks[parent];
      ties[index] = ties[parent];
      index = parent;
    }
    nodes[index] = node;
    ranks[index] = rank;
    ties[index] = tie;
  }

  /** It must not be empty. */
  pop(): number {
    const { nodes, ranks, ties } = this;
    const first = nodes[0];
    const last = --this.size;
    let index = 0;
    for (let child = 1; child < last; child = 2 * index + 1) {
      if (child + 1 < last && this.isBefore(child + 1, child)) child++;
      if (!this.isBefore(child, last)) break;
      nodes[index] = nodes[child];
      ranks[index] = ranks[child];
      ties[index] = ties[child];
      index = child;
    }
    nodes[index] = nodes[last];
    ranks[index] = ranks[last];
    ties[index] = ties[last];
    return first;
  }

  private isBefore(a: number, b: number): boolean {
    const { ranks, ties } = this;
    return ranks[a] < ranks[b] || (ranks[a] === ranks[b] && ties[a] < ties[b]);
  }

  private grow(): void {
    const { nodes, ranks, ties, size } = this;
    [this.nodes, this.ranks, this.ties] = [
      new Int32Array(2 * size),
      new Float64Array(2 * size),
      new Int32Array(2 * size),
    ];
    this.nodes.set(nodes);
    this.ranks.set(ranks);
    this.ties.set(ties);
  }
}
