// Which robot takes which ride.
import type { Ride } from "../world/schema/world.js";

/** A ride that is due, and a free robot that can serve it. */
export interface Offer {
  readonly ride: Ride;
  /** From 1, in the lot's order. */
  readonly robot: number;
  /** Since the ride fell due. */
  readonly waitedSeconds: number;
  /** From the robot to the pick-up, cars and other robots aside. */
  readonly roads: number;
}

/**
 * Picks one of the offers, which come with the first ride's first. It is asked again while any are left. If it picks
 * none, it is asked again at the next poll.
 */
export type Dispatcher = (offers: readonly Offer[]) => Offer | undefined;

/** No ride can starve, since none is passed over. */
export const nearestToFirstRide: Dispatcher = (offers) =>
  offers.filter(({ ride }) => ride === offers[0].ride).reduce((best, it) => (it.roads < best.roads ? it : best));
