// What the pointer and the keys do on the map. A cursor follows them, and a click or Enter acts there.
import { useRef } from "preact/hooks";
import type { Point } from "../../../geometry/plane.js";
import type { Crossing } from "../../../world/grid.js";
import type { LotView } from "../../protocol.js";
import { DRAG_PIXELS, type GridSpot, pointOf, spotBeyond, spotNear } from "./geometry.js";
import type { Viewport } from "./viewport.js";

export const ARROWS: Readonly<Record<string, Crossing>> = {
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
};
const ZOOM_KEYS: Readonly<Record<string, number>> = { "+": 1, "=": 1, "-": -1 };
/** A touchpad sends many small turns, where a wheel sends one of about 100. */
const WHEEL_PIXELS = 50;

export interface Pointing {
  readonly cursor: GridSpot | undefined;
  readonly chosen: Crossing | undefined;
  onMove(spot: GridSpot | undefined): void;
  onAct(spot: GridSpot): void;
}

/** Where a pointer is, in an SVG's own units. */
export function pointIn(svg: SVGSVGElement, { clientX, clientY }: MouseEvent): DOMPoint {
  return new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
}

function floorUnder(event: MouseEvent): Point {
  const { x, y } = pointIn(event.currentTarget as SVGSVGElement, event);
  return { x, y: -y };
}

/** The map's attributes and handlers. With no `pointing`, the arrow keys move the view. `takesClick` is offered a click first. */
export function useMapInput(
  lot: LotView,
  viewport: Viewport,
  pointing: Pointing | undefined,
  home: GridSpot,
  takesClick: (point: Point) => boolean,
): object {
  const press = useRef<{ readonly event: MouseEvent; readonly held: Point; isDrag: boolean }>(undefined);
  const wheelTurn = useRef(0);
  const cursor = pointing?.cursor ?? home;

  function moveBy(arrow: Crossing): void {
    if (!pointing) {
      viewport.nudge(arrow);
      return;
    }
    const next = spotBeyond(lot, cursor, arrow);
    pointing.onMove(next);
    viewport.reveal(pointOf(lot, next));
  }

  return {
    role: "application",
    tabindex: 0,
    "aria-describedby": "map-hint",
    onPointerDown(event: MouseEvent): void {
      press.current = { event, held: floorUnder(event), isDrag: false };
    },
    onPointerMove(event: MouseEvent): void {
      const pressed = press.current;
      const point = floorUnder(event);
      if (pressed && event.buttons === 1 && viewport.zoom > 1) {
        const { clientX, clientY } = pressed.event;
        pressed.isDrag ||= Math.hypot(event.clientX - clientX, event.clientY - clientY) > DRAG_PIXELS;
        if (pressed.isDrag) viewport.pan({ x: pressed.held.x - point.x, y: pressed.held.y - point.y });
      } else pointing?.onMove(spotNear(lot, point));
    },
    onPointerLeave: () => pointing?.onMove(undefined),
    onFocus: () => pointing?.onMove(cursor),
    onBlur: () => pointing?.onMove(undefined),
    onClick(event: MouseEvent): void {
      const isDrag = press.current?.isDrag;
      press.current = undefined;
      const point = floorUnder(event);
      if (isDrag || takesClick(point)) return;
      const spot = spotNear(lot, point);
      if (spot) pointing?.onAct(spot);
    },
    onWheel(event: WheelEvent): void {
      event.preventDefault();
      wheelTurn.current += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * WHEEL_PIXELS;
      if (Math.abs(wheelTurn.current) < WHEEL_PIXELS) return;
      viewport.zoomBy(-Math.sign(wheelTurn.current), floorUnder(event));
      wheelTurn.current = 0;
    },
    onKeyDown(event: KeyboardEvent): void {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in ARROWS) moveBy(ARROWS[event.key]);
      else if (event.key in ZOOM_KEYS) viewport.zoomBy(ZOOM_KEYS[event.key], pointing && pointOf(lot, cursor));
      else if (["Enter", " "].includes(event.key)) pointing?.onAct(cursor);
      else return;
      event.preventDefault();
    },
  };
}
