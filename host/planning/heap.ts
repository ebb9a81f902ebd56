/** A binary heap that gives its least item first. */
export class Heap<Item> {
  private readonly items: Item[] = [];

  constructor(private readonly isBefore: (a: Item, b: Item) => boolean) {}

  push(item: Item): void {
    const { items } = this;
    let index = items.length;
    for (let parent = (index - 1) >> 1; index > 0 && this.isBefore(item, items[parent]); parent = (index - 1) >> 1) {
      items[index] = items[parent];
      index = parent;
    }
    items[index] = item;
  }

  pop(): Item | undefined {
    const { items } = this;
    const least = items.at(0);
    const last = items.pop();
    if (last === undefined || items.length === 0) return least;
    let index = 0;
    for (let child = 1; child < items.length; child = 2 * index + 1) {
      if (child + 1 < items.length && this.isBefore(items[child + 1], items[child])) child++;
      if (!this.isBefore(items[child], last)) break;
      items[index] = items[child];
      index = child;
    }
    items[index] = last;
    return least;
  }
}
