// A fleet's logged shift, at one of its moments.
import type { TripEvent } from "../../navigator/events.js";
import type { Ride } from "../../world/schema/world.js";
import type { RideView } from "../protocol.js";
import { RideList } from "../ride-list.js";
import { AT_REST, progressAfter, type ShuttleProgress } from "../shuttle-progress.js";

type PlacedRide = Ride & Pick<RideView, "ends">;

export interface ReplayedShift {
  /** Those of single robots, in the order of time. */
  readonly events: readonly TripEvent[];
  readonly rides: readonly PlacedRide[];
}

export interface ShiftMoment {
  readonly robots: readonly ShuttleProgress[];
  readonly rides: readonly RideView[];
}

export function shiftAt(shift: ReplayedShift, robotCount: number, nowMs: number): ShiftMoment {
  const robots = Array.from({ length: robotCount }, () => AT_REST);
  const rides = new RideList(shift.rides);
  for (const event of shift.events) {
    if (event.atMs > nowMs) break;
    const robot = (event.robot ?? 1) - 1;
    if (robot >= robotCount) continue;
    robots[robot] = progressAfter(robots[robot], event);
    rides.advance(event);
  }
  return { robots, rides: rides.views((ride: PlacedRide) => ride.ends, nowMs) };
}
