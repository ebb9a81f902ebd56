// When a road will be blocked, going by what the cameras have seen.
import { ALWAYS, type Closure, isClosedAt } from "../world/closures.js";
import type { RoadHistory } from "./road-history.js";

/** The wait for a car that may never leave. It is finite, so a robot with no other way drives up and waits. */
const PARKED_MS = 3_600_000;
/** A car that is overdue is expected to go in a moment. */
const MOMENT_MS = 1000;
/** A car that has stood this many times as long as any other before it is parked. */
const OVERSTAY = 1.5;

/** `staysMs` are those of the whole lot, for a road that has had none of its own. */
export function forecastFor(history: RoadHistory, staysMs: readonly number[], nowMs: number): readonly Closure[] {
  const until = (waitMs: number): Closure => ({ ...ALWAYS, untilMs: Math.round(nowMs + waitMs) });
  const { state, blockedSinceMs = nowMs } = history;
  const cycle = unbrokenCycle(history, nowMs);
  if (state !== "blocked") return cycle ?? [];
  if (cycle) return [until(MOMENT_MS / 4), ...cycle];
  const similarStaysMs = history.staysMs.length > 0 || !history.hasBeenFree ? history.staysMs : staysMs;
  return [until(expectedWaitMs(nowMs - blockedSinceMs, similarStaysMs))];
}

/** The road's cycle, unless the road has broken it: a car has not come, or has not gone. */
function unbrokenCycle({ cycle, state }: RoadHistory, nowMs: number): readonly Closure[] | undefined {
  if (!cycle || state === "unknown") return cycle?.closures;
  const fits = (atMs: number): boolean => cycle.closures.some((it) => isClosedAt(it, atMs)) === (state === "blocked");
  return [0, -1, 1].some((side) => fits(nowMs + side * cycle.toleranceMs)) ? cycle.closures : undefined;
}

function expectedWaitMs(stoodMs: number, staysMs: readonly number[]): number {
  const longer = staysMs.filter((stayMs) => stayMs * OVERSTAY > stoodMs);
  if (longer.length === 0) return PARKED_MS;
  const meanMs = longer.reduce((sum, stayMs) => sum + stayMs) / longer.length;
  return Math.max(MOMENT_MS, meanMs - stoodMs);
}
