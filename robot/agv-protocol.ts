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

// Several bricks garble each other's replies, so a fleet speaks in one-byte messages. The host polls one robot, and only
// that robot answers. Bit 5 tells the two apart, so neither can pass for the other when it is overheard.
//
//   poll     robot (2 bits), 1, stop (2 bits), action (3 bits)
//   answer   stop (2 bits), 0, robot (2 bits), status (3 bits)

export const MAX_FLEET = 4;
/** A message has room for a stop's number modulo this. */
export const MESSAGE_STOPS = 4;
/** A poll carries an order modulo this, or a `Command`. */
export const POLL_VALUES = MESSAGE_STOPS * FIELD;
/** The bits of a report that an answer carries, in the same places. */
export const ANSWER_BITS = 0b1100_0111;

/** What a poll may carry in place of an order. No order has these actions. */
export enum Command {
  /** As `Call`, but the answer comes after a random pause, so that two robots with one number are both heard. */
  SlowCall = 22,
  /** A fresh program answers with a random stop and `Status.Lost`. Any other halts. */
  Call = 30,
  /** A fresh program takes orders from now on. One that does so already takes the setting on offer. */
  Enlist,
}

/** What an answer may carry in place of a report. No report has this status. */
export enum Notice {
  Fresh = 64,
  Halted = 128,
  SettingTaken = 192,
}

/** Halts every robot, and none answers. It is a poll with an action that no order has. */
export const HALT = 255 - FIELD;
/** Every brick hears a write of `order`. A setting with this added is only on offer, to the robot that is told to take it. */
export const ON_OFFER = -8192;
/** The pause before the answer to a slow call is up to three of these. Each outlasts a message. */
export const CALL_SLOT_MS = 70;

/** `robot` counts from 0 in these. */
export function encodePoll(robot: number, value: number): number {
  return (2 * robot + 1) * POLL_VALUES + value;
}

export function encodeAnswer(robot: number, value: number): number {
  return robot * FIELD + value;
}

/** Nothing for a poll. The value is a `Notice`, or a report with no last action. */
export function decodeAnswer(message: number): { readonly robot: number; readonly value: number } | undefined {
  const robot = Math.trunc(message / FIELD) & (FIELD - 1);
  return robot < MAX_FLEET ? { robot, value: message & ANSWER_BITS } : undefined;
}

/** The loader turns this on when it builds the AGV for `rcxc download --robot`. */
export const IS_NUMBERED: boolean = false;

/** One build serves a whole fleet. These constants stand in it for what the loader fills in for each robot. */
export enum Blank {
  /** The robot's number is added to this one, by which the host knows a numbered build. */
  Tag = 23_100,
  /** `encodePoll(robot, 0)` */
  Polls = 23_200,
  /** `encodeAnswer(robot, 0)` */
  Answers = 23_300,
  /** The robot's number, as the watch's hours. */
  Hours = 23,
}
