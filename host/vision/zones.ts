// Each road's zone: the patch of its tape that the thresholds apply to, and where its verdict is drawn.
import { UserError } from "../../common/user-error.js";
import { offset, type Pose } from "../geometry/plane.js";
import { type Crossing, halfwayAlong, MAX_CROSSINGS, type Road, roadName } from "../world/grid.js";
import { TAPE_WIDTH_MM } from "../world/measures.js";
import type { LotCamera, Pixel } from "../world/schema/camera.js";
import type { Frame } from "./frame.js";
import { type ScanLine, Scanner } from "./scanner.js";
import { type Size, View } from "./view.js";

/** Shorter than a car, and little wider than the tape. */
export const ZONE = { length: 44, width: 28 } as const;
const ACROSS: ScanLine = { count: 14, stepMm: ZONE.width / 14 };
const LINES_ALONG = 6;
/** As a logarithm. A frame of another shape has been cut or turned. */
const MOST_STRETCH = 0.12;

export interface Zone {
  readonly road: Road;
  /** Its middle on the floor, facing along the road. */
  readonly pose: Pose;
  /** How far that lies to the left of the straight line between its crossings. */
  readonly leftMm: number;
}

export interface ZoneMap {
  readonly view: View;
  readonly zones: readonly Zone[];
  /** The ends of the zones' roads, each once. */
  readonly crossings: readonly Crossing[];
}

/** It stands in for a crossing's number, which needs the lot's size, and a camera does not know that. */
export const crossingKey = ([column, row]: Crossing): number => row * MAX_CROSSINGS + column;

/** Throws if the camera cannot judge its roads in frames of this size. */
export function zonesOf(camera: LotCamera, spacing: number, size: Size): ZoneMap {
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
    const east = Math.abs(pose.x - halfway.x);
    const north = Math.abs(pose.y - halfway.y);
    const [along, across] = angle === 0 ? [east, north] : [north, east];
    if (!(along <= spacing / 2 && across <= spacing / 4))
      throw new UserError(`The zone of ${roadName(road)} is off that road. Move it back, or leave it out of zones.`);
    checkVisible(view, road, pose);
    return { road, pose, leftMm: angle === 0 ? pose.y - halfway.y : halfway.x - pose.x };
  });
  const ends = new Map(zones.flatMap(({ road }) => road.map((end) => [crossingKey(end), end])));
  return { view, zones, crossings: [...ends.values()] };
}

export function zoneOutlineOf(view: View, pose: Pose, scale: number = 1): Pixel[] {
  const length = scale * ZONE.length;
  const width = scale * ZONE.width;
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
  if (!zoneOutlineOf(view, pose).every(([x, y]) => x >= -0.5 && x < width - 0.5 && y >= -0.5 && y < height - 0.5))
    throw new UserError(`The zone of ${name} is outside the ${width}x${height} picture. Check the corners and zones.`);
  if (view.pixelSpanAt(pose) > TAPE_WIDTH_MM)
    throw new UserError(`The tape of ${name} is under a pixel wide. Check the corners, or use a larger picture.`);
}

/** The levels in a zone, as lines across it. */
export function levelsIn(frame: Frame, view: View, pose: Pose): Int32Array[] {
  const scanner = new Scanner(frame, view, pose, ACROSS);
  const lines: Int32Array[] = [];
  for (let line = 0; line < LINES_ALONG; line++) {
    lines.push(new Int32Array(ACROSS.count));
    scanner.add(lines[line], 0, ((line + 0.5) / LINES_ALONG - 0.5) * ZONE.length, 0);
  }
  return lines;
}

/** As a percentage of a zone. */
export function darkShare(frame: Frame, view: View, pose: Pose, darkBelow: number): number {
  let dark = 0;
  for (const line of levelsIn(frame, view, pose)) for (const level of line) if (level < darkBelow) dark++;
  return (100 * dark) / (LINES_ALONG * ACROSS.count);
}
