import { type Output, sleep } from "rcxc/robot";
import { clamp } from "./clamp.js";
import { type RotationOptions, rollingByRotation } from "./odometer.js";
import { pulsedWheels } from "./wheels.js";

/** How the robot is built. All are constants, and the defaults fit the kit's robot. */
export interface DriveBaseOptions {
  /** The left wheel's motor. By default A. */
  readonly left?: Output;
  /** The right wheel's motor. By default C. */
  readonly right?: Output;
  /** The millimetres between the wheels. By default 110. If `turn(360)` falls short, raise it. */
  readonly track?: number;
  /** The mm/s at full power. By default 120. If `straight(1000)` falls short, lower it. */
  readonly topSpeed?: number;
  /** With these, `straight` and `turn` count the wheels' turning. Without them, they go by time. */
  readonly rotation?: RotationOptions;
}

/** Two wheels that steer by their speeds. Lengths are in millimetres, and angles are in degrees to the left. */
export interface DriveBase {
  /** Drives this far, backwards if it is negative, and brakes. `speed` is in mm/s, and by default the top speed. */
  straight(millimetres: number, speed?: number): void;
  /** Turns on the spot, to the right if it is negative, and brakes. `turnRate` is in degrees a second. */
  turn(degrees: number, turnRate?: number): void;
  /**
   * Keeps driving at `speed` mm/s while turning `turnRate` degrees a second, and returns at once. If a wheel would have
   * to pass its top speed, the robot slows down and turns as asked.
   */
  drive(speed: number, turnRate?: number): void;
  /** Keeps each wheel at its own speed in mm/s, up to the top speed either way, and returns at once. */
  tank(leftSpeed: number, rightSpeed: number): void;
  /** Stops both wheels. */
  brake(): void;
}

/** A move cannot be slower than this, in mm/s, so that it always ends. */
const SLOWEST = 20;
/** Getting up to speed loses a little more ground than braking gains. */
const START_MS = 15;

/** The robot's two wheels. Make it once, outside loops and tasks. */
export function driveBase(options: DriveBaseOptions = {}): DriveBase {
  const { left = "A", right = "C", track = 110, rotation } = options;
  const topSpeed = Math.round(options.topSpeed ?? 120);
  const millimetresPerDegree = (Math.PI * track) / 360;
  const wheels = pulsedWheels(left, right, topSpeed);
  const rollByRotation = rotation && rollingByRotation(wheels, rotation);

  /** Rolls the right wheel this far, and the left one as far the same way (1) or the other way (-1). */
  function move(millimetres: number, leftWay: number, wanted: number | undefined): void {
    const speed = wanted === undefined ? topSpeed : Math.min(Math.max(Math.trunc(Math.abs(wanted)), SLOWEST), topSpeed);
    if (rollByRotation) {
      rollByRotation(millimetres, leftWay, speed);
    } else if (millimetres !== 0) {
      const way = millimetres < 0 ? -1 : 1;
      const ms = Math.trunc((Math.abs(millimetres) * 1000) / speed) + START_MS;
      wheels.brake();
      if (speed === topSpeed) wheels.runAtFullPower(way * leftWay, way);
      else wheels.setSpeeds(way * leftWay * speed, way * speed);
      sleep(ms);
    }
    wheels.brake();
  }

  return {
    straight(millimetres, speed) {
      move(millimetres, 1, speed);
    },
    turn(degrees, turnRate) {
      move(degrees * millimetresPerDegree, -1, turnRate === undefined ? undefined : turnRate * millimetresPerDegree);
    },
    drive(speed, turnRate = 0) {
      const spin = clamp(Math.trunc(turnRate * millimetresPerDegree), topSpeed);
      const ahead = clamp(Math.trunc(speed), topSpeed - Math.abs(spin));
      wheels.setSpeeds(ahead - spin, ahead + spin);
    },
    tank(leftSpeed, rightSpeed) {
      wheels.setSpeeds(clamp(Math.trunc(leftSpeed), topSpeed), clamp(Math.trunc(rightSpeed), topSpeed));
    },
    brake() {
      wheels.brake();
    },
  };
}
