// What the page may ask for.
import * as z from "zod/mini";
import { UserError } from "../../common/user-error.js";
import { PLANNER_NAMES } from "../planning/planners.js";
import { HEADINGS } from "../world/grid.js";

const MAX_SPEED = 100;

const bare = <Kind extends string>(kind: Kind): z.ZodMiniObject<{ kind: z.ZodMiniLiteral<Kind> }> =>
  z.object({ kind: z.literal(kind) });
const index = z.int().check(z.gte(0));
/** The lot's own schema judges what these hold. */
const keys = <Key extends string>(...names: Key[]): z.ZodMiniType<Partial<Record<Key, unknown>>> =>
  z.partialRecord(z.enum(names), z.unknown());

const LOT_COMMANDS = [
  z.object({ kind: z.literal("setGoal"), goal: z.optional(z.string()) }),
  z.object({ kind: z.literal("setPlanner"), planner: z.enum(PLANNER_NAMES) }),
  z.object({ kind: z.literal("mark"), road: z.string(), state: z.enum(["blocked", "free"]) }),
  bare("saveLot"),
  // The real robots of a fleet have been put on their starts.
  bare("confirmStarts"),
  // In a fleet, these two are for the robot that is looked at.
  z.object({ kind: z.literal("setStart"), start: z.string() }),
  z.object({ kind: z.literal("setFacing"), heading: z.literal(HEADINGS) }),
  z.object({ kind: z.literal("addRide"), from: z.string(), to: z.string() }),
  bare("clearRides"),
  z.object({ kind: z.literal("editLot"), keys: keys("grid", "missing", "oneWay", "cars") }),
  z.object({ kind: z.literal("namePlace"), crossing: z.string(), old: z.string(), name: z.string() }),
  z.object({
    kind: z.literal("editCamera"),
    camera: index,
    keys: keys("corners", "zones", "darkBelow", "tapeShare", "changeShare"),
    gesture: z.optional(z.number()),
  }),
  z.object({ kind: z.literal("pickThresholds"), camera: index }),
  bare("undo"),
  bare("redo"),
] as const;

const COMMAND = z.discriminatedUnion("kind", [
  ...LOT_COMMANDS,
  bare("go"),
  bare("stop"),
  // With no slot named, it goes to the selected one. A simulated brick has only that.
  z.object({ kind: z.literal("download"), slot: z.optional(z.int()), runs: z.optional(z.boolean()) }),
  // With no robot named, it runs them all.
  z.object({ kind: z.literal("run"), robot: z.optional(index) }),
  z.object({ kind: z.literal("calibrate"), robot: z.optional(index) }),
  bare("readDatalog"),
  z.object({ kind: z.literal("write"), name: z.string(), value: z.union([z.number(), z.string()]) }),
  z.object({ kind: z.literal("drive"), move: z.optional(z.enum(["forward", "back", "left", "right"])) }),
  z.object({ kind: z.literal("pause"), isPaused: z.boolean() }),
  z.object({ kind: z.literal("setSpeed"), speed: z.number().check(z.gte(0.01), z.lte(MAX_SPEED)) }),
  bare("restart"),
  z.object({ kind: z.literal("lookAt"), robot: index }),
  z.object({ kind: z.literal("step"), unit: z.enum(["instruction", "line"]), task: index }),
  z.object({ kind: z.literal("setBreakpoint"), at: z.string().check(z.maxLength(20)), isSet: z.boolean() }),
  z.object({ kind: z.literal("setDebug"), isDebug: z.boolean() }),
  z.object({ kind: z.literal("setInput"), input: z.number(), raw: z.number() }),
]);

export type Command = z.infer<typeof COMMAND>;
export type LotCommand = z.infer<(typeof LOT_COMMANDS)[number]>;

export function parseCommand(text: string): Command {
  try {
    return COMMAND.parse(JSON.parse(text));
  } catch {
    throw new UserError("The page has asked for something that this rcxc does not know. Reload it.");
  }
}
