// How far the calibration program has got. It and `rcxc calibrate` both import this file.

export enum Step {
  /** One wheel swings the eyes across the line. */
  Sweeping = 1,
  TryingLeftMotor,
  TryingRightMotor,
  /** Whole turns on the spot: two, or more if the robot is fast. */
  Spinning,
  /** Back to the tape that crosses, and forward again. */
  Backing,
  Done,
}

export enum Trouble {
  None,
  /** An eye's readings have hardly varied. */
  NoTape,
  /** An eye was on the tape at the start. */
  Misplaced,
  /** The tape that the step waits for has not come. */
  TimedOut,
  /** The tape does not lie as it does around the middle of a crossing. */
  OffCentre,
}

/** In raw units. Any less between floor and tape is lost in the noise. */
export const LEAST_CONTRAST = 30;
