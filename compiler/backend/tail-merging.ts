// Tail merging and tail duplication. Each candidate is kept only if it makes the block layout cheaper.
import { addTo } from "../../common/add-to.js";
import { JUMP_BYTES } from "../ir/cost-model.js";
import { BlockOrder } from "./block-order.js";
import { bytesIn, type CodeBlock, type CodeTerminator, END, keyOf, mergedFrom } from "./code.js";
import { reachableFrom, resolve } from "./flow.js";

/** Each candidate lays the task out again, so this limits the total number of blocks laid out. */
const MAX_WORK = 40_000;

/** New contents for some blocks. */
type Change = ReadonlyMap<CodeBlock, CodeBlock>;

export function mergeTails(entry: CodeBlock): void {
  let { cost } = new BlockOrder(entry);
  let work = 0;
  for (let improved = true; improved && work < MAX_WORK; ) {
    improved = false;
    const blocks = reachableFrom(entry);
    const changed = new Set<CodeBlock>();
    for (const { involved, make } of [...merges(blocks), ...duplications(blocks)]) {
      if (work >= MAX_WORK || involved.some((block) => changed.has(block))) continue;
      work += blocks.length;
      const undo = apply(make());
      const after = new BlockOrder(entry).cost;
      if (after < cost - 0.5) {
        cost = after;
        improved = true;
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

interface TailCandidate {
  readonly involved: readonly CodeBlock[];
  make(): Change;
}

const isPlain = ({ terminators }: CodeBlock): boolean => terminators.every(({ code }) => !code || code.op === "test");

function merges(blocks: readonly CodeBlock[]): TailCandidate[] {
  const numbers = new Map([...blocks, END].map((block, number) => [block, number]));
  const terminatorKey = ({ code, taken, other }: CodeTerminator): string =>
    `${code && keyOf(code)} ${taken && numbers.get(resolve(taken))} ${numbers.get(resolve(other))}`;
  const groups = new Map<string, CodeBlock[]>();
  for (const block of blocks.filter(isPlain)) {
    const terminator = block.terminators.map(terminatorKey).join();
    const last = block.codes.at(-1);
    const keys = [
      ...(last ? [`${terminator} ${keyOf(last)}`] : []),
      ...(block.terminators.at(0)?.code ? [terminator] : []),
    ];
    for (const key of keys) addTo(groups, key, block);
  }
  return [...groups.values()].flatMap((group) => {
    const coldestFirst = group.sort((a, b) => a.weight - b.weight);
    const sizes = group.length < 2 ? [] : new Set([group.length, Math.max(Math.ceil(group.length / 2), 2), 2]);
    const subsets = [...sizes].map((size) => coldestFirst.slice(0, size));
    return subsets.map((involved) => ({ involved, make: () => merge(involved) }));
  });
}

function merge(members: readonly CodeBlock[]): Change {
  const keyAt = ({ codes }: CodeBlock, fromEnd: number): string | undefined =>
    fromEnd < codes.length ? keyOf(codes[codes.length - 1 - fromEnd]) : undefined;
  let length = 0;
  while (keyAt(members[0], length) && members.every((it) => keyAt(it, length) === keyAt(members[0], length))) length++;
  const total = (weightOf: (block: CodeBlock) => number): number => members.reduce((sum, it) => sum + weightOf(it), 0);
  const tail: CodeBlock = {
    codes: Array.from({ length }, (_, at) => mergedFrom(members.map(({ codes }) => codes[codes.length - length + at]))),
    terminators: members[0].terminators.map((terminator, at) => ({
      ...terminator,
      code: terminator.code && mergedFrom(members.flatMap(({ terminators }) => terminators[at].code ?? [])),
      weight: total(({ terminators }) => terminators[at].weight),
    })),
    weight: total(({ weight }) => weight),
    rank: Math.max(...members.map(({ rank }) => rank)) + 0.5,
  };
  const shortened = ({ codes, weight, rank }: CodeBlock): CodeBlock => ({
    rank,
    codes: codes.slice(0, codes.length - length),
    terminators: [{ other: tail, weight }],
    weight,
  });
  return new Map(members.map((block) => [block, shortened(block)]));
}

function duplications(blocks: readonly CodeBlock[]): TailCandidate[] {
  return blocks.flatMap((block): TailCandidate[] => {
    const [terminator] = block.terminators;
    const next = terminator && !terminator.code ? resolve(terminator.other) : END;
    if (next === END || next === block || !isPlain(next)) return [];
    const bytes = bytesIn([...next.codes, ...next.terminators.slice(0, 1).flatMap(({ code }) => code ?? [])]);
    return bytes < JUMP_BYTES + terminator.weight
      ? [{ involved: [block, next], make: () => duplicate(block, next) }]
      : [];
  });
}

function duplicate(block: CodeBlock, next: CodeBlock): Change {
  const share = next.weight > 0 ? Math.min(block.weight / next.weight, 1) : 0;
  const scaled = (factor: number): CodeTerminator[] =>
    next.terminators.map((it) => ({ ...it, weight: it.weight * factor }));
  return new Map([
    [block, { ...block, codes: [...block.codes, ...next.codes], terminators: scaled(share) }],
    [next, { ...next, terminators: scaled(1 - share), weight: next.weight * (1 - share) }],
  ]);
}
