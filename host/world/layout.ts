// A world's tape, walls and obstacles, as shapes.
import { type Box, boxAt, distance, type Point, radians } from "../geometry/plane.js";
import type { Shape } from "../geometry/shapes.js";
import { TAPE_WIDTH_MM } from "./measures.js";
import type { WorldArea, WorldFinish, WorldLine, WorldObstacle, WorldPoint } from "./schema/layout.js";
import { WorldError } from "./schema/parts.js";
import type { World } from "./schema/world.js";

export interface Polyline {
  /** A closed line ends with its first point again. */
  readonly points: readonly Point[];
  readonly width: number;
}

export interface MovingObstacle {
  readonly shape: Shape;
  /** A round trip: it ends where the shape starts. */
  readonly route: readonly Point[];
  readonly speed: number;
}

export interface Finish extends Pick<WorldFinish, "together" | "agree"> {
  readonly circle?: Point & { readonly radius: number };
  readonly within: number;
  readonly holdMs: number;
}

export interface Layout {
  /** Whether the grid's roads are taped. */
  readonly hasGridTape: boolean;
  readonly tape: readonly Polyline[];
  readonly walls: readonly Polyline[];
  readonly stillObstacles: readonly Shape[];
  readonly movingObstacles: readonly MovingObstacle[];
  readonly finish?: Finish;
  readonly infrared?: { readonly range: number; readonly everyMs: number };
}

const WALL_WIDTH_MM = 10;
const OBSTACLE_SPEED = 50;
const FINISH_RADIUS_MM = 100;
/** Of all tape, and of all walls. Indexing them takes time and memory by the metre. */
const MAX_LENGTH_KM = 10;

export const pointOf = ([x, y]: WorldPoint): Point => ({ x, y });

export function layoutOf(world: World): Layout {
  const { grid, map, tape, walls, obstacles, finish, infrared } = world;
  const all = (obstacles ?? []).map(obstacleOf);
  const moves = ({ route, speed }: MovingObstacle): boolean => speed > 0 && lengthOf(route) >= 1;
  return {
    hasGridTape: (grid ?? map) !== undefined || (tape ?? walls ?? obstacles) === undefined,
    tape: linesOf(tape ?? [], "tape", TAPE_WIDTH_MM),
    walls: linesOf(walls ?? [], "walls", WALL_WIDTH_MM),
    stillObstacles: all.filter((obstacle) => !moves(obstacle)).map(({ shape }) => shape),
    movingObstacles: all.filter(moves),
    finish: finish && {
      circle: finish.at && { ...pointOf(finish.at), radius: finish.radius ?? FINISH_RADIUS_MM },
      together: finish.together,
      agree: finish.agree,
      within: finish.within ?? 0,
      holdMs: 1000 * (finish.hold ?? 0),
    },
    infrared: infrared && { range: infrared.range, everyMs: 1000 * (infrared.every ?? 1) },
  };
}

/** A box for each stretch. It runs on by half its width at both ends, which fills the corners. */
export function boxesAlong({ points, width }: Polyline): Box[] {
  return points.slice(1).map((to, index) => {
    const from = points[index];
    const east = to.x - from.x;
    const north = to.y - from.y;
    const middle = { x: from.x + east / 2, y: from.y + north / 2, angle: Math.atan2(north, east) };
    return boxAt(middle, Math.hypot(east, north) + width, width);
  });
}

function lengthOf(points: readonly Point[]): number {
  return points.slice(1).reduce((sum, point, index) => sum + distance(point, points[index]), 0);
}

function linesOf(given: readonly WorldLine[], key: string, usualWidth: number): Polyline[] {
  const lines = given.map(({ points, closed, width = usualWidth }) => ({
    points: (closed ? [...points, points[0]] : points).map(pointOf),
    width,
  }));
  const km = lines.reduce((sum, { points }) => sum + lengthOf(points), 0) / 1e6;
  if (km <= MAX_LENGTH_KM) return lines;
  throw new WorldError([key], `This is ${Math.ceil(km)} km of ${key}. Use at most ${MAX_LENGTH_KM} km.`);
}

export function shapeOf({ at, size, degrees = 0, radius = 0 }: WorldArea): Shape {
  return size ? boxAt({ ...pointOf(at), angle: radians(degrees) }, ...size) : { ...pointOf(at), radius };
}

function obstacleOf({ path = [], speed, ...area }: WorldObstacle): MovingObstacle {
  const middle = pointOf(area.at);
  return {
    shape: shapeOf(area),
    route: [middle, ...path.map(pointOf), middle],
    speed: speed ?? OBSTACLE_SPEED,
  };
}
