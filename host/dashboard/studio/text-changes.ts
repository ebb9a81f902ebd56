// The changes that turn one text into another. What lies between them keeps its cursor and its breakpoints.

export interface TextChange {
  readonly from: number;
  readonly to: number;
  readonly insert: string;
}

/** The offsets are those of `before`, plus `offset`. */
export function changesBetween(before: string, after: string, offset: number = 0): TextChange[] {
  if (before === after) return [];
  const [old, next] = [before, after].map((text) => text.split(/(?<=\n)/));
  const [oldPlaces, nextPlaces] = [old, next].map(placesOfUniqueLines);
  // A line that each text has once is taken to be the same line.
  const anchors = [...oldPlaces.keys()].filter((line) => nextPlaces.has(line));
  const anchor = anchors.at(anchors.length >> 1);
  if (anchor === undefined) return [oneChange(before, after, offset)];
  const [at = 0, nextAt = 0] = [oldPlaces.get(anchor), nextPlaces.get(anchor)];
  const end = at + anchor.length;
  return [
    ...changesBetween(before.slice(0, at), after.slice(0, nextAt), offset),
    ...changesBetween(before.slice(end), after.slice(nextAt + anchor.length), offset + end),
  ];
}

function placesOfUniqueLines(lines: readonly string[]): Map<string, number> {
  const places = new Map<string, number>();
  const seen = new Set([""]);
  let offset = 0;
  for (const line of lines) {
    if (seen.has(line)) places.delete(line);
    else places.set(line, offset);
    seen.add(line);
    offset += line.length;
  }
  return places;
}

function oneChange(before: string, after: string, offset: number): TextChange {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: offset + head, to: offset + before.length - tail, insert: after.slice(head, after.length - tail) };
}
