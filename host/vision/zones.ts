// Which pixels of a frame are read for each road. They lie on a lattice on the floor, so a larger frame costs no more.
import { UserError } from "../../compiler/user-error.js";
import type { LotCamera, Pixel } from "../planning/camera-schema.js";
import { halfwayAlong, type Road, roadName } from "../planning/grid.js";
import { TAPE_WIDTH_MM } from "../planning/measures.js";
import { offset, type Pose } from "../sim/world/geometry.js";
import { type Size, View } from "./view.js";

/** Shorter than a car, and little wider than the tape. */
export const ZONE = { length: 44, width: 28 } as const;
/** The zone and the floor on both sides, where a dark car shows as tape that is too wide. */
const STRIP_WIDTH_MM = 120;
export const ACROSS_STEP_MM = 2;
export const SAMPLES_ALONG = 6;
export const SAMPLES_ACROSS = STRIP_WIDTH_MM / ACROSS_STEP_MM;
/** As a logarithm. A frame of another shape has been cut or turned. */
const MOST_STRETCH = 0.12;

/** Indexes of pixels: `SAMPLES_ALONG` for each step across the road. */
export type Strip = Int32Array;

export interface Zone {
  readonly road: Road;
  /** Its middle on the floor, facing along the road. */
  readonly pose: Pose;
  readonly strip: Strip;
  /** Two more, towards the road's ends. They show how wide its tape is, and whether the camera sees at all. */
  readonly gauges: readonly Strip[];
}

export interface Layout {
  readonly view: View;
  readonly zones: readonly Zone[];
}

/** Throws if the camera cannot judge its roads in frames of this size. */
export function layOut(camera: LotCamera, spacing: number, size: Size): Layout {
  if (camera.size && Math.abs(Math.log((camera.size[0] * size.height) / (camera.size[1] * size.width))) > MOST_STRETCH)
    throw new UserError(
      `The frames are ${size.width}x${size.height}, another shape than the camera's size. Read its corners again.`,
    );
  const view = new View(camera, spacing, size);
  const zones = camera.zones.map(({ road, middle }): Zone => {
    const [from, to] = road;
    const halfway = halfwayAlong(road, spacing);
    const angle = from[0] === to[0] ? Math.PI / 2 : 0;
    const pose = { ...(middle ? view.toFloor(...view.scaled(middle)) : halfway), angle };
    const [east, north] = [Math.abs(pose.x - halfway.x), Math.abs(pose.y - halfway.y)];
    const [along, across] = angle === 0 ? [east, north] : [north, east];
    if (!(along <= spacing / 2 && across <= spacing / 4))
      throw new UserError(`The zone of ${roadName(road)} is off that road. Move it back, or leave it out of zones.`);
    checkVisible(view, road, pose);
    const gauges = [-1, 1].map((end) => stripAt(view, offset({ ...halfway, angle }, (end * spacing) / 4, 0)));
    return { road, pose, strip: stripAt(view, pose), gauges };
  });
  return { view, zones };
}

export function outlineOf(view: View, pose: Pose, scale: number = 1): Pixel[] {
  const [length, width] = [scale * ZONE.length, scale * ZONE.width];
  return [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ].map(([ahead, left]) => view.toPixel(offset(pose, (ahead * length) / 2, (left * width) / 2)));
}

function checkVisible(view: View, road: Road, pose: Pose): void {
  const { width, height } = view.size;
  const name = roadName(road);
  if (!outlineOf(view, pose).every(([x, y]) => x >= -0.5 && x < width - 0.5 && y >= -0.5 && y < height - 0.5))
    throw new UserError(`The zone of ${name} is outside the ${width}x${height} picture. Check the corners and zones.`);
  if (view.pixelSpanAt(pose) > TAPE_WIDTH_MM)
    throw new UserError(`The tape of ${name} is under a pixel wide. Check the corners, or use a larger picture.`);
}

function stripAt(view: View, pose: Pose): Strip {
  const { width, height } = view.size;
  const within = (value: number, count: number): number => Math.min(Math.max(Math.round(value), 0), count - 1);
  return Int32Array.from({ length: SAMPLES_ACROSS * SAMPLES_ALONG }, (_, index) => {
    const along = (((index % SAMPLES_ALONG) + 0.5) / SAMPLES_ALONG - 0.5) * ZONE.length;
    const across = (Math.floor(index / SAMPLES_ALONG) + 0.5) * ACROSS_STEP_MM - STRIP_WIDTH_MM / 2;
    const [x, y] = view.toPixel(offset(pose, along, across));
    return within(y, height) * width + within(x, width);
  });
}

/** The part of a strip within this width round its middle. */
export function middleOf(strip: Strip, widthMm: number): Strip {
  const margin = ((STRIP_WIDTH_MM - widthMm) / 2 / ACROSS_STEP_MM) * SAMPLES_ALONG;
  return strip.subarray(margin, strip.length - margin);
}
