// A plan to print, for laying the tape.
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Point } from "../../geometry/plane.js";
import { boundsOf } from "../../geometry/shapes.js";
import type { Scenery } from "../../sim/physics/picture.js";
import { briefly, roadName, roadOf } from "../../world/grid.js";
import { CLEAR_FLOOR_MM, OVERHANG_MM, TAPE_WIDTH_MM } from "../../world/measures.js";
import type { LotView } from "../protocol.js";
import type { TabProps } from "./connection.js";
import { middleOfRoad, pathOf, placed, pointOf } from "./lot/geometry.js";
import { drawSigns, Ground, textScaleOf } from "./lot/layers.js";
import { FixedScenery } from "./lot/scenery.js";
import { BLOCKED } from "./lot/symbols.js";
import { Button, Card, counted } from "./widgets.js";

export function PlanTab({ state: { lot } }: TabProps): VNode | null {
  return useMemo(
    () => lot && (lot.scenery.hasGridTape ? <Sheet lot={lot} /> : <FreeSheet scenery={lot.scenery} />),
    [lot],
  );
}

const mm = (length: number): string => `${Math.round(length).toLocaleString("en")} mm`;

function Sheet({ lot }: { readonly lot: LotView }): VNode {
  const { x: width, y: height } = pointOf(lot, [lot.columns - 1, lot.rows - 1]);
  const scale = textScaleOf(lot);
  const near = CLEAR_FLOOR_MM + 70 * scale;
  const far = CLEAR_FLOOR_MM + 160 * scale;
  const furthest = CLEAR_FLOOR_MM + 250 * scale;
  const before = CLEAR_FLOOR_MM + 100 * scale;
  const floorWidth = width + 2 * CLEAR_FLOOR_MM;
  const floorHeight = height + 2 * CLEAR_FLOOR_MM;
  const lengths = lot.tape.map(([a, b]) => Math.round(Math.hypot(b.x - a.x, b.y - a.y)));
  const strips = [...new Set(lengths)].sort((a, b) => b - a);
  const across = (from: number, to: number, beyond: number): VNode => (
    <Dimension from={{ x: from, y: height + beyond }} to={{ x: to, y: height + beyond }} scale={scale} />
  );
  const up = (from: number, to: number, beyond: number): VNode => (
    <Dimension from={{ x: width + beyond, y: from }} to={{ x: width + beyond, y: to }} scale={scale} />
  );
  const obstructed = lot.obstructed.map((road) => roadName(roadOf(lot, road)));
  const crosses = lot.obstructed.map((road) => middleOfRoad(lot, road));
  const margin = furthest + 80 * scale;
  return (
    <>
      <Drawing viewBox={`${-before} ${-height - margin} ${width + margin + before} ${height + margin + before}`}>
        <rect
          class="clear-floor"
          x={-CLEAR_FLOOR_MM}
          y={-height - CLEAR_FLOOR_MM}
          width={floorWidth}
          height={floorHeight}
        />
        <Ground lot={lot} />
        <FixedScenery scenery={lot.scenery} />
        {drawSigns(crosses, scale, BLOCKED)}
        {lot.columns > 1 && across(0, lot.spacing, near)}
        {lot.rows > 1 && up(0, lot.spacing, near)}
        {across(width, width + OVERHANG_MM, near)}
        {across(-OVERHANG_MM, width + OVERHANG_MM, far)}
        {up(-OVERHANG_MM, height + OVERHANG_MM, far)}
        {across(-CLEAR_FLOOR_MM, width + CLEAR_FLOOR_MM, furthest)}
        {up(-CLEAR_FLOOR_MM, height + CLEAR_FLOOR_MM, furthest)}
      </Drawing>
      <Instructions>
        <ul>
          <li>
            {lot.columns} by {lot.rows} crossings, {mm(lot.spacing)} apart from middle to middle. North is up.
          </li>
          <li>Use matt black tape, {mm(TAPE_WIDTH_MM)} wide, on a light floor.</li>
          <li>Run it {mm(OVERHANG_MM)} past each crossing where no road goes on.</li>
          <li>
            Keep {mm(CLEAR_FLOOR_MM)} of floor clear round the outer lines, up to the dashes: {mm(floorWidth)} by{" "}
            {mm(floorHeight)} in all.
          </li>
          {width > 0 && height > 0 && (
            <li>It is square when both diagonals between the corner crossings are {mm(Math.hypot(width, height))}.</li>
          )}
          {lot.oneWay.length > 0 && <li>Arrows are one-way roads. Do not tape them.</li>}
          {obstructed.length > 0 && (
            <li>
              Walls and obstacles leave the robot no room on the roads marked with a cross: {briefly(obstructed, ", ")}.
            </li>
          )}
        </ul>
        <h3>Cut {(lengths.reduce((sum, length) => sum + length, 0) / 1000).toFixed(1)} m in all</h3>
        <ul class="pieces">
          {strips.map((length) => (
            <li key={length}>
              {counted(lengths.filter((it) => it === length).length, "strip")} of {mm(length)}
            </li>
          ))}
        </ul>
      </Instructions>
    </>
  );
}

