// The rides of a trip, from falling due to being served, and the robots that are free to take them.
import { fewestRoads } from "../planning/planners.js";
import type { Crossing } from "../world/grid.js";
import { type Lot, type LotRide, parseRide } from "../world/lot.js";
import type { Dispatcher, Offer } from "./dispatcher.js";
import type { EmitEvent } from "./events.js";
import { ShiftError } from "./failures.js";
import type { RideQueue } from "./rides.js";

/** Of the rides that are due, only so many are offered, or a long queue would hold up the polls. */
const OFFERED_RIDES = 100;

/** Times are in seconds from the start of the trip, and absent for what has not happened. */
export interface RideRecord {
  readonly from: string;
  readonly to: string;
  readonly due: number;
  /** The one that has taken it, from 1. */
  readonly robot?: number;
  readonly setOut?: number;
  readonly pickedUp?: number;
  readonly droppedOff?: number;
  /** Why a fleet has given it up. */
  readonly reason?: string;
}

export const secondsOf = (ms: number): number => Math.round(ms / 10) / 100;

export interface PooledRide extends LotRide {
  record: RideRecord;
  /** The robots that have found no way to its pick-up. */
  readonly triedBy: Set<number>;
}

export interface PoolSetting {
  readonly queue: RideQueue | undefined;
  readonly dispatcher: Dispatcher;
  readonly emit: EmitEvent;
  elapsedMs(): number;
  placeOf(robot: number): Crossing;
  /** The lot as it can still be driven. */
  openLot(): Lot;
}

export class RidePool {
  private readonly begun: PooledRide[] = [];
  private readonly pending: PooledRide[];
  /** By robot, the ride that it has been given. */
  private readonly given = new Map<number, PooledRide>();
  /** The robots that are still in the shift. */
  private readonly robots: Set<number>;
  private known: { readonly lot: Lot; readonly roads: Map<string, number> } | undefined;

  /** `aboard` has, by robot, a ride whose passenger an earlier trip has picked up. */
  constructor(
    private readonly lot: Lot,
    private readonly setting: PoolSetting,
    aboard: readonly (LotRide | undefined)[],
  ) {
    this.robots = new Set(lot.robots.keys());
    this.pending = lot.rides.map((ride) => pooled(ride, 0));
    for (const [robot, ride] of aboard.entries())
      if (ride) this.give(pooled(ride, 0), robot, { setOut: 0, pickedUp: 0 });
  }

  /** No ride is under way, or is known of. */
  get isEmpty(): boolean {
    return this.collect().length === 0 && this.given.size === 0;
  }

  get isDone(): boolean {
    return this.isExhausted && this.given.size === 0;
  }

  /** No ride will come after those that are under way. */
  get isExhausted(): boolean {
    return this.collect().length === 0 && (this.setting.queue?.isDone ?? true);
  }

  /** Those that have been given out, or given up. */
  get begunCount(): number {
    return this.begun.length;
  }

  get isAnyUnderWay(): boolean {
    return this.given.size > 0;
  }

  /** Every ride so far, served or not. */
  records(): RideRecord[] {
    return [...this.begun, ...this.collect()].map(({ record }) => record);
  }

  /** The robot's ride, if it has one or is given one now. */
  rideOf(robot: number): PooledRide | undefined {
    while (!this.given.has(robot) && this.dispatch());
    return this.given.get(robot);
  }

  /** The robot is free again. */
  finish(robot: number): void {
    this.given.delete(robot);
  }

  /** A ride whose passenger still waits goes to the head of the queue, for the other robots. */
  giveUp(robot: number, reason: string | undefined): void {
    const ride = this.given.get(robot);
    this.given.delete(robot);
    if (!ride || ride.record.droppedOff !== undefined) return;
    if (ride.record.pickedUp !== undefined) {
      ride.record = { ...ride.record, reason };
      return;
    }
    const { from, to, due } = ride.record;
    ride.record = { from, to, due, ...(reason !== undefined && { reason }) };
    ride.triedBy.add(robot);
    this.begun.splice(this.begun.indexOf(ride), 1);
    this.pending.unshift(ride);
  }

