// A world's robots, one by one, with their gaps filled.
import { OUTPUT_NAMES } from "../../compiler/bytecode/machine.js";
import { REFERENCE_SPEED } from "../../robot/agv-protocol.js";
import { DEFAULT_RANGE_MAPPING, type RangeMapping } from "../../robot/range-mapping.js";
import { offset, type Pose, radians } from "../geometry/plane.js";
import { type Chassis, outlineOf } from "../geometry/shapes.js";
import { Solids } from "../geometry/solids.js";
import type { Closure } from "./closures.js";
import { spellOf } from "./flaws.js";
import type { Place } from "./grid.js";
import { boxesAlong, type Layout } from "./layout.js";
import { BUMPER_TRAVEL_MM, REFERENCE_TRACK } from "./measures.js";
import { at, WorldError } from "./schema/parts.js";
import {
  type Calibration,
  type EyeLevels,
  MAX_ROBOTS,
  MAX_SENSORS,
  type WorldRobot,
  type WorldSensor,
} from "./schema/robot.js";

/** Its `mount` has x ahead of the axle and y to the left. Its `input` counts from 0. */
export type LotSensor = { readonly input?: number; readonly mount: Pose } & (
  | { readonly kind: "light"; readonly levels?: EyeLevels; readonly view?: number }
  | { readonly kind: "touch"; readonly width: number }
  | { readonly kind: "range"; readonly reach: number; readonly resolution: number; readonly mapping: RangeMapping }
  | { readonly kind: "rotation"; readonly wheel: "left" | "right"; readonly resolution: number }
);

/** What makes a robot less than perfect. An ordinary floor fills in what is left out. */
export interface Wear {
  readonly holds?: readonly Closure[];
  /** `fade` is the share of its speed that it loses. */
  readonly battery?: { readonly fade: number; readonly overMs: number };
  /** For the light sensors that have no view of their own. */
  readonly viewMm?: number;
}

export interface LotRobot extends Pick<WorldRobot, "program" | "controller"> {
  /** Where the navigator takes it to start. */
  readonly start: Place;
  /** By `at`, so that `start` says nothing. */
  readonly isPlacedFreely: boolean;
  /** Where the simulator puts it, before any scatter. */
  readonly pose: Pose;
  readonly scatter?: { readonly mm: number; readonly angle: number };
  readonly track: number;
  readonly chassis: Chassis;
  /** The outputs, counted from 0, and the right wheel's speed as a share of the left one's. */
  readonly wheels: Readonly<Record<"left" | "right" | "rightShare", number>>;
  /** At full power, in mm/s. */
  readonly speed: number;
  readonly wear: Wear;
  readonly sensors: readonly LotSensor[];
  readonly shared: NonNullable<WorldRobot["shared"]>;
  readonly calibration: Calibration;
}

