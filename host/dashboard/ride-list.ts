// The rides that the page lists, from being asked for until they are done.
import { UserError } from "../../compiler/user-error.js";
import type { TripEvent } from "../navigator/events.js";
import { type Crossing, isSameCrossing } from "../planning/grid.js";
import { type Lot, parseRide } from "../planning/lot.js";
import type { Ride } from "../planning/world-schema.js";
import type { RideView } from "./protocol.js";

const KEPT_DONE = 3;
const STEPS = { ride: ["waiting", "fetching"], pickUp: ["fetching", "aboard"], dropOff: ["aboard", "done"] } as const;

export class RideList {
  private entries: { readonly ride: Ride; stage: RideView["stage"] }[] = [];
  /** All, as they were asked for. */
  private asked: Ride[] = [];

  constructor(rides: readonly Ride[]) {
    for (const ride of rides) this.add(ride);
  }

  /** With every ride waiting again. */
  afresh(): RideList {
    return new RideList(this.asked);
  }

  add(ride: Ride): void {
    this.asked.push(ride);
    const dropped = this.entries.filter(({ stage }) => stage === "done").slice(0, -KEPT_DONE);
    this.entries = [...this.entries.filter((entry) => !dropped.includes(entry)), { ride, stage: "waiting" }];
  }

  /** For a new trip. A passenger who is on board is taken on from `here`. */
  takeUnserved(here: string): Ride[] {
    this.entries = this.entries.map(({ ride, stage }) => {
      if (stage === "done") return { ride, stage };
      return { ride: stage === "aboard" ? { ...ride, from: here, at: 0 } : ride, stage: "waiting" };
    });
    return this.entries.filter(({ stage }) => stage === "waiting").map(({ ride }) => ride);
  }

  rename(renamed: (place: string) => string): void {
    const mended = (ride: Ride): Ride => ({ ...ride, from: renamed(ride.from), to: renamed(ride.to) });
    this.entries = this.entries.map(({ ride, stage }) => ({ ride: mended(ride), stage }));
    this.asked = this.asked.map(mended);
  }

  /** Where the first ride that is left takes a robot that stands `here`. */
  nextStop(here: Crossing, lot: Lot): Crossing | undefined {
    const { ends, stage } = this.views(lot).find((it) => it.stage !== "done") ?? {};
    return ends && (stage === "aboard" || isSameCrossing(ends.from, here) ? ends.to : ends.from);
  }

  get hasUnserved(): boolean {
    return this.entries.some(({ stage }) => stage !== "done");
  }

  hear(event: TripEvent): void {
    if (event.kind !== "ride" && event.kind !== "pickUp" && event.kind !== "dropOff") return;
    const [before, after] = STEPS[event.kind];
    const entry = this.entries.find(
      ({ ride, stage }) => stage === before && ride.from === event.from && ride.to === event.to,
    );
    if (entry) entry.stage = after;
  }

  views(lot: Lot): RideView[] {
    return this.entries.map(({ ride, stage }) => ({ from: ride.from, to: ride.to, stage, ends: endsOf(ride, lot) }));
  }
}

function endsOf(ride: Ride, lot: Lot): RideView["ends"] {
  try {
    const { from, to } = parseRide(ride, lot);
    return { from, to };
  } catch (error) {
    // Go names the cause.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
