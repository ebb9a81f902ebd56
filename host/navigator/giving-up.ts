// The errors for a goal whose patience is spent.
import { briefly, type Crossing, roadName, roadOf } from "../world/grid.js";
import { NoWayError } from "./failures.js";
import type { TripContext } from "./guidance.js";
import type { Patience } from "./patience.js";

export function checkWalledOff({ lot, state }: TripContext, patience: Patience, goal: Crossing, nowMs: number): void {
  if (!patience.isSpent(nowMs)) return;
  const names = state.obstructed(nowMs).map((road) => roadName(roadOf(lot.grid, road)));
  const remedy =
    names.length > 0 ? `Clear one of the blocked roads: ${briefly(names, " ")}` : "The robots have no room to pass.";
  throw new NoWayError(`No way is left to ${goal}, after ${patience.limitMs / 1000} s of patience. ${remedy}`);
}

export function checkProgress({ planner }: TripContext, patience: Patience, goal: Crossing, nowMs: number): void {
  const spentMs = patience.stalledMs(nowMs);
  if (spentMs === undefined) return;
  const remedy = planner.knowsTime ? "Keep one open for longer." : 'The "timed" planner would wait for one.';
  throw new NoWayError(
    `For ${Math.round(spentMs / 1000)} s, every way to ${goal} has closed before the robot got through. ${remedy}`,
  );
}
