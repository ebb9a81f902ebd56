// The rides that the page lists, from being asked for until they are done.
import type { TripEvent } from "../navigator/events.js";
import type { Ride } from "../planning/world-schema.js";
import type { RideView } from "./protocol.js";

const KEPT_DONE = 3;
const STEPS = { ride: ["waiting", "fetching"], pickUp: ["fetching", "aboard"], dropOff: ["aboard", "done"] } as const;

export class RideList {
  private entries: { readonly ride: Ride; stage: RideView["stage"] }[] = [];

  constructor(rides: readonly Ride[]) {
    for (const ride of rides) this.add(ride);
  }

  add(ride: Ride): void {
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
    this.entries = this.entries.map(({ ride, stage }) => ({
      ride: { ...ride, from: renamed(ride.from), to: renamed(ride.to) },
      stage,
    }));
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

  views(): RideView[] {
    return this.entries.map(({ ride: { from, to }, stage }) => ({ from, to, stage }));
  }
}
