// The live map.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Point } from "../../../geometry/plane.js";
import type { LotView, MapState } from "../../protocol.js";
import { Button } from "../widgets.js";
import { Flaws } from "./flaws.js";
import { type GridSpot, middleOfRoad, placed, pointOf } from "./geometry.js";
import { Cars, Expanded, Ground, RideEnds, RoadSigns, Route, scaleOf, textScaleOf, type ZoomedLot } from "./layers.js";
import { type Pointing, useMapInput } from "./map-input.js";
import { Robots, robotAt, Trail } from "./robots.js";
import { drawFigures, FixedScenery, shadesOf } from "./scenery.js";
import { ShuttleWays } from "./shuttles.js";
import { GOAL } from "./symbols.js";
import { useViewport, type Viewport } from "./viewport.js";

interface MapProps {
  readonly state: MapState;
  readonly lot: LotView;
  readonly showsSearch?: boolean;
  readonly isEditing?: boolean;
  readonly pointing?: Pointing;
  /** A small map always shows the whole lot, and takes no input. */
  readonly isSmall?: boolean;
  /** It is called for a click on a robot, and that click does nothing else. */
  readonly onRobot?: (robot: number) => void;
}

export function LotMap({ state, lot: wholeLot, showsSearch, isEditing, pointing, isSmall, onRobot }: MapProps): VNode {
  const { trip, roads, search, simulation, status } = state;
  const viewport = useViewport(wholeLot);
  const { zoom } = viewport;
  const lot = useMemo((): ZoomedLot => ({ ...wholeLot, zoom }), [wholeLot, zoom]);
  const takesClick = (point: Point): boolean => {
    const robot = onRobot && robotAt(lot, simulation?.robots ?? [], point);
    if (robot !== undefined) onRobot?.(robot);
    return robot !== undefined;
  };
  const input = useMapInput(lot, viewport, pointing, trip?.start?.crossing ?? [0, 0], takesClick);
  const isGuided = status.canNavigate && !isEditing;
  const ground = useMemo(() => lot.scenery.hasGridTape && <Ground lot={lot} floor={lot.floor} />, [lot]);
  const { floor } = wholeLot;
  const scenery = useMemo(
    () => <FixedScenery scenery={wholeLot.scenery}>{floor && <Flaws floor={floor} />}</FixedScenery>,
    [wholeLot, floor],
  );
  const expanded = useMemo(() => search && <Expanded lot={wholeLot} search={search} />, [wholeLot, search]);
  const signs = useMemo(() => roads && <RoadSigns lot={lot} roads={roads} />, [lot, roads]);
  const cars = isEditing
    ? (floor?.cars ?? lot.carRoads.map((road) => middleOfRoad(lot, road)))
    : (simulation?.cars ?? []);
  const ring = (spot: GridSpot | undefined, kind: string): VNode | undefined =>
    spot && <circle class={kind} r="78" transform={placed(pointOf(lot, spot), scaleOf(lot))} />;

  return (
    <div class="map-frame">
      <svg
        class={zoom > 1 ? "map zoomed" : "map"}
        viewBox={viewport.viewBox}
        style={shadesOf(lot.scenery)}
        aria-label="Map"
        {...(isSmall ? { role: "img" } : input)}
      >
        {isGuided && showsSearch && expanded}
        {isGuided &&
          trip &&
          (trip.fleet ? <ShuttleWays lot={lot} robots={trip.fleet.robots} /> : <Route lot={lot} trip={trip} />)}
        {ground}
        {scenery}
        {drawFigures(simulation?.obstacles ?? [], "obstacle moving")}
        {drawFigures(isEditing || !simulation ? lot.scenery.cans : simulation.cans, "can")}
        {!trip?.fleet && <Trail lot={lot} trail={state.trail} />}
        <Cars lot={lot} at={cars} />
        {isGuided && signs}
        {isGuided && trip?.goal && <g transform={placed(pointOf(lot, trip.goal), textScaleOf(lot))}>{GOAL}</g>}
        {isGuided && trip && <RideEnds lot={lot} rides={trip.rides} />}
        <Robots lot={lot} state={state} />
        {ring(pointing?.chosen, "chosen")}
        {ring(pointing?.cursor, "cursor")}
      </svg>
      {!isSmall && <ZoomButtons viewport={viewport} robot={simulation?.robots[simulation.focus] ?? trip?.believed} />}
    </div>
  );
}

function ZoomButtons({ viewport, robot }: { readonly viewport: Viewport; readonly robot: Point | undefined }): VNode {
  const { zoom, canZoomIn, zoomBy, showAll } = viewport;
  return (
    <div class="zoom">
      <Button label="+" aria-label="Zoom in" disabled={!canZoomIn} onClick={() => zoomBy(1, robot)} />
      <Button label="−" aria-label="Zoom out" disabled={zoom === 1} onClick={() => zoomBy(-1, robot)} />
      {zoom > 1 && <Button label="All" aria-label="Show all" onClick={showAll} />}
    </div>
  );
}
