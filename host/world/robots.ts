// A world's robots, one by one, with the defaults filled in.
import { OUTPUT_NAMES } from "../../compiler/bytecode/machine.js";
import { REFERENCE_SPEED } from "../../robot/agv-protocol.js";
import { offset, type Pose, radians } from "../geometry/plane.js";
import { type Chassis, outlineOf, turningRadiusOf } from "../geometry/shapes.js";
import type { Closure } from "./closures.js";
import { scheduleOf } from "./flaws.js";
import type { Place } from "./grid.js";
import { KIT_WHEELS, kitSensors } from "./kit-robot.js";
import { type Layout, solidsOf } from "./layout.js";
import { REFERENCE_EYE, REFERENCE_TRACK } from "./measures.js";
import { at, WorldError } from "./schema/parts.js";
import { type Calibration, MAX_ROBOTS, type WorldRobot } from "./schema/robot.js";
import { kindOf, type LotSensor, type WorldSensor } from "./sensors/kinds.js";
import { MAX_SENSORS } from "./sensors/sensor-kind.js";

/** What makes a robot less than perfect. An ordinary floor fills in what is left out. */
export interface RobotFlaws {
  readonly holds?: readonly Closure[];
  /** When its brick is switched off. */
  readonly outages?: readonly Closure[];
  /** `fade` is the share of its speed that it loses. */
  readonly battery?: { readonly fade: number; readonly overMs: number };
  /** For the light sensors that have no view of their own. */
  readonly viewMm?: number;
}

export interface LotRobot extends Pick<WorldRobot, "program" | "controller" | "firmware"> {
  /** Where the navigator takes it to start. */
  readonly start: Place;
  /** It is placed by `at`, so `start` does not apply. */
  readonly isPlacedFreely: boolean;
  /** Where the simulator puts it, before any scatter. */
  readonly pose: Pose;
  readonly scatter?: { readonly mm: number; readonly angle: number };
  readonly track: number;
  readonly chassis: Chassis;
  readonly isPushable: boolean;
  readonly grams: number;
  /** The outputs, counted from 0, and the right wheel's speed as a share of the left one's. */
  readonly wheels: Readonly<Record<"left" | "right" | "rightShare", number>>;
  /** At full power, in mm/s. */
  readonly speed: number;
  readonly wear: RobotFlaws;
  readonly sensors: readonly LotSensor[];
  readonly shared: NonNullable<WorldRobot["shared"]>;
  readonly calibration: Calibration;
}

const REFERENCE_CHASSIS = { ahead: 86, behind: 30, width: 100 } as const;
const REFERENCE_MISMATCH_PERCENT = 2;
const REFERENCE_WHEELS = { left: "B", right: "C" } as const;
const REFERENCE_GRAMS = 600;
const FADE_SECONDS = 60;
/** Between the circles in which two robots of a `count` turn. */
const GAP_MM = 100;

export function poseOf({ crossing: [column, row], heading }: Place, spacing: number): Pose {
  return { x: column * spacing, y: row * spacing, angle: (heading * Math.PI) / 2 };
}

export function robotsOf(
  given: readonly WorldRobot[],
  startOf: (text: string | undefined) => Place,
  { spacing, layout }: { readonly spacing: number; readonly layout: Layout },
): LotRobot[] {
  const total = given.reduce((sum, { count = 1 }) => sum + count, 0);
  if (total > MAX_ROBOTS) throw new WorldError(["robots"], `These are ${total} robots. Use at most ${MAX_ROBOTS}.`);
  const solids = solidsOf(layout);
  return given.flatMap((robot, index) =>
    at(["robots", index], () => {
      const start = at(["start"], () => startOf(robot.start), "The robot's start: ");
      const middle = robot.at
        ? { x: robot.at[0], y: robot.at[1], angle: radians(robot.at[2] ?? 0) }
        : poseOf(start, spacing);
      const one = robotOf(robot);
      return formation(middle, robot, one.chassis).map((pose) => {
        const met = !robot.scatter?.[0] && solids.touching(outlineOf(one.chassis, pose));
        if (met) {
          const what = met.kind === "can" ? "a can" : "a wall or an obstacle";
          const where = `${Math.round(pose.x)}, ${Math.round(pose.y)}`;
          throw new WorldError(["at"], `The robot at ${where} starts in ${what}. Move one of them.`);
        }
        const away = Math.hypot(pose.x - middle.x, pose.y - middle.y);
        const ray = { ...middle, cos: (pose.x - middle.x) / away, sin: (pose.y - middle.y) / away };
        if (away > 0 && solids.hasWallWithin(ray, away))
          throw new WorldError(["count"], "Some of these robots would start beyond a wall. Lower count or apart.");
        return { ...one, start, pose, isPlacedFreely: robot.at !== undefined };
      });
    }),
  );
}

