// The map's layers, from the floor up.
import type { VNode } from "preact";
import type { Point } from "../../../geometry/plane.js";
import type { FloorPicture } from "../../../sim/physics/floor-picture.js";
import { crossingOf, headingOf } from "../../../world/grid.js";
import { TAPE_WIDTH_MM } from "../../../world/measures.js";
import type { LotView, RideView, RoadsView, SearchView, TripView } from "../../protocol.js";
import { middleOfRoad, pathOf, placed, pointOf, pointsOf } from "./geometry.js";
import { BLOCKED, CAR, DROP_OFF, FREE, ONE_WAY, PICK_UP, UNKNOWN } from "./symbols.js";

/** With more roads than this, only the blocked ones get a sign. */
const MOST_SIGNS = 400;
const MOST_NUMBERS = 25;
const SIGN_REACH_MM = 50;

/** Signs are sized for the part of it that is in view. */
export type ZoomedLot = LotView & { readonly zoom?: number };

/** Signs grow with the lot, so that they stay as large on the screen, until they would crowd it. */
export function scaleOf({ columns, rows, spacing, scenery, zoom = 1 }: ZoomedLot): number {
  if (!scenery.hasGridTape) return 1;
  return (spacing / 500) * Math.min(2.2, Math.max(0.8, Math.sqrt(Math.max(columns / 4, rows / 3) / zoom)));
}

export const textScaleOf = (lot: ZoomedLot): number =>
  Math.max(scaleOf(lot), ((lot.spacing / 500) * Math.max(lot.columns / 8, lot.rows / 5)) / (lot.zoom ?? 1));

/** For what must be seen even in a lot so large that its roads cannot be. */
export const boldScaleOf = (lot: ZoomedLot): number => Math.max(scaleOf(lot), 0.3 * textScaleOf(lot));

function squares(lot: LotView, crossings: readonly number[], share: number): string {
  const side = share * lot.spacing;
  const corners = crossings.map((number) => pointOf(lot, crossingOf(lot, number)));
  return corners.map(({ x, y }) => `M${x - side / 2} ${-y - side / 2}h${side}v${side}h${-side}z`).join("");
}

export function Expanded({ lot, search }: { readonly lot: LotView; readonly search: SearchView }): VNode {
  return <path class="expanded" d={squares(lot, search.crossings, lot.roads.length > MOST_SIGNS ? 1 : 0.34)} />;
}

/** Without a `floor`, the tape lies as it is planned. */
export function Ground({ lot, floor }: { readonly lot: ZoomedLot; readonly floor?: FloorPicture }): VNode {
  const scale = scaleOf(lot);
  const textScale = textScaleOf(lot);
  const numbers = (count: number): number[] =>
    Array.from({ length: count }, (_, index) => index).filter((it) => it % (count > MOST_NUMBERS ? 10 : 1) === 0);
  const margin = -100 - 55 * textScale;
  const crooked = floor?.crookedTape.length ? floor.crookedTape : undefined;
  // Tape that is drawn wider than it is would hide small marks, and show beside its worn places.
  const widening = floor?.worn.length || floor?.marks.length ? 1 : Math.max(1, scale);
  const arrows = lot.oneWay.map(([from, to]) => ({
    ...pointOf(lot, [0.7 * from[0] + 0.3 * to[0], 0.7 * from[1] + 0.3 * to[1]]),
    angle: ((headingOf([from, to]) ?? 0) * Math.PI) / 2,
  }));
  const axisLabel = (number: number, at: Point): VNode => (
    <text key={number} class="axis" dy="0.35em" transform={placed(at, textScale)}>
      {number}
    </text>
  );
  return (
    <g>
      <path class="wall" d={squares(lot, lot.walls, 1)} />
      <path
        class="tape"
        d={pathOf(crooked ?? lot.tape)}
        stroke-width={TAPE_WIDTH_MM * widening}
        stroke-linecap={crooked && "square"}
      />
      {drawSigns(arrows, scale, ONE_WAY)}
      {numbers(lot.columns).map((column) => axisLabel(column, { x: column * lot.spacing, y: margin }))}
      {numbers(lot.rows).map((row) => axisLabel(row, { x: margin, y: row * lot.spacing }))}
      {lot.places.map(({ name, crossing }) => {
        const isEast = crossing[0] > (lot.columns - 1) / 2;
        return (
          <text
            key={name}
            class="place"
            x={isEast ? -30 : 30}
            y={-92}
            text-anchor={isEast ? "end" : "start"}
            transform={placed(pointOf(lot, crossing), textScale)}
          >
            {name}
          </text>
        );
      })}
    </g>
  );
}

