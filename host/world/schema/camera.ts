// A camera's keys in a world, and what they mean in its lot.
import * as z from "zod/mini";
import { type Crossing, type Places, parseCrossing, type Road, roadName, roadNumber } from "../grid.js";
import { findRoad, type RoadNetwork, roadsWithin } from "../road-network.js";
import { at, between, part, quotedText, refusing, shown, WorldError } from "./parts.js";

/** From the top left of a picture. */
export type Pixel = readonly [x: number, y: number];
/** South-west, south-east, north-east and north-west. */
export type Corners = readonly [Pixel, Pixel, Pixel, Pixel];

export interface Thresholds {
  /** A pixel under this level, of 255, is tape. By default 130. */
  readonly darkBelow: number;
  /** A road is free when this percentage of its zone is tape. By default 40. */
  readonly tapeShare: number;
  /** With a reference, a road is blocked when this percentage of it has changed. By default 25. */
  readonly changeShare: number;
}

export interface WorldCamera extends Partial<Thresholds> {
  /** A PNG or JPEG file, a video, a webcam such as `/dev/video0` or `webcam:0`, or `sim`. */
  readonly source: string;
  /** Two opposite crossings of the part of the lot that it watches. By default the whole. */
  readonly covers?: readonly [string, string];
  /** Where that part's corner crossings are in the picture. */
  readonly corners?: Corners;
  /** The width and height that the corners and zones were read in. By default each frame's own. */
  readonly size?: Pixel;
  /** A picture of the empty lot. */
  readonly reference?: string;
  /** The middles of the zones that are not in the middle of their roads. */
  readonly zones?: Readonly<Record<string, Pixel>>;
}

export interface LotCamera extends Omit<WorldCamera, "covers" | "zones" | keyof Thresholds> {
  readonly covers: readonly [southWest: Crossing, northEast: Crossing];
  readonly thresholds: Thresholds;
  readonly zones: readonly { readonly road: Road; readonly middle?: Pixel }[];
}

const SIMULATED_SOURCE = "sim";
export const DEFAULT_THRESHOLDS: Thresholds = { darkBelow: 130, tapeShare: 40, changeShare: 25 };
export const MAX_PICTURE_SIDE = 8192;
/** Over more, the tape would be too thin to see. */
const MAX_COVER_MM = 8000;
const WEBCAM = /^\s*webcam\s*:\s*(.*?)\s*$/i;
const ADDRESS = /^\w{2,}:\/\//;

const coordinate = between("A pixel's place", -MAX_PICTURE_SIDE, 2 * MAX_PICTURE_SIDE, "");
const pixel = z.tuple([coordinate, coordinate], refusing("A pixel", "Write [x, y], such as [31, 250]."));
const sideRefusal = refusing("A picture's side", `Use a whole number from 16 to ${MAX_PICTURE_SIDE}.`);
const side = z.int(sideRefusal).check(z.gte(16, sideRefusal), z.lte(MAX_PICTURE_SIDE, sideRefusal));
const corner = quotedText("A crossing", "3,2");
const path = (what: string, hint: string): z.ZodMiniString<string> =>
  z.string(refusing(what, hint)).check(z.regex(/^[^\0]*\S[^\0]*$/, refusing(what, hint)));

export const CAMERA: z.ZodMiniType<WorldCamera> = part("A camera", {
  source: path("A camera's source", "Give a picture, a video, webcam: with a number or a name, or sim."),
  covers: z.optional(z.tuple([corner, corner], refusing("What a camera covers", 'Write two corners: ["0,0", "3,2"].'))),
  corners: z.optional(
    z.tuple(
      [pixel, pixel, pixel, pixel],
      refusing("The corners", "Give four pixels: south-west, south-east, north-east and north-west."),
    ),
  ),
  size: z.optional(z.tuple([side, side], refusing("A size", "Write [width, height], such as [352, 288]."))),
  reference: z.optional(path("A reference", "Give the path of a picture of the empty lot.")),
  darkBelow: z.optional(between("darkBelow", 1, 255, "")),
  tapeShare: z.optional(between("tapeShare", 1, 100, " percent")),
  changeShare: z.optional(between("changeShare", 1, 100, " percent")),
  zones: z.optional(z.record(z.string(), pixel, refusing("The zones", 'Give each a road: { "0,0:1,0": [80, 251] }.'))),
});