function FreeSheet({ scenery }: { readonly scenery: Scenery }): VNode {
  const corners = scenery.tape.flatMap(({ points }) => points.map((point) => ({ ...point, radius: 0 })));
  const { west, south, east, north } = boundsOf(corners);
  const scale = Math.max(east - west, north - south, 500) / 1600;
  const gap = 70 * scale;
  const margin = 160 * scale;
  const labels = scenery.tape.map(({ points: [first, second] }) => midway(first, midway(first, second)));
  return (
    <>
      <Drawing
        viewBox={`${west - margin} ${-north - margin} ${east - west + 2 * margin} ${north - south + 2 * margin}`}
      >
        <FixedScenery scenery={scenery} />
        <Dimension from={{ x: west, y: north + gap }} to={{ x: east, y: north + gap }} scale={scale} />
        <Dimension from={{ x: west - gap, y: south }} to={{ x: west - gap, y: north }} scale={scale} />
        {labels.map((point, index) => (
          <text key={index} class="place" x="18" y="-18" transform={placed(point, scale)}>
            {index + 1}
          </text>
        ))}
      </Drawing>
      <Instructions>
        <p>
          Each line runs through these points, in millimetres east and north, and on by half its width at each end. The
          dimensions begin at ({west}, {south}
          ).
        </p>
        <p>Keep {mm(CLEAR_FLOOR_MM)} of floor clear round the outer lines.</p>
        <ol class="pieces">
          {scenery.tape.map(({ points, width }, index) => (
            <li key={index}>
              {points.map(({ x, y }) => `(${x}, ${y})`).join(" → ")} <span class="hint">{mm(width)} wide</span>
            </li>
          ))}
        </ol>
      </Instructions>
    </>
  );
}

function Drawing({ viewBox, children }: { readonly viewBox: string; readonly children: ComponentChildren }): VNode {
  return (
    <div class="card stage">
      <svg class="map" role="img" aria-label="The tape, with its dimensions" viewBox={viewBox}>
        {children}
      </svg>
    </div>
  );
}

function Instructions({ children }: { readonly children: ComponentChildren }): VNode {
  return (
    <aside>
      <Card title="Laying the tape" class="instructions" aside={<Button label="Print" onClick={() => print()} />}>
        {children}
      </Card>
    </aside>
  );
}

const midway = (a: Point, b: Point): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

function Dimension({ from, to, scale }: { readonly from: Point; readonly to: Point; readonly scale: number }): VNode {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  return (
    <g class="dimension">
      <path d={pathOf([[from, to]])} />
      {[from, to].map((end) => (
        <path key={end === from} d="M0-16v32" transform={placed({ ...end, angle }, scale)} />
      ))}
      <text y="-22" transform={placed({ ...midway(from, to), angle }, scale)}>
        {mm(Math.hypot(to.x - from.x, to.y - from.y))}
      </text>
    </g>
  );
}
