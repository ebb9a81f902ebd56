// The rides that the page lists, from being asked for until they are done.
import type { TripEvent } from "../navigator/events.js";
import { type Crossing, isSameCrossing } from "../world/grid.js";
import type { Ride } from "../world/schema/world.js";
import type { RideView } from "./protocol.js";

const KEPT_DONE = 3;
const GIVEN_UP = { stage: "done", isGivenUp: true } as const;

export type EndsOf = (ride: Ride) => RideView["ends"];
type Entry = { readonly ride: Ride } & Pick<RideView, "stage" | "robot" | "isGivenUp">;

const isUnderWay = ({ stage }: Entry): boolean => stage === "fetching" || stage === "aboard";
const waiting = (ride: Ride): Entry => ({ ride, stage: "waiting" });

export class RideList {
  private entries: Entry[] = [];
  /** How long a fleet's earlier shifts have lasted. A ride's time counts from the first. */
  private pastMs: number = 0;

  constructor(rides: readonly Ride[]) {
    this.replace(rides);
  }

  /** All, as they were asked for. */
  get asked(): Ride[] {
    return this.entries.map(({ ride }) => ride);
  }

  get hasUnserved(): boolean {
    return this.entries.some(({ stage }) => stage !== "done");
  }

  /** When the last ride that is still waiting falls due. */
  get lastDueMs(): number {
    return this.entries.reduce(
      (last, { ride, stage }) => Math.max(last, stage === "waiting" ? this.dueMsOf(ride) : 0),
      0,
    );
  }

  /** The ride whose passenger this robot, from 0, has picked up and not yet dropped off. */
  aboard(robot: number): Ride | undefined {
    return this.entries.find((it) => it.stage === "aboard" && (it.robot ?? 1) === robot + 1)?.ride;
  }

  /** With every ride waiting again. */
  afresh(): RideList {
    return new RideList(this.asked);
  }

  add(ride: Ride): void {
    this.entries.push(waiting(ride));
  }

  /** Each ride keeps the stage of the one that it replaces. */
  replace(rides: readonly Ride[]): void {
    this.entries = rides.map((ride, index) => ({ ...(this.entries.at(index) ?? waiting(ride)), ride }));
  }

  /** Those that a new trip has to fetch, with their times counted from its start. */
  takeWaiting(): Ride[] {
    this.releaseFetched();
    const rides = this.entries.filter(({ stage }) => stage === "waiting").map(({ ride }) => ride);
    return rides.map((ride) => ({ ...ride, at: this.dueMsOf(ride) / 1000 }));
  }

  endShift(elapsedMs: number): void {
    this.pastMs += Math.round(elapsedMs);
    this.releaseFetched();
  }

  rename(renamed: (place: string) => string): void {
    this.replace(this.asked.map((ride) => ({ ...ride, from: renamed(ride.from), to: renamed(ride.to) })));
  }

  /** Where the first ride that is left takes a lone robot that stands `here`. */
  nextStop(here: Crossing, endsOf: EndsOf): Crossing | undefined {
    const aboard = this.aboard(0);
    const next = aboard ?? this.entries.find(({ stage }) => stage !== "done")?.ride;
    const ends = next && endsOf(next);
    return ends && (aboard || isSameCrossing(ends.from, here) ? ends.to : ends.from);
  }

  advance(event: TripEvent): void {
    const { kind, robot, atMs } = event;
    const { entries } = this;
    if (kind === "ride" || kind === "unserved") {
      const isMeant = ({ ride, stage }: Entry): boolean =>
        stage === "waiting" && ride.from === event.from && ride.to === event.to && this.dueMsOf(ride) <= atMs;
      const index = entries.findIndex(isMeant);
      const change = kind === "ride" ? ({ stage: "fetching", robot } as const) : GIVEN_UP;
      if (index >= 0) entries[index] = { ...entries[index], ...change };
    }
    if (kind !== "pickUp" && kind !== "dropOff" && kind !== "giveUp" && kind !== "out") return;
    const index = entries.findIndex((entry) => isUnderWay(entry) && entry.robot === robot);
    if (index < 0) return;
    const entry = entries[index];
    if (kind === "pickUp" || kind === "dropOff")
      entries[index] = { ...entry, stage: kind === "pickUp" ? "aboard" : "done" };
    else if (entry.stage === "fetching") entries[index] = waiting(entry.ride);
    // The passenger of a robot that is out stays on board, for the next shift.
    else if (kind === "giveUp") entries[index] = { ...entry, ...GIVEN_UP };
  }

  /** With `elapsedMs`, the rides that are not due yet say when they will be. */
  views(endsOf: EndsOf, elapsedMs: number = Number.POSITIVE_INFINITY): RideView[] {
    const hidden = new Set(this.entries.filter(({ stage }) => stage === "done").slice(0, -KEPT_DONE));
    const shown = this.entries.filter((entry) => !hidden.has(entry));
    return shown.map(({ ride, ...progress }) => ({
      ...{ from: ride.from, to: ride.to, ends: endsOf(ride), ...progress },
      dueMs: progress.stage === "waiting" && this.dueMsOf(ride) > elapsedMs ? this.dueMsOf(ride) : undefined,
    }));
  }

  private dueMsOf({ at = 0 }: Ride): number {
    return Math.max(0, Math.round(1000 * at) - this.pastMs);
  }

  private releaseFetched(): void {
    this.entries = this.entries.map((entry) => (entry.stage === "fetching" ? waiting(entry.ride) : entry));
  }
}

export function isSameRide(a: Ride, b: Ride): boolean {
  return a.from === b.from && a.to === b.to && a.at === b.at && a.boarding === b.boarding;
}
