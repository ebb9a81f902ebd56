// The keys of a world that are in millimetres: tape, walls, obstacles, the finish and the infrared's range.
import * as z from "zod/mini";
import { between, listOf, part, partial, refusing, shown } from "./parts.js";

/** Millimetres east and north. */
export type WorldPoint = readonly [x: number, y: number];

/** A strip of tape or a wall, straight from each point to the next. */
export interface WorldLine {
  readonly points: readonly WorldPoint[];
  /** By default 19 for tape, and 10 for a wall. */
  readonly width?: number;
  /** Joins the last point to the first. */
  readonly closed?: boolean;
}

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

/** A run has finished once all that is given here holds. */
export interface WorldFinish {
  /** Every robot's axle has been within `radius`, by default 100, of this spot. */
  readonly at?: WorldPoint;
  readonly radius?: number;
  /** Every robot is within this many millimetres of the middle of them all. */
  readonly together?: number;
  /** The robots' shared variables of this name differ by at most `within`, by default 0. */
  readonly agree?: string;
  readonly within?: number;
  /** The seconds for which it must hold without a break. */
  readonly hold?: number;
}

export interface WorldInfrared {
  /** From axle to axle. */
  readonly range: number;
  /** The mean of the seconds between two of a host controller's reports of its position. By default 1. */
  readonly every?: number;
}

export interface WorldLayout {
  readonly tape?: readonly WorldLine[];
  readonly walls?: readonly WorldLine[];
  readonly obstacles?: readonly WorldObstacle[];
  readonly finish?: WorldFinish;
  /** Without it, every brick hears every other, and host controllers are silent. */
  readonly infrared?: WorldInfrared;
  /** How long a run lasts at most. By default 10. */
  readonly seconds?: number;
}

export const MAX_RUN_SECONDS = 3600;
const MAX_COORDINATE_MM = 1_000_000;
const MAX_OBSTACLES = 2000;

export const coordinate = between("A coordinate", -MAX_COORDINATE_MM, MAX_COORDINATE_MM, " mm");
export const degrees = between("An angle", -360, 360, " degrees");

/** The refusal of a list that must have so many numbers. */
export const writtenAs = (what: string, form: string): ReturnType<typeof refusing> =>
  refusing(what, `Write it as ${form}.`);

export const spot = z.tuple([coordinate, coordinate], writtenAs("A point", "[x, y], such as [500, 0]"));

const line = (what: string): z.ZodMiniType<WorldLine> =>
  part(what, {
    points: listOf(`${what}'s points`, spot).check(z.minLength(2, `${what} needs two points or more. Add one.`)),
    width: z.optional(between("A width", 1, 500, " mm")),
    closed: z.optional(z.boolean(refusing("closed", "Use true or false."))),
  });

const side = between("A side", 1, 5000, " mm");

export const AREA_KEYS = {
  at: spot,
  size: z.optional(z.tuple([side, side], writtenAs("A size", "[length, width], such as [200, 100]"))),
  degrees: z.optional(degrees),
  radius: z.optional(between("A radius", 1, 2500, " mm")),
};

export const isBoxOrDisc = ({ size, radius }: Partial<WorldArea>): boolean =>
  (size === undefined) !== (radius === undefined);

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

const finish = partial("A finish", {
  at: spot,
  radius: between("A finish's radius", 1, MAX_COORDINATE_MM, " mm"),
  together: between("together", 1, MAX_COORDINATE_MM, " mm"),
  agree: z.string(refusing("agree", "Give the name of a shared variable.")),
  within: between("within", 0, 65_535, ""),
  hold: between("hold", 0, MAX_RUN_SECONDS, " seconds"),
}).check(
  z.refine(
    ({ at, together, agree }) => (at ?? together ?? agree) !== undefined,
    "This finish asks for nothing. Give it at, together or agree.",
  ),
  z.refine(({ at, radius }) => at !== undefined || radius === undefined, "A finish's radius needs a middle. Add at."),
  z.refine(
    ({ agree, within }) => agree !== undefined || within === undefined,
    "within is for the variable that agree names. Add agree, or use radius or together.",
  ),
);

export const LAYOUT_KEYS = {
  tape: listOf("The strips of tape", line("A strip of tape")),
  walls: listOf("The walls", line("A wall")),
  obstacles: listOf("The obstacles", obstacle).check(
    z.maxLength(MAX_OBSTACLES, `A world has at most ${shown(MAX_OBSTACLES)} obstacles. Use fewer.`),
  ),
  finish,
  infrared: part("infrared", {
    range: between("An infrared range", 1, 10_000, " mm"),
    every: z.optional(between("The time between reports", 0.2, 60, " seconds")),
  }),
  seconds: between("A run's length", 0.001, MAX_RUN_SECONDS, " seconds"),
};
