// The part of a run's picture that lies under the robots.

import { distance, offset, type Point } from "../../geometry/plane.js";
import type { Disc } from "../../geometry/shapes.js";
import { crossingOf } from "../../world/grid.js";
import type { Polyline } from "../../world/layout.js";
import type { Lot } from "../../world/lot.js";
import { OVERHANG_MM, TAPE_WIDTH_MM } from "../../world/measures.js";
import type { FloorPicture, LightFigure, PatchFigure } from "../physics/floor-picture.js";
import { type Figure, figureOf } from "../physics/picture.js";
import { CAR_SIDE_MM } from "../physics/scene.js";
import { tapeOf } from "../physics/tape.js";
import type { Sample } from "./samples.js";
import { type Attributes, element, group, SHEET_WIDTH, type Sheet } from "./sheet.js";

export const COLOURS = {
  wall: "#8a6f52",
  obstacle: "#b9c0cc",
  edge: "#6b7484",
  car: "#f0a13a",
  can: "#d9534f",
  lamp: "#f5c400",
  finish: "#1f9d55",
  ink: "#1c212b",
  faint: "#5a6373",
} as const;

/** Light is only a tint, so that the picture stays legible under the strongest. */
const TINT = { perRaw: 0.002, most: 0.35, brighter: "#f5c400", darker: "#3c4a78" } as const;
const MOST_NUMBERS = 25;
const GOAL_RADIUS_MM = 80;
const DASHED = { "stroke-dasharray": "5 4" } as const;

const WHITE = [250, 249, 245] as const;
const BLACK = [58, 64, 76] as const;

/** From 0 for white to 1 for black. */
function colourOf(shade: number): string {
  const levels = WHITE.map((level, channel) => Math.round(level + shade * (BLACK[channel] - level)));
  return `rgb(${levels.join(",")})`;
}

/** `floor` is none for a real robot, whose tape is drawn as it is planned. */
export function drawWorld(sheet: Sheet, lot: Lot, floor: FloorPicture | undefined, last: Sample | undefined): string[] {
  const { shades, tape, walls, stillObstacles, movingObstacles } = lot.layout;
  const patches = (all: readonly PatchFigure[] = [], fill: string): string =>
    group(
      { fill },
      all.map((patch) => sheet.figure(patch, { opacity: patch.strength })),
    );
  const gridTape = floor?.crookedTape.length ? floor.crookedTape : plannedTape(lot);
  const obstacles = [...stillObstacles.map(figureOf), ...(last?.obstacles ?? [])];
  return [
    element("rect", { width: SHEET_WIDTH, height: sheet.height, fill: colourOf(shades.floor) }),
    drawLines(sheet, [...gridTape.map((points) => ({ points, width: TAPE_WIDTH_MM })), ...tape], ({ shade }) =>
      colourOf(shade ?? shades.tape),
    ),
    patches(floor?.worn, colourOf(shades.floor)),
    patches(floor?.marks, colourOf(1)),
    ...(floor?.lights ?? []).map((light, index) => drawLight(sheet, light, `light${index}`)),
    drawLamps(sheet, lot),
    drawGrid(sheet, lot),
    drawLines(sheet, walls, () => COLOURS.wall),
    sheet.lines(
      movingObstacles.map(({ route }) => route),
      { stroke: COLOURS.edge, ...DASHED },
    ),
    group(
      { fill: COLOURS.obstacle, stroke: COLOURS.edge },
      obstacles.map((figure) => sheet.figure(figure)),
    ),
    drawCars(sheet, floor?.cars ?? [], last?.cars ?? []),
    drawCans(sheet, lot, last?.cans ?? []),
  ];
}

/** `goal` is where a guided robot is to stop. */
export function drawFinish(sheet: Sheet, { layout: { finish } }: Lot, goal: Point | undefined): string {
  const outline = { stroke: COLOURS.finish, "stroke-width": 1.5, "fill-opacity": 0.1, ...DASHED };
  const named = (disc: Disc, name: string): string => {
    const corner = offset({ ...disc, angle: Math.PI / 4 }, disc.radius + 4 / sheet.scale, 0);
    return sheet.figure(figureOf(disc), outline) + sheet.label(corner, name, {}, 0);
  };
  if (goal) return group({ fill: COLOURS.finish }, [named({ ...goal, radius: GOAL_RADIUS_MM }, "goal")]);
  const { circle, inside, checkpoints = [] } = finish ?? {};
  return group({ fill: COLOURS.finish }, [
    inside ? sheet.figure(figureOf(inside), { ...outline, fill: "none" }) : "",
    ...checkpoints.map((checkpoint, index) => named(checkpoint, String(index + 1))),
    circle ? named(circle, "finish") : "",
  ]);
}

function drawLamps(sheet: Sheet, { flaws: { lamps } }: Lot): string {
  return group(
    { fill: COLOURS.lamp },
    lamps.map(
      (lamp) =>
        sheet.dot(lamp, 22, { opacity: 0.2 }) +
        sheet.dot(lamp, 14, { opacity: 0.3 }) +
        sheet.dot(lamp, 7, { stroke: COLOURS.wall }),
    ),
  );
}

/** One that has been pushed leaves an outline where it stood. */
function drawCans(sheet: Sheet, { layout: { cans } }: Lot, ends: readonly Figure[]): string {
  return group(
    { fill: COLOURS.can, stroke: COLOURS.can },
    cans.map(({ shape }, index) => {
      const end = ends.at(index) ?? figureOf(shape);
      const start = sheet.figure(figureOf(shape), { fill: "none", "stroke-dasharray": "3 2" });
      return (distance(shape, end) > 1 ? start : "") + sheet.figure(end, { "fill-opacity": 0.7 });
    }),
  );
}