function robotOf(robot: WorldRobot): Omit<LotRobot, "start" | "pose" | "isPlacedFreely"> {
  const {
    program,
    controller,
    firmware,
    scatter,
    held,
    off,
    battery,
    body = {},
    shared = {},
    calibration = {},
  } = robot;
  const { ahead = REFERENCE_CHASSIS.ahead, behind = REFERENCE_CHASSIS.behind, width = REFERENCE_CHASSIS.width } = body;
  const chassis = body.radius === undefined ? { ahead, behind, width } : { radius: body.radius };
  return {
    program,
    controller,
    firmware,
    scatter: scatter && { mm: scatter[0], angle: radians(scatter[1]) },
    track: body.track ?? REFERENCE_TRACK,
    chassis,
    isPushable: robot.pushable ?? robot.model === "kit",
    grams: robot.grams ?? REFERENCE_GRAMS,
    wheels: wheelsOf(robot),
    speed: robot.wheels?.speed ?? calibration.speed ?? REFERENCE_SPEED,
    wear: {
      ...(held && { holds: held.map(scheduleOf) }),
      ...(off && { outages: off.map(scheduleOf) }),
      ...(battery && { battery: { fade: battery.fade / 100, overMs: 1000 * (battery.over ?? FADE_SECONDS) } }),
    },
    sensors: sensorsOf(robot, chassis),
    shared,
    calibration,
  };
}

function wheelsOf({ wheels = {}, controller, model }: WorldRobot): LotRobot["wheels"] {
  const usual = model === "kit" ? KIT_WHEELS : REFERENCE_WHEELS;
  const {
    left = usual.left,
    right = usual.right,
    mismatch = controller === undefined ? REFERENCE_MISMATCH_PERCENT : 0,
  } = wheels;
  if (left === right) throw new WorldError(["wheels"], `Both wheels are on output ${left}. Give each its own.`);
  const names: readonly string[] = OUTPUT_NAMES;
  return { left: names.indexOf(left), right: names.indexOf(right), rightShare: (100 - mismatch) / 100 };
}

/** A robot with no `model` and no `sensors` key gets the reference robot's. */
function sensorsGiven({ model, sensors, calibration }: WorldRobot, chassis: Chassis): readonly WorldSensor[] {
  if (model === "kit") return kitSensors(sensors ?? [], chassis);
  return (
    sensors ?? [
      { kind: "light", input: 1, at: [REFERENCE_EYE.ahead, REFERENCE_EYE.aside], levels: calibration?.leftEye },
      { kind: "touch", input: 2 },
      { kind: "light", input: 3, at: [REFERENCE_EYE.ahead, -REFERENCE_EYE.aside], levels: calibration?.rightEye },
    ]
  );
}

function sensorsOf(robot: WorldRobot, chassis: Chassis): LotSensor[] {
  const { controller, wheels } = robot;
  const given = sensorsGiven(robot, chassis);
  const ringOf = (sensor: WorldSensor): number => ("ring" in sensor ? sensor.ring : undefined) ?? 1;
  if (given.reduce((sum, sensor) => sum + ringOf(sensor), 0) > MAX_SENSORS)
    throw new WorldError(["sensors"], `A robot has at most ${MAX_SENSORS} sensors. Use fewer.`);
  const sensors = given.flatMap((sensor, index) => {
    const refuse = (message: string): WorldError => new WorldError(["sensors", index], message);
    if (controller === undefined) {
      if (ringOf(sensor) > 1)
        throw refuse("A brick's input takes one sensor. For a ring, give the robot a controller.");
      if (sensor.input === undefined)
        throw refuse("This sensor has no input. Give it 1, 2 or 3, or for more sensors give the robot a controller.");
      const kinds = given.slice(0, index + 1).flatMap(({ input, kind }) => (input === sensor.input ? [kind] : []));
      const isStacked = kinds.length === 2 && kinds.includes("light") && kinds.includes("touch");
      if (kinds.length > 1 && !isStacked)
        throw refuse(`Input ${sensor.input} has a sensor already. Use another, or give the robot a controller.`);
    }
    const kind = kindOf(sensor);
    const settings = kind.settingsOf(sensor, chassis, wheels?.diameter);
    const problem = controller === undefined && kind.brickProblem?.(settings);
    if (problem) throw refuse(problem);
    const { mount } = settings;
    const input = sensor.input === undefined ? undefined : sensor.input - 1;
    return Array.from({ length: ringOf(sensor) }, (_, number) => {
      const turned = offset({ x: 0, y: 0, angle: (2 * Math.PI * number) / ringOf(sensor) }, mount.x, mount.y);
      return { kind: sensor.kind, input, ...settings, mount: { ...turned, angle: turned.angle + mount.angle } };
    });
  });
  // A controller finds the kit's left bumper before its right one, whichever has been changed.
  const placeOf = ({ input = MAX_SENSORS }: LotSensor): number => input;
  return robot.model === "kit" ? sensors.toSorted((a, b) => placeOf(a) - placeOf(b)) : sensors;
}

/** Places the robots of a `count` in a square, in rows from the south, each from the west. */
function formation(middle: Pose, { count = 1, apart }: WorldRobot, chassis: Chassis): Pose[] {
  const step = apart ?? Math.ceil(2 * turningRadiusOf(chassis) + GAP_MM);
  const columns = Math.ceil(Math.sqrt(count));
  const rows = Math.ceil(count / columns);
  return Array.from({ length: count }, (_, index) => ({
    x: middle.x + ((index % columns) - (columns - 1) / 2) * step,
    y: middle.y + (Math.floor(index / columns) - (rows - 1) / 2) * step,
    angle: middle.angle,
  }));
}
