// The keys of a world that are in millimetres: points, areas, obstacles, cans and the infrared's range.
import * as z from "zod/mini";
import { boxAt, type Point, radians } from "../../geometry/plane.js";
import type { Shape } from "../../geometry/shapes.js";
import { between, listOf, part, refusing, shown } from "./parts.js";

/** Millimetres east and north. */
export type WorldPoint = readonly [x: number, y: number];

/** A box of a `size`, or a disc of a `radius`, with its middle `at` a spot. */
export interface WorldArea {
  readonly at: WorldPoint;
  readonly size?: readonly [length: number, width: number];
  readonly degrees?: number;
  readonly radius?: number;
}

export interface WorldObstacle extends WorldArea {
  /** It goes through these spots and back to `at`, for ever. */
  readonly path?: readonly WorldPoint[];
  /** Along the path, in mm/s. By default 50. */
  readonly speed?: number;
}

/** A can, which robots push about. */
export interface WorldCan {
  readonly at: WorldPoint;
  /** By default 33. */
  readonly radius?: number;
  /** By default 15, as an empty one is. */
  readonly grams?: number;
}

export interface WorldInfrared {
  /** From axle to axle. */
  readonly range: number;
  /** The mean of the seconds between two of a host controller's reports of its position. By default 1. */
  readonly every?: number;
}

export interface WorldLayout {
  readonly obstacles?: readonly WorldObstacle[];
  readonly cans?: readonly WorldCan[];
  /** Without it, every brick hears every other, and host controllers are silent. */
  readonly infrared?: WorldInfrared;
  /** How long a run lasts at most. By default 10. */
  readonly seconds?: number;
}

export const MAX_RUN_SECONDS = 3600;
export const MAX_COORDINATE_MM = 1_000_000;
const MAX_OBSTACLES = 2000;
const MAX_CANS = 200;

export const coordinate = between("A coordinate", -MAX_COORDINATE_MM, MAX_COORDINATE_MM, " mm");
export const degrees = between("An angle", -360, 360, " degrees");

/** The refusal of a list that must have so many numbers. */
export const writtenAs = (what: string, form: string): ReturnType<typeof refusing> =>
  refusing(what, `Write it as ${form}.`);

export const spot = z.tuple([coordinate, coordinate], writtenAs("A point", "[x, y], such as [500, 0]"));

const side = between("A side", 1, 5000, " mm");

export const AREA_KEYS = {
  at: spot,
  size: z.optional(z.tuple([side, side], writtenAs("A size", "[length, width], such as [200, 100]"))),
  degrees: z.optional(degrees),
  radius: z.optional(between("A radius", 1, 2500, " mm")),
};

export const isBoxOrDisc = ({ size, radius }: Partial<WorldArea>): boolean =>
  (size === undefined) !== (radius === undefined);

export const pointOf = ([x, y]: WorldPoint): Point => ({ x, y });

export function shapeOf({ at, size, degrees = 0, radius = 0 }: WorldArea): Shape {
  return size ? boxAt({ ...pointOf(at), angle: radians(degrees) }, ...size) : { ...pointOf(at), radius };
}

const obstacle = part("An obstacle", {
  ...AREA_KEYS,
  path: z.optional(listOf("A path's points", spot)),
  speed: z.optional(between("An obstacle's speed", 0, 1000, " mm/s")),
}).check(
  z.refine(isBoxOrDisc, "An obstacle is a box or a disc. Give it either a size or a radius."),
  z.refine(
    ({ path, speed }) => speed === undefined || path !== undefined,
    "This obstacle has a speed and nowhere to go. Give it a path.",
  ),
);

export const grams = between("A weight", 1, 10_000, " grams");

const can = part("A can", {
  at: spot,
  radius: z.optional(between("A can's radius", 5, 500, " mm")),
  grams: z.optional(grams),
});

export const LAYOUT_KEYS = {
  obstacles: listOf("The obstacles", obstacle).check(
    z.maxLength(MAX_OBSTACLES, `A world has at most ${shown(MAX_OBSTACLES)} obstacles. Use fewer.`),
  ),
  cans: listOf("The cans", can).check(z.maxLength(MAX_CANS, `A world has at most ${MAX_CANS} cans. Use fewer.`)),
  infrared: part("infrared", {
    range: between("An infrared range", 1, 10_000, " mm"),
    every: z.optional(between("The time between reports", 0.2, 60, " seconds")),
  }),
  seconds: between("A run's length", 0.001, MAX_RUN_SECONDS, " seconds"),
};
