// The obstacles that move, and what can be foreseen of them. They heed walls, but neither the robot nor each other.

import type { Random } from "../../../common/random.js";
import type { Crossing } from "../../world/grid.js";
import type { RoadNetwork } from "../../world/road-network.js";
import { type CellOffset, EIGHT_MOVES, isOpen, moved, moveOf, STAY, type Transition } from "./moves.js";

/** The share of steps on which a mover draws its motion afresh. */
const CHANGE_CHANCE = 0.08;
const MOTIONS: readonly CellOffset[] = [STAY, ...EIGHT_MOVES];

/** The same move again, or back the way that it came if a wall is ahead. */
function transitionFrom(network: RoadNetwork, from: Crossing, move: CellOffset): Transition {
  const back: CellOffset = [-move[0], -move[1]];
  return [from, moved(from, [move, back].find((it) => isOpen(network, from, it)) ?? STAY)];
}

/** Predicts a mover's next step from its last one alone. */
export function forecast(network: RoadNetwork, last: Transition): Transition {
  return transitionFrom(network, last[1], moveOf(last));
}

export function randomTransition(network: RoadNetwork, from: Crossing, random: Random): Transition {
  return transitionFrom(network, from, MOTIONS[Math.floor(random() * MOTIONS.length)]);
}

export function nextTransition(network: RoadNetwork, last: Transition, random: Random): Transition {
  return random() < CHANGE_CHANCE ? randomTransition(network, last[1], random) : forecast(network, last);
}
