import { REFERENCE_TRACK } from "../../planning/lot.js";
import type { Calibration } from "../../planning/world-schema.js";
import { type Drive, isRunning } from "../brick/outputs.js";
import type { VirtualBrick } from "../brick/virtual-brick.js";
import { boxAt, offset, type Pose, roll } from "./geometry.js";
import { BUMPER_TRAVEL_MM, bumperAt, lightSensorAt, type Sensor, type Surroundings } from "./sensors.js";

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
  /** The part that obstacles stop: how far it reaches from the axle, and its width. */
  readonly chassis: { readonly ahead: number; readonly behind: number; readonly width: number };
  /** By input. */
  readonly sensors: readonly Sensor[];
}

const FREE_SPEED = 135;
const BUMPER = { ahead: 90, width: 100 } as const;

/** `speed` scales both wheels, and `rightWheel` the right one further. */
export function referenceBody(
  speed: number = 1,
  rightWheel: number = 0.98,
  { leftEye, rightEye }: Calibration = {},
): Body {
  return {
    left: { output: 1, freeSpeed: FREE_SPEED * speed },
    right: { output: 2, freeSpeed: FREE_SPEED * speed * rightWheel },
    track: REFERENCE_TRACK,
    chassis: { ahead: BUMPER.ahead - BUMPER_TRAVEL_MM, behind: 30, width: BUMPER.width },
    sensors: [lightSensorAt(60, 20, leftEye), bumperAt(BUMPER.ahead, BUMPER.width), lightSensorAt(60, -20, rightEye)],
  };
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

/** A brick on wheels. */
export class Robot {
  private leftSpeed: number = 0;
  private rightSpeed: number = 0;

  constructor(
    readonly brick: VirtualBrick,
    private readonly body: Body,
    public pose: Pose,
    private readonly surroundings: Surroundings,
  ) {
    for (const [input, sensor] of body.sensors.entries()) {
      brick.attach(input, (powered) => sensor(surroundings, this.pose, powered));
    }
  }

  step(stepMs: number): void {
    const { left, right, track, chassis } = this.body;
    this.leftSpeed = nextSpeed(this.leftSpeed, this.brick.drive(left.output), left.freeSpeed, stepMs);
    this.rightSpeed = nextSpeed(this.rightSpeed, this.brick.drive(right.output), right.freeSpeed, stepMs);
    const moved = roll(this.pose, (this.leftSpeed * stepMs) / 1000, (this.rightSpeed * stepMs) / 1000, track);
    const outline = boxAt(
      offset(moved, (chassis.ahead - chassis.behind) / 2, 0),
      chassis.ahead + chassis.behind,
      chassis.width,
    );
    // Against an obstacle, the wheels slip.
    if (!this.surroundings.floor.obstructs(outline)) this.pose = moved;
  }
}
