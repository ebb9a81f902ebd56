// Steps on an open map of cells, in eight directions.
import { type Crossing, crossingNumber, isSameCrossing, neighbour } from "../../world/grid.js";
import type { RoadNetwork } from "../../world/road-network.js";

export type CellOffset = readonly [east: number, north: number];

export const STAY: CellOffset = [0, 0];
/** Each is 45 degrees to the left of the one before, from east. */
export const EIGHT_MOVES: readonly CellOffset[] = [
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [-1, -1],
  [0, -1],
  [1, -1],
];
export const FOUR_MOVES: readonly CellOffset[] = EIGHT_MOVES.filter((_, index) => index % 2 === 0);

/** What one body does in one step. */
export type Transition = readonly [from: Crossing, to: Crossing];

export const moved = ([column, row]: Crossing, [east, north]: CellOffset): Crossing => [column + east, row + north];
export const moveOf = ([from, to]: Transition): CellOffset => [to[0] - from[0], to[1] - from[1]];

/** A diagonal step needs both ways round it open, so that nothing cuts a corner. */
export function isOpen({ grid, exits }: RoadNetwork, from: Crossing, [east, north]: CellOffset): boolean {
  const across = east > 0 ? 0 : 2;
  const along = north > 0 ? 1 : 3;
  const leads = (cell: Crossing, heading: number): boolean =>
    (exits[crossingNumber(grid, cell)] & (1 << heading)) !== 0;
  if ((east !== 0 && !leads(from, across)) || (north !== 0 && !leads(from, along))) return false;
  return east === 0 || north === 0 || (leads(neighbour(from, across), along) && leads(neighbour(from, along), across));
}

/** They end on one cell, or pass through each other halfway. */
export function collide([a, nextA]: Transition, [b, nextB]: Transition): boolean {
  const meetHalfway = isSameCrossing(moved(a, nextA), moved(b, nextB)) && !isSameCrossing(a, b);
  return meetHalfway || isSameCrossing(nextA, nextB);
}

export function isSafe(network: RoadNetwork, here: Crossing, move: CellOffset, coming: readonly Transition[]): boolean {
  return isOpen(network, here, move) && !coming.some((transition) => collide([here, moved(here, move)], transition));
}

/** Chooses each step of one run, from where the robot is and the last step that each mover was seen to take. */
export type Pilot = (here: Crossing, seen: readonly Transition[]) => CellOffset | "stuck";
