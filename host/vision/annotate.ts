// A frame with its zones and verdicts drawn on. Each verdict has a shape of its own, as well as a colour.

import type { Pixel } from "../world/schema/camera.js";
import { type Colour, type ColourPicture, type Frame, inColour } from "./frame.js";
import type { Classification, RoadState } from "./frame-classifier.js";
import { zoneOutlineOf } from "./zones.js";

const COLOURS: Readonly<Record<RoadState | "corner", Colour>> = {
  free: [0, 200, 80],
  blocked: [240, 20, 20],
  unknown: [255, 170, 0],
  corner: [30, 110, 255],
};
/** A verdict's mark is this many times as large as its zone. */
const MARK_SCALE = 3;
export const ANNOTATION_LEGEND =
  "a green box is free, a red cross blocked, an amber diamond unknown; the filled blue corner is the south-west";

export function annotate(frame: Frame, { zoneMap: { view, zones }, verdicts }: Classification): ColourPicture {
  const picture = inColour(frame);
  const pen = Math.max(1, Math.round(frame.width / 500));
  const dot = ([x, y]: Pixel, colour: Colour, side: number = pen): void => {
    const left = Math.round(x - (side - 1) / 2);
    const top = Math.round(y - (side - 1) / 2);
    for (let row = Math.max(0, top); row < Math.min(frame.height, top + side); row++)
      for (let column = Math.max(0, left); column < Math.min(frame.width, left + side); column++)
        picture.data.set(colour, 4 * (row * frame.width + column));
  };
  const line = ([x, y]: Pixel, [toX, toY]: Pixel, colour: Colour): void => {
    const steps = Math.min(Math.ceil(Math.hypot(toX - x, toY - y)) + 1, frame.width + frame.height);
    for (let step = 0; step <= steps; step++)
      dot([x + ((toX - x) * step) / steps, y + ((toY - y) * step) / steps], colour);
  };
  const loop = (corners: readonly Pixel[], colour: Colour): void => {
    for (const [index, corner] of corners.entries()) line(corner, corners[(index + 1) % corners.length], colour);
  };
  const diamond = ([x, y]: Pixel, reach: number): Pixel[] => [
    [x - reach, y],
    [x, y - reach],
    [x + reach, y],
    [x, y + reach],
  ];

  for (const [index, { pose }] of zones.entries()) {
    const { state } = verdicts[index];
    const colour = COLOURS[state];
    const mark = zoneOutlineOf(view, pose, MARK_SCALE);
    loop(zoneOutlineOf(view, pose), colour);
    if (state === "blocked") for (const corner of [0, 1]) line(mark[corner], mark[corner + 2], colour);
    if (state === "unknown") loop(diamond(view.toPixel(pose), 10 * pen), colour);
  }
  for (const corner of view.corners) loop(diamond(corner, 5 * pen), COLOURS.corner);
  dot(view.corners[0], COLOURS.corner, 7 * pen);
  return picture;
}
