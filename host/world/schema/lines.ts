// The keys of a strip of tape or a wall: straight or curved.
import * as z from "zod/mini";
import { degrees, spot, type WorldPoint, writtenAs } from "./layout.js";
import { between, listOf, partial, refusing } from "./parts.js";

/** In percent of black. */
export type WorldShade = number | keyof typeof SHADES;

/** A strip of tape or a wall: through its `points`, or a circle, an arc or an oval with its middle `at` a spot. */
export interface WorldLine {
  readonly points?: readonly WorldPoint[];
  /** Joins the last point to the first. */
  readonly closed?: boolean;
  /** It curves through the points, and has no corners. */
  readonly smooth?: boolean;
  readonly at?: WorldPoint;
  readonly radius?: number;
  /** Only the part of the circle between these angles. */
  readonly arc?: readonly [from: number, to: number];
  /** Two half circles joined by straights, turned by `degrees`. */
  readonly oval?: readonly [length: number, width: number];
  readonly degrees?: number;
  /** By default 19 for tape, and 10 for a wall. */
  readonly width?: number;
}

export interface WorldTape extends WorldLine {
  /** By default black, or white on a floor that is darker than grey. */
  readonly shade?: WorldShade;
}

export interface WorldLines {
  /** Of the floor. By default white. */
  readonly shade?: WorldShade;
  readonly tape?: readonly WorldTape[];
  readonly walls?: readonly WorldLine[];
}

export const SHADES = { white: 0, grey: 50, gray: 50, black: 100 } as const;
const MAX_RADIUS_MM = 50_000;

const shadeRefusal = refusing("A shade", "Use white, grey, black, or 0 (white) to 100 (black).");
const shade = z.union(
  [z.number().check(z.gte(0, shadeRefusal), z.lte(100, shadeRefusal)), z.enum(["white", "grey", "gray", "black"])],
  shadeRefusal,
);
const ovalSide = between("An oval's side", 20, 2 * MAX_RADIUS_MM, " mm");

const LINE_CHECKS = [
  z.refine<WorldLine>(
    ({ points, radius, oval }) => [points, radius, oval].filter((it) => it !== undefined).length === 1,
    "A line has points, a radius or an oval. Give it one of the three.",
  ),
  z.refine<WorldLine>(
    ({ points, at }) => !(points && at),
    "at is the middle of a circle or an oval. Leave out at or points.",
  ),
  z.refine<WorldLine>(
    ({ points, at }) => points ?? at,
    "A circle or an oval needs a middle. Add at, such as at: [0, 0].",
  ),
  z.refine<WorldLine>(
    ({ points, closed, smooth }) => points ?? (closed ?? smooth) === undefined,
    "closed and smooth are for a line through points. Leave them out.",
  ),
  z.refine<WorldLine>(({ arc, radius }) => !arc || radius, "An arc is part of a circle. Give it at and a radius."),
  z.refine<WorldLine>(
    ({ arc }) => !arc || (arc[0] !== arc[1] && Math.abs(arc[1] - arc[0]) <= 360),
    "An arc's two angles must differ, by up to 360 degrees. Change one.",
  ),
  z.refine<WorldLine>(
    (given) => given.oval ?? given.degrees === undefined,
    "degrees turns an oval. Leave it out, or use arc.",
  ),
];

const pointsOf = (what: string): z.ZodMiniType<WorldPoint[]> =>
  listOf(`${what}'s points`, spot).check(z.minLength(2, `${what} needs two points or more. Add one.`));

const FORM_KEYS = {
  width: between("A width", 1, 500, " mm"),
  closed: z.boolean(refusing("closed", "Use true or false.")),
  smooth: z.boolean(refusing("smooth", "Use true or false.")),
  at: spot,
  radius: between("A circle's radius", 10, MAX_RADIUS_MM, " mm"),
  arc: z.tuple([degrees, degrees], writtenAs("An arc", "[from, to] in degrees, such as [0, 90]")),
  oval: z.tuple([ovalSide, ovalSide], writtenAs("An oval", "[length, width], such as [1200, 700]")),
  degrees,
};

const tape = partial("A strip of tape", { points: pointsOf("A strip of tape"), ...FORM_KEYS, shade });
const wall = partial("A wall", { points: pointsOf("A wall"), ...FORM_KEYS });

export const LINE_KEYS = {
  shade,
  tape: listOf("The strips of tape", tape.check(...LINE_CHECKS)),
  walls: listOf("The walls", wall.check(...LINE_CHECKS)),
};
