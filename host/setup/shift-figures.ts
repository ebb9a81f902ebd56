// How well shifts have served their rides.
import { type Spread, spreadOf } from "../sim/runs/summary.js";
import type { JudgedTrip } from "./simulated-shift.js";

/** Times are in seconds. The figures of rides are absent if none was served. */
export interface ShiftFigures extends Pick<JudgedTrip, "arrived" | "reason" | "touched" | "seconds" | "bumps"> {
  readonly served: number;
  /** The mean from when a ride falls due until it is picked up. */
  readonly waitingTime?: number;
  readonly longestWait?: number;
  /** The mean from picking up to dropping off. */
  readonly rideTime?: number;
  /** From the shift's start to its last drop-off. */
  readonly ridesAnHour?: number;
}

export interface ShiftOutcome extends ShiftFigures {
  readonly seed: number;
}

export const MEASURES = ["waitingTime", "longestWait", "rideTime", "ridesAnHour", "seconds", "bumps"] as const;
export type Measure = (typeof MEASURES)[number];

/** Each spread is over the shifts that were completed, since one that broke off has served only its easy rides. */
export interface ShiftSummary extends Partial<Readonly<Record<Measure, Spread>>> {
  readonly runs: number;
  readonly completed: number;
  readonly failedSeeds: readonly number[];
}

const inHundredths = (value: number): number => Math.round(100 * value) / 100;

export function figuresOf({ arrived, reason, touched, seconds, bumps, rides = [] }: JudgedTrip): ShiftFigures {
  const served = rides.flatMap(({ due, pickedUp, droppedOff }) =>
    pickedUp === undefined || droppedOff === undefined ? [] : [{ due, pickedUp, droppedOff }],
  );
  const figures = { arrived, reason, touched, seconds, bumps, served: served.length };
  if (served.length === 0) return figures;
  const waits = spreadOf(served.map(({ due, pickedUp }) => pickedUp - due));
  const lastSeconds = spreadOf(served.map(({ droppedOff }) => droppedOff)).most;
  return {
    ...figures,
    waitingTime: inHundredths(waits.mean),
    longestWait: inHundredths(waits.most),
    rideTime: inHundredths(spreadOf(served.map(({ pickedUp, droppedOff }) => droppedOff - pickedUp)).mean),
    ridesAnHour: lastSeconds > 0 ? inHundredths((3600 * served.length) / lastSeconds) : undefined,
  };
}

export function summariseShifts(outcomes: readonly ShiftOutcome[]): ShiftSummary {
  const completed = outcomes.filter(({ arrived }) => arrived);
  const spreads = MEASURES.flatMap((measure) => {
    const values = completed.flatMap((outcome) => outcome[measure] ?? []);
    return values.length > 0 ? [[measure, spreadOf(values)] as const] : [];
  });
  const failedSeeds = outcomes.filter(({ arrived }) => !arrived).map(({ seed }) => seed);
  return { runs: outcomes.length, completed: completed.length, failedSeeds, ...Object.fromEntries(spreads) };
}
