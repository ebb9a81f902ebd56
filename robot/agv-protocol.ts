// What the AGV and the navigator say to each other, through two shared variables named `report` and `order`.
// Both sides import this file.
//
// A stop is a place where the robot needs an order: its start, each crossing, and each bump. Stops are numbered
// from 0, and every report and order names one, so an order that comes late or twice is simply not for this stop.

/** What the robot does at a stop. */
export enum Action {
  None,
  Straight,
  Left,
  Right,
  Back,
  /** The trip ends here. */
  Finish,
  /** Never an order. As the last action of the first report, it says that the program checks its own turns. */
  SelfCheck,
}

export enum Status {
  /** On the way to the stop. Its order can be sent now. */
  Driving = 1,
  /** At the stop, with no order for it. */
  Waiting,
  /** The stop is an obstacle on the road, and the crossing that was ahead has lost its number. */
  Bumped,
  Arrived,
  /** The line or the next crossing was not found in time. The program has ended. */
  Lost,
  /** It hit something on a crossing, where it has no room to turn back. The program has ended. */
  Stuck,
  /** On the way to the stop, as `Driving` is, but it has lost time making sure of its way. */
  Delayed,
}

const FIELD = 8;
/** After this many stops the numbers start again, so that a report fits in 16 bits. */
const STOP_COUNT = 512;

export function nextStop(stop: number): number {
  return (stop + 1) & (STOP_COUNT - 1);
}

export function encodeOrder(stop: number, action: Action): number {
  return stop * FIELD + action;
}

/** The action that an order gives for `stop`: `Action.None` if it is for another. */
export function actionFor(order: number, stop: number): Action {
  return Math.trunc(order / FIELD) === stop ? order & (FIELD - 1) : Action.None;
}

/** `lastAction` is the last order that the robot obeyed. */
export function encodeReport(stop: number, lastAction: Action, status: Status): number {
  return (stop * FIELD + lastAction) * FIELD + status;
}

export interface Report {
  readonly stop: number;
  readonly lastAction: Action;
  readonly status: Status;
}

export function decodeReport(report: number): Report {
  return {
    stop: Math.trunc(report / (FIELD * FIELD)),
    lastAction: Math.trunc(report / FIELD) & (FIELD - 1),
    status: report & (FIELD - 1),
  };
}

/** What the navigator may send through `order` before the first order, one at a time. */
export enum Setting {
  /** The raw reading halfway between floor and tape. */
  LeftThreshold = 1,
  RightThreshold,
  /** How long the robot takes for a distance, in percent of the time at `REFERENCE_SPEED`. */
  Pace,
  /** How much higher the tape reads than the floor. */
  Contrast,
  /** From one crossing to the next, in centimetres. */
  Spacing,
  /** Between the wheels, in millimetres. */
  Track,
}

/** In mm/s. */
export const REFERENCE_SPEED = 120;
/** What the robot puts in `order` to ask for the next setting. */
export const SETTING_TAKEN = 0;
const SETTING_VALUES = 1024;

/** Negative, so that it is an order for no stop. `value` is from 0 to 1023. */
export function encodeSetting(setting: Setting, value: number): number {
  return -(setting * SETTING_VALUES + value);
}

export function decodeSetting(order: number): { readonly setting: Setting; readonly value: number } {
  return { setting: Math.trunc(-order / SETTING_VALUES), value: -order & (SETTING_VALUES - 1) };
}
