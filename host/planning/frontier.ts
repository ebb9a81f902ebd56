const FIRST_CAPACITY = 1024;
const NONE = -1;

/**
 * The nodes that wait to be expanded, least rank first. On a grid most ranks are equal, so this is a binary heap of
 * buckets, each of one rank: a node that joins or leaves a bucket costs no sifting. A bucket gives its newest node
 * first, which keeps a search going the way that it went. Several buckets may have the same rank.
 */
export class Frontier {
  /** An entry is a node and the entry under it. A bucket is named by its first entry, under which its top is kept. */
  private nodes: Int32Array = new Int32Array(FIRST_CAPACITY);
  private under: Int32Array = new Int32Array(FIRST_CAPACITY);
  private tops: Int32Array = new Int32Array(FIRST_CAPACITY);
  /** The buckets, and beside each its rank. */
  private heap: Int32Array = new Int32Array(FIRST_CAPACITY);
  private ranks: Float64Array = new Float64Array(FIRST_CAPACITY);
  private entryCount: number = 0;
  private bucketCount: number = 0;
  private newestBucket: number = NONE;
  /** Equal to no rank once that bucket has gone. */
  private newestRank: number = Number.NaN;

  clear(): void {
    this.entryCount = 0;
    this.bucketCount = 0;
    this.newestRank = Number.NaN;
  }

  push(node: number, rank: number): void {
    if (this.entryCount === this.nodes.length) this.grow();
    const { tops } = this;
    const entry = this.entryCount++;
    let bucket = this.newestBucket;
    if (rank === this.ranks[0] && this.bucketCount > 0) bucket = this.heap[0];
    else if (rank !== this.newestRank) bucket = this.addBucket(entry, rank);
    this.nodes[entry] = node;
    this.under[entry] = tops[bucket];
    tops[bucket] = entry;
  }

  /** Negative if there is none. An emptied bucket stays until now, as its last node's neighbours often refill it. */
  pop(): number {
    const { heap, tops } = this;
    for (; this.bucketCount > 0; this.dropFirstBucket()) {
      const entry = tops[heap[0]];
      if (entry === NONE) continue;
      tops[heap[0]] = this.under[entry];
      return this.nodes[entry];
    }
    return NONE;
  }

  private addBucket(bucket: number, rank: number): number {
    const { heap, ranks } = this;
    let index = this.bucketCount++;
    for (let parent = (index - 1) >> 1; index > 0 && ranks[parent] >= rank; parent = (index - 1) >> 1) {
      heap[index] = heap[parent];
      ranks[index] = ranks[parent];
      index = parent;
    }
    heap[index] = bucket;
    ranks[index] = rank;
    this.tops[bucket] = NONE;
    this.newestBucket = bucket;
    this.newestRank = rank;
    return bucket;
  }

  private dropFirstBucket(): void {
    const { heap, ranks } = this;
    if (heap[0] === this.newestBucket) this.newestRank = Number.NaN;
    const last = --this.bucketCount;
    let index = 0;
    for (let child = 1; child < last; child = 2 * index + 1) {
      if (child + 1 < last && ranks[child + 1] < ranks[child]) child++;
      if (ranks[child] >= ranks[last]) break;
      heap[index] = heap[child];
      ranks[index] = ranks[child];
      index = child;
    }
    heap[index] = heap[last];
    ranks[index] = ranks[last];
  }

  private grow(): void {
    const size = 2 * this.entryCount;
    this.nodes = copied(this.nodes, new Int32Array(size));
    this.under = copied(this.under, new Int32Array(size));
    this.tops = copied(this.tops, new Int32Array(size));
    this.ranks = copied(this.ranks, new Float64Array(size));
    this.heap = copied(this.heap, new Int32Array(size));
  }
}

function copied<Numbers extends Int32Array | Float64Array>(from: Numbers, into: Numbers): Numbers {
  into.set(from);
  return into;
}
