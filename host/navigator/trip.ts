// How a trip has ended.
import { counted } from "../../common/counted.js";
import type { Crossing } from "../world/grid.js";
import type { RideRecord } from "./ride-pool.js";

export interface RobotTrip {
  readonly route: readonly Crossing[];
  readonly bumps: number;
  /** If it is known to stand on a crossing: where, and which way it faces, such as `3,2,N`. A next trip starts there. */
  readonly end?: string;
  /** Why a robot of a fleet has dropped out, or has not reached the goal. */
  readonly reason?: string;
}

/** `route` and `end` are the first robot's, and `bumps` are those of all. */
export interface Trip extends RobotTrip {
  /** Every ride has been served, the goal has been reached, and no robot has dropped out. */
  readonly arrived: boolean;
  /** Why not, if it did not arrive. */
  readonly reason?: string;
  /** From the start of the program until the navigator knows the outcome. */
  readonly seconds: number;
  /** If there were any. */
  readonly rides?: readonly RideRecord[];
  /** In the lot's order. */
  readonly robots: readonly RobotTrip[];
}

export interface TripOutcome extends Trip {
  /** Why a robot could not be stopped after a trip that failed. It may still be moving. */
  readonly stopFailure?: string;
}

/** As users see it, with a failure to stop as the last lines of the reason. */
export function reportOf({ stopFailure, ...trip }: TripOutcome): Trip {
  return stopFailure ? { ...trip, reason: `${trip.reason}\n${stopFailure}` } : trip;
}

export function describeArrival({ route, seconds, bumps }: Pick<Trip, "route" | "seconds" | "bumps">): string {
  return `Arrived at ${route.at(-1)} after ${seconds.toFixed(1)} s of driving, with ${counted(bumps, "bump")}.`;
}

/** What has gone wrong in a shift that ran to its end, if anything has. */
export function shortfallOf(robots: readonly RobotTrip[], rides: readonly RideRecord[]): string | undefined {
  const left = rides.filter(({ droppedOff }) => droppedOff === undefined);
  const lines = robots.flatMap(({ reason }, robot) => (reason === undefined ? [] : `Robot ${robot + 1}: ${reason}`));
  if (left.length > 0) {
    const [{ from, to, reason = "No robot is left." }] = left;
    lines.push(`${counted(left.length, "ride")} could not be served. The first is from ${from} to ${to}: ${reason}`);
  }
  return lines.length > 0 ? lines.join("\n") : undefined;
}
