// The obstacles that move, and what can be foreseen of them. They heed walls, but neither the robot nor each other.

import type { Random } from "../../../common/random.js";
import type { Crossing } from "../../world/grid.js";
import type { RoadNetwork } from "../../world/road-network.js";
import { EIGHT_MOVES, isOpen, type Move, moved, moveOf, STAY, type Stride } from "./moves.js";

/** The share of steps on which a mover draws its motion afresh. */
const CHANGE_CHANCE = 0.08;
const MOTIONS: readonly Move[] = [STAY, ...EIGHT_MOVES];

/** The same move again, or back the way that it came if a wall is ahead. */
function strideOn(network: RoadNetwork, from: Crossing, move: Move): Stride {
  const back: Move = [-move[0], -move[1]];
  return [from, moved(from, [move, back].find((it) => isOpen(network, from, it)) ?? STAY)];
}

/** Goes only by where the mover has been seen. */
export function forecast(network: RoadNetwork, last: Stride): Stride {
  return strideOn(network, last[1], moveOf(last));
}

export function randomStride(network: RoadNetwork, from: Crossing, random: Random): Stride {
  return strideOn(network, from, MOTIONS[Math.floor(random() * MOTIONS.length)]);
}

export function nextStride(network: RoadNetwork, last: Stride, random: Random): Stride {
  return random() < CHANGE_CHANCE ? randomStride(network, last[1], random) : forecast(network, last);
}
