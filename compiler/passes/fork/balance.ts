// Whole jobs seldom come out even, and a move gains only together with others: every task of a layer must get shorter.
// So this is simulated annealing, which moves a few pieces at a time. It is seeded, so a program's bytes never vary.

import { seededRandom } from "../../../common/random.js";
import type { Node } from "./dependences.js";
import { inOrder, type Overheads, type Share, scheduleOf } from "./schedule.js";

const MOST_MOVED = 4;
const MOVES_PER_PIECE = 50;
/** Each move schedules the stretch again, so this limits the total number of pieces scheduled. */
const MAX_WORK = 500_000;
/** How many rounds the first moves may lose. */
const FIRST_TOLERANCE = 0.25;
/** The share of the moves that go to a task which has one of the pieces' inputs or needs their result. */
const NEARBY = 0.7;

/** Keeps the number of helpers. */
export function balance(nodes: readonly Node[], dealt: readonly Share[], overheads: Overheads): readonly Share[] {
  const random = seededRandom(1);
  const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(random() * items.length)];
  const runs = nodes.flatMap(runsFrom);
  const moves = Math.min(MOVES_PER_PIECE * nodes.length, MAX_WORK / nodes.length);
  let present = { shares: dealt, time: scheduleOf(nodes, dealt, overheads).time };
  let best = present;
  for (let move = 0; move < moves; move++) {
    const moved = pick(runs);
    const neighbours = moved.flatMap(({ before, after }) => [...before, ...after]).filter((it) => !moved.includes(it));
    const companion = pick(neighbours.length > 0 && random() < NEARBY ? neighbours : nodes);
    const shares = present.shares.map((share) => {
      const kept = share.filter((node) => !moved.includes(node));
      return share.includes(companion) ? inOrder([...kept, ...moved]) : kept;
    });
    const isSame = shares.every(({ length }, at) => length === present.shares[at].length);
    if (isSame || shares.some(({ length }) => length === 0)) continue;
    const { time } = scheduleOf(nodes, shares, overheads);
    if (time > present.time + FIRST_TOLERANCE * (1 - move / moves) * random()) continue;
    present = { shares, time };
    if (time < best.time) best = present;
  }
  return best.shares;
}

/** The short runs of pure pieces that begin with this one, in which each has only the next depending on it. */
function runsFrom(first: Node): Node[][] {
  const run: Node[] = [];
  for (let node: Node | undefined = first; node?.isPure && run.length < MOST_MOVED; ) {
    run.push(node);
    node = node.after.length === 1 ? node.after[0] : undefined;
  }
  return run.map((_, last) => run.slice(0, last + 1));
}
