// The keys of a world, in a program or in a lot file, and what each may hold.
import * as z from "zod/mini";
import { UserError } from "../../compiler/user-error.js";
import { LEAST_CONTRAST } from "../../robot/calibrate-protocol.js";

/** A light sensor's raw readings. Darker is higher. */
export interface EyeLevels {
  readonly floor: number;
  readonly tape: number;
}

/** What `rcxc calibrate` has measured. What is left out is as on the reference robot. */
export interface Calibration {
  readonly leftEye?: EyeLevels;
  readonly rightEye?: EyeLevels;
  /** Of the wheels at full power, in mm/s. */
  readonly speed?: number;
}

export interface WorldRobot {
  /** By default `0,0,E`. */
  readonly start?: string;
  /** The path of the user's own AGV, for the commands. In a file, it is relative to that file. */
  readonly program?: string;
  /** `track` is the millimetres between the wheels, by default 110. */
  readonly body?: { readonly track?: number };
  /** The navigator sends it to the AGV, and a simulated robot is made to match it. */
  readonly calibration?: Calibration;
}

/** A taped lot, as people describe it. What is left out is as in the reference lot. */
export interface World {
  readonly version?: 1;
  /** By default 4 columns and 3 rows of crossings, 500 mm apart. */
  readonly grid?: { readonly columns?: number; readonly rows?: number; readonly spacing?: number };
  /** By default one. */
  readonly robots?: readonly WorldRobot[];
  /** For simulation only: a navigator learns of a car by bumping into it. A road is written `1,0:2,0`. */
  readonly cars?: readonly { readonly road: string }[];
}

export type KeyPath = readonly PropertyKey[];

/** A mistake in a world, and the keys that lead to it. */
export class WorldError extends UserError {
  constructor(
    readonly path: KeyPath,
    message: string,
  ) {
    super(message);
  }
}

function shown(value: unknown): string {
  if (value === undefined) return "left out";
  const text = typeof value === "number" ? String(value) : JSON.stringify(value);
  return text.length > 60 ? `${text.slice(0, 60)}...` : text;
}

const refusing = (what: string, hint: string): { error(issue: { readonly input?: unknown }): string } => ({
  error: ({ input }) => `${what} cannot be ${shown(input)}. ${hint}`,
});

/** A key that is passed over could send the robot down a road that is not there, so none is. */
function part<Shape extends z.core.$ZodLooseShape>(what: string, shape: Shape): z.ZodMiniObject<Shape, z.core.$strict> {
  const hint = `Use the keys ${Object.keys(shape).join(", ")}.`;
  return z.strictObject(shape, {
    error(issue): string {
      if (issue.code !== "unrecognized_keys") return refusing(what, hint).error(issue);
      const [key] = issue.keys;
      return `${what} has no key ${shown(key)}. ${/^\w+:/.test(key) ? "Put a space after the colon." : hint}`;
    },
  });
}

function between(what: string, least: number, most: number, unit: string): z.ZodMiniNumber<number> {
  const refusal = refusing(what, `Use ${least} to ${most}${unit}.`);
  return z.number(refusal).check(z.gte(least, refusal), z.lte(most, refusal));
}

function listOf<Item extends z.ZodMiniType>(item: Item): z.ZodMiniArray<Item> {
  return z.array(item, "A world's robots and cars are lists. Put each in [ ], or begin each item with a dash.");
}

const eye = part("An eye", {
  floor: between("A floor's level", 0, 1023, ""),
  tape: between("A tape's level", 0, 1023, ""),
}).check(
  z.refine(
    ({ floor, tape }) => tape - floor >= LEAST_CONTRAST,
    `The tape must read at least ${LEAST_CONTRAST} higher than the floor. Run "rcxc calibrate" with darker tape.`,
  ),
);

const robot = part("A robot", {
  start: z.optional(z.string(refusing("A start", 'Write it in quotes, as in "0,0,E".'))),
  program: z.optional(z.string(refusing("A program", "Give its path, such as agv.ts."))),
  body: z.optional(part("A body", { track: z.optional(between("A track", 40, 400, " mm")) })),
  calibration: z.optional(
    part("A calibration", {
      leftEye: z.optional(eye),
      rightEye: z.optional(eye),
      speed: z.optional(between("A speed", 30, 400, " mm/s")),
    }),
  ),
});

const side = z.optional(z.number(refusing("A number of crossings", "Use a whole number, such as 4.")));

const SCHEMA: z.ZodMiniType<World> = part("A world", {
  version: z.optional(
    z.literal(1, {
      error: ({ input }) =>
        `The world has version ${shown(input)}, and this rcxc reads 1. ${Number(input) > 1 ? "Use a newer rcxc." : "Write version: 1."}`,
    }),
  ),
  grid: z.optional(
    part("A grid", { columns: side, rows: side, spacing: z.optional(between("A spacing", 200, 5000, " mm")) }),
  ),
  robots: z.optional(listOf(robot)),
  cars: z.optional(
    listOf(
      part("A car", {
        road: z.string({
          error: ({ input }) =>
            `${shown(input ?? "")} is not a road. Write two neighbouring crossings in quotes, such as "1,0:2,0".`,
        }),
      }),
    ),
  ),
});

export function checkWorld(world: unknown): World {
  const result = SCHEMA.safeParse(world);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new WorldError([...issue.path, ...(issue.code === "unrecognized_keys" ? [issue.keys[0]] : [])], issue.message);
}
