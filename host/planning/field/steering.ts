// The field at one place, and the direction that the rules make of it. Lengths are in cells, and angles in degrees.
import type { Crossing } from "../../world/grid.js";
import type { RoadNetwork } from "../../world/road-network.js";
import { type FuzzyRule, type FuzzySet, infer } from "./fuzzy.js";

export type Vector = readonly [x: number, y: number];

/** An obstacle further away does not repel. */
export const REACH = 3;
/** A cell of wall repels less than a moving obstacle, since it stays put and a wall has many cells. */
const WALL_CHARGE = 0.15;
/** An obstacle that is closer than this repels as if it were this far. */
const NEAREST = 0.5;

const WEAK: FuzzySet = { centre: 0, width: 0.25 };
const STRONG: FuzzySet = { centre: 1, width: 0.4 };
const bearing = (centre: number): FuzzySet => ({ centre, width: 30 });

/**
 * The inputs are the repulsion's strength, from 0 to 1, and where it comes from, to the left of the goal. The output
 * is how far to the left of the goal to go.
 */
const RULES: readonly FuzzyRule[] = [
  { when: [WEAK, undefined], output: 0 },
  { when: [STRONG, bearing(25)], output: -90 },
  { when: [STRONG, bearing(-25)], output: 90 },
  { when: [STRONG, bearing(90)], output: -45 },
  { when: [STRONG, bearing(-90)], output: 45 },
  { when: [STRONG, bearing(180)], output: 0 },
];

const degreesOf = (x: number, y: number): number => (Math.atan2(y, x) * 180) / Math.PI;

/** From `lowest` up to a full turn more. */
function wrapped(degrees: number, lowest: number): number {
  return degrees - 360 * Math.floor((degrees - lowest) / 360);
}

/** From 0 to 180. */
export function angleBetween(a: number, b: number): number {
  return Math.abs(wrapped(a - b, -180));
}

/** The sum of the pushes from the walls nearby and from `obstacles`. One from the next cell is 1. */
export function repulsionAt(here: Crossing, { grid, walls }: RoadNetwork, obstacles: readonly Vector[]): Vector {
  let pushX = 0;
  let pushY = 0;
  const add = ([x, y]: Vector, charge: number): void => {
    const awayX = here[0] - x;
    const awayY = here[1] - y;
    const distance = Math.max(NEAREST, Math.sqrt(awayX ** 2 + awayY ** 2));
    const strength = (charge * Math.max(0, REACH / distance - 1)) / (REACH - 1);
    pushX += (strength * awayX) / distance;
    pushY += (strength * awayY) / distance;
  };
  for (let y = Math.max(0, here[1] - REACH + 1); y < Math.min(grid.rows, here[1] + REACH); y++) {
    for (let x = Math.max(0, here[0] - REACH + 1); x < Math.min(grid.columns, here[0] + REACH); x++)
      if (walls[y * grid.columns + x]) add([x, y], WALL_CHARGE);
  }
  for (const obstacle of obstacles) add(obstacle, 1);
  return [pushX, pushY];
}

/** To the left of east. */
export function directionAt(here: Crossing, goal: Crossing, [pushX, pushY]: Vector): number {
  const pullX = goal[0] - here[0];
  const pullY = goal[1] - here[1];
  const toGoal = degreesOf(pullX, pullY);
  // Repulsion fades near the goal, or a goal beside an obstacle could never be reached.
  const fading = Math.min(1, (Math.hypot(pullX, pullY) - 1) / REACH);
  const strength = Math.min(1, Math.hypot(pushX, pushY)) * fading;
  // The seam lies off to one side, so that one set covers all that is behind.
  return toGoal + infer(RULES, [strength, wrapped(degreesOf(-pushX, -pushY) - toGoal, -150)]);
}
