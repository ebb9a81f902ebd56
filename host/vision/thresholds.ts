// Picks a camera's thresholds from a frame of the empty lot.
import { UserError } from "../../compiler/user-error.js";
import { DEFAULT_THRESHOLDS, type Thresholds } from "../planning/camera-schema.js";
import { briefly, roadName } from "../planning/grid.js";
import type { Frame } from "./frame.js";
import { blindnessIn, darkShare, type Reading, readZones, showsBand } from "./judge.js";
import type { Layout } from "./zones.js";

export type Picked = Pick<Thresholds, "darkBelow" | "tapeShare">;

/** A road stays free until it shows this share of the tape that the faintest one shows now. */
const MARGIN = 0.6;
/** A zone that shows less, as a percentage, is off its tape. */
const LEAST_TAPE = 15;

export function pickThresholds(frame: Frame, { zones }: Layout): Picked {
  const readings = readZones(frame, zones);
  const blindness = blindnessIn(readings);
  if (blindness) throw new UserError(blindness);
  refuse(readings.filter((reading) => !showsBand(reading)));
  const lightestTape = Math.max(...readings.map(({ middle }) => middle.darkest));
  const floorThere = readings.find(({ middle }) => middle.darkest === lightestTape)?.middle.lightest ?? 255;
  const dimmestFloor = Math.min(...readings.map(({ middle }) => middle.lightest));
  // Where one road's floor is darker than another's tape, the tape counts: the bands still tell cars from shade.
  const darkBelow = Math.round(Math.max((lightestTape + dimmestFloor) / 2, (2 * lightestTape + floorThere) / 3));
  const shares = zones.map((zone) => darkShare(frame, zone, darkBelow));
  refuse(readings.filter((_, index) => shares[index] < LEAST_TAPE));
  return { darkBelow, tapeShare: Math.min(DEFAULT_THRESHOLDS.tapeShare, Math.round(MARGIN * Math.min(...shares))) };
}

function refuse(bare: readonly Reading[]): void {
  if (bare.length === 0) return;
  const names = bare.map(({ zone }) => roadName(zone.road));
  throw new UserError(`No tape is seen on ${briefly(names, " ")}. Clear the lot, or check the corners and zones.`);
}
