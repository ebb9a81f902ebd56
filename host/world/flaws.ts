// A world's flaws as shapes and times. Those that the seed places are added by the simulator.
import type { Point } from "../geometry/plane.js";
import type { Shape } from "../geometry/shapes.js";
import { type Closure, FOR_EVER } from "./closures.js";
import { crossingNumber, type Grid, type Places, parseCrossing } from "./grid.js";
import type { Layout } from "./layout.js";
import type { WorldFlaws, WorldLamp, WorldLight, WorldPatch, WorldSchedule } from "./schema/flaws.js";
import { pointOf, shapeOf } from "./schema/layout.js";
import { at, WorldError } from "./schema/parts.js";

export interface Patch {
  readonly shape: Shape;
  /** From 0 to 1. */
  readonly strength: number;
}

export interface Light {
  /** Added to a reading, so that darker is positive. */
  readonly raw: number;
  readonly schedule: Closure;
  readonly area?: { readonly shape: Shape; readonly blur: number };
  readonly slope?: { readonly from: Point; readonly to: Point };
}

export interface Lamp extends Point, Required<Pick<WorldLamp, "brighter" | "reach">> {
  readonly schedule: Closure;
}

export interface Flaws {
  readonly isOrdinary: boolean;
  readonly lights: readonly Light[];
  readonly lamps: readonly Lamp[];
  readonly marks: readonly Patch[];
  readonly worn: readonly Patch[];
  /** How far the seed moves each crossing at most, if the world says. */
  readonly crookedMm?: number;
  /** By crossing number. */
  readonly shifts: ReadonlyMap<number, Point>;
}

const BLUR_MM = 10;
const LAMP = { brighter: 400, reach: 700 } as const;
/** Crooked tape and an ordinary floor are laid out road by road. */
const MAX_FLAWED_CROSSINGS = 10_000;

export function scheduleOf({ from = 0, until = FOR_EVER, every }: WorldSchedule): Closure {
  return { fromMs: 1000 * from, untilMs: 1000 * until, everyMs: every && 1000 * every };
}

export function flawsOf(
  { floor, light = [], lamps = [], marks = [], worn = [], crooked }: WorldFlaws,
  { grid, places, layout }: { readonly grid: Grid; readonly places: Places; readonly layout: Layout },
): Flaws {
  if (crooked !== undefined && !layout.hasGridTape)
    throw new WorldError(
      ["crooked"],
      "crooked moves a grid's crossings, and this world has none. Leave it out, and move the points of the tape.",
    );
  const isOrdinary = floor === "ordinary";
  if ((isOrdinary || crooked) && grid.columns * grid.rows > MAX_FLAWED_CROSSINGS) {
    const key = isOrdinary ? "floor" : "crooked";
    throw new WorldError([key], `This is for lots of up to ${MAX_FLAWED_CROSSINGS} crossings. Leave out ${key}.`);
  }
  const shifts = new Map<number, Point>();
  for (const [name, shift] of Object.entries(typeof crooked === "object" ? crooked : {})) {
    const crossing = at(["crooked", name], () => parseCrossing(name, grid, places));
    const number = crossingNumber(grid, crossing);
    if (shifts.has(number)) throw new WorldError(["crooked", name], `crooked moves ${crossing} twice. Leave out one.`);
    shifts.set(number, pointOf(shift));
  }
  return {
    isOrdinary,
    lights: light.map(lightOf),
    lamps: lamps.map(lampOf),
    marks: marks.map(patchOf),
    worn: worn.map(patchOf),
    crookedMm: typeof crooked === "number" ? crooked : undefined,
    shifts,
  };
}

function patchOf({ percent = 100, ...area }: WorldPatch): Patch {
  return { shape: shapeOf(area), strength: percent / 100 };
}

function lampOf(given: WorldLamp): Lamp {
  const { brighter = LAMP.brighter, reach = LAMP.reach } = given;
  return { ...pointOf(given.at), brighter, reach, schedule: scheduleOf(given) };
}

function lightOf(given: WorldLight): Light {
  const { darker = 0, brighter = 0, at: middle, blur = BLUR_MM, slope } = given;
  return {
    raw: darker - brighter,
    schedule: scheduleOf(given),
    area: middle && { shape: shapeOf({ ...given, at: middle }), blur },
    slope: slope && { from: pointOf(slope[0]), to: pointOf(slope[1]) },
  };
}
