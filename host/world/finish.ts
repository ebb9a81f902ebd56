// A world's finish as shapes, checked against what the world holds.
import { breadthOf, isClosed } from "../geometry/curves.js";
import type { Point } from "../geometry/plane.js";
import { contains, type Disc, type Shape } from "../geometry/shapes.js";
import type { Polyline } from "./lines.js";
import { asksOnlyToStay, type WorldFinish } from "./schema/finish.js";
import { pointOf, shapeOf } from "./schema/layout.js";
import { WorldError } from "./schema/parts.js";

export interface Laps {
  readonly count: number;
  /** It ends with its first point again. */
  readonly course: readonly Point[];
  /** How far from the course a robot may be. */
  readonly radius: number;
}

export interface Finish extends Pick<WorldFinish, "together" | "agree" | "travel" | "pushOut"> {
  readonly circle?: Disc;
  readonly laps?: Laps;
  readonly checkpoints: readonly Disc[];
  readonly inside?: Shape;
  /** It asks for nothing but to stay inside for the time of the hold. */
  readonly isOnlyToStay: boolean;
  readonly within: number;
  readonly holdMs: number;
}

const RADIUS_MM = 100;

export function finishOf(finish: WorldFinish, tape: readonly Polyline[]): Finish {
  const { at, laps, checkpoints = [], inside, radius = RADIUS_MM, together, agree, travel, pushOut } = finish;
  return {
    circle: at && { ...pointOf(at), radius },
    laps: laps === undefined ? undefined : lapsOf(laps, radius, tape),
    checkpoints: checkpoints.map((point) => ({ ...pointOf(point), radius })),
    inside: inside && shapeOf(inside),
    isOnlyToStay: asksOnlyToStay(finish),
    travel,
    pushOut,
    together,
    agree,
    within: finish.within ?? 0,
    holdMs: 1000 * (finish.hold ?? 0),
  };
}

function lapsOf(count: number, radius: number, tape: readonly Polyline[]): Laps {
  const course = tape.find(({ points }) => isClosed(points))?.points;
  const breadth = course ? breadthOf(course) : 0;
  // The middle of a narrow course must not count as near to both of its sides.
  if (course && breadth >= 1) return { count, course, radius: Math.min(radius, breadth / 3) };
  throw new WorldError(
    ["finish", "laps"],
    "Laps go round a closed line of tape, and this world has none. Add an oval, a circle, or points with closed: true.",
  );
}

interface Entrant {
  readonly pose: Point;
  readonly isPushable: boolean;
  readonly program?: string;
  readonly controller?: string;
}

/** Refuses a finish that is lost or won before the run begins. */
export function checkRing(finish: Finish | undefined, robots: readonly Entrant[], cans: readonly Point[]): void {
  if (!finish?.inside) return;
  const { inside, pushOut } = finish;
  const refuse = (key: string, message: string): WorldError => new WorldError(["finish", key], message);
  const isBout = pushOut === "robots";
  const stray = robots.findIndex(
    ({ pose, program, controller }, index) =>
      (isBout || index === 0 || (program ?? controller)) && !contains(inside, pose),
  );
  if (stray >= 0) throw refuse("inside", `Robot ${stray + 1} starts outside this area. Move it inside.`);
  if (pushOut === "cans" && !cans.some((can) => contains(inside, can)))
    throw refuse("pushOut", "There is no can inside to push out. Add one, such as cans: [{ at: [200, 0] }].");
  if (!isBout) return;
  if (robots.length < 2) throw refuse("pushOut", "A bout needs two robots or more. Add one.");
  const fixed = robots.findIndex(({ isPushable }) => !isPushable);
  if (fixed >= 0)
    throw refuse("pushOut", `Robot ${fixed + 1} cannot be pushed. Give it pushable: true, or model: kit.`);
}
