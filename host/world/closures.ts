// The times during which a road is blocked.

/** From `fromMs` until just before `untilMs`, and the same again every `everyMs` if that is given. */
export interface Closure {
  readonly fromMs: number;
  readonly untilMs: number;
  readonly everyMs?: number;
}

/** By road number. */
export type Closures = ReadonlyMap<number, readonly Closure[]>;

export const FOR_EVER: number = Number.POSITIVE_INFINITY;
export const ALWAYS: Closure = { fromMs: Number.NEGATIVE_INFINITY, untilMs: FOR_EVER };
/** Closures that repeat may never leave a gap. One that has not come after so many of them counts as never. */
const MAX_WAITS = 1000;

/** The first occurrence of a closure that has not ended at `atMs`. */
export function nextOccurrence(closure: Closure, atMs: number): Closure | undefined {
  const { fromMs, untilMs, everyMs } = closure;
  if (atMs < untilMs) return closure;
  if (everyMs === undefined) return undefined;
  const periods = Math.floor((atMs - untilMs) / everyMs) + 1;
  // With fractions of a millisecond, rounding can give the occurrence that has just ended.
  const shiftMs = everyMs * (untilMs + everyMs * periods > atMs ? periods : periods + 1);
  return { fromMs: fromMs + shiftMs, untilMs: untilMs + shiftMs };
}

export function isClosedAt(closure: Closure, atMs: number): boolean {
  return (nextOccurrence(closure, atMs)?.fromMs ?? FOR_EVER) <= atMs;
}

/** The roads that are closed at a moment, as if they stayed so. */
export function closedAt(closures: Closures, atMs: number): Closures {
  const closed = new Map<number, readonly Closure[]>();
  for (const [road, times] of closures) if (times.some((it) => isClosedAt(it, atMs))) closed.set(road, [ALWAYS]);
  return closed;
}

/** The first moment, from `readyMs` on, after which the road stays open for `neededMs`. */
export function firstGap(closures: readonly Closure[], readyMs: number, neededMs: number): number {
  let startMs = readyMs;
  for (let waits = 0; waits < MAX_WAITS && startMs < FOR_EVER; waits++) {
    const before = startMs;
    for (const closure of closures) {
      const occurrence = startMs < FOR_EVER ? nextOccurrence(closure, startMs) : undefined;
      if (occurrence && occurrence.fromMs < startMs + neededMs) startMs = occurrence.untilMs;
    }
    if (startMs === before) return startMs;
  }
  return FOR_EVER;
}
