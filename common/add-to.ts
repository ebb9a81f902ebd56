/** Adds to the list that a map has for a key, which it need not have yet. */
export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, ...items: Item[]): void {
  const list = lists.get(key);
  if (list) list.push(...items);
  else lists.set(key, items);
}
