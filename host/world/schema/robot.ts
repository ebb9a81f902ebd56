// The keys of a robot in a world: what drives it, where it starts, its body and its sensors.
import * as z from "zod/mini";
import { OUTPUT_NAMES } from "../../../compiler/bytecode/machine.js";
import { FIRMWARES, type Firmware } from "../../protocol/frame.js";
import { SENSOR, type WorldSensor } from "../sensors/kinds.js";
import { EYE_LEVELS, type EyeLevels } from "../sensors/light.js";
import { SCHEDULE_CHECKS, SCHEDULE_KEYS, type WorldSchedule } from "./flaws.js";
import { coordinate, degrees, grams, writtenAs } from "./layout.js";
import { between, howMany, listOf, MAX_SECONDS, part, partial, quotedText, refusing } from "./parts.js";

export const MAX_ROBOTS = 1000;

/** What `rcxc calibrate` has measured. What is left out is as on the reference robot. */
export interface Calibration {
  readonly leftEye?: EyeLevels;
  readonly rightEye?: EyeLevels;
  /** Of the wheels at full power, in mm/s. */
  readonly speed?: number;
}

/** A value, or the whole numbers from which the seed picks one. */
export type SharedValue = number | boolean | readonly [least: number, most: number];

export interface WorldRobot {
  /** A ready robot, whose parts the other keys override. `kit` has motors on A and C, bumpers on 1 and 3, and light on 2. */
  readonly model?: "kit";
  /** Whether other robots can push it. By default only the kit's can be. */
  readonly pushable?: boolean;
  /** Its weight, which counts in pushing. By default 600. */
  readonly grams?: number;
  /** By default `0,0,E`. */
  readonly start?: string;
  /** In place of `start`: the axle's middle in millimetres, and its heading in degrees left of east. */
  readonly at?: readonly [x: number, y: number, degrees?: number];
  /** The seed moves and turns its start by up to this much. */
  readonly scatter?: readonly [millimetres: number, degrees: number];
  /** That many of it, in a square around its start, `apart` millimetres from one to the next. */
  readonly count?: number;
  readonly apart?: number;
  /** The path of its program, which for the navigator is the user's own AGV. In a file, it is relative to that file. */
  readonly program?: string;
  /** In place of a program: the path of a module whose default export is a `Controller`. */
  readonly controller?: string;
  /** Written once the program has published its names. */
  readonly shared?: Readonly<Record<string, SharedValue>>;
  /** `track` is the millimetres between the wheels, by default 110. The rest is a box from the axle, or a disc around it. */
  readonly body?: Readonly<Partial<Record<"track" | "ahead" | "behind" | "width" | "radius", number>>>;
  readonly wheels?: {
    /** The outputs, by default B and C. */
    readonly left?: string;
    readonly right?: string;
    /** The percentage by which the right wheel is slower. */
    readonly mismatch?: number;
    /** Its true speed in mm/s, of which a navigator is not told. By default the calibration's. */
    readonly speed?: number;
    /** In millimetres. A rotation sensor then gives 16 ticks a turn. */
    readonly diameter?: number;
  };
  /** It loses `fade` percent of its speed, evenly `over` so many seconds, by default 60. */
  readonly battery?: { readonly fade: number; readonly over?: number };
  /** When a hand holds it still, and its wheels slip. */
  readonly held?: readonly WorldSchedule[];
  /** When its simulated brick is switched off. It coasts and is silent, and comes back with no program running. */
  readonly off?: readonly WorldSchedule[];
  /** What its simulated brick runs, whatever the others do. */
  readonly firmware?: Firmware;
  /** By default the reference robot's two eyes and bumper. */
  readonly sensors?: readonly WorldSensor[];
  /** The navigator sends it to the AGV, and a simulated robot is made to match it. */
  readonly calibration?: Calibration;
}

