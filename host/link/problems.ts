// The failures between a host and a brick. Every command words each problem the same way.
import { UserError } from "../../common/user-error.js";
import { nextSteps } from "./next-steps.js";

/** Each problem, and the part of the path to the brick that it lies in. */
export const PARTS_AT_FAULT = {
  noPort: "port",
  noPermission: "port",
  portBusy: "port",
  unplugged: "port",
  noEcho: "tower",
  noBrick: "brick",
  garbled: "link",
  noFirmware: "firmware",
  unknownFirmware: "firmware",
  lowBattery: "battery",
} as const;

export type Problem = keyof typeof PARTS_AT_FAULT;

/** A failure of the port, the tower, the infrared or the brick. */
export class LinkError extends UserError {
  constructor(
    readonly problem: Problem,
    message: string,
  ) {
    super(message);
  }
}

/** The port works, but no valid reply came. Trying later may succeed. */
export class NoReplyError extends LinkError {}

/** Whether it is a lack of replies, which a later try may get past. */
export function isTransient(error: unknown): boolean {
  return error instanceof LinkError && ["noEcho", "noBrick", "garbled"].includes(error.problem);
}

/** For a `catch`, where the reply is optional. */
export function ignoreNoReply(error: unknown): undefined {
  if (!(error instanceof NoReplyError)) throw error;
}

/** Six fresh alkaline cells give about 9,300, and six rechargeable ones 7,200 for most of their charge. */
const LOW_BATTERY_MILLIVOLTS = 7000;

export function volts(millivolts: number): string {
  return `${(millivolts / 1000).toFixed(1)} V`;
}

export function batteryProblem(millivolts: number): LinkError | undefined {
  if (millivolts >= LOW_BATTERY_MILLIVOLTS) return undefined;
  return new LinkError(
    "lowBattery",
    `The brick's battery is low, at ${volts(millivolts)}. Switch it off and change the six cells within a minute, or it loses its firmware.`,
  );
}

export function noFirmware(): LinkError {
  return new LinkError(
    "noFirmware",
    `The brick has no firmware, which it loses when its batteries are out. ${nextSteps.loadFirmware}; ${nextSteps.findFirmware}.`,
  );
}

export function unknownFirmware(version: string): LinkError {
  return new LinkError(
    "unknownFirmware",
    `The brick has firmware ${version}, which rcxc does not know. ${nextSteps.loadFirmware}.`,
  );
}

export function unplugged(port: string): LinkError {
  return new LinkError(
    "unplugged",
    `The connection to ${port} has closed, as when the tower is unplugged. Check its cable and try again.`,
  );
}

export interface PortHolder {
  readonly pid: number;
  /** Empty if the system does not tell. */
  readonly name: string;
}

export function portBusy(port: string, holder?: PortHolder): LinkError {
  const name = holder?.name ? ` (${holder.name})` : "";
  const advice = holder
    ? `process ${holder.pid}${name} is using it. End that with Ctrl-C in its terminal or with "kill -INT ${holder.pid}"`
    : "another program is using it, such as rcxc in another terminal. End that program";
  return new LinkError("portBusy", `Cannot open ${port}: ${advice}, and try again.`);
}

export function noPermission(port: string, nextStep: string): LinkError {
  return new LinkError("noPermission", `Cannot open ${port}: permission is denied. ${nextStep}`);
}