  retire(robot: number): void {
    this.robots.delete(robot);
    const isAboard = this.given.get(robot)?.record.pickedUp !== undefined;
    this.giveUp(robot, isAboard ? `Robot ${robot + 1} has dropped out, with the passenger on board.` : undefined);
  }

  /** Gives whether a ride has been given out, or given up. */
  private dispatch(): boolean {
    const nowMs = this.setting.elapsedMs();
    const due = this.collect().filter(({ atMs }) => atMs <= nowMs);
    const rides = new Map<Offer, PooledRide>();
    for (const ride of due.slice(0, OFFERED_RIDES)) {
      const able = [...this.robots].filter((robot) => this.canServe(robot, ride));
      if (able.length === 0) return this.drop(ride);
      for (const robot of able) if (!this.given.has(robot)) rides.set(this.offerOf(ride, robot, nowMs), ride);
    }
    const chosen = rides.size > 0 ? this.setting.dispatcher([...rides.keys()]) : undefined;
    if (chosen === undefined) return false;
    const ride = rides.get(chosen);
    if (!ride) throw new ShiftError("The dispatcher has picked none of its offers. Return one of them, or undefined.");
    this.pending.splice(this.pending.indexOf(ride), 1);
    this.give(ride, chosen.robot - 1, { setOut: secondsOf(nowMs) });
    return true;
  }

  private offerOf({ ride, from, atMs }: PooledRide, robot: number, nowMs: number): Offer {
    const roadsTo = (): number => this.roads(this.setting.placeOf(robot), from);
    return {
      ride,
      robot: robot + 1,
      waitedSeconds: secondsOf(nowMs - atMs),
      // On a large map a search is slow, and a dispatcher may look at few of its offers.
      get roads(): number {
        return roadsTo();
      },
    };
  }

  /** A lone robot tries each ride, and ends its trip at one that has no way. */
  private canServe(robot: number, { from, to, triedBy }: PooledRide): boolean {
    if (this.lot.robots.length === 1) return true;
    return !triedBy.has(robot) && Number.isFinite(this.roads(from, to) + this.roads(this.setting.placeOf(robot), from));
  }

  private roads(from: Crossing, to: Crossing): number {
    const lot = this.setting.openLot();
    if (this.known?.lot !== lot) this.known = { lot, roads: new Map() };
    const key = `${from}:${to}`;
    const roads = this.known.roads.get(key) ?? fewestRoads(lot, from, to) ?? Number.POSITIVE_INFINITY;
    this.known.roads.set(key, roads);
    return roads;
  }

  private give(ride: PooledRide, robot: number, times: Partial<RideRecord>): void {
    const { from, to, due } = ride.record;
    ride.record = { from, to, due, robot: robot + 1, ...times };
    this.begun.push(ride);
    this.given.set(robot, ride);
  }

  private drop(ride: PooledRide): true {
    const { reason = "No robot that is left has a way to both of its ends." } = ride.record;
    ride.record = { ...ride.record, reason };
    this.setting.emit({ kind: "unserved", from: ride.record.from, to: ride.record.to, reason });
    this.begun.push(...this.pending.splice(this.pending.indexOf(ride), 1));
    return true;
  }

  private collect(): readonly PooledRide[] {
    const { queue, elapsedMs } = this.setting;
    for (const ride of queue?.takeAll() ?? []) this.pending.push(pooled(parseRide(ride, this.lot), elapsedMs()));
    return this.pending;
  }
}

function pooled(given: LotRide, addedMs: number): PooledRide {
  // A dispatcher tells rides apart by identity, and one object may have been added twice.
  const ride = { ...given.ride };
  const atMs = Math.max(given.atMs, addedMs);
  return { ...given, ride, atMs, record: { from: ride.from, to: ride.to, due: secondsOf(atMs) }, triedBy: new Set() };
}
