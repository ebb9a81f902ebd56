// The routes of a plan in the making, and who holds each crossing when. Changes can be taken back.
import { FOR_EVER } from "../../world/closures.js";

export interface Visit {
  readonly crossing: number;
  readonly heading: number;
  /** When the vehicle sets off for this crossing. */
  readonly enterMs: number;
  readonly arriveMs: number;
  /** It is later than `arriveMs` at a goal. */
  readonly readyMs: number;
}

export interface Booking {
  readonly visits: readonly Visit[];
  readonly goalIndex?: number;
  /** Until when it holds its last crossing. That is `FOR_EVER`, except while it is being sent elsewhere. */
  readonly endMs: number;
}

export interface Hold {
  /** `NOBODY` for one that no route can change. */
  readonly vehicle: number;
  readonly fromMs: number;
  readonly untilMs: number;
}

export const NOBODY = -1;
export const UNBOOKED: Booking = { visits: [], endMs: FOR_EVER };
const NO_HOLDS: readonly Hold[] = [];

export class Timetable {
  readonly bookings: Booking[] = [];
  private readonly holds: Map<number, Hold[]> = new Map();
  private readonly journal: { readonly vehicle: number; readonly before: Booking }[] = [];

  /** A moment to go back to. */
  get mark(): number {
    return this.journal.length;
  }

  /** In order of time. */
  holdsOn(crossing: number): readonly Hold[] {
    return this.holds.get(crossing) ?? NO_HOLDS;
  }

  /** The vehicle that stays on a crossing for good, or `NOBODY`. */
  parkedOn(crossing: number): number {
    const last = this.holdsOn(crossing).at(-1);
    return last?.untilMs === FOR_EVER ? last.vehicle : NOBODY;
  }

  hold(crossing: number, hold: Hold): void {
    const holds = this.holds.get(crossing) ?? [];
    this.holds.set(crossing, holds);
    holds.splice(holds.findLastIndex(({ fromMs }) => fromMs <= hold.fromMs) + 1, 0, hold);
  }

  book(vehicle: number, booking: Booking): void {
    this.journal.push({ vehicle, before: this.bookings[vehicle] ?? UNBOOKED });
    this.replace(vehicle, booking);
  }

  goBackTo(mark: number): void {
    for (const { vehicle, before } of this.journal.splice(mark).reverse()) this.replace(vehicle, before);
  }

  private replace(vehicle: number, booking: Booking): void {
    for (const { crossing } of this.bookings[vehicle]?.visits ?? []) {
      const holds = this.holds.get(crossing) ?? [];
      const index = holds.findIndex((hold) => hold.vehicle === vehicle);
      holds.splice(index, 1);
    }
    this.bookings[vehicle] = booking;
    const { visits, endMs } = booking;
    for (const [index, { crossing, enterMs }] of visits.entries())
      this.hold(crossing, { vehicle, fromMs: enterMs, untilMs: visits[index + 1]?.arriveMs ?? endMs });
  }
}
