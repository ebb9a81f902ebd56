// The keys of a robot in a world: what drives it, where it starts, its body and its sensors.
import * as z from "zod/mini";
import { OUTPUT_NAMES } from "../../../compiler/bytecode/machine.js";
import { LEAST_CONTRAST } from "../../../robot/calibrate-protocol.js";
import type { RangeMapping } from "../../../robot/range-mapping.js";
import { SPELL_CHECKS, SPELL_KEYS, type WorldSpell } from "./flaws.js";
import { coordinate, degrees, writtenAs } from "./layout.js";
import { between, listOf, MAX_SECONDS, part, quotedText, refusing } from "./parts.js";

export const MAX_ROBOTS = 1000;
export const MAX_SENSORS = 360;
export const MAX_VIEW_MM = 20;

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

interface Wired {
  /** 1, 2 or 3. A host controller's sensors need none. */
  readonly input?: number;
}

interface Mounted extends Wired {
  /** Millimetres ahead of the axle's middle, and to its left. */
  readonly at?: readonly [ahead: number, left: number];
  /** Left of straight ahead. */
  readonly degrees?: number;
  /** That many of it, turned evenly around the axle's middle. */
  readonly ring?: number;
}

export type WorldSensor =
  /** Its `view` is the radius of the spot that it sees, in millimetres. */
  | (Mounted & { readonly kind: "light"; readonly levels?: EyeLevels; readonly view?: number })
  | (Mounted & { readonly kind: "touch"; readonly width?: number })
  | (Mounted & {
      readonly kind: "range";
      readonly reach?: number;
      readonly resolution?: number;
      readonly mapping?: RangeMapping;
    })
  /** Its `resolution` is the millimetres that the wheel rolls for one tick. */
  | (Wired & { readonly kind: "rotation"; readonly wheel: "left" | "right"; readonly resolution?: number });

/** A value, or the whole numbers from which the seed picks one. */
export type SharedValue = number | boolean | readonly [least: number, most: number];

export interface WorldRobot {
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
  };
  /** It loses `fade` percent of its speed, evenly `over` so many seconds, by default 60. */
  readonly battery?: { readonly fade: number; readonly over?: number };
  /** When a hand holds it still, and its wheels slip. */
  readonly held?: readonly WorldSpell[];
  /** By default the reference robot's two eyes and bumper. */
  readonly sensors?: readonly WorldSensor[];
  /** The navigator sends it to the AGV, and a simulated robot is made to match it. */
  readonly calibration?: Calibration;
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

function howMany(what: string, most: number): z.ZodMiniNumber<number> {
  return between(what, 1, most, "").check(z.refine(Number.isInteger, refusing(what, "Use a whole number.")));
}

const input = z.optional(z.literal([1, 2, 3], refusing("An input", "Use 1, 2 or 3.")));
const fromAxle = between("A sensor's distance from the axle", -500, 500, " mm");
const mounting = {
  input,
  at: z.optional(z.tuple([fromAxle, fromAxle], writtenAs("A sensor's place", "[ahead, left], such as [60, 20]"))),
  degrees: z.optional(degrees),
  ring: z.optional(howMany("A ring", MAX_SENSORS)),
};

const mappingEnd = part("A point of a mapping", {
  raw: between("A raw level", 0, 1023, ""),
  millimetres: between("A distance", 0, 5000, " mm"),
});
const mapping = part("A mapping", {
  near: mappingEnd,
  between: z.optional(listOf("The points between", mappingEnd)),
  far: mappingEnd,
}).check(
  z.refine(({ near, between: inner = [], far }) => {
    const points = [near, ...inner, far];
    const isAfter = (point: typeof near, last: typeof near): boolean =>
      point.millimetres > last.millimetres && (point.raw - last.raw) * (far.raw - near.raw) > 0;
    return points.slice(1).every((point, index) => isAfter(point, points[index]));
  }, "Each point of a mapping must be further than the last, with raw levels that only rise or only fall. Change one."),
);

