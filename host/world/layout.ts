// A world's tape, walls, obstacles and cans, as shapes.
import { lengthOf } from "../geometry/curves.js";
import { type Box, boxAt, type Point } from "../geometry/plane.js";
import type { Disc, Shape } from "../geometry/shapes.js";
import { Solid, Solids } from "../geometry/solids.js";
import { type Finish, finishOf } from "./finish.js";
import { linesOf, type Polyline, shadeOf } from "./lines.js";
import { TAPE_WIDTH_MM } from "./measures.js";
import { pointOf, shapeOf, type WorldCan, type WorldObstacle } from "./schema/layout.js";
import { WorldError } from "./schema/parts.js";
import type { World } from "./schema/world.js";

export type { Polyline };

export interface MovingObstacle {
  readonly shape: Shape;
  /** A round trip: it ends where the shape starts. */
  readonly route: readonly Point[];
  readonly speed: number;
}

export interface LotCan {
  readonly shape: Disc;
  readonly grams: number;
}

export interface Layout {
  /** Whether the grid's roads are taped. */
  readonly hasGridTape: boolean;
  /** From 0 for white to 1 for black: of the floor, and of the tape that has none of its own. */
  readonly shades: Readonly<Record<"floor" | "tape", number>>;
  readonly tape: readonly Polyline[];
  readonly walls: readonly Polyline[];
  readonly stillObstacles: readonly Shape[];
  readonly movingObstacles: readonly MovingObstacle[];
  readonly cans: readonly LotCan[];
  readonly finish?: Finish;
  readonly infrared?: { readonly range: number; readonly everyMs: number };
}

const WALL_WIDTH_MM = 10;
const OBSTACLE_SPEED = 50;
/** An empty drinks can. */
const CAN = { radius: 33, grams: 15 } as const;

export function layoutOf(world: World): Layout {
  const { grid, map, shade, tape, walls, obstacles, cans, lamps, finish, infrared } = world;
  const all = (obstacles ?? []).map(obstacleOf);
  const moves = ({ route, speed }: MovingObstacle): boolean => speed > 0 && lengthOf(route) >= 1;
  const floor = shadeOf(shade ?? "white");
  const strips = linesOf(tape ?? [], "tape", TAPE_WIDTH_MM);
  return {
    hasGridTape: (grid ?? map) !== undefined || (tape ?? walls ?? obstacles ?? cans ?? lamps) === undefined,
    shades: { floor, tape: floor > 0.5 ? 0 : 1 },
    tape: strips,
    walls: linesOf(walls ?? [], "walls", WALL_WIDTH_MM),
    stillObstacles: all.filter((obstacle) => !moves(obstacle)).map(({ shape }) => shape),
    movingObstacles: all.filter(moves),
    cans: (cans ?? []).map(canOf),
    finish: finish && finishOf(finish, strips),
    infrared: infrared && { range: infrared.range, everyMs: 1000 * (infrared.every ?? 1) },
  };
}

/** What stands on the floor at the start. It refuses a can that has no room. */
export function solidsOf({ walls, stillObstacles, cans }: Layout): Solids {
  const solids = new Solids(walls.flatMap(boxesAlong), stillObstacles);
  for (const [index, { shape }] of cans.entries()) {
    if (solids.touching(shape))
      throw new WorldError(["cans", index], "This can stands in a wall, an obstacle or another can. Move it.");
    solids.put(new Solid("can", shape), shape);
  }
  return solids;
}

/** A box for each stretch. It runs on by half its width at both ends, which fills the corners. */
export const boxesAlong = (line: Polyline): Box[] => stretchesOf(line, line.width);

/** A box for each stretch, that is longer than it by `extraMm`. */
export function stretchesOf({ points, width }: Polyline, extraMm: number): Box[] {
  return points.slice(1).map((to, index) => {
    const from = points[index];
    const east = to.x - from.x;
    const north = to.y - from.y;
    const middle = { x: from.x + east / 2, y: from.y + north / 2, angle: Math.atan2(north, east) };
    return boxAt(middle, Math.hypot(east, north) + extraMm, width);
  });
}

function canOf({ at, radius = CAN.radius, grams = CAN.grams }: WorldCan): LotCan {
  return { shape: { ...pointOf(at), radius }, grams };
}

function obstacleOf({ path = [], speed, ...area }: WorldObstacle): MovingObstacle {
  const middle = pointOf(area.at);
  return {
    shape: shapeOf(area),
    route: [middle, ...path.map(pointOf), middle],
    speed: speed ?? OBSTACLE_SPEED,
  };
}