export const isSimulated = (source: string): boolean => source.trim().toLowerCase() === SIMULATED_SOURCE;
/** What follows `webcam:`, if that is how the source begins. */
export const webcamOf = (source: string): string | undefined => WEBCAM.exec(source)?.[1];

/** `beside` makes a path in a lot file relative to that file. */
export function withPaths(camera: WorldCamera, beside: (path: string) => string): WorldCamera {
  const { source, reference } = camera;
  const isPath = !isSimulated(source) && webcamOf(source) === undefined;
  return { ...camera, source: isPath ? beside(source) : source, ...(reference && { reference: beside(reference) }) };
}

type CameraSite = RoadNetwork & { readonly places: Places; readonly spacing: number };

export function parseCamera(camera: WorldCamera, site: CameraSite): LotCamera {
  const { source, corners, size, reference } = camera;
  if (ADDRESS.test(source))
    throw new WorldError(["source"], "A source cannot be a network address. Have a program save its frames to a file.");
  if (corners && !isConvex(corners))
    throw new WorldError(
      ["corners"],
      "The corners do not go round the lot. Give them as south-west, south-east, north-east, north-west.",
    );
  const covers = at(["covers"], () => coverOf(camera, site));
  const roads = roadsWithin(site, ...covers);
  if (roads.length === 0) throw new WorldError(["covers"], "The camera covers no road. Give two opposite corners.");
  const middles = at(["zones"], () => middlesOf(camera, site, roads));
  const threshold = (key: keyof Thresholds): number => camera[key] ?? DEFAULT_THRESHOLDS[key];
  const thresholds = {
    darkBelow: threshold("darkBelow"),
    tapeShare: threshold("tapeShare"),
    changeShare: threshold("changeShare"),
  };
  const zones = roads.map((road) => ({ road, middle: middles.get(roadNumber(site.grid, road)) }));
  return { source, corners, size, reference, covers, thresholds, zones };
}

function coverOf({ covers }: WorldCamera, { grid, places, spacing }: CameraSite): LotCamera["covers"] {
  const [a, b] = (covers ?? ["0,0", `${grid.columns - 1},${grid.rows - 1}`]).map((text) =>
    parseCrossing(text, grid, places),
  );
  if (Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1])) * spacing > MAX_COVER_MM)
    throw new WorldError(
      [],
      `A camera can cover ${MAX_COVER_MM / 1000} m each way. Give each of several a part, as in covers: ["0,0", "3,2"].`,
    );
  return [
    [Math.min(a[0], b[0]), Math.min(a[1], b[1])],
    [Math.max(a[0], b[0]), Math.max(a[1], b[1])],
  ];
}

function middlesOf({ zones = {} }: WorldCamera, site: CameraSite, covered: readonly Road[]): Map<number, Pixel> {
  const numbers = new Set(covered.map((road) => roadNumber(site.grid, road)));
  const middles = new Map<number, Pixel>();
  for (const [text, middle] of Object.entries(zones)) {
    const road = at([text], () => findRoad(text, site));
    const number = roadNumber(site.grid, road);
    if (!numbers.has(number))
      throw new WorldError([text], `This camera does not cover ${shown(text)}. Give the zone to the one that does.`);
    if (middles.has(number)) throw new WorldError([text], `${roadName(road)} has two zones. Leave one out.`);
    middles.set(number, middle);
  }
  return middles;
}

/** Either way round, since a picture may be mirrored. */
function isConvex(corners: Corners): boolean {
  const turns = corners.map(([x, y], index) => {
    const next = corners[(index + 1) % 4];
    const after = corners[(index + 2) % 4];
    return (next[0] - x) * (after[1] - next[1]) - (next[1] - y) * (after[0] - next[0]);
  });
  return turns.every((turn) => turn > 0) || turns.every((turn) => turn < 0);
}
