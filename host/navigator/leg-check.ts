// Checks the robot's count of crossings against the times that its legs took.
// Each leg allows an interval of paces, and legs that follow each other must have a pace in common.
// A pace is a time over the reference robot's. A length is in roads, with a turn as the share of one that it takes.

import type { Interval } from "../geometry/plane.js";
import { costsOf } from "../planning/costs.js";
import { QUARTER_TURNS } from "../planning/planner.js";
import { type Lot, REFERENCE_GRID } from "../world/lot.js";
import type { Leg } from "./legs.js";
import { paceOf } from "./settings.js";

/** What a kind of program may take, as measured in simulation on tape that is up to 20 mm crooked. */
interface Tolerance {
  readonly road: Interval;
  /** The shares of its planned time that a turn may take, at a given pace. */
  readonly turn: (pace: number) => Interval;
  readonly quickestPace: number;
}

/** A program that only counts crossings is held to less than a quarter turn. If it is fast, it overshoots lines. */
const COUNTING: Tolerance = {
  road: [0.94, 1.06],
  turn: (pace) => {
    const haste = Math.min(Math.max(0.95 - pace, 0), 0.35);
    return [0.8 + haste, 0.8 + 3.3 * haste];
  },
  quickestPace: 0.57,
};
/** The packaged AGV slows down for crossings and turns if it is fast, and drives on to make sure of an early crossing. */
const SELF_CHECKING: Tolerance = { road: [0.8, 1.25], turn: () => [0.5, 3], quickestPace: 0 };

/** A hand may hold the robot for this share of a road. Any longer, and it may have missed a crossing. */
const LONGEST_HOLD = 0.6;
/** Fresh batteries make a robot quicker than it was when it was calibrated. */
const QUICKEST_OF_CALIBRATED = 0.75;
/** Batteries fade, so only this many legs in a row have to agree. */
const LEGS_COMPARED = 4;
/** Backing off from an obstacle and turning round there, in quarter turns. */
const TURNING_BACK: Interval = [0.5, 3.5];

export interface LegAnomaly {
  readonly leg: Leg;
  readonly why: "short" | "long" | "fast";
  /** The earliest leg that may be the one at fault. */
  readonly since: Leg;
}

const ANY: Interval = [0, Number.POSITIVE_INFINITY];
const plus = (one: Interval, other: Interval): Interval => [one[0] + other[0], one[1] + other[1]];
const minus = (one: Interval, other: Interval): Interval => [one[0] - other[1], one[1] - other[0]];
const intersection = (intervals: readonly Interval[]): Interval => [
  Math.max(...intervals.map(([least]) => least)),
  Math.min(...intervals.map(([, most]) => most)),
];
const isEmpty = ([least, most]: Interval): boolean => least > most;
const overlap = (intervals: readonly Interval[]): boolean => !isEmpty(intersection(intervals));
const isWholeRoad = ({ end, isReturn }: Leg): boolean => end === "crossing" && !isReturn;

export class LegCheck {
  private readonly roadMs: number;
  /** A quarter turn, in roads. */
  private readonly quarter: number;
  /** Crooked tape and late reports weigh more on a short road. */
  private readonly shortness: number;
  private readonly quickestCalibrated: number;

  constructor(
    { spacing, robots: [robot] }: Pick<Lot, "spacing" | "robots">,
    private readonly checksItself: () => boolean,
  ) {
    const { road, turn } = costsOf({ spacing, robots: [{ ...robot, calibration: {} }] });
    this.roadMs = road;
    this.quarter = turn / road;
    this.shortness = Math.max(1, REFERENCE_GRID.spacing / spacing);
    this.quickestCalibrated = robot.calibration.speed ? (QUICKEST_OF_CALIBRATED * paceOf(robot.calibration)) / 100 : 0;
  }

