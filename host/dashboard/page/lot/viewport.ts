// The part of the map that is in view, as it is zoomed and dragged.
import { useState } from "preact/hooks";
import type { Point } from "../../../geometry/plane.js";
import type { LotView } from "../../protocol.js";
import { textScaleOf } from "./layers.js";

const STEP = 1.5;
/** The view gets no smaller than this, across the world's longer side. */
const CLOSEST_MM = 600;

export interface Viewport {
  /** 1 shows the whole world. */
  readonly zoom: number;
  readonly viewBox: string;
  readonly canZoomIn: boolean;
  /** `around` stays where it is on the screen, if it is in view. */
  zoomBy(steps: number, around?: Point): void;
  showAll(): void;
  /** Moves the view by so many millimetres. */
  pan(by: Point): void;
  /** Moves it by so many fifths of its size. */
  nudge(by: readonly [east: number, north: number]): void;
  /** Moves the view just enough to show a point. */
  reveal(point: Point): void;
}

const within = (value: number, middle: number, reach: number): number =>
  Math.min(middle + reach, Math.max(middle - reach, value));

export function useViewport(lot: LotView): Viewport {
  const { west, south, east, north } = lot.scenery.bounds;
  const margin = lot.scenery.hasGridTape ? 10 + 95 * textScaleOf(lot) : 0.07 * Math.max(east - west, north - south);
  const width = east - west + 2 * margin;
  const height = north - south + 2 * margin;
  const middle: Point = { x: (west + east) / 2, y: (south + north) / 2 };
  const mostSteps = Math.max(0, Math.floor(Math.log(Math.max(width, height) / CLOSEST_MM) / Math.log(STEP)));

  const [wanted, setWanted] = useState({ ...middle, steps: 0 });
  // The lot may have shrunk since.
  const steps = Math.min(wanted.steps, mostSteps);
  const zoom = STEP ** steps;
  const x = within(wanted.x, middle.x, (width - width / zoom) / 2);
  const y = within(wanted.y, middle.y, (height - height / zoom) / 2);
  const wide = width / zoom;
  const high = height / zoom;
  const pan = (by: Point): void => setWanted({ x: x + by.x, y: y + by.y, steps });
  return {
    zoom,
    viewBox: `${x - wide / 2} ${-y - high / 2} ${wide} ${high}`,
    canZoomIn: steps < mostSteps,
    zoomBy(more: number, point?: Point): void {
      const isInView = point && Math.abs(point.x - x) <= wide / 2 && Math.abs(point.y - y) <= high / 2;
      const around = isInView ? point : { x, y };
      const next = Math.min(mostSteps, Math.max(0, steps + more));
      const share = STEP ** (steps - next);
      setWanted({ x: around.x + share * (x - around.x), y: around.y + share * (y - around.y), steps: next });
    },
    showAll: () => setWanted({ ...middle, steps: 0 }),
    pan,
    nudge: ([eastward, northward]) => pan({ x: (eastward * wide) / 5, y: (northward * high) / 5 }),
    reveal: (point) => setWanted({ x: within(x, point.x, 0.4 * wide), y: within(y, point.y, 0.4 * high), steps }),
  };
}
