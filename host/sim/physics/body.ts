// A robot's wheels and sensors, and how its motors answer.
import { REFERENCE_SPEED } from "../../../robot/agv-protocol.js";
import type { Chassis } from "../../geometry/shapes.js";
import { REFERENCE_TRACK } from "../../world/measures.js";
import {
  type LotRobot,
  type LotSensor,
  REFERENCE_CHASSIS,
  REFERENCE_MISMATCH_PERCENT,
  sensorsOf,
} from "../../world/robots.js";
import type { Calibration } from "../../world/schema/world.js";
import { type Drive, isRunning } from "../brick/outputs.js";
import { type Sensor, wired } from "./sensors.js";

export interface Wheel {
  /** The brick's output, counted from 0. */
  readonly output: number;
  /** The speed that the motor would reach without friction, in mm/s. Negative if it is wired the wrong way round. */
  readonly freeSpeed: number;
}

export interface Body {
  readonly left: Wheel;
  readonly right: Wheel;
  /** Between the wheels. */
  readonly track: number;
  readonly chassis: Chassis;
  /** By input. */
  readonly sensors: readonly (Sensor | undefined)[];
  /** All of its sensors, on an input or not. */
  readonly mounted: readonly LotSensor[];
}

const FREE_SPEED = 135;

export function bodyOf(robot: Pick<LotRobot, "wheels" | "track" | "chassis" | "sensors" | "speed">): Body {
  const { wheels, track, chassis, sensors } = robot;
  const speed = robot.speed / REFERENCE_SPEED;
  const onInputs = [0, 1, 2].map((number) => sensors.find(({ input }) => input === number));
  return {
    left: { output: wheels.left, freeSpeed: FREE_SPEED * speed },
    right: { output: wheels.right, freeSpeed: FREE_SPEED * speed * wheels.rightShare },
    track,
    chassis,
    sensors: onInputs.map((sensor) => sensor && wired(sensor)),
    mounted: sensors,
  };
}

/** `speed` scales both wheels, and `rightShare` the right one further. */
export function referenceBody(
  speed: number = 1,
  rightShare: number = (100 - REFERENCE_MISMATCH_PERCENT) / 100,
  calibration: Calibration = {},
): Body {
  const [chassis, wheels] = [REFERENCE_CHASSIS, { left: 1, right: 2, rightShare }];
  const sensors = sensorsOf({ calibration }, chassis);
  return bodyOf({ wheels, track: REFERENCE_TRACK, chassis, sensors, speed: speed * REFERENCE_SPEED });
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
