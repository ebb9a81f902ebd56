// The flaws of a floor in the run of one seed, as plain JSON to draw.

import type { Point } from "../../geometry/plane.js";
import { FOR_EVER } from "../../world/closures.js";
import type { Light, Patch } from "../../world/flaws.js";
import type { Lot } from "../../world/lot.js";
import { type Figure, figureOf } from "./picture.js";
import { sceneOf } from "./scene.js";

/** A mark or a worn place, with a strength from 0 to 1. */
export type PatchFigure = Figure & Pick<Patch, "strength">;

export interface LightFigure extends Pick<Light, "raw" | "slope"> {
  readonly area?: Figure & { readonly blur: number };
}

export interface FloorPicture {
  /** It takes the place of the grid's tape. Its ends are square. None if that lies straight. */
  readonly crookedTape: readonly (readonly Point[])[];
  readonly marks: readonly PatchFigure[];
  readonly worn: readonly PatchFigure[];
  /** Only the light that never changes. */
  readonly lights: readonly LightFigure[];
  /** Each place where a car ever stands. */
  readonly cars: readonly Point[];
}

const rounded = ({ x, y }: Point): Point => ({ x: Math.round(x), y: Math.round(y) });
const patchFigureOf = ({ shape, strength }: Patch): PatchFigure => ({ ...figureOf(shape), strength });

export function floorPictureOf(lot: Lot, seed: number): FloorPicture {
  const { ground, cars } = sceneOf(lot, seed);
  return {
    crookedTape: ground.crookedGrid.map(({ points }) => points.map(rounded)),
    marks: ground.marks.map(patchFigureOf),
    worn: ground.worn.map(patchFigureOf),
    lights: ground.lights
      .filter(({ schedule }) => schedule.fromMs <= 0 && schedule.untilMs === FOR_EVER)
      .map(({ raw, slope, area }) => ({ raw, slope, area: area && { ...figureOf(area.shape), blur: area.blur } })),
    cars: [...new Map(cars.map(rounded).map((car) => [`${car.x} ${car.y}`, car])).values()],
  };
}
