// A plan that grows by one goal at a time. It is whole after each: every route ends where its vehicle can stay.
import { FOR_EVER } from "../../world/closures.js";
import { crossingNumber } from "../../world/grid.js";
import { movesThrough } from "./joint-search.js";
import { driveOn, type Goal, type Mover } from "./movers.js";
import { beside } from "./reach.js";
import { type Effort, routeToGoal, routeToRest, type Surroundings } from "./safe-intervals.js";
import { shuntThrough } from "./shunting.js";
import { type Booking, NOBODY, Timetable, UNBOOKED, type Visit } from "./timetable.js";

/** The time, in roads, that a parked vehicle is given to make way, each time that it has failed to. */
const GRACES: readonly number[] = [0, 1, 4, FOR_EVER];
const MAX_ATTEMPTS = 8;
/** The longest chain of vehicles that each make way for the one before. */
const MAX_PUSHES = 4;

export class Draft {
  private readonly timetable: Timetable = new Timetable();

  constructor(
    private readonly movers: readonly Mover[],
    private readonly effort: Effort,
  ) {
    for (const { vehicle, grid } of movers) {
      for (const { crossing, untilMs } of vehicle.leaving)
        this.timetable.hold(crossingNumber(grid, crossing), { vehicle: NOBODY, fromMs: -FOR_EVER, untilMs });
    }
    for (const { index, start } of movers) this.timetable.book(index, { visits: [start], endMs: FOR_EVER });
  }

  /** By vehicle. */
  get bookings(): readonly Booking[] {
    return this.timetable.bookings;
  }

  /** Routes a vehicle around the routes so far, and sends parked ones out of its way. It changes nothing if it fails. */
  route(mover: Mover, goal: Goal, limit: number): boolean {
    const { timetable } = this;
    const { mark } = timetable;
    const failures = new Map<number, number>();
    const around = this.surroundings((vehicle) => GRACES[failures.get(vehicle) ?? 0]);
    for (let attempt = 0; attempt < MAX_ATTEMPTS && (attempt === 0 || this.effort.spent < limit); attempt++) {
      timetable.book(mover.index, UNBOOKED);
      const booking = routeToGoal(mover, goal, around);
      const stuck = booking && this.push(mover.index, booking, around, []);
      if (stuck === NOBODY) return true;
      timetable.goBackTo(mark);
      if (stuck === undefined) break;
      failures.set(stuck, (failures.get(stuck) ?? 0) + 1);
    }
    return false;
  }

  /** Gets a vehicle to its goal by moves of any vehicles, which follow the routes so far. */
  force(mover: Mover, goal: Goal, limit: number): boolean {
    const { timetable, movers } = this;
    const ends = movers.map(({ index }) => this.endOf(index).crossing);
    const moves =
      movesThrough(movers, ends, mover, goal, this.effort, limit) ??
      shuntThrough(movers, ends, mover, goal, this.effort);
    if (!moves) return false;
    const routes = this.bookings.map(({ visits }) => [...visits]);
    const leftMs = new Map<number, number>();
    for (const { vehicle, heading } of moves) {
      const from = routes[vehicle][routes[vehicle].length - 1];
      const to = beside(mover.grid, from.crossing, heading);
      const freeMs = leftMs.get(to) ?? Math.max(...timetable.holdsOn(to).map(({ untilMs }) => untilMs));
      const visit = driveOn(movers[vehicle], from, heading, freeMs);
      if (visit.arriveMs === FOR_EVER) return false;
      leftMs.set(from.crossing, visit.arriveMs);
      routes[vehicle].push(visit);
    }
    for (const [vehicle, visits] of routes.entries()) {
      const booking = this.bookings[vehicle];
      if (vehicle !== mover.index && visits.length > booking.visits.length)
        timetable.book(vehicle, { ...booking, visits });
    }
    const visits = routes[mover.index];
    const goalIndex = visits.length - 1;
    visits[goalIndex] = { ...visits[goalIndex], readyMs: visits[goalIndex].arriveMs + mover.vehicle.standMs };
    timetable.book(mover.index, { visits, goalIndex, endMs: FOR_EVER });
    return true;
  }

  /** Takes a quicker way to the goal if one has opened, and disturbs nobody. */
  hasten(mover: Mover, goal: Goal): void {
    const before = this.bookings[mover.index];
    this.timetable.book(mover.index, UNBOOKED);
    const found = routeToGoal(mover, goal, this.surroundings());
    this.timetable.book(mover.index, found && arrivalOf(found) <= arrivalOf(before) ? found : before);
  }

  /** Drops the moves that made way for a route which has changed since. */
  settle(vehicle: number): void {
    const before = this.bookings[vehicle];
    if (before.visits.length - 1 === (before.goalIndex ?? 0)) return;
    const found = this.wayOut(vehicle, before, this.surroundings());
    this.timetable.book(vehicle, found && found.visits.length <= before.visits.length ? found : before);
  }

  /** Books a route, and a way out for each vehicle that is parked on it. It gives one that has none, or `NOBODY`. */
  private push(vehicle: number, booking: Booking, around: Surroundings, pushers: readonly number[]): number {
    const { timetable } = this;
    const pushed: number[] = [];
    for (const { crossing, enterMs } of booking.visits) {
      const parked = timetable.parkedOn(crossing);
      if (parked === NOBODY || this.endOf(parked).enterMs >= enterMs) continue;
      pushed.push(parked);
      timetable.book(parked, { ...this.bookings[parked], endMs: around.clearsMs(parked) });
    }
    timetable.book(vehicle, booking);
    return pushed.find((it) => !this.makeWay(it, around, [...pushers, vehicle])) ?? NOBODY;
  }

  private makeWay(vehicle: number, around: Surroundings, pushers: readonly number[]): boolean {
    const before = this.bookings[vehicle];
    const clearsMs = (other: number): number => (pushers.includes(other) ? FOR_EVER : around.clearsMs(other));
    const booking =
      this.wayOut(vehicle, before, this.surroundings()) ??
      (pushers.length < MAX_PUSHES ? this.wayOut(vehicle, before, { ...around, clearsMs }) : undefined);
    return booking !== undefined && this.push(vehicle, booking, around, pushers) === NOBODY;
  }

  /** The route with a new part after its goal. It leaves the vehicle unbooked. */
  private wayOut(vehicle: number, booking: Booking, around: Surroundings): Booking | undefined {
    const { visits, goalIndex } = booking;
    const kept = goalIndex ?? 0;
    if (this.bookings[vehicle] !== UNBOOKED) this.timetable.book(vehicle, UNBOOKED);
    const rest = routeToRest(this.movers[vehicle], visits[kept], around);
    return rest && { visits: [...visits.slice(0, kept), ...rest], goalIndex, endMs: FOR_EVER };
  }

  /** By default, parked vehicles stay. */
  private surroundings(graceOf: (vehicle: number) => number = () => FOR_EVER): Surroundings {
    const clearsMs = (vehicle: number): number => {
      const { road, turn } = this.movers[vehicle].vehicle.costs;
      return this.endOf(vehicle).readyMs + 2 * turn + (1 + graceOf(vehicle)) * road;
    };
    return { timetable: this.timetable, effort: this.effort, clearsMs };
  }

  private endOf(vehicle: number): Visit {
    const { visits } = this.bookings[vehicle];
    return visits[visits.length - 1];
  }
}

/** `FOR_EVER` if the route has no goal. */
export function arrivalOf({ visits, goalIndex }: Booking): number {
  return goalIndex === undefined ? FOR_EVER : visits[goalIndex].arriveMs;
}
