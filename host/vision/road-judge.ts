// From what is found along one road to whether the robot can pass.
import type { Crossing } from "../world/grid.js";
import type { Finding } from "./findings.js";
import type { RoadState } from "./judge.js";
import { SLICE_MM, type Slice } from "./readings.js";
import { distanceFromPath, ROBOT_REACH_MM } from "./robot-cover.js";
import { DIMMEST } from "./scanner.js";
import { ZONE } from "./zones.js";

export interface RoadEvidence {
  readonly slices: readonly Slice[];
  readonly findings: readonly Finding[];
  /** At its two crossings. What the robot may cover counts as clear. */
  readonly ends: readonly Finding[];
  /** Whether nothing stands on either crossing, not even the robot. */
  readonly hasBareEnds: boolean;
}

/** Findings are counted in each stretch of a zone's length. */
const STRETCH = Math.round(ZONE.length / SLICE_MM);
/** Percentages of a stretch. A shorter gap in the tape may be a scuff or a glint. */
export const BLOCKING_SHARE = 40;
const DOUBTFUL_SHARE = { gap: 20, shade: 60 } as const;
const BESIDE_SHARE = 20;
/** A robot on the move may be further on than was last heard, so what starts this near its path may be its nose. */
const NOSE_REACH_MM = ROBOT_REACH_MM + 2 * SLICE_MM;

export class RoadJudge {
  /** The slice where something was seen that was not the robot. It still counts when the robot comes near. */
  private obstacleAt: number | undefined;

  constructor(private readonly spacing: number) {}

  /** The share is the most of any stretch whose tape is hidden, and `blockingShare` of it blocks the road. */
  judge(
    { slices, findings, ends, hasBareEnds }: RoadEvidence,
    robotPath: readonly Crossing[],
    blockingShare: number,
  ): { readonly state: RoadState; readonly share: number } {
    if (this.obstacleAt !== undefined && !isThing(findings[this.obstacleAt])) this.obstacleAt = undefined;
    const distanceAt = (index: number): number => distanceFromPath(slices[index], robotPath, this.spacing);
    const dimSlices = slices.reduce((count, { floor, tape }) => count + (floor < DIMMEST && tape < DIMMEST ? 1 : 0), 0);
    if (dimSlices > slices.length / 2) return { state: "unknown", share: 0 };
    if (findings.every(isClear) && ends.every(isClear)) return { state: "free", share: 0 };
    const seen = findings.map((it, index) => (isClear(it) || distanceAt(index) < ROBOT_REACH_MM ? "clear" : it));
    const share = worstShare(seen, (it) => it === "hidden");
    if (this.obstacleAt !== undefined && distanceAt(this.obstacleAt) < NOSE_REACH_MM)
      return { state: "blocked", share };

    if (share >= blockingShare || worstShare(seen, (it) => it === "beside") >= BESIDE_SHARE) {
      const things = [...seen.keys()].filter((index) => isThing(seen[index]));
      const mayBeRobot =
        robotPath.length > 1 &&
        this.obstacleAt === undefined &&
        things.some((index) => distanceAt(index) < NOSE_REACH_MM) &&
        things.every((index) => distanceAt(index) < 2 * ROBOT_REACH_MM);
      if (mayBeRobot) return { state: "unknown", share };
      if (hasBareEnds) this.obstacleAt = things[things.length >> 1];
      return { state: "blocked", share };
    }
    if (ends.some(isThing)) return { state: "blocked", share };
    const isDoubtful =
      ends.includes("doubtful") ||
      seen.includes("beside") ||
      share >= blockingShare * (DOUBTFUL_SHARE.gap / BLOCKING_SHARE) ||
      worstShare(seen, (it) => it !== "clear") >= Math.max(DOUBTFUL_SHARE.shade, blockingShare);
    return { state: isDoubtful ? "unknown" : "free", share };
  }
}

const isClear = (finding: Finding): boolean => finding === "clear";
const isThing = (finding: Finding): boolean => finding === "hidden" || finding === "beside";

function worstShare(findings: readonly Finding[], counts: (finding: Finding) => boolean): number {
  let count = 0;
  let most = 0;
  for (let index = 0; index < findings.length; index++) {
    if (counts(findings[index])) count++;
    if (index >= STRETCH && counts(findings[index - STRETCH])) count--;
    most = Math.max(most, count);
  }
  return (100 * most) / STRETCH;
}
