// The keys of a world that make its floor less than perfect: light, marks, and worn or crooked tape.
import * as z from "zod/mini";
import { AREA_KEYS, degrees, isBoxOrDisc, spot, type WorldArea, type WorldPoint, writtenAs } from "./layout.js";
import { between, listOf, MAX_SECONDS, part, partial, refusing, time } from "./parts.js";

/** In seconds from the start of the robot's program. By default from the start, for ever. */
export interface WorldSchedule {
  readonly from?: number;
  readonly until?: number;
  /** It happens again, this often. */
  readonly every?: number;
}

/** Light that differs from the usual: everywhere, in an area, or along a slope. */
export interface WorldLight extends Partial<WorldArea>, WorldSchedule {
  /** The raw units that it adds to a reading, or takes from it. */
  readonly darker?: number;
  readonly brighter?: number;
  /** The millimetres over which an area's edge fades. By default 10. */
  readonly blur?: number;
  /** It grows evenly from nothing at the first spot to its whole at the second. */
  readonly slope?: readonly [from: WorldPoint, to: WorldPoint];
}

/** A lamp at the height of a light sensor that looks ahead. */
export interface WorldLamp extends WorldSchedule {
  readonly at: WorldPoint;
  /** The raw units that it takes from a reading, close to and straight ahead. By default 400. */
  readonly brighter?: number;
  /** The distance at which it gives half of that. By default 700. */
  readonly reach?: number;
}

/** A mark on the floor, or a place where the tape is worn. */
export interface WorldPatch extends WorldArea {
  /** How dark a mark is, in percent of tape, or how much of the tape has gone. By default 100. */
  readonly percent?: number;
}

export interface WorldFlaws {
  /** `ordinary` adds some of every flaw, by the seed. */
  readonly floor?: "perfect" | "ordinary";
  readonly light?: readonly WorldLight[];
  readonly lamps?: readonly WorldLamp[];
  readonly marks?: readonly WorldPatch[];
  readonly worn?: readonly WorldPatch[];
  /** How far the seed moves each of the grid's crossings at most, or how far each that is named lies east and north. */
  readonly crooked?: number | Readonly<Record<string, WorldPoint>>;
}

const MAX_PATCHES = 2000;
const MAX_LIGHTS = 100;
const MAX_CROOKED_MM = 50;

export const SCHEDULE_KEYS = {
  from: time,
  until: time,
  every: between("A period", 0.01, MAX_SECONDS, " seconds"),
};

export const SCHEDULE_CHECKS = [
  z.refine<WorldSchedule>(
    ({ from = 0, until }) => until === undefined || until > from,
    "This ends before it begins. Give it an until that is later than its from.",
  ),
  z.refine<WorldSchedule>(
    ({ from = 0, until, every }) => every === undefined || (until !== undefined && until - from <= every),
    "This comes again before it has ended. Give it an earlier until, or a longer every.",
  ),
];

const change = between("A change of light", 0, 500, " raw");

const light = partial("A light", {
  darker: change,
  brighter: change,
  at: spot,
  size: AREA_KEYS.size,
  radius: AREA_KEYS.radius,
  degrees,
  blur: between("A blur", 1, 5000, " mm"),
  slope: z.tuple([spot, spot], writtenAs("A slope", "two points, such as [[0, 0], [1500, 1000]]")),
  ...SCHEDULE_KEYS,
}).check(
  ...SCHEDULE_CHECKS,
  z.refine(
    ({ darker, brighter }) => (darker === undefined) !== (brighter === undefined),
    "A light is darker or brighter. Give it one of the two, such as darker: 60.",
  ),
  z.refine(
    (given) =>
      given.at ? isBoxOrDisc(given) : (given.size ?? given.radius ?? given.degrees ?? given.blur) === undefined,
    "A light's area is a box or a disc. Give it at, and either a size or a radius.",
  ),
  z.refine(({ at, slope }) => !(at && slope), "A light has an area or a slope. Leave out at or slope."),
  z.refine(({ slope }) => !slope || `${slope[0]}` !== `${slope[1]}`, "A slope needs two different points. Move one."),
);

const lamp = part("A lamp", {
  at: spot,
  brighter: z.optional(change),
  reach: z.optional(between("A lamp's reach", 10, 10_000, " mm")),
  ...z.partial(z.object(SCHEDULE_KEYS)).shape,
}).check(...SCHEDULE_CHECKS);

function patches(what: string, all: string): z.ZodMiniType<readonly WorldPatch[]> {
  const patch = part(what, { ...AREA_KEYS, percent: z.optional(between("A percentage", 1, 100, "")) }).check(
    z.refine(isBoxOrDisc, `${what} is a box or a disc. Give it either a size or a radius.`),
  );
  return listOf(all, patch).check(z.maxLength(MAX_PATCHES, `${all} may be ${MAX_PATCHES} at most. Use fewer.`));
}

const shift = between("A crossing's shift", -MAX_CROOKED_MM, MAX_CROOKED_MM, " mm");

export const FLAW_KEYS = {
  floor: z.enum(["perfect", "ordinary"], refusing("A floor", "Use perfect or ordinary.")),
  light: listOf("The lights", light).check(
    z.maxLength(MAX_LIGHTS, `The lights may be ${MAX_LIGHTS} at most. Use fewer.`),
  ),
  lamps: listOf("The lamps", lamp).check(z.maxLength(MAX_LIGHTS, `The lamps may be ${MAX_LIGHTS} at most. Use fewer.`)),
  marks: patches("A mark", "The marks"),
  worn: patches("A worn place", "The worn places"),
  crooked: z.union(
    [between("crooked", 0, MAX_CROOKED_MM, " mm"), z.record(z.string(), z.tuple([shift, shift]))],
    refusing("crooked", `Use up to ${MAX_CROOKED_MM} mm, or name crossings in quotes, as in { "1,0": [15, -10] }.`),
  ),
};