export function drawSigns(at: readonly Point[], scale: number, sign: VNode): VNode[] {
  return at.map((point) => (
    <g key={`${point.x} ${point.y}`} transform={placed(point, scale)}>
      {sign}
    </g>
  ));
}

export function Cars({ lot, at }: { readonly lot: ZoomedLot; readonly at: readonly Point[] }): VNode {
  const offGrid = (mm: number): number => Math.abs(mm - lot.spacing * Math.round(mm / lot.spacing));
  const isNorthward = ({ x, y }: Point): boolean => offGrid(x) < offGrid(y);
  const poses = at.map((point) => ({ ...point, angle: isNorthward(point) ? Math.PI / 2 : 0 }));
  return <>{drawSigns(poses, scaleOf(lot), CAR)}</>;
}

export function RoadSigns({ lot, roads }: { readonly lot: ZoomedLot; readonly roads: RoadsView }): VNode {
  const known = new Set([...roads.free, ...roads.blocked]);
  const patches = [...(lot.floor?.marks ?? []), ...(lot.floor?.worn ?? [])];
  const reach = SIGN_REACH_MM * scaleOf(lot);
  /** A sign steps aside from a mark or a worn place that it would hide. */
  const clear = ({ x, y }: Point): Point =>
    patches.some((patch) => Math.hypot(patch.x - x, patch.y - y) < reach) ? { x: x + reach, y: y - reach } : { x, y };
  const middles = (numbers: readonly number[]): Point[] => numbers.map((number) => middleOfRoad(lot, number));
  const isRoomy = lot.roads.length <= MOST_SIGNS;
  const unknown = lot.roads.filter((number) => !known.has(number));
  return (
    <g>
      {isRoomy && drawSigns(middles(unknown).map(clear), scaleOf(lot), UNKNOWN)}
      {isRoomy && drawSigns(middles(roads.free).map(clear), scaleOf(lot), FREE)}
      {drawSigns(middles(roads.blocked), boldScaleOf(lot), BLOCKED)}
    </g>
  );
}

export function Route({
  lot,
  trip,
}: {
  readonly lot: ZoomedLot;
  readonly trip: Pick<TripView, "route" | "believed">;
}): VNode | null {
  if (trip.route.length === 0) return null;
  const points = [trip.believed, ...trip.route.map((crossing) => pointOf(lot, crossing))];
  return <polyline class="route" points={pointsOf(points)} stroke-width={56 * boldScaleOf(lot)} />;
}

/** Beside their crossings, where the robot and the goal do not cover them. */
export function RideEnds({ lot, rides }: { readonly lot: ZoomedLot; readonly rides: readonly RideView[] }): VNode {
  const scale = textScaleOf(lot);
  const signs = (end: "from" | "to", stages: readonly RideView["stage"][], east: number, sign: VNode): VNode[] => {
    const crossings = rides.flatMap(({ ends, stage, dueMs }) =>
      ends && dueMs === undefined && stages.includes(stage) ? [ends[end]] : [],
    );
    const points = [...new Map(crossings.map((it) => [`${it}`, pointOf(lot, it)])).values()];
    const beside = points.map(({ x, y }) => ({ x: x + east * scale, y: y - 70 * scale }));
    return drawSigns(beside, scale, sign);
  };
  return (
    <g>
      {signs("from", ["waiting", "fetching"], -70, PICK_UP)}
      {signs("to", ["waiting", "fetching", "aboard"], 70, DROP_OFF)}
    </g>
  );
}
