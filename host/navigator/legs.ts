// Times the robot's legs from its reports. A leg is all that it does between two stops.
import type { Interval } from "../geometry/plane.js";
import { type Costs, QUARTER_TURNS } from "../planning/planner.js";
import type { Crossing } from "../world/grid.js";

export interface Leg {
  /** The last crossing before it, as an index into the route. */
  readonly fromIndex: number;
  readonly to: Crossing;
  readonly quartersLeft: number;
  /** From an obstacle to the crossing before it. */
  readonly isReturn: boolean;
  /** The robot has said that it lost time. */
  readonly isDelayed: boolean;
  /** Absent while the robot is on it. */
  readonly end?: LegEnd;
  /** A report says only that something has happened since the one before, so the time is known as an interval. */
  readonly ms: Interval;
}

export type LegEnd = "crossing" | "bump";

/** A leg's time is uncertain by one poll, which the check's slack covers. Only a silence leaves an interval. */
const POLL_MS = 110;
/** One leg makes the costs at most this much higher, since a hand may have held the robot. */
const MOST_SLOWING = 1.25;

export class LegLog {
  readonly legs: Leg[] = [];
  /** The interval in which the latest report's event can have happened. */
  private eventMs: Interval = [0, 0];
  private reportMs: number = 0;
  private beganMs: Interval = [0, 0];

  /** Call it for each report, before beginning or ending a leg for that report. */
  noteReport(askedMs: number, nowMs: number): void {
    this.eventMs = [this.reportMs, nowMs];
    // A brick that is asked again repeats its reply, so a report that took several tries may be from the first.
    this.reportMs = Math.min(askedMs + POLL_MS, nowMs);
  }

  begin(leg: Pick<Leg, "fromIndex" | "to" | "quartersLeft" | "isReturn">): void {
    this.legs.push({ ...leg, isDelayed: false, ms: [0, Number.POSITIVE_INFINITY] });
    this.beganMs = this.eventMs;
  }

  extend(isDelayed: boolean): void {
    const soFarMs = this.reportMs - this.beganMs[1];
    this.amend({ ms: [soFarMs, Number.POSITIVE_INFINITY], ...(isDelayed && { isDelayed }) });
  }

  end(end: LegEnd): void {
    const { eventMs, beganMs } = this;
    const least = Math.max(0, eventMs[0] - beganMs[1]);
    const most = eventMs[1] - beganMs[0];
    const trimMs = Math.min(POLL_MS, (most - least) / 2);
    this.amend({ end, ms: [least + trimMs, most - trimMs] });
  }

  private amend(change: Partial<Leg>): void {
    const leg = this.legs.at(-1);
    if (leg && !leg.end) this.legs[this.legs.length - 1] = { ...leg, ...change };
  }
}

/** Moves the costs half way towards what a leg has taken, if that was an ordinary one and is known closely. */
export function learntCosts(costs: Costs, { ms: [least, most], isReturn, isDelayed, quartersLeft }: Leg): Costs {
  const plannedMs = costs.road + costs.turn * QUARTER_TURNS[quartersLeft];
  if (isReturn || isDelayed || most - least > plannedMs / 2) return costs;
  const factor = Math.min((least + most) / 4 / plannedMs + 0.5, MOST_SLOWING);
  const scaled = (ms: number): number => Math.round(factor * ms);
  return { road: scaled(costs.road), turn: scaled(costs.turn), exposed: scaled(costs.exposed) };
}
