import { type Output, sleep } from "rcxc/robot";
import { clamp } from "./clamp.js";
import { type RotationOptions, rollingByRotation } from "./odometer.js";
import { pulsedWheels } from "./wheels.js";

/** How the robot is built. All are constants, and the defaults fit the kit's robot. */
export interface DriveBaseOptions {
  /** The outputs of the wheels' motors. By default A is on the left, and C on the right. */
  readonly motors?: { readonly left: Output; readonly right: Output };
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
  const { motors = { left: "A", right: "C" }, track = 110, rotation } = options;
  const topSpeed = Math.round(options.topSpeed ?? 120);
  const millimetresPerDegree = (Math.PI * track) / 360;
  const wheels = pulsedWheels(motors.left, motors.right, topSpeed);
  const rollByRotation = rotation && rollingByRotation(wheels, rotation);

  /**
   * Rolls the right wheel by `amount` units of `unit` millimetres, at `rate` units a second. The left one rolls as far,
   * the same way (1) or the other way (-1).
   */
  function move(amount: number, rate: number | undefined, unit: number, leftWay: number): void {
    const speed = rate === undefined ? topSpeed : Math.max(Math.abs(wheelSpeed(rate, unit)), SLOWEST);
    if (rollByRotation) {
      rollByRotation(amount, unit, leftWay, speed);
    } else if (amount !== 0) {
      const way = amount < 0 ? -1 : 1;
      const ms = Math.trunc((Math.abs(amount) * Math.round(unit * 1000)) / speed) + START_MS;
      wheels.brake();
      if (speed >= topSpeed) wheels.runAtFullPower(way * leftWay, way);
      else wheels.setSpeeds(way * leftWay * speed, way * speed);
      sleep(ms);
    }
    wheels.brake();
  }

  /** The whole mm/s for `rate` units a second. Clamping it first keeps the product small, and so cheap. */
  function wheelSpeed(rate: number, unit: number): number {
    return clamp(Math.trunc(clamp(rate, Math.ceil(topSpeed / unit)) * unit), topSpeed);
  }

  return {
    straight(millimetres, speed) {
      move(millimetres, speed, 1, 1);
    },
    turn(degrees, turnRate) {
      move(degrees, turnRate, millimetresPerDegree, -1);
    },
    drive(speed, turnRate = 0) {
      const spin = wheelSpeed(turnRate, millimetresPerDegree);
      const ahead = clamp(Math.trunc(speed), topSpeed - Math.abs(spin));
      wheels.setSpeeds(ahead - spin, ahead + spin);
    },
    tank(leftSpeed, rightSpeed) {
      wheels.setSpeeds(wheelSpeed(leftSpeed, 1), wheelSpeed(rightSpeed, 1));
    },
    brake() {
      wheels.brake();
    },
  };
}
