// The flaws that `floor: ordinary` stands for: some of each kind, placed by the seed.

import type { Random } from "../../../common/random.js";
import { type Box, boxAt, type Interval, offset, type Point, type Pose } from "../../geometry/plane.js";
import { boundsOf } from "../../geometry/shapes.js";
import { ALWAYS, type Closure } from "../../world/closures.js";
import type { Light, Patch } from "../../world/flaws.js";
import type { RobotFlaws } from "../../world/robots.js";

export const ORDINARY = {
  crookedMm: 15,
  carPercent: [30, 70],
  /** The mean length of tape from one mark to the next. */
  markEveryMm: 5000,
  markRadius: [10, 30],
  markAsideMm: [-25, 25],
  markStrength: [0.5, 1],
  wornEveryMm: 5000,
  wornLength: [15, 40],
  slopeRaw: [-70, 70],
  poolRaw: [-40, 40],
  poolRadius: [200, 500],
  shadowRaw: [30, 60],
  changeMs: [500, 2000],
  changeEveryMs: [20_000, 40_000],
  holdMs: [1000, 2000],
  holdEveryMs: [40_000, 80_000],
  fade: [0.05, 0.15],
  fadeMs: 60_000,
  viewMm: [5, 10],
} as const;

export const pick = (random: Random, [least, most]: Interval): number => least + random() * (most - least);

/** Spots along the tape, each facing along it. */
function spotsOn(tape: readonly Box[], everyMm: number, random: Random): Pose[] {
  const spots: Pose[] = [];
  let aheadMm = random() * everyMm;
  for (const { x, y, cos, sin, halfLength } of tape) {
    for (; aheadMm < 2 * halfLength; aheadMm += pick(random, [0.2 * everyMm, 1.8 * everyMm]))
      spots.push(offset({ x, y, angle: Math.atan2(sin, cos) }, aheadMm - halfLength, 0));
    aheadMm -= 2 * halfLength;
  }
  return spots;
}

export function ordinaryMarks(tape: readonly Box[], random: Random): Patch[] {
  return spotsOn(tape, ORDINARY.markEveryMm, random).map((spot) => {
    const { x, y } = offset(spot, 0, pick(random, ORDINARY.markAsideMm));
    const radius = pick(random, ORDINARY.markRadius);
    return { shape: { x, y, radius }, strength: pick(random, ORDINARY.markStrength) };
  });
}

export function ordinaryWear(tape: readonly Box[], random: Random): Patch[] {
  const widest = tape.reduce((most, { halfWidth }) => Math.max(most, 2 * halfWidth), 0);
  return spotsOn(tape, ORDINARY.wornEveryMm, random).map((spot) => ({
    shape: boxAt(spot, pick(random, ORDINARY.wornLength), widest + 2),
    strength: 1,
  }));
}

function recurring(lastsMs: Interval, periodMs: Interval, random: Random): Closure {
  const everyMs = pick(random, periodMs);
  const fromMs = random() * everyMs;
  return { fromMs, untilMs: fromMs + pick(random, lastsMs), everyMs };
}

/** A slope and a pool of light over the tape, and a shadow and a glare that come and go everywhere. */
export function ordinaryLights(tape: readonly Box[], random: Random): Light[] {
  if (tape.length === 0) return [];
  const { west, south, east, north } = boundsOf(tape);
  const from: Point = { x: west, y: south };
  const to: Point = { x: east + 1, y: north + 1 };
  const radius = pick(random, ORDINARY.poolRadius);
  const pool = { x: pick(random, [from.x, to.x]), y: pick(random, [from.y, to.y]), radius };
  const passing = (sign: number): Light => ({
    raw: sign * pick(random, ORDINARY.shadowRaw),
    schedule: recurring(ORDINARY.changeMs, ORDINARY.changeEveryMs, random),
  });
  return [
    { raw: pick(random, ORDINARY.slopeRaw), schedule: ALWAYS, slope: { from, to } },
    { raw: pick(random, ORDINARY.poolRaw), schedule: ALWAYS, area: { shape: pool, blur: 2 * radius } },
    passing(1),
    passing(-1),
  ];
}

export function ordinaryRobot(random: Random): Required<Omit<RobotFlaws, "outages">> {
  return {
    holds: [recurring(ORDINARY.holdMs, ORDINARY.holdEveryMs, random)],
    battery: { fade: pick(random, ORDINARY.fade), overMs: ORDINARY.fadeMs },
    viewMm: pick(random, ORDINARY.viewMm),
  };
}
