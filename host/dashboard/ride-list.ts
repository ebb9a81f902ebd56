// The rides that the page lists, from being asked for until they are done.
import { UserError } from "../../common/user-error.js";
import type { TripEvent } from "../navigator/events.js";
import { type Crossing, isSameCrossing } from "../world/grid.js";
import { type Lot, parseRide } from "../world/lot.js";
import type { Ride } from "../world/schema/world.js";
import type { RideView } from "./protocol.js";

const KEPT_DONE = 3;
const STEPS = { ride: ["waiting", "fetching"], pickUp: ["fetching", "aboard"], dropOff: ["aboard", "done"] } as const;

export class RideList {
  private entries: { readonly ride: Ride; stage: RideView["stage"] }[] = [];

  constructor(rides: readonly Ride[]) {
    this.replace(rides);
  }

  /** All, as they were asked for. */
  get asked(): Ride[] {
    return this.entries.map(({ ride }) => ride);
  }

  /** The ride whose passenger has been picked up and not yet dropped off. */
  get aboard(): Ride | undefined {
    return this.entries.find(({ stage }) => stage === "aboard")?.ride;
  }

  /** With every ride waiting again. */
  afresh(): RideList {
    return new RideList(this.asked);
  }

  add(ride: Ride): void {
    this.entries.push({ ride, stage: "waiting" });
  }

  /** Each ride keeps the stage of the one that it replaces. */
  replace(rides: readonly Ride[]): void {
    this.entries = rides.map((ride, index) => ({ ride, stage: this.entries.at(index)?.stage ?? "waiting" }));
  }

  /** Those that a new trip has to fetch. */
  takeWaiting(): Ride[] {
    for (const entry of this.entries) if (entry.stage === "fetching") entry.stage = "waiting";
    return this.entries.filter(({ stage }) => stage === "waiting").map(({ ride }) => ride);
  }

  rename(renamed: (place: string) => string): void {
    this.replace(this.asked.map((ride) => ({ ...ride, from: renamed(ride.from), to: renamed(ride.to) })));
  }

  /** Where the first ride that is left takes a robot that stands `here`. */
  nextStop(here: Crossing, lot: Lot): Crossing | undefined {
    const { aboard } = this;
    const next = aboard ?? this.entries.find(({ stage }) => stage !== "done")?.ride;
    const ends = next && endsOf(next, lot);
    return ends && (aboard || isSameCrossing(ends.from, here) ? ends.to : ends.from);
  }

  get hasUnserved(): boolean {
    return this.entries.some(({ stage }) => stage !== "done");
  }

  advance(event: TripEvent): void {
    if (event.kind !== "ride" && event.kind !== "pickUp" && event.kind !== "dropOff") return;
    const [before, after] = STEPS[event.kind];
    const entry = this.entries.find(
      ({ ride, stage }) => stage === before && ride.from === event.from && ride.to === event.to,
    );
    if (entry) entry.stage = after;
  }

  views(lot: Lot): RideView[] {
    const hidden = new Set(this.entries.filter(({ stage }) => stage === "done").slice(0, -KEPT_DONE));
    const shown = this.entries.filter((entry) => !hidden.has(entry));
    return shown.map(({ ride, stage }) => ({ from: ride.from, to: ride.to, stage, ends: endsOf(ride, lot) }));
  }
}

export function isSameRide(a: Ride, b: Ride): boolean {
  return a.from === b.from && a.to === b.to && a.at === b.at && a.boarding === b.boarding;
}

function endsOf(ride: Ride, lot: Lot): RideView["ends"] {
  try {
    const { from, to } = parseRide(ride, lot);
    return { from, to };
  } catch (error) {
    // Pressing Go reports the error.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
