// The live map. A cursor follows the pointer or the arrow keys, and a click or Enter acts there.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Crossing } from "../../../planning/grid.js";
import type { LotView, State } from "../../protocol.js";
import { middleOfRoad, placed, pointOf, type Spot, spotBeyond, spotNear } from "./geometry.js";
import { Cars, Expanded, Goal, Ground, RoadSigns, Route, scaleOf, textScaleOf } from "./layers.js";
import { Robots, Trail } from "./robots.js";
import { Figures, FixedScenery } from "./scenery.js";

export const ARROWS: Readonly<Record<string, Crossing>> = {
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
};

export interface Pointing {
  readonly cursor: Spot | undefined;
  readonly chosen: Crossing | undefined;
  onMove(spot: Spot | undefined): void;
  onAct(spot: Spot): void;
}

interface MapProps {
  readonly state: State;
  readonly lot: LotView;
  readonly showsSearch?: boolean;
  readonly isEditing?: boolean;
  /** Without it, the map is only looked at. */
  readonly pointing?: Pointing;
}

/** Where a pointer is, in an SVG's own units. */
export function pointIn(svg: SVGSVGElement, { clientX, clientY }: MouseEvent): DOMPoint {
  return new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
}

export function LotMap({ state, lot, showsSearch, isEditing, pointing }: MapProps): VNode {
  const { trip, roads, search, simulation, status } = state;
  const isGuided = status.canNavigate && !isEditing;
  const ground = useMemo(() => lot.scenery.hasGridTape && <Ground lot={lot} />, [lot]);
  const scenery = useMemo(() => <FixedScenery scenery={lot.scenery} />, [lot]);
  const expanded = useMemo(() => search && <Expanded lot={lot} search={search} />, [lot, search]);
  const signs = useMemo(() => roads && <RoadSigns lot={lot} roads={roads} />, [lot, roads]);
  const cars = isEditing ? lot.carRoads.map((road) => middleOfRoad(lot, road)) : (simulation?.cars ?? []);
  const { west, south, east, north, hasGridTape } = { ...lot.scenery, ...lot.scenery.bounds };
  const margin = hasGridTape ? 10 + 95 * textScaleOf(lot) : 0.07 * Math.max(east - west, north - south);
  const ring = (spot: Spot | undefined, kind: string): VNode | undefined =>
    spot && <circle class={kind} r="78" transform={placed(pointOf(lot, spot), scaleOf(lot))} />;

  return (
    <svg
      class="map"
      viewBox={`${west - margin} ${-north - margin} ${east - west + 2 * margin} ${north - south + 2 * margin}`}
      aria-label="Map"
      {...(pointing ? handlersOf(lot, pointing, trip?.start.crossing ?? [0, 0]) : { role: "img" })}
    >
      {isGuided && showsSearch && expanded}
      {isGuided && trip && <Route lot={lot} trip={trip} />}
      {ground}
      {scenery}
      <Figures figures={simulation?.obstacles ?? []} class="obstacle moving" />
      <Trail lot={lot} trail={state.trail} />
      <Cars lot={lot} at={cars} />
      {isGuided && signs}
      {isGuided && trip?.goal && <Goal lot={lot} goal={trip.goal} />}
      <Robots lot={lot} state={state} />
      {ring(pointing?.chosen, "chosen")}
      {ring(pointing?.cursor, "cursor")}
    </svg>
  );
}

function handlersOf(lot: LotView, { cursor, onMove, onAct }: Pointing, home: Spot): object {
  const spotOf = (event: MouseEvent): Spot | undefined => {
    const { x, y } = pointIn(event.currentTarget as SVGSVGElement, event);
    return spotNear(lot, { x, y: -y });
  };
  return {
    role: "application",
    tabindex: 0,
    "aria-describedby": "map-hint",
    onPointerMove: (event: MouseEvent) => onMove(spotOf(event)),
    onPointerLeave: () => onMove(undefined),
    onFocus: () => onMove(cursor ?? home),
    onBlur: () => onMove(undefined),
    onClick(event: MouseEvent): void {
      const spot = spotOf(event);
      if (spot) onAct(spot);
    },
    onKeyDown(event: KeyboardEvent): void {
      if (event.key in ARROWS) onMove(spotBeyond(lot, cursor ?? home, ARROWS[event.key]));
      else if (["Enter", " "].includes(event.key)) onAct(cursor ?? home);
      else return;
      event.preventDefault();
    },
  };
}
