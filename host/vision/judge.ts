// What one frame says of each road.
import { UserError } from "../../compiler/user-error.js";
import type { LotCamera, Thresholds } from "../planning/camera-schema.js";
import type { Road } from "../planning/grid.js";
import { TAPE_WIDTH_MM } from "../planning/measures.js";
import type { Frame } from "./frame.js";
import { type Profile, profileOf } from "./profile.js";
import { type Layout, layOut, middleOf, type Strip, ZONE, type Zone } from "./zones.js";

export type RoadState = "free" | "blocked" | "unknown";

export interface Verdict {
  readonly road: Road;
  readonly state: RoadState;
  /** The percentage of its zone that is dark, or with a reference that has changed. */
  readonly share: number;
}

export interface Judgement {
  /** In the order of the camera's zones. */
  readonly verdicts: readonly Verdict[];
  /** Why every road is unknown, if it is. */
  readonly blindness?: string;
}

/** A road that is nowhere lighter than this cannot be judged. */
const DIMMEST = 40;
/** A camera that shows tape on fewer of its roads is covered, dazzled or aimed elsewhere. */
const LEAST_SEEN_SHARE = 0.25;
/** A dark band this many times as wide as the tape is a car. */
const TOO_WIDE = 2;
/** So is one that stands out less than this share of what the rest of the road's tape does. */
const LEAST_DEPTH = 0.6;
/** With a reference, more floor is compared than the zone has, since a dark car differs from the tape only there. */
const COMPARED_WIDTH_MM = 48;
/** A pixel has changed when it is this many times as light or as dark. A shadow does less. */
const CHANGE_FACTOR = 1.8;
/** Added to both sides of that ratio, so that noise in the black is no change. */
const NOISE_FLOOR = 16;
/** A grey car changes no pixel by much, but it hides the tape's pattern, of which this share must be left. */
const LEAST_PATTERN = 0.3;
/** As a standard deviation. Less could be noise. */
const FAINTEST_PATTERN = 12;

export const median = (numbers: readonly number[]): number => [...numbers].sort((a, b) => a - b)[numbers.length >> 1];

export interface Reading {
  readonly zone: Zone;
  readonly middle: Profile;
  readonly gauges: readonly Profile[];
}

export function readZones({ pixels }: Frame, zones: readonly Zone[]): Reading[] {
  return zones.map((zone) => ({
    zone,
    middle: profileOf(pixels, zone.strip),
    gauges: zone.gauges.map((gauge) => profileOf(pixels, gauge)),
  }));
}

const lightOn = ({ middle, gauges }: Reading): number => Math.max(middle.lightest, ...gauges.map((it) => it.lightest));

/** As a share of the floor's light, so that it is the same in a shadow. */
const depthOf = ({ darkest, lightest }: Profile): number => 1 - darkest / Math.max(1, lightest);

/** `isRecognised` is for a patterned floor, which cannot be told from noise but by a reference. */
export function blindnessIn(readings: readonly Reading[], isRecognised?: (zone: Zone) => boolean): string | undefined {
  if (median(readings.map(lightOn)) < DIMMEST) return "The picture is too dark. Light the lot, or uncover the lens.";
  const seen = readings.filter(
    ({ zone, middle, gauges }) => middle.hasContrast || gauges.some((it) => it.hasContrast) || isRecognised?.(zone),
  );
  if (seen.length >= LEAST_SEEN_SHARE * readings.length) return undefined;
  return "The picture shows no tape where the roads should be. Check the lens, the light and the corners.";
}

/** Whether the zone has floor on its sides, and a band between them that is no wider than the rest of the road's tape. */
export function showsBand({ middle, gauges }: Reading): boolean {
  const tapeMm = Math.min(...gauges.map(({ hasContrast, darkMm }) => (hasContrast ? darkMm : 0)));
  const isNarrow = middle.darkMm < Math.max(TOO_WIDE * TAPE_WIDTH_MM, tapeMm + TAPE_WIDTH_MM / 2);
  const isDeep = depthOf(middle) >= LEAST_DEPTH * Math.min(...gauges.map(depthOf));
  return middle.hasContrast && middle.isDarkInZone && isNarrow && isDeep;
}

