// The keys of a world, in a program or in a lot file, and what each may hold.
import * as z from "zod/mini";
import { ARRIVAL_KEYS, boarding, type WorldArrivals } from "./arrivals.js";
import { CAMERA, type WorldCamera } from "./camera.js";
import { FINISH, type WorldFinish } from "./finish.js";
import { FLAW_KEYS, type WorldFlaws, type WorldSchedule } from "./flaws.js";
import { LAYOUT_KEYS, type WorldLayout } from "./layout.js";
import { LINE_KEYS, type WorldLines } from "./lines.js";
import { between, listOf, MAX_SECONDS, part, partial, quotedText, refusing, shown, time, WorldError } from "./parts.js";
import { ROBOT, type WorldRobot } from "./robot.js";

export type { EyeLevels } from "../sensors/light.js";
export type { Calibration, WorldRobot } from "./robot.js";

export { MAX_SECONDS };

/** Times are in seconds from the start of the robot's program. A road is written `1,0:2,0`. */
export interface WorldCar extends WorldSchedule {
  readonly road: string;
  /** Where its middle stands, in percent of the way from the road's first crossing to its second. By default 50. */
  readonly along?: number;
  /** The roads that it goes on to meanwhile, and when. */
  readonly moves?: readonly { readonly at: number; readonly road: string }[];
  /** To a simulated camera. By default light. */
  readonly shade?: "light" | "dark";
}

export interface Ride {
  /** A crossing, or the name of a place. */
  readonly from: string;
  readonly to: string;
  /** The robot does not set out for it sooner than this, in seconds. */
  readonly at?: number;
  /** The seconds that it stands at each end, by default 5. */
  readonly boarding?: number;
}

/** A taped lot, as people describe it. What is left out is as in the reference lot. */
export interface World extends WorldLines, WorldLayout, WorldFlaws, WorldArrivals {
  readonly version?: 1;
  /** By default 4 columns and 3 rows of crossings, 500 mm apart. */
  readonly grid?: { readonly columns?: number; readonly rows?: number; readonly spacing?: number };
  /** The crossings as rows of text, north first: `.` is one, and `@` a wall. It gives the grid its size. */
  readonly map?: readonly string[];
  /** Roads that have no tape. */
  readonly missing?: readonly string[];
  /** Roads that may be driven only from their first crossing to their second. */
  readonly oneWay?: readonly string[];
  /** Names for crossings. */
  readonly places?: Readonly<Record<string, string>>;
  /** By default one. */
  readonly robots?: readonly WorldRobot[];
  /** For simulation only: a navigator learns of a car from a camera, or by bumping into it. */
  readonly cars?: readonly WorldCar[];
  readonly cameras?: readonly WorldCamera[];
  readonly rides?: readonly Ride[];
  readonly finish?: WorldFinish;
}

const road = z.string({
  error: ({ input }) =>
    `${shown(input ?? "")} is not a road. Write two neighbouring crossings in quotes, such as "1,0:2,0".`,
});

const car = part("A car", {
  road,
  along: z.optional(between("along", 15, 85, " percent of the road")),
  from: z.optional(time),
  until: z.optional(time),
  moves: z.optional(listOf("A car's moves", part("A move", { at: time, road }))),
  every: z.optional(between("A period", 1, MAX_SECONDS, " seconds")),
  shade: z.optional(z.enum(["light", "dark"], refusing("A shade", "Use light or dark."))),
});

const ride = part("A ride", {
  from: quotedText("A ride's from", "0,0"),
  to: quotedText("A ride's to", "3,2"),
  at: z.optional(time),
  boarding: z.optional(boarding),
});

const places = z.record(
  z.string(),
  quotedText("A place", "3,2"),
  refusing("The places", 'Give each a name, as in { gate: "0,0" }.'),
);

const side = z.number(refusing("A number of crossings", "Use a whole number, such as 4."));

const SCHEMA: z.ZodMiniType<World> = partial("A world", {
  version: z.literal(1, {
    error: ({ input }) =>
      `The world has version ${shown(input)}, and this rcxc reads 1. ${Number(input) > 1 ? "Use a newer rcxc." : "Write version: 1."}`,
  }),
  grid: partial("A grid", { columns: side, rows: side, spacing: between("A spacing", 200, 5000, " mm") }),
  map: listOf("A map's rows", quotedText("A map's row", "..@.")),
  missing: listOf("The missing roads", road),
  oneWay: listOf("The one-way roads", road),
  places,
  robots: listOf("The robots", ROBOT),
  cars: listOf("The cars", car),
  cameras: listOf("The cameras", CAMERA),
  rides: listOf("The rides", ride),
  ...ARRIVAL_KEYS,
  ...LINE_KEYS,
  ...LAYOUT_KEYS,
  finish: FINISH,
  ...FLAW_KEYS,
});

function check<Value>(schema: z.ZodMiniType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new WorldError([...issue.path, ...(issue.code === "unrecognized_keys" ? [issue.keys[0]] : [])], issue.message);
}

export const checkWorld = (world: unknown): World => check(SCHEMA, world);
export const checkRide = (given: unknown): Ride => check(ride, given);
