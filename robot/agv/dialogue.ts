// The robot's side of its dialogue with the navigator: settings and orders come in, and reports go out.
import { shared } from "rcxc/robot";
import {
  Action,
  actionFor,
  decodeReport,
  decodeSetting,
  encodeOrder,
  encodeReport,
  IS_NUMBERED,
  nextStop,
  ON_OFFER,
  POLL_VALUES,
  SETTING_TAKEN,
  Setting,
  Status,
} from "rcxc/robot/agv";
import { light, stepFor } from "./eyes.js";
import { odometer, speedAt } from "./odometer.js";

export const report = shared(encodeReport(0, Action.SelfCheck, Status.Waiting));
export const order = shared(0);

/** The report's last three bits are its status. */
const STATUS_BITS = 7;

const presentStop = (): number => decodeReport(report.get()).stop;

/** `Action.None` if the order for this stop has not come yet. */
export function presentOrder(): Action {
  if (!IS_NUMBERED) return actionFor(order.get(), presentStop());
  // A poll has only the stop's last bits. They are enough, since one order takes the robot two stops on at most.
  const action = (order.get() - encodeOrder(presentStop(), Action.None)) & (POLL_VALUES - 1);
  return action <= Action.Finish ? action : Action.None;
}

export const startsStraight = (): boolean => order.get() === encodeOrder(0, Action.Straight);

export function setOff(action: Action): void {
  report.set(encodeReport(nextStop(presentStop()), action, Status.Driving));
}

export function reportStatus(status: Status): void {
  report.set((report.get() & ~STATUS_BITS) + status);
}

/** This status has all of its bits set, so it takes one instruction. */
export function reportDelay(): void {
  report.set(report.get() | Status.Delayed);
}

/** A numbered robot drives for so long that its stops come round to 0 again. */
export const hasSetOff = (): boolean =>
  IS_NUMBERED ? decodeReport(report.get()).lastAction !== Action.SelfCheck : presentStop() > 0;
export const hasArrived = (): boolean => (report.get() & STATUS_BITS) === Status.Arrived;
export const isDelayed = (): boolean => (report.get() & STATUS_BITS) === Status.Delayed;

/** It works in place, since a task's own values take variables for the whole run. */
export function reportEnd(status: Status): void {
  reportDelay();
  report.set(report.get() - (Status.Delayed - status));
}

/** The obstacle is a stop of its own. */
export function reportBump(): void {
  const { stop, lastAction } = decodeReport(report.get());
  report.set(encodeReport(nextStop(stop), lastAction, Status.Bumped));
}

/** Takes what the navigator knows of the lot and the robot, until the first order comes. */
export function takeSettings(): void {
  let leftThreshold = 0;
  for (let given = order.get(); given <= 0; given = order.get()) {
    if (given === SETTING_TAKEN || (IS_NUMBERED && given < ON_OFFER)) continue;
    const { setting, value } = decodeSetting(given);
    // The thresholds come as a pair, the left one first. Only their difference holds in any light.
    if (setting === Setting.LeftThreshold) leftThreshold = value;
    else if (setting === Setting.RightThreshold) light.leftBias = leftThreshold - value;
    else if (setting === Setting.Contrast) light.step = stepFor(value);
    else if (setting === Setting.Pace) odometer.speed = speedAt(value);
    else if (setting === Setting.Spacing) odometer.roadCm = value;
    else if (setting === Setting.Track) odometer.trackMm = value;
    order.set(SETTING_TAKEN);
  }
}
