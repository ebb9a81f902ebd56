// What the calibration program's moves tell of the robot's wiring. Tape looks the same in a mirror, so only someone who
// has watched the robot spin can tell its left from its right.
import { nextSteps } from "../link/next-steps.js";

/** As robot/calibrate.ts describes them. */
export type MotorTests = Readonly<Record<"bTurnsTo1" | "cTurnsTo1" | "bIsForward", boolean>>;
/** The way the robot turned in its long spin. Right is clockwise, seen from above. */
export type Spin = "left" | "right";

const FAULTS = ["leftMotorReversed", "rightMotorReversed", "motorsSwapped", "sensorsSwapped"] as const;
export type WiringFault = (typeof FAULTS)[number];

export interface Wiring {
  readonly faults: readonly WiringFault[];
  /** One for each fault. */
  readonly remedies: readonly string[];
}

export const uncheckedSides = (): string =>
  `Not checked: whether the motors and the light sensors are both swapped, so that the robot turns left for right. See that its left motor is on output B, or ${nextSteps.checkSides}.`;

/** With no `spin`, the motor on B is taken for the left one. */
export function diagnoseWiring({ bTurnsTo1, cTurnsTo1, bIsForward }: MotorTests, spin: Spin | undefined): Wiring {
  const motorsAgree = bTurnsTo1 !== cTurnsTo1;
  const cIsForward = bIsForward === motorsAgree;
  // Motor B runs forward in the spin, and a left wheel that drives ahead turns the robot right.
  const isBLeft = spin === undefined || (spin === "right") === bIsForward;
  // A wheel that drives ahead alone swings the eye on its own side over the line.
  const is1BesideB = bTurnsTo1 === bIsForward;
  const found: Readonly<Record<WiringFault, boolean>> = {
    leftMotorReversed: !(isBLeft ? bIsForward : cIsForward),
    rightMotorReversed: !(isBLeft ? cIsForward : bIsForward),
    motorsSwapped: !isBLeft,
    sensorsSwapped: is1BesideB !== isBLeft,
  };
  const faults = FAULTS.filter((fault) => found[fault]);
  const reversed = (side: Spin, isOnB: boolean): string =>
    `The ${side} motor, on ${isOnB ? "B" : "C"}, is reversed. Turn one of its connectors by half a turn.`;
  const orMotors = spin ? "" : " If they are so already, the motors are swapped: the left one goes on B.";
  const remedies: Readonly<Record<WiringFault, string>> = {
    leftMotorReversed: reversed("left", isBLeft),
    rightMotorReversed: reversed("right", !isBLeft),
    motorsSwapped:
      "The motors are swapped. Put the left one on output B and the right one on C, without turning their connectors.",
    sensorsSwapped: `The light sensors are swapped. Put the left one on input 1 and the right one on 3.${orMotors}`,
  };
  return { faults, remedies: faults.map((fault) => remedies[fault]) };
}
