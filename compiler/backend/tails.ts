// Lets blocks that end alike share their end, or gives a block its own copy of a short one, as the layout gains by it.
import { addTo } from "../../common/add-to.js";
import { JUMP_BYTES } from "../ir/cost.js";
import { BlockOrder } from "./block-order.js";
import { bytesIn, type CodeBlock, END, type Ending, keyOf, standingFor } from "./code.js";
import { reachableFrom, resolve } from "./flow.js";

/** Each try lays the task out again, so the blocks laid out in all are limited. */
const MAX_WORK = 40_000;

/** New contents for some blocks. */
type Change = ReadonlyMap<CodeBlock, CodeBlock>;

export function shareTails(entry: CodeBlock): void {
  let { cost } = new BlockOrder(entry);
  let work = 0;
  for (let improved = true; improved && work < MAX_WORK; ) {
    improved = false;
    const blocks = reachableFrom(entry);
    const changed = new Set<CodeBlock>();
    for (const { involved, make } of [...merges(blocks), ...copies(blocks)]) {
      if (work >= MAX_WORK || involved.some((block) => changed.has(block))) continue;
      work += blocks.length;
      const undo = apply(make());
      const after = new BlockOrder(entry).cost;
      if (after < cost - 0.5) {
        [cost, improved] = [after, true];
        for (const block of involved) changed.add(block);
      } else apply(undo);
    }
  }
}

function apply(change: Change): Change {
  const undo = new Map([...change.keys()].map((block) => [block, { ...block }]));
  for (const [block, contents] of change) Object.assign(block, contents);
  return undo;
}

interface Candidate {
  readonly involved: readonly CodeBlock[];
  make(): Change;
}

const isPlain = ({ endings }: CodeBlock): boolean => endings.every(({ code }) => !code || code.op === "test");

function merges(blocks: readonly CodeBlock[]): Candidate[] {
  const numbers = new Map([...blocks, END].map((block, number) => [block, number]));
  const endingKey = ({ code, taken, other }: Ending): string =>
    `${code && keyOf(code)} ${taken && numbers.get(resolve(taken))} ${numbers.get(resolve(other))}`;
  const groups = new Map<string, CodeBlock[]>();
  for (const block of blocks.filter(isPlain)) {
    const [ending, last] = [block.endings.map(endingKey).join(), block.codes.at(-1)];
    const keys = [...(last ? [`${ending} ${keyOf(last)}`] : []), ...(block.endings.at(0)?.code ? [ending] : [])];
    for (const key of keys) addTo(groups, key, block);
  }
  return [...groups.values()].flatMap((group) => {
    const coldestFirst = group.sort((a, b) => a.price - b.price);
    const sizes = new Set(
      [group.length, Math.ceil(group.length / 2), 2].filter((size) => size >= 2 && size <= group.length),
    );
    return [...sizes]
      .map((size) => coldestFirst.slice(0, size))
      .map((involved) => ({ involved, make: () => merge(involved) }));
  });
}

function merge(members: readonly CodeBlock[]): Change {
  const keyAt = ({ codes }: CodeBlock, fromEnd: number): string | undefined =>
    fromEnd < codes.length ? keyOf(codes[codes.length - 1 - fromEnd]) : undefined;
  let length = 0;
  while (keyAt(members[0], length) && members.every((it) => keyAt(it, length) === keyAt(members[0], length))) length++;
  const total = (priceOf: (block: CodeBlock) => number): number => members.reduce((sum, it) => sum + priceOf(it), 0);
  const tail: CodeBlock = {
    codes: Array.from({ length }, (_, at) =>
      standingFor(members.map(({ codes }) => codes[codes.length - length + at])),
    ),
    endings: members[0].endings.map((ending, at) => ({
      ...ending,
      code: ending.code && standingFor(members.flatMap(({ endings }) => endings[at].code ?? [])),
      price: total(({ endings }) => endings[at].price),
    })),
    price: total(({ price }) => price),
    rank: Math.max(...members.map(({ rank }) => rank)) + 0.5,
  };
  const shortened = ({ codes, price, rank }: CodeBlock): CodeBlock => ({
    rank,
    codes: codes.slice(0, codes.length - length),
    endings: [{ other: tail, price }],
    price,
  });
  return new Map(members.map((block) => [block, shortened(block)]));
}

function copies(blocks: readonly CodeBlock[]): Candidate[] {
  return blocks.flatMap((block): Candidate[] => {
    const [ending] = block.endings;
    const next = ending && !ending.code ? resolve(ending.other) : END;
    if (next === END || next === block || !isPlain(next)) return [];
    const bytes = bytesIn([...next.codes, ...next.endings.slice(0, 1).flatMap(({ code }) => code ?? [])]);
    return bytes < JUMP_BYTES + ending.price ? [{ involved: [block, next], make: () => copy(block, next) }] : [];
  });
}

function copy(block: CodeBlock, next: CodeBlock): Change {
  const share = next.price > 0 ? Math.min(block.price / next.price, 1) : 0;
  const scaled = (factor: number): Ending[] => next.endings.map((it) => ({ ...it, price: it.price * factor }));
  return new Map([
    [block, { ...block, codes: [...block.codes, ...next.codes], endings: scaled(share) }],
    [next, { ...next, endings: scaled(1 - share), price: next.price * (1 - share) }],
  ]);
}
