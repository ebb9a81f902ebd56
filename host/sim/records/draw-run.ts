// `--picture`: a run as an SVG file.
import { lengthOf } from "../../geometry/curves.js";
import { offset, type Point } from "../../geometry/plane.js";
import { type Bounds, boundsOf, outlineOf } from "../../geometry/shapes.js";
import type { Lot } from "../../world/lot.js";
import { floorPictureOf } from "../physics/floor-picture.js";
import { type Figure, MOST_DETAILED, type Scenery, sceneryOf } from "../physics/picture.js";
import { COLOURS, drawFinish, drawWorld } from "./draw-world.js";
import type { Path, Paths } from "./paths.js";
import { type Attributes, element, escaped, group, PICTURE_START, SHEET_WIDTH, Sheet } from "./sheet.js";

const ROBOT_COLOURS = ["#2b7bf3", "#e8590c", "#9c4fe0", "#0ca678", "#e0409a", "#b08900"] as const;
const COLLISION = { d: "M-4-4l8 8m0-8l-8 8", stroke: "#e01e1e", "stroke-width": 2.5 } as const;
const MOST_COLLISIONS = 300;
/** With more robots than this, their paths have no marks of time. */
const MOST_TIMED = 4;
const MOST_TIME_MARKS = 30;
const PIXELS_A_MARK = 16;
const LINE_HEIGHT = 19;
const LINE_LETTERS = 100;
const MOST_CAPTION_LINES = 4;
const INSET = 14;
const FRAME = { fill: "none", stroke: "#d5d9e1" } as const;
const WHEEL = { kind: "box", angle: 0, length: 52, width: 16 } as const;

export interface RunDrawing {
  readonly lot: Lot;
  /** None for a real robot, whose path is only what the navigator believes. */
  readonly seed: number | undefined;
  readonly paths: Paths;
  readonly goal?: Point;
  /** How the run ended. */
  readonly caption: string;
}

export function drawRun({ lot, seed, paths, goal, caption }: RunDrawing): string {
  const scenery = sceneryOf(lot);
  const sheet = new Sheet(boundsOfRun(lot, scenery, paths));
  const floor = seed === undefined ? undefined : floorPictureOf(lot, seed);
  const markSeconds = paths.robots.length > MOST_TIMED ? undefined : secondsBetweenMarks(sheet, paths);
  const collisions = paths.robots.flatMap((path) => path.collisions).slice(0, MOST_COLLISIONS);
  const map = [
    ...drawWorld(sheet, lot, floor, paths.last),
    drawFinish(sheet, lot, goal),
    ...paths.robots.map((path, number) => drawBody(sheet, scenery.robots[number], path, number)),
    ...paths.robots.map((path, number) => drawPath(sheet, path, number, paths.robots.length, markSeconds)),
    ...collisions.map((pose) => element("path", { ...COLLISION, transform: sheet.placed({ ...pose, angle: 0 }) })),
    ...paths.robots.map((path, number) => drawStart(sheet, path, number, paths.robots.length)),
  ];
  const real = paths.robots.length > 1 ? "Real robots: each path" : "A real robot: the path";
  const belief = floor ? [] : [`${real} is where the navigator believed it to be.`];
  const lines = [...wrapped(caption), ...belief];
  const height = sheet.height + 36 + LINE_HEIGHT * lines.length;
  const size = `width="${SHEET_WIDTH}" height="${height}" viewBox="0 0 ${SHEET_WIDTH} ${height}"`;
  const parts = [
    `${PICTURE_START} ${size} font-family="sans-serif" font-size="12">`,
    element("title", {}, escaped(caption)),
    element("rect", { width: SHEET_WIDTH, height, fill: "#fff" }),
    element("svg", { width: SHEET_WIDTH, height: sheet.height }, map.filter((part) => part !== "").join("\n")),
    element("path", {
      d: `M0 ${sheet.height}h${SHEET_WIDTH}M.5 .5H${SHEET_WIDTH - 0.5}V${height - 0.5}H.5z`,
      ...FRAME,
    }),
    drawKey(sheet, markSeconds, collisions.length > 0),
    group(
      { fill: COLOURS.ink, "font-size": 13 },
      lines.map((line, index) =>
        element("text", { x: INSET, y: sheet.height + 43 + LINE_HEIGHT * index }, escaped(line)),
      ),
    ),
    "</svg>\n",
  ];
  return parts.join("\n");
}

function boundsOfRun({ robots, layout, grid, spacing, walls }: Lot, { bounds }: Scenery, paths: Paths): Bounds {
  const corners = [
    { x: bounds.west, y: bounds.south },
    { x: bounds.east, y: bounds.north },
  ];
  if (layout.hasGridTape && walls.includes(1))
    corners.push(
      { x: -spacing / 2, y: -spacing / 2 },
      { x: (grid.columns - 0.5) * spacing, y: (grid.rows - 0.5) * spacing },
    );
  const cans = paths.last?.cans.filter((can) => can.kind === "disc") ?? [];
  const visited = paths.robots.flatMap(({ poses }, number) => {
    const { chassis } = robots[number];
    const ends = poses.slice(-1).map((pose) => outlineOf(chassis, pose));
    return [...poses.map(({ x, y }) => ({ x, y, radius: 0 })), ...ends];
  });
  return boundsOf([...corners.map((corner) => ({ ...corner, radius: 0 })), ...cans, ...visited]);
}

const colourOf = (robot: number): string => ROBOT_COLOURS[robot % ROBOT_COLOURS.length];

