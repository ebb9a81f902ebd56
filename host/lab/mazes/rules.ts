// How each kind of walker picks its next cell. A walker's state is 4 times its cell's number, plus its heading.
import { HEADINGS } from "../../world/grid.js";
import type { RoadNetwork } from "../../world/road-network.js";

export const WALKER_KINDS = ["random-left", "left-hand", "straight"] as const;
export type WalkerKind = (typeof WALKER_KINDS)[number];

interface WalkerRule {
  readonly description: string;
  /** It takes the first of these that is open, each in quarter turns to the left. */
  readonly turns: readonly number[];
  /** The share of steps on which it takes any open way instead. */
  readonly chance: number;
}

const LEFT_HAND: readonly number[] = [1, 0, 3, 2];

export const RULES: Readonly<Record<WalkerKind, WalkerRule>> = {
  "random-left": {
    description: "the left-hand rule, with a random choice once in a hundred",
    turns: LEFT_HAND,
    chance: 0.01,
  },
  "left-hand": { description: "the plain left-hand rule", turns: LEFT_HAND, chance: 0 },
  straight: { description: "straight on, and turn left when blocked", turns: [0, 1, 2, 3], chance: 0 },
};

function stepFrom({ grid: { columns } }: RoadNetwork, cell: number, heading: number): number {
  return 4 * (cell + [1, columns, -1, -columns][heading]) + heading;
}

/** The state after each state. A walker that is shut in stays. */
export function successorsBy({ turns }: WalkerRule, network: RoadNetwork): Int32Array {
  return new Int32Array(4 * network.exits.length).map((_, state) => {
    const turn = turns.find((it) => network.exits[state >> 2] & (1 << ((state + it) & 3)));
    return turn === undefined ? state : stepFrom(network, state >> 2, (state + turn) & 3);
  });
}

/** `draw`, from 0 up to 1, picks among the open ways. */
export function anySuccessor(network: RoadNetwork, state: number, draw: number): number {
  const open = HEADINGS.filter((heading) => network.exits[state >> 2] & (1 << heading));
  return open.length === 0 ? state : stepFrom(network, state >> 2, open[Math.floor(draw * open.length)]);
}
