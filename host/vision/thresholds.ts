// Picks a camera's thresholds from a frame of the empty lot.
import { UserError } from "../../common/user-error.js";
import { offset, type Pose } from "../geometry/plane.js";
import { briefly, type Road, roadName } from "../world/grid.js";
import { DEFAULT_THRESHOLDS, type Thresholds } from "../world/schema/camera.js";
import type { Frame } from "./frame.js";
import type { FrameClassifier } from "./frame-classifier.js";
import type { RobotPaths } from "./occlusion.js";
import { median } from "./scanner.js";
import { darkShare, levelsIn } from "./zones.js";

export type PickedThresholds = Pick<Thresholds, "darkBelow" | "tapeShare">;

/** A road stays free until it shows this share of the tape that the faintest one shows now. */
const MARGIN = 0.6;
/** A zone that shows less, as a percentage, is off its tape. */
const LEAST_TAPE = 15;
/** The floor is read this far to each side of a zone. */
const FLOOR_MM = 45;

/** The classifier must have no reference. */
export function pickThresholds(
  frame: Frame,
  classifier: FrameClassifier,
  robotPaths: RobotPaths = [],
): PickedThresholds {
  const { fault, verdicts, zoneMap } = classifier.classify(frame, robotPaths, { ...DEFAULT_THRESHOLDS, tapeShare: 0 });
  if (fault) throw new UserError(fault.reason);
  refuse(verdicts.filter(({ state }) => state !== "free"));
  const { view, zones } = zoneMap;
  const levelAt = (pose: Pose, pick: (...levels: number[]) => number): number =>
    median(levelsIn(frame, view, pose).map((line) => pick(...line)));
  const tapes = zones.map(({ pose }) => levelAt(pose, Math.min));
  const floors = zones.map(({ pose }) =>
    Math.max(...[-FLOOR_MM, FLOOR_MM].map((left) => levelAt(offset(pose, 0, left), Math.max))),
  );
  const lightestTape = Math.max(...tapes);
  const floorThere = floors[tapes.indexOf(lightestTape)];
  const dimmestFloor = Math.min(...floors);
  // Where one road's floor is darker than another's tape, the tape counts: their contrast still tells cars from shade.
  const darkBelow = Math.round(Math.max((lightestTape + dimmestFloor) / 2, (2 * lightestTape + floorThere) / 3));
  const shares = zones.map(({ pose }) => darkShare(frame, view, pose, darkBelow));
  refuse(zones.filter((_, index) => shares[index] < LEAST_TAPE));
  return { darkBelow, tapeShare: Math.min(DEFAULT_THRESHOLDS.tapeShare, Math.round(MARGIN * Math.min(...shares))) };
}

function refuse(bare: readonly { readonly road: Road }[]): void {
  if (bare.length === 0) return;
  const names = bare.map(({ road }) => roadName(road));
  throw new UserError(`No tape is seen on ${briefly(names, " ")}. Clear the lot, or check the corners and zones.`);
}