/** The next of 1, 2, 5, 10, 20 and so on. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((digit) => digit * power >= value) ?? 10);
}

/** The marks must not hide a path, however short it is in the picture. */
function secondsBetweenMarks({ scale }: Sheet, { robots }: Paths): number {
  const seconds = (robots[0].poses.at(-1)?.atMs ?? 0) / 1000;
  const longest = scale * Math.max(...robots.map(({ poses }) => lengthOf(poses)));
  const marks = Math.min(MOST_TIME_MARKS, Math.max(1, longest / PIXELS_A_MARK));
  return roundUp(Math.max(1, seconds / marks));
}

function drawPath(sheet: Sheet, { poses }: Path, robot: number, robots: number, markSeconds?: number): string {
  const isCrowd = robots > MOST_DETAILED;
  const periodOf = (index: number): number => Math.floor(poses[index].atMs / 1000 / (markSeconds ?? Infinity));
  const marks = poses.filter((_, index) => index > 0 && periodOf(index) > periodOf(index - 1));
  return group({ stroke: colourOf(robot), fill: colourOf(robot) }, [
    sheet.lines([poses], { "stroke-width": isCrowd ? 0.7 : 2, "stroke-linejoin": "round" }, isCrowd ? 1 : undefined),
    group(
      { stroke: "#fff" },
      marks.map((pose) => sheet.dot(pose, 3)),
    ),
  ]);
}

function drawStart(sheet: Sheet, { poses: [start] }: Path, robot: number, robots: number): string {
  const colour = colourOf(robot);
  if (robots > MOST_DETAILED) return sheet.dot(start, 1.5, { fill: "#fff", stroke: colour });
  const ring = { fill: "#fff", stroke: colour, "stroke-width": 2 };
  if (robots === 1) return sheet.dot(start, 5, ring);
  const number = { fill: colour, "text-anchor": "middle", "font-size": 10, "font-weight": "bold" };
  return sheet.dot(start, 8, ring) + sheet.label(start, String(robot + 1), number, 3.5);
}

/** The robot where it ends. */
function drawBody(sheet: Sheet, body: Scenery["robots"][number], { poses }: Path, robot: number): string {
  const end = poses.at(-1);
  if (!end) return "";
  const { outline, track, eyes, bumpers } = body;
  const placed = (figure: Figure, paint: Attributes = {}): string => {
    const angle = end.angle + (figure.kind === "box" ? figure.angle : 0);
    return sheet.figure({ ...figure, ...offset(end, figure.x, figure.y), angle } as Figure, paint);
  };
  const nose = outline.kind === "disc" ? outline.radius / 2 : outline.width / 4;
  if (nose * sheet.scale < 1) return sheet.dot(end, 3, { fill: colourOf(robot) });
  const arrow = [offset(end, outline.x, nose), offset(end, outline.x + nose, 0), offset(end, outline.x, -nose)];
  const wheels = [-1, 1].map((side): Figure => ({ ...WHEEL, x: 0, y: (side * track) / 2 }));
  return group({ fill: COLOURS.ink }, [
    ...[...wheels, ...bumpers].map((figure) => placed(figure)),
    placed(outline, { fill: "#fff", opacity: 0.8 }),
    placed(outline, {
      fill: colourOf(robot),
      "fill-opacity": 0.35,
      stroke: colourOf(robot),
      "stroke-width": 1.5,
      rx: outline.kind === "box" ? 3 : undefined,
    }),
    sheet.lines([arrow], { stroke: COLOURS.ink, "stroke-width": 1.5 }),
    ...eyes.map((figure) => placed(figure, { fill: COLLISION.stroke })),
  ]);
}

/** What the marks mean, and the scale. */
function drawKey({ height, scale }: Sheet, markSeconds: number | undefined, hasCollisions: boolean): string {
  const [colour] = ROBOT_COLOURS;
  const entries: (readonly [sign: string, words: string])[] = [
    [element("circle", { r: 5, fill: "#fff", stroke: colour, "stroke-width": 2 }), "start"],
    [
      element("rect", {
        x: -7,
        y: -5,
        width: 14,
        height: 10,
        rx: 2,
        fill: colour,
        "fill-opacity": 0.35,
        stroke: colour,
      }),
      "end",
    ],
  ];
  if (markSeconds) entries.push([element("circle", { r: 2.5, fill: colour }), `every ${markSeconds} s`]);
  if (hasCollisions) entries.push([element("path", COLLISION), "collision"]);
  let x = INSET + 6;
  const signs = entries.map(([sign, words]) => {
    const entry = group({ transform: `translate(${x})` }, [sign, element("text", { x: 12, y: 4 }, words)]);
    x += 36 + 6 * words.length;
    return entry;
  });
  const mm = roundUp(60 / scale);
  const left = SHEET_WIDTH - INSET - mm * scale;
  return group({ fill: COLOURS.faint, transform: `translate(0 ${height + 18})` }, [
    ...signs,
    element("path", { d: `M${left.toFixed(1)} -4v7H${SHEET_WIDTH - INSET}v-7`, fill: "none", stroke: COLOURS.faint }),
    element("text", { x: left - 8, y: 4, "text-anchor": "end" }, mm < 1000 ? `${mm} mm` : `${mm / 1000} m`),
  ]);
}

/** SVG does not break lines. */
function wrapped(text: string): string[] {
  const line = new RegExp(`\\S.{0,${LINE_LETTERS - 1}}(?=\\s|$)|\\S{${LINE_LETTERS}}`, "gu");
  const lines = [...(text.match(line) ?? [])];
  return lines.length > MOST_CAPTION_LINES ? [...lines.slice(0, MOST_CAPTION_LINES - 1), "…"] : lines;
}
