// Frames for the camera's tests: from the simulator, or drawn here without it.
import sharp from "sharp";
import { seededRandom } from "../../common/random.js";
import { Renderer } from "../../host/sim/camera/renderer.js";
import { sceneOf } from "../../host/sim/physics/scene.js";
import { FrameClassifier } from "../../host/vision/frame-classifier.js";
import { roadName } from "../../host/world/grid.js";
import { parseLot } from "../../host/world/lot.js";

/** Gives a function from cars and robots' poses to the next frame of that camera. */
export function filming(world, { seed = 1, camera = 0 } = {}) {
  const lot = parseLot(world);
  const renderer = new Renderer(lot, lot.cameras[camera], seededRandom(seed));
  return (cars = [], robots = []) => renderer.render(sceneOf(parseLot({ ...world, cars })).cars, robots);
}

export const imageOf = ({ width, height, pixels }) => sharp(pixels, { raw: { width, height, channels: 1 } });
export const jpegOf = (frame, quality = 75) => imageOf(frame).jpeg({ quality }).toBuffer();
export const recoloured = (frame, change) => ({ ...frame, pixels: frame.pixels.map(change) });

/** Those of the first camera's roads that are not free, by state. */
export function judged(world, frame, reference) {
  const { cameras, spacing } = parseLot(world);
  const found = {};
  for (const { road, state } of new FrameClassifier(cameras[0], spacing, reference).classify(frame).verdicts)
    if (state !== "free") found[state] = [...(found[state] ?? []), roadName(road)];
  return found;
}

export const FLAT_CORNERS = [
  [50, 250],
  [350, 250],
  [350, 50],
  [50, 50],
];

/** A 4x3 lot from straight above, at 5 mm a pixel. A box is its middle, its side and its level. */
export function flatFrame({ floor = 200, tape = 30, tapePixels = 4, boxes = [] } = {}) {
  const [width, height] = [400, 300];
  const isOnLine = (at) => (at - 50 + tapePixels / 2 + 100) % 100 < tapePixels;
  const pixels = Uint8Array.from({ length: width * height }, (_, index) => {
    const [x, y] = [index % width, Math.floor(index / width)];
    const box = boxes.find(
      ([left, top, side]) => Math.max(Math.abs(x + 0.5 - left), Math.abs(y + 0.5 - top)) < side / 2,
    );
    return box?.[3] ?? (isOnLine(x) || isOnLine(y) ? tape : floor);
  });
  return { width, height, pixels };
}