const sensor = z.discriminatedUnion(
  "kind",
  [
    part("A light sensor", {
      kind: z.literal("light"),
      ...mounting,
      levels: z.optional(eye),
      view: z.optional(between("A view", 1, MAX_VIEW_MM, " mm")),
    }),
    part("A touch sensor", {
      kind: z.literal("touch"),
      ...mounting,
      width: z.optional(between("A bumper's width", 1, 1000, " mm")),
    }),
    part("A range sensor", {
      kind: z.literal("range"),
      ...mounting,
      reach: z.optional(between("A reach", 1, 5000, " mm")),
      resolution: z.optional(between("A resolution", 0.1, 1000, " mm")),
      mapping: z.optional(mapping),
    }),
    part("A rotation sensor", {
      kind: z.literal("rotation"),
      input,
      wheel: z.enum(["left", "right"], refusing("A rotation sensor's wheel", "Use left or right.")),
      // With finer ticks, a fast wheel would skip levels between two of the brick's samples.
      resolution: z.optional(between("A tick", 3, 1000, " mm")),
    }),
  ],
  "A sensor needs a kind that rcxc knows. Use kind: light, touch, rotation or range.",
);

const output = z.optional(
  z.pipe(
    z.string(refusing("An output", "Use A, B or C.")).check(z.toUpperCase()),
    z.enum(OUTPUT_NAMES, refusing("An output", "Use A, B or C.")),
  ),
);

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

const speed = z.optional(between("A speed", 30, 500, " mm/s"));

export const ROBOT: z.ZodMiniType<WorldRobot> = part("A robot", {
  start: z.optional(quotedText("A start", "0,0,E")),
  program: z.optional(z.string(refusing("A program", "Give its path, such as agv.ts."))),
  body: z.optional(
    part("A body", {
      track: z.optional(between("A track", 40, 400, " mm")),
      ahead: z.optional(between("A body's length ahead", 5, 500, " mm")),
      behind: z.optional(between("A body's length behind", 0, 500, " mm")),
      width: z.optional(between("A body's width", 10, 1000, " mm")),
      radius: z.optional(between("A body's radius", 5, 500, " mm")),
    }).check(
      z.refine(
        ({ radius, ahead, behind, width }) => radius === undefined || (ahead ?? behind ?? width) === undefined,
        "A body is a box or a disc. Leave out either its radius, or ahead, behind and width.",
      ),
    ),
  ),
  calibration: z.optional(
    part("A calibration", {
      leftEye: z.optional(eye),
      rightEye: z.optional(eye),
      speed,
    }),
  ),
  controller: z.optional(z.string(refusing("A controller", "Give its path, such as wander.ts."))),
  at: z.optional(
    z.tuple(
      [coordinate, coordinate, z.optional(degrees)],
      writtenAs("A robot's at", "[x, y, degrees], such as [200, 200, 90]"),
    ),
  ),
  scatter: z.optional(
    z.tuple(
      [between("A scatter", 0, 100_000, " mm"), between("A scatter's angle", 0, 360, " degrees")],
      writtenAs("A scatter", "[mm, degrees], such as [100, 180]"),
    ),
  ),
  count: z.optional(howMany("A count", MAX_ROBOTS)),
  apart: z.optional(between("apart", 0, 10_000, " mm")),
  shared: z.optional(z.record(z.string(), sharedValue, refusing("shared", "Name each value, as in { speed: 5 }."))),
  wheels: z.optional(
    part("wheels", {
      left: output,
      right: output,
      mismatch: z.optional(between("A mismatch", -20, 20, " percent")),
      speed,
    }),
  ),
  battery: z.optional(
    part("A battery", {
      fade: between("A battery's fade", 0, 100, " percent"),
      over: z.optional(between("A battery's over", 1, MAX_SECONDS, " seconds")),
    }),
  ),
  held: z.optional(listOf("The times that it is held", part("A hold", SPELL_KEYS).check(...SPELL_CHECKS))),
  sensors: z.optional(listOf("The sensors", sensor)),
}).check(
  z.refine(
    ({ program, controller }) => program === undefined || controller === undefined,
    "A robot has a program or a controller. Leave one out.",
  ),
  z.refine(({ start, at }) => start === undefined || at === undefined, "A robot has start or at. Leave one out."),
);