/** Each strip without its square ends. */
function plannedTape(lot: Lot): Point[][] {
  const strips = tapeOf(lot)({ x: 0, y: 0 }, { x: lot.grid.columns * lot.spacing, y: lot.grid.rows * lot.spacing });
  return strips.map((strip) => {
    const pose = { ...strip, angle: Math.atan2(strip.sin, strip.cos) };
    return [-1, 1].map((end) => offset(pose, end * (strip.halfLength - strip.halfWidth), 0));
  });
}

/** Neighbours that look alike share one element. */
function drawLines(sheet: Sheet, lines: readonly Polyline[], colourOf: (line: Polyline) => string): string {
  const batches: { readonly stroke: string; readonly width: number; readonly lines: Polyline["points"][] }[] = [];
  for (const line of lines) {
    const stroke = colourOf(line);
    const batch = batches.at(-1);
    if (batch?.stroke === stroke && batch.width === line.width) batch.lines.push(line.points);
    else batches.push({ stroke, width: line.width, lines: [line.points] });
  }
  return group(
    { "stroke-linecap": "square", "stroke-miterlimit": 2 },
    batches.map(({ stroke, width, lines }) =>
      sheet.lines(lines, { stroke, "stroke-width": Math.max(0.5, width * sheet.scale) }),
    ),
  );
}

function drawLight(sheet: Sheet, { raw, area, slope }: LightFigure, id: string): string {
  const colour = raw > 0 ? TINT.darker : TINT.brighter;
  const opacity = Math.min(TINT.most, TINT.perRaw * Math.abs(raw)).toFixed(2);
  const stop = (at: number, share: number): string =>
    element("stop", { offset: at, "stop-color": colour, "stop-opacity": share });
  const faded = { fill: `url(#${id})`, opacity };
  const wholeFloor = (paint: Attributes): string =>
    element("rect", { width: SHEET_WIDTH, height: sheet.height, ...paint });
  if (area?.kind === "disc") {
    const radius = area.radius + area.blur / 2;
    const gradient = element("radialGradient", { id }, stop(Math.max(0, 1 - area.blur / radius), 1) + stop(1, 0));
    return gradient + sheet.figure({ ...area, radius }, faded);
  }
  if (!slope) return area ? sheet.figure(area, { fill: colour, opacity }) : wholeFloor({ fill: colour, opacity });
  const from = sheet.pixelOf(slope.from);
  const to = sheet.pixelOf(slope.to);
  const line = { id, gradientUnits: "userSpaceOnUse", x1: from.x, y1: from.y, x2: to.x, y2: to.y };
  return element("linearGradient", line, stop(0, 0) + stop(1, 1)) + wholeFloor(faded);
}

/** A map's walls, the numbers of the columns and the rows, and the names of places. */
function drawGrid(sheet: Sheet, { layout, grid, spacing, walls, places }: Lot): string {
  if (!layout.hasGridTape) return "";
  const stretches: Point[][] = [];
  for (const [number, isWall] of walls.entries()) {
    if (!isWall) continue;
    const [column, row] = crossingOf(grid, number);
    if (column === 0 || !walls[number - 1]) stretches.push([{ x: (column - 0.5) * spacing, y: row * spacing }]);
    stretches[stretches.length - 1][1] = { x: (column + 0.5) * spacing, y: row * spacing };
  }
  const numbers = (count: number): number[] => {
    const step = 10 ** Math.max(0, Math.ceil(Math.log10(count / MOST_NUMBERS)));
    return Array.from({ length: Math.ceil(count / step) }, (_, index) => index * step);
  };
  const outside = -(stretches.length > 0 ? spacing / 2 : OVERHANG_MM) - 14 / sheet.scale;
  const names = [...places.values()].map(({ name, crossing: [column, row] }) => {
    const side = column > (grid.columns - 1) / 2 ? -1 : 1;
    const aside = TAPE_WIDTH_MM + 6 / sheet.scale;
    const at = { x: column * spacing + side * aside, y: row * spacing - aside };
    return sheet.label(at, name, { "text-anchor": side < 0 ? "end" : "start" }, 10);
  });
  return group({ fill: layout.shades.floor > 0.5 ? colourOf(0) : COLOURS.faint, "text-anchor": "middle" }, [
    sheet.lines(stretches, { stroke: COLOURS.obstacle, "stroke-width": spacing * sheet.scale + 0.5 }),
    ...numbers(grid.columns).map((column) => sheet.label({ x: column * spacing, y: outside }, String(column))),
    ...numbers(grid.rows).map((row) => sheet.label({ x: outside, y: row * spacing }, String(row))),
    ...names,
  ]);
}

/** A car that is away at the end is only an outline. */
function drawCars(sheet: Sheet, places: readonly Point[], present: readonly Point[]): string {
  const side = Math.max(CAR_SIDE_MM, 5 / sheet.scale);
  const car = ({ x, y }: Point, paint: Attributes): string =>
    sheet.figure({ kind: "box", x, y, angle: 0, length: side, width: side }, { rx: 3, ...paint });
  return group({ fill: COLOURS.car, stroke: COLOURS.wall }, [
    ...places.map((place) => car(place, { "fill-opacity": 0.2, "stroke-dasharray": "3 2" })),
    ...present.map((place) => car(place, {})),
  ]);
}