  /** Finds a time that does not fit among the latest legs. With `isOver`, no later leg will confirm the last. */
  findAnomaly(legs: readonly Leg[], isOver: boolean): LegAnomaly | undefined {
    const latest = legs.slice(firstCompared(legs));
    const paces = latest.map((leg, index) => this.pacesOf(leg, legs[legs.length - latest.length + index - 1]));
    const last = latest.length - 1;
    if (last < 0) return undefined;
    const leg = latest[last];
    if (paces[last][1] < this.quickestCalibrated) return { leg, why: "short", since: leg };
    const isFast = isWholeRoad(leg) && paces[last][1] < this.tolerance.quickestPace;
    if (overlap(paces)) return isFast ? { leg, why: "fast", since: latest[0] } : undefined;
    if (!isFast && latest.some((_, index) => this.mayHaveBeenHeld(latest, paces, index, isOver))) return undefined;

    const odd = paces.findIndex((_, index) => !overlap(paces.slice(0, index + 1)));
    const isShort = paces[odd][1] < intersection(paces.slice(0, odd))[0];
    // Two short legs can be the halves of one road, so it takes three to put the blame on a long one.
    const isOutvoted = latest.slice(0, odd).filter(isWholeRoad).length >= (isShort ? 2 : 3);
    return { leg: latest[odd], why: isShort ? "short" : "long", since: latest[isOutvoted ? odd : 0] };
  }

  /** The first leg to doubt once the robot is lost after these. A lone leg fits any pace, so nothing confirms it. */
  firstUnproved(legs: readonly Leg[]): Leg | undefined {
    if (!this.checksItself() && legs.filter(isWholeRoad).length < 2) return legs[0];
    return this.findAnomaly(legs, true)?.since;
  }

  private get tolerance(): Tolerance {
    return this.checksItself() ? SELF_CHECKING : COUNTING;
  }

  /** Whether this leg's time fits the others' pace if someone held the robot for a moment. */
  private mayHaveBeenHeld(legs: readonly Leg[], paces: readonly Interval[], index: number, isOver: boolean): boolean {
    const leg = legs[index];
    const others = paces.filter((_, other) => other !== index);
    const [quickest, slowest] = intersection(others);
    if (quickest > slowest || paces[index][0] < slowest) return false;
    if (leg.ms[0] / (slowest * this.roadMs) > this.lengthOf(leg)[1] + LONGEST_HOLD) return false;
    if (this.checksItself() || !leg.end) return true;
    // A spin that skips a line takes as long as a hold does.
    if (leg.quartersLeft > 0) return false;
    // Only a later leg shows that the robot stood on a crossing, and not beyond one.
    const otherRoads = legs.filter((other) => other !== leg && isWholeRoad(other)).length;
    return !isOver || (otherRoads >= 2 && index < legs.length - 1);
  }

  private turnOf({ quartersLeft, ms }: Leg): Interval {
    const planned = QUARTER_TURNS[quartersLeft] * this.quarter;
    const [least, most] = this.tolerance.turn(ms[0] / (this.roadMs * (1 + planned)));
    return [least * planned, most * planned];
  }

  private lengthOf(leg: Leg): Interval {
    const [least, most] = this.tolerance.road.map((share) => 1 + (share - 1) * this.shortness);
    return plus([isWholeRoad(leg) ? least : 0, most], this.turnOf(leg));
  }

  private pacesOf(leg: Leg, previous: Leg | undefined): Interval {
    // A program that checks itself stops by itself, and says whether it has lost time only afterwards.
    if (this.checksItself() && (!isWholeRoad(leg) || previous?.isDelayed)) return ANY;
    if (leg.isReturn && previous) {
      // The way back from an obstacle is as long as the way there.
      const turned = QUARTER_TURNS[previous.quartersLeft];
      const [least, most] = minus(TURNING_BACK, [turned, turned]);
      const length: Interval = [least * this.quarter, most * this.quarter];
      return this.pacesFor(minus(leg.ms, previous.ms), length);
    }
    const [least, most] = this.pacesFor(leg.ms, this.lengthOf(leg));
    return [leg.isDelayed ? 0 : least, isWholeRoad(leg) ? most : ANY[1]];
  }

  private pacesFor(ms: Interval, length: Interval): Interval {
    return [ms[0] / (length[1] * this.roadMs), length[0] > 0 ? ms[1] / (length[0] * this.roadMs) : ANY[1]];
  }
}

/** Legs to and from obstacles say little of the pace, so they are compared as well but not counted. */
function firstCompared(legs: readonly Leg[]): number {
  let first = legs.length;
  let count = 0;
  while (first > 0 && count < LEGS_COMPARED && legs.length - first < 4 * LEGS_COMPARED)
    if (isWholeRoad(legs[--first])) count++;
  return first;
}