export const REFERENCE_CHASSIS = { ahead: 86, behind: 30, width: 100 } as const;
export const REFERENCE_MISMATCH_PERCENT = 2;
const EYE = { ahead: 60, aside: 20 } as const;
const TICK_MM = 10;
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
  const solids = new Solids(layout.walls.flatMap(boxesAlong), layout.stillObstacles);
  return given.flatMap((robot, index) =>
    at(["robots", index], () => {
      const start = at(["start"], () => startOf(robot.start), "The robot's start: ");
      const middle = robot.at
        ? { x: robot.at[0], y: robot.at[1], angle: radians(robot.at[2] ?? 0) }
        : poseOf(start, spacing);
      const one = robotOf(robot);
      return formation(middle, robot, one.chassis).map((pose) => {
        if (!robot.scatter?.[0] && solids.touching(outlineOf(one.chassis, pose))) {
          const where = `${Math.round(pose.x)}, ${Math.round(pose.y)}`;
          throw new WorldError(["at"], `The robot at ${where} starts in a wall or an obstacle. Move one of them.`);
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
  const { program, controller, scatter, held, battery, body = {}, shared = {}, calibration = {} } = robot;
  const { ahead = REFERENCE_CHASSIS.ahead, behind = REFERENCE_CHASSIS.behind, width = REFERENCE_CHASSIS.width } = body;
  const chassis = body.radius === undefined ? { ahead, behind, width } : { radius: body.radius };
  return {
    program,
    controller,
    scatter: scatter && { mm: scatter[0], angle: radians(scatter[1]) },
    track: body.track ?? REFERENCE_TRACK,
    chassis,
    wheels: wheelsOf(robot),
    speed: robot.wheels?.speed ?? calibration.speed ?? REFERENCE_SPEED,
    wear: {
      ...(held && { holds: held.map(spellOf) }),
      ...(battery && { battery: { fade: battery.fade / 100, overMs: 1000 * (battery.over ?? FADE_SECONDS) } }),
    },
    sensors: sensorsOf(robot, chassis),
    shared,
    calibration,
  };
}

function wheelsOf({ wheels = {}, controller }: WorldRobot): LotRobot["wheels"] {
  const { left = "B", right = "C", mismatch = controller === undefined ? REFERENCE_MISMATCH_PERCENT : 0 } = wheels;
  if (left === right) throw new WorldError(["wheels"], `Both wheels are on output ${left}. Give each its own.`);
  const names: readonly string[] = OUTPUT_NAMES;
  return { left: names.indexOf(left), right: names.indexOf(right), rightShare: (100 - mismatch) / 100 };
}

/** With no `sensors`, the reference robot's. */
export function sensorsOf({ sensors, controller, calibration }: WorldRobot, chassis: Chassis): LotSensor[] {
  const given: readonly WorldSensor[] = sensors ?? [
    { kind: "light", input: 1, at: [EYE.ahead, EYE.aside], levels: calibration?.leftEye },
    { kind: "touch", input: 2 },
    { kind: "light", input: 3, at: [EYE.ahead, -EYE.aside], levels: calibration?.rightEye },
  ];
  const ringOf = (sensor: WorldSensor): number => ("ring" in sensor ? sensor.ring : undefined) ?? 1;
  if (given.reduce((sum, sensor) => sum + ringOf(sensor), 0) > MAX_SENSORS)
    throw new WorldError(["sensors"], `A robot has at most ${MAX_SENSORS} sensors. Use fewer.`);
  return given.flatMap((sensor, index) => {
    const refuse = (message: string): WorldError => new WorldError(["sensors", index], message);
    if (controller === undefined) {
      if (ringOf(sensor) > 1)
        throw refuse("A brick's input takes one sensor. For a ring, give the robot a controller.");
      if (sensor.input === undefined)
        throw refuse("This sensor has no input. Give it 1, 2 or 3, or for more sensors give the robot a controller.");
      if (given.findIndex(({ input }) => input === sensor.input) < index)
        throw refuse(`Input ${sensor.input} has a sensor already. Use another, or give the robot a controller.`);
    }
    const first = sensorOf(sensor, chassis);
    if (controller === undefined && first.kind === "range" && first.reach > first.mapping.far.millimetres) {
      throw refuse(
        `A brick would read at most ${first.mapping.far.millimetres} mm of this reach. Give the sensor a mapping that goes as far, and rangeSensor the same.`,
      );
    }
    return Array.from({ length: ringOf(sensor) }, (_, number) => {
      const turned = offset(
        { x: 0, y: 0, angle: (2 * Math.PI * number) / ringOf(sensor) },
        first.mount.x,
        first.mount.y,
      );
      return { ...first, mount: { ...turned, angle: turned.angle + first.mount.angle } };
    });
  });
}

function sensorOf(sensor: WorldSensor, chassis: Chassis): LotSensor {
  const input = sensor.input === undefined ? undefined : sensor.input - 1;
  if (sensor.kind === "rotation")
    return { ...sensor, input, mount: { x: 0, y: 0, angle: 0 }, resolution: sensor.resolution ?? TICK_MM };
  const angle = radians(sensor.degrees ?? 0);
  const [edge, width] = [edgeOf(chassis, angle), "radius" in chassis ? 2 * chassis.radius : chassis.width];
  const mountedAt = (usuallyAway: number): Pose => {
    const [x, y] = sensor.at ?? [usuallyAway * Math.cos(angle), usuallyAway * Math.sin(angle)];
    return { x, y, angle };
  };
  if (sensor.kind === "light")
    return { kind: "light", input, mount: mountedAt(EYE.ahead), levels: sensor.levels, view: sensor.view };
  if (sensor.kind === "touch")
    return { kind: "touch", input, mount: mountedAt(edge + BUMPER_TRAVEL_MM), width: sensor.width ?? width };
  const { mapping = DEFAULT_RANGE_MAPPING, reach = mapping.far.millimetres, resolution = 1 } = sensor;
  return { kind: "range", input, mount: mountedAt(edge), reach, resolution, mapping };
}

/** How far the body reaches from the axle, that way. */
function edgeOf(chassis: Chassis, angle: number): number {
  if ("radius" in chassis) return chassis.radius;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return Math.min((cos > 0 ? chassis.ahead : chassis.behind) / Math.abs(cos), chassis.width / 2 / Math.abs(sin));
}

/** Rows from the south, each from the west. */
function formation(middle: Pose, { count = 1, apart }: WorldRobot, chassis: Chassis): Pose[] {
  const turningRadius =
    "radius" in chassis ? chassis.radius : Math.hypot(Math.max(chassis.ahead, chassis.behind), chassis.width / 2);
  const step = apart ?? Math.ceil(2 * turningRadius + GAP_MM);
  const columns = Math.ceil(Math.sqrt(count));
  const rows = Math.ceil(count / columns);
  return Array.from({ length: count }, (_, index) => ({
    x: middle.x + ((index % columns) - (columns - 1) / 2) * step,
    y: middle.y + (Math.floor(index / columns) - (rows - 1) / 2) * step,
    angle: middle.angle,
  }));
}
