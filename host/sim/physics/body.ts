// A robot's wheels and sensors, and how its motors answer.
import { REFERENCE_SPEED } from "../../../robot/agv-protocol.js";
import type { Pose } from "../../geometry/plane.js";
import type { LotRobot } from "../../world/robots.js";
import { kindOf, type LotSensor } from "../../world/sensors/kinds.js";
import type { SensorScene } from "../../world/sensors/sensor-kind.js";
import { OPEN_INPUT } from "../brick/inputs.js";
import { type Drive, isRunning } from "../brick/outputs.js";

/** Gives the raw level on a brick's input, on a robot whose axle is at `pose`. */
type WiredSensor = (scene: SensorScene, pose: Pose, powered: boolean) => number;

export interface Wheel {
  /** The brick's output, counted from 0. */
  readonly output: number;
  /** The speed that the motor would reach without friction, in mm/s. Negative if it is wired the wrong way round. */
  readonly freeSpeed: number;
}

export interface Body extends Pick<LotRobot, "track" | "chassis" | "isPushable" | "grams"> {
  readonly left: Wheel;
  readonly right: Wheel;
  /** By input. */
  readonly sensors: readonly (WiredSensor | undefined)[];
  /** All of its sensors, on an input or not. */
  readonly mounted: readonly LotSensor[];
}

const FREE_SPEED = 135;

export function bodyOf(robot: LotRobot): Body {
  const { wheels, track, chassis, isPushable, grams, sensors } = robot;
  const speed = robot.speed / REFERENCE_SPEED;
  const onInputs = [0, 1, 2].map((number) => sensors.filter(({ input }) => input === number).map(wired));
  return {
    left: { output: wheels.left, freeSpeed: FREE_SPEED * speed },
    right: { output: wheels.right, freeSpeed: FREE_SPEED * speed * wheels.rightShare },
    track,
    chassis,
    isPushable,
    grams,
    sensors: onInputs.map(stacked),
    mounted: sensors,
  };
}

/** Of two sensors on one input, the one that pulls the level lower decides it. */
function stacked([first, second]: readonly WiredSensor[]): WiredSensor | undefined {
  if (!second) return first;
  return (scene, pose, powered) => Math.min(first(scene, pose, powered), second(scene, pose, powered));
}

function wired(sensor: LotSensor): WiredSensor {
  const { needsPower, measure, rawOf } = kindOf(sensor);
  return (scene, pose, powered) => (needsPower && !powered ? OPEN_INPUT : rawOf(measure(sensor, scene, pose), sensor));
}

const TIME_CONSTANT_MS = 60;
/** As a share of the free speed. */
const FRICTION = 0.1;

/** One step of dv/dt = (duty x (aim - v) - friction x sign v) / 60 ms. */
export function nextSpeed(speed: number, drive: Drive, freeSpeed: number, stepMs: number): number {
  const duty = isRunning(drive) ? (drive.power + 1) / 8 : Number(drive.kind === "brake");
  const aim = isRunning(drive) ? (drive.kind === "forward" ? freeSpeed : -freeSpeed) : 0;
  const driven = speed + (duty * (aim - speed) * stepMs) / TIME_CONSTANT_MS;
  // Friction can stop a wheel, but not turn it round.
  return (
    Math.sign(driven) * Math.max(0, Math.abs(driven) - (FRICTION * Math.abs(freeSpeed) * stepMs) / TIME_CONSTANT_MS)
  );
}

/** One step toward the speed that a host controller has asked for, with the same lag. */
export function approach(speed: number, aim: number, stepMs: number): number {
  return speed + ((aim - speed) * stepMs) / TIME_CONSTANT_MS;
}