export function darkShare({ pixels }: Frame, { strip }: Zone, darkBelow: number): number {
  const samples = middleOf(strip, ZONE.width);
  let dark = 0;
  for (let index = 0; index < samples.length; index++) if (pixels[samples[index]] < darkBelow) dark++;
  return (100 * dark) / samples.length;
}

function changedShare(frame: Frame, reference: Frame, { strip }: Zone, gain: number): number {
  const samples = middleOf(strip, COMPARED_WIDTH_MM);
  let changed = 0;
  for (let index = 0; index < samples.length; index++) {
    const pixel = samples[index];
    const ratio = (frame.pixels[pixel] / gain + NOISE_FLOOR) / (reference.pixels[pixel] + NOISE_FLOOR);
    if (ratio > CHANGE_FACTOR || ratio < 1 / CHANGE_FACTOR) changed++;
  }
  return (keptPattern(frame, reference, samples) ?? 1) < LEAST_PATTERN ? 100 : (100 * changed) / samples.length;
}

/** 1 where the reference has a pattern that shows as it did, in whatever light, and 0 where something plain covers it. */
function keptPattern(frame: Frame, reference: Frame, samples: Strip): number | undefined {
  let [sumNow, sumThen, sumBoth, sumSquares] = [0, 0, 0, 0];
  for (let index = 0; index < samples.length; index++) {
    const now = frame.pixels[samples[index]];
    const then = reference.pixels[samples[index]];
    sumNow += now;
    sumThen += then;
    sumBoth += now * then;
    sumSquares += then * then;
  }
  const spread = sumSquares - sumThen ** 2 / samples.length;
  if (spread < samples.length * FAINTEST_PATTERN ** 2) return undefined;
  return ((sumBoth - (sumNow * sumThen) / samples.length) / spread) * (sumThen / (sumNow + 1));
}

export class Judge {
  private layout: Layout | undefined;
  private referenceLight: readonly number[] = [];

  constructor(
    private readonly camera: LotCamera,
    private readonly spacing: number,
    private readonly reference?: Frame,
  ) {}

  /** Throws if frames of this size do not fit the camera's corners or its reference. */
  layoutFor({ width, height, pixels }: Frame): Layout {
    if (pixels?.length !== width * height)
      throw new UserError(`A ${width}x${height} frame has ${pixels?.length} bytes. Give one for each pixel.`);
    if (this.layout?.view.size.width === width && this.layout.view.size.height === height) return this.layout;
    const { reference } = this;
    if (reference && (reference.width !== width || reference.height !== height))
      throw new UserError(
        `The frames are ${width}x${height}, and the reference is ${reference.width}x${reference.height}. Take it again.`,
      );
    this.layout = layOut(this.camera, this.spacing, { width, height });
    this.referenceLight = reference ? readZones(reference, this.layout.zones).map(lightOn) : [];
    return this.layout;
  }

  judge(frame: Frame, { darkBelow, tapeShare, changeShare }: Thresholds = this.camera.thresholds): Judgement {
    const readings = readZones(frame, this.layoutFor(frame).zones);
    const { reference, referenceLight } = this;
    const isRecognised = ({ gauges }: Zone): boolean =>
      reference !== undefined && gauges.every((gauge) => (keptPattern(frame, reference, gauge) ?? 0) >= LEAST_PATTERN);
    const blindness = blindnessIn(readings, isRecognised);
    // The whole picture may be lighter or darker than it was.
    const gain = reference ? median(readings.map((it, index) => (lightOn(it) + 1) / (referenceLight[index] + 1))) : 1;
    const verdicts = readings.map((reading): Verdict => {
      const { zone } = reading;
      const share = reference ? changedShare(frame, reference, zone, gain) : darkShare(frame, zone, darkBelow);
      const isFree = reference ? share < changeShare : share >= tapeShare && showsBand(reading);
      const isUnseen = blindness !== undefined || lightOn(reading) < DIMMEST;
      return { road: zone.road, share, state: isUnseen ? "unknown" : isFree ? "free" : "blocked" };
    });
    return { verdicts, blindness };
  }
}