const outputRefusal = refusing("An output", "Use A, B or C.");
const output = z.pipe(z.string(outputRefusal).check(z.toUpperCase()), z.enum(OUTPUT_NAMES, outputRefusal));

const sharedValue = z.union(
  [
    z.number(),
    z.boolean(),
    z
      .tuple([z.int(), z.int()])
      .check(z.refine(([least, most]) => least <= most, "A range begins with its least value. Swap the two.")),
  ],
  refusing("A shared value", "Use a number, true, false, or whole numbers [least, most] for the seed to pick from."),
);

/** Without quotes, YAML reads 0309 as a number. */
const firmware = z.pipe(
  z.transform((given) => (typeof given === "number" ? `0${given}` : given)),
  z.enum(FIRMWARES, refusing("A firmware", `Use ${FIRMWARES.join(", ")}.`)),
);

const speed = between("A speed", 30, 500, " mm/s");

export const ROBOT: z.ZodMiniType<WorldRobot> = partial("A robot", {
  model: z.literal("kit", refusing("A model", "Use kit, or leave it out for the reference robot.")),
  start: quotedText("A start", "0,0,E"),
  program: z.string(refusing("A program", "Give its path, such as agv.ts.")),
  body: partial("A body", {
    track: between("A track", 40, 400, " mm"),
    ahead: between("A body's length ahead", 5, 500, " mm"),
    behind: between("A body's length behind", 0, 500, " mm"),
    width: between("A body's width", 10, 1000, " mm"),
    radius: between("A body's radius", 5, 500, " mm"),
  }).check(
    z.refine(
      ({ radius, ahead, behind, width }) => radius === undefined || (ahead ?? behind ?? width) === undefined,
      "A body is a box or a disc. Leave out either its radius, or ahead, behind and width.",
    ),
  ),
  calibration: partial("A calibration", { leftEye: EYE_LEVELS, rightEye: EYE_LEVELS, speed }),
  controller: z.string(refusing("A controller", "Give its path, such as wander.ts.")),
  at: z.tuple(
    [coordinate, coordinate, z.optional(degrees)],
    writtenAs("A robot's at", "[x, y, degrees], such as [200, 200, 90]"),
  ),
  scatter: z.tuple(
    [between("A scatter", 0, 100_000, " mm"), between("A scatter's angle", 0, 360, " degrees")],
    writtenAs("A scatter", "[mm, degrees], such as [100, 180]"),
  ),
  count: howMany("A count", MAX_ROBOTS),
  apart: between("apart", 0, 10_000, " mm"),
  shared: z.record(z.string(), sharedValue, refusing("shared", "Name each value, as in { speed: 5 }.")),
  wheels: partial("wheels", {
    left: output,
    right: output,
    mismatch: between("A mismatch", -20, 20, " percent"),
    speed,
    diameter: between("A wheel's diameter", 16, 300, " mm"),
  }),
  pushable: z.boolean(refusing("pushable", "Use true or false.")),
  grams,
  battery: part("A battery", {
    fade: between("A battery's fade", 0, 100, " percent"),
    over: z.optional(between("A battery's over", 1, MAX_SECONDS, " seconds")),
  }),
  held: listOf("The times that it is held", partial("A hold", SCHEDULE_KEYS).check(...SCHEDULE_CHECKS)),
  off: listOf("The times that it is off", partial("A time that it is off", SCHEDULE_KEYS).check(...SCHEDULE_CHECKS)),
  firmware,
  sensors: listOf("The sensors", SENSOR),
}).check(
  z.refine(
    ({ program, controller }) => program === undefined || controller === undefined,
    "A robot has a program or a controller. Leave one out.",
  ),
  z.refine(
    ({ controller, firmware, off }) => controller === undefined || (firmware ?? off) === undefined,
    "A robot with a controller has no brick. Leave out firmware and off, or give it a program.",
  ),
  z.refine(({ start, at }) => start === undefined || at === undefined, "A robot has start or at. Leave one out."),
);
