/** The first of the items with the least score. */
export function leastBy<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item | undefined {
  const scores = items.map(scoreOf);
  return items[scores.indexOf(Math.min(...scores))];
}
