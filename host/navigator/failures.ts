// The ways in which a trip fails, and the messages for a robot whose place is no longer known.
import { UserError } from "../../common/user-error.js";
import { LONGEST_ROAD, USUAL_MM } from "../../robot/agv/units.js";
import { nextSteps } from "../link/next-steps.js";
import type { Crossing } from "../world/grid.js";
import type { Lot } from "../world/lot.js";
import type { LegAnomaly } from "./leg-check.js";

/** A longer road can outlast the patience of a program that only counts crossings. */
const LONGEST_SAFE_ROAD_MM = 600;

/** The goal cannot be reached, but the robot is sound. */
export class NoWayError extends UserError {}

/** It is no one robot's failure, so it ends the shift for all. */
export class ShiftError extends UserError {}

export interface TripFailure {
  readonly cause: string;
  readonly remedy: string;
}

/** The message for a robot that gives up before it has set off. */
export function notStarted({ spacing }: Lot): string {
  if (spacing * USUAL_MM <= LONGEST_ROAD)
    return "The robot found no line between its eyes. Stand it with its axle over a crossing, and check the tape and the light.";
  const most = Math.floor(LONGEST_ROAD / spacing);
  return `The robot cannot measure roads of ${spacing} mm. MM in agv/odometer.ts must be ${most} or less, in your own copy of the AGV, which ${nextSteps.newAgv} makes.`;
}

export function lost(to: Crossing, isReturning: boolean, { spacing }: Lot, checksItself: boolean): TripFailure {
  const isImpatient = !checksItself && spacing > LONGEST_SAFE_ROAD_MM;
  const patience = isImpatient ? `, or for roads of ${spacing} mm raise PATIENCE_MS in your agv.ts` : "";
  const way = isReturning ? "way back" : "way";
  return {
    cause: `The robot lost the line on its ${way} to ${to}.`,
    remedy: `Check the tape and the light${patience}.`,
  };
}

export function stuck(to: Crossing): TripFailure {
  return {
    cause: `The robot hit something on a crossing, on its way to ${to}.`,
    remedy: "Clear the crossing where it stands.",
  };
}

export function implausibleLeg({ leg: { to }, why }: LegAnomaly, checksItself: boolean): TripFailure {
  const edited = checksItself
    ? ""
    : ' If your program pauses on purpose, see "Checking each leg" in docs/navigating.md.';
  if (why === "fast")
    return {
      cause: `The robot counted ${to} so soon that it has taken a mark for it, or is too fast for its program.`,
      remedy: `Use the packaged AGV, or a new copy from ${nextSteps.newAgv}, which check their own way.`,
    };
  if (why === "short")
    return {
      cause: `The robot counted ${to} too soon for its pace, so it may have taken a mark or a shadow for that crossing.`,
      remedy: `Check the floor there, and that the lot's spacing and calibration are right.${edited}`,
    };
  return {
    cause: `The robot took too long for its pace on its way to ${to}, so it may have missed a crossing or a turn.`,
    remedy: `Check the tape there. Was the robot held, its program stopped, or the brick switched off and on?${edited}`,
  };
}
