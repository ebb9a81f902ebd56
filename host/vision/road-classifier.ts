// Decides from the detections along one road whether the robot can pass.
import type { Detection } from "./detections.js";
import type { RoadState } from "./frame-classifier.js";
import { SLICE_MM, type Slice } from "./levels.js";
import { distanceFromPaths, ROBOT_REACH_MM, type RobotPaths } from "./occlusion.js";
import { DIMMEST } from "./scanner.js";
import { ZONE } from "./zones.js";

export interface RoadEvidence {
  readonly slices: readonly Slice[];
  readonly detections: readonly Detection[];
  /** At its two crossings. What a robot may cover counts as clear. */
  readonly ends: readonly Detection[];
  /** Whether nothing stands on either crossing, not even a robot. */
  readonly hasBareEnds: boolean;
}

/** Detections are counted in each stretch of a zone's length. */
const STRETCH = Math.round(ZONE.length / SLICE_MM);
/** Percentages of a stretch. A shorter gap in the tape may be a scuff or a glint. */
export const BLOCKING_SHARE = 40;
const UNCERTAIN_SHARE = { gap: 20, shade: 60 } as const;
const BESIDE_SHARE = 20;
/** A robot on the move may be further on than was last heard, so what starts this near its path may be its nose. */
const NOSE_REACH_MM = ROBOT_REACH_MM + 2 * SLICE_MM;

export class RoadClassifier {
  /** The slice where something was seen that was not a robot. It still counts when a robot comes near. */
  private obstacleAt: number | undefined;

  constructor(private readonly spacing: number) {}

  /** The share is the most of any stretch whose tape is hidden, and `blockingShare` of it blocks the road. */
  classify(
    { slices, detections, ends, hasBareEnds }: RoadEvidence,
    robotPaths: RobotPaths,
    blockingShare: number,
  ): { readonly state: RoadState; readonly share: number } {
    if (this.obstacleAt !== undefined && !isObject(detections[this.obstacleAt])) this.obstacleAt = undefined;
    const distanceAt = (index: number): number => distanceFromPaths(slices[index], robotPaths, this.spacing);
    const dimSlices = slices.reduce((count, { floor, tape }) => count + (floor < DIMMEST && tape < DIMMEST ? 1 : 0), 0);
    if (dimSlices > slices.length / 2) return { state: "unknown", share: 0 };
    if (detections.every(isClear) && ends.every(isClear)) return { state: "free", share: 0 };
    const seen = detections.map((it, index) => (isClear(it) || distanceAt(index) < ROBOT_REACH_MM ? "clear" : it));
    const share = worstShare(seen, (it) => it === "hidden");
    if (this.obstacleAt !== undefined && distanceAt(this.obstacleAt) < NOSE_REACH_MM)
      return { state: "blocked", share };

    if (share >= blockingShare || worstShare(seen, (it) => it === "beside") >= BESIDE_SHARE) {
      const objects = [...seen.keys()].filter((index) => isObject(seen[index]));
      const moving = robotPaths.filter((path) => path.length > 1);
      const mayBeRobot =
        this.obstacleAt === undefined &&
        objects.some((index) => distanceFromPaths(slices[index], moving, this.spacing) < NOSE_REACH_MM) &&
        objects.every((index) => distanceAt(index) < 2 * ROBOT_REACH_MM);
      if (mayBeRobot) return { state: "unknown", share };
      if (hasBareEnds) this.obstacleAt = objects[objects.length >> 1];
      return { state: "blocked", share };
    }
    if (ends.some(isObject)) return { state: "blocked", share };
    const isUncertain =
      ends.includes("uncertain") ||
      seen.includes("beside") ||
      share >= blockingShare * (UNCERTAIN_SHARE.gap / BLOCKING_SHARE) ||
      worstShare(seen, (it) => it !== "clear") >= Math.max(UNCERTAIN_SHARE.shade, blockingShare);
    return { state: isUncertain ? "unknown" : "free", share };
  }
}

const isClear = (detection: Detection): boolean => detection === "clear";
const isObject = (detection: Detection): boolean => detection === "hidden" || detection === "beside";

function worstShare(detections: readonly Detection[], counts: (detection: Detection) => boolean): number {
  let count = 0;
  let most = 0;
  for (let index = 0; index < detections.length; index++) {
    if (counts(detections[index])) count++;
    if (index >= STRETCH && counts(detections[index - STRETCH])) count--;
    most = Math.max(most, count);
  }
  return (100 * most) / STRETCH;
}
