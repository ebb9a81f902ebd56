// The events that the navigator emits on a trip.

import type { RoadState } from "../vision/frame-classifier.js";
import type { CameraEvent } from "../vision/road-monitor.js";
import type { Crossing, Road } from "../world/grid.js";

/** By the number of quarter turns to the left. */
export const TURN_NAMES = ["straight", "left", "back", "right"] as const;
export type ActionName = (typeof TURN_NAMES)[number] | "finish";

/** Why the robot gets no order: its next road is blocked, or soon will be, there is no route, or another robot goes first. */
export type HoldReason = "blocked" | "forecast" | "noWay" | "traffic";

export interface Hold {
  readonly reason: HoldReason;
  readonly road?: Road;
  /** The robot that goes first, from 1. */
  readonly waitsFor?: number;
}

export type TripEventData =
  | { readonly kind: "plan"; readonly route: readonly Crossing[] }
  /** `at` is absent for the order to turn back from an obstacle. `replaces` is an order that was sent ahead. */
  | { readonly kind: "order"; readonly action: ActionName; readonly at?: Crossing; readonly replaces?: ActionName }
  | ({ readonly kind: "hold"; readonly at: Crossing; readonly replaces?: ActionName } & Hold)
  | { readonly kind: "driving"; readonly to: Crossing }
  | { readonly kind: "waiting"; readonly at: Crossing }
  | { readonly kind: "bump"; readonly road: Road }
  | { readonly kind: "arrived"; readonly at: Crossing }
  /** `was` is what the cameras last knew of it. */
  | { readonly kind: "road"; readonly road: Road; readonly state: RoadState; readonly was: RoadState }
  | Extract<CameraEvent, { readonly kind: "camera" }>
  | { readonly kind: "ride" | "pickUp" | "dropOff"; readonly from: string; readonly to: string }
  /** A robot of a fleet has no way for this ride. If the passenger still waits, another robot may take it. */
  | { readonly kind: "giveUp"; readonly from: string; readonly to: string; readonly reason: string }
  /** No robot that is left can take this ride. */
  | { readonly kind: "unserved"; readonly from: string; readonly to: string; readonly reason: string }
  /** The crossings that a robot of a fleet has to itself have changed. */
  | { readonly kind: "reserved"; readonly crossings: readonly Crossing[] }
  /** A robot of a fleet is out of the shift, and keeps its crossings. */
  | { readonly kind: "out"; readonly reason: string }
  /** A robot of a fleet has nowhere to go any more, and waits for no other. */
  | { readonly kind: "rest" }
  | { readonly kind: "idle" }
  | { readonly kind: "contactLost" | "contactBack" };

/** In a fleet, an event of one robot has its number, from 1. */
export type TripEvent = { readonly atMs: number; readonly robot?: number } & TripEventData;
export type EmitEvent = (event: TripEventData) => void;
