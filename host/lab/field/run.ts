// One robot's run across an arena. With the same seed, every pilot meets the same movers.

import { seededRandom } from "../../../common/random.js";
import { type Crossing, crossingOf, isSameCrossing } from "../../world/grid.js";
import { type Arena, randomArena } from "./arena.js";
import { fieldPilot } from "./field-pilot.js";
import { nextTransition, randomTransition } from "./movers.js";
import { collide, EIGHT_MOVES, FOUR_MOVES, moved, moveOf, type Pilot, type Transition } from "./moves.js";
import { astarPilot, timedPilot } from "./search-pilots.js";

const PILOTS = {
  field: (arena) => fieldPilot(arena, EIGHT_MOVES),
  "field-4": (arena) => fieldPilot(arena, FOUR_MOVES),
  astar: astarPilot,
  timed: timedPilot,
} as const satisfies Record<string, (arena: Arena) => Pilot>;

export type PilotName = keyof typeof PILOTS;
export const PILOT_NAMES = Object.keys(PILOTS) as readonly PilotName[];

/** No mover starts this near to the robot, which could not know of it in time. */
const CLEARANCE = 3;

export interface FieldSetup {
  /** By default, one drawn from the seed. */
  readonly arena?: Arena;
  readonly movers: number;
  /** In steps. */
  readonly cap: number;
}

export interface Run {
  readonly arena: Arena;
  readonly outcome: "arrived" | "stuck" | "late";
  /** The robot's cell at the start and after each step. */
  readonly path: readonly Crossing[];
  /** In cells, of which a diagonal step is 1.41. */
  readonly length: number;
  /** Where they happened. The robot goes on, and a touch that lasts counts once. */
  readonly collisions: readonly Crossing[];
  /** Each mover's cell at the start and after each step. */
  readonly trails: readonly (readonly Crossing[])[];
}

/** The cells on which a mover may start. */
export function roomForMovers({ network: { grid, walls }, from }: Arena): Crossing[] {
  return [...walls.keys()]
    .filter((number) => !walls[number])
    .map((number) => crossingOf(grid, number))
    .filter((cell) => Math.hypot(...moveOf([from, cell])) > CLEARANCE);
}

export function runOnce(name: PilotName, setup: FieldSetup, seed: number): Run {
  const random = seededRandom(seed);
  const arena = setup.arena ?? randomArena(random);
  const { network, from, to } = arena;
  const pilot = PILOTS[name](arena);
  const room = roomForMovers(arena);
  let transitions = Array.from({ length: setup.movers }, () =>
    randomTransition(network, room[Math.floor(random() * room.length)], random),
  );
  const trails = transitions.map(([, cell]) => [cell]);
  const path = [from];
  const collisions: Crossing[] = [];
  let length = 0;
  const ended = (outcome: Run["outcome"]): Run => ({ arena, outcome, path, length, collisions, trails });

  for (let here = from; !isSameCrossing(here, to); here = path[path.length - 1]) {
    if (path.length > setup.cap) return ended("late");
    const move = pilot(here, transitions);
    if (move === "stuck") return ended("stuck");
    const own: Transition = [here, moved(here, move)];
    transitions = transitions.map((transition) => nextTransition(network, transition, random));
    for (const [index, transition] of transitions.entries()) {
      trails[index].push(transition[1]);
      if (collide(own, transition) && !isSameCrossing(here, transition[0])) collisions.push(own[1]);
    }
    path.push(own[1]);
    length += Math.hypot(...move);
  }
  return ended("arrived");
}
