// What a frame says of each road: the lot is found in it, its roads are read, and things are told from shadows.
import { UserError } from "../../common/user-error.js";
import { offset } from "../geometry/plane.js";
import { type Crossing, isSameCrossing, type Road } from "../world/grid.js";
import type { LotCamera, Thresholds } from "../world/schema/camera.js";
import type { Course } from "./course.js";
import { type Finding, type Findings, findingsIn } from "./findings.js";
import type { Frame } from "./frame.js";
import { LotReader, type Sight } from "./lot-reader.js";
import { type Blindness, MISFIT, NO_TAPE } from "./registration.js";
import { BLOCKING_SHARE, RoadJudge } from "./road-judge.js";
import { isHidden } from "./robot-cover.js";
import { crossingKey, crossingsOf } from "./stations.js";
import { darkShare, type Zone, type ZoneMap, zonesOf } from "./zones.js";

export type RoadState = "free" | "blocked" | "unknown";

export interface Verdict {
  readonly road: Road;
  readonly state: RoadState;
  /** The percentage of its zone that is dark, or with a reference the most of a zone's length that has changed. */
  readonly share: number;
}

export interface Judgement {
  /** In the order of the camera's zones. */
  readonly verdicts: readonly Verdict[];
  /** Where the lot is in this frame, or where its corners put it if it was not found. */
  readonly layout: ZoneMap;
  /** Why every road is unknown, if it is. */
  readonly blindness?: Blindness;
  /** With no word of where the robot is, the crossing on which something was taken for it. */
  readonly presumedRobot?: Crossing;
}

/** What holds for all frames of one size. */
interface Setting {
  readonly layout: ZoneMap;
  readonly crossings: readonly Crossing[];
  readonly reader: LotReader;
  readonly roads: readonly RoadJudge[];
  readonly empty?: Sight | Blindness;
}

/** Chance ridges in a picture of something else do not join up into tape on this share of the roads' length. */
const LEAST_CLEAR_SHARE = 0.5;
const UNFIT_REFERENCE: Blindness = {
  state: "lost",
  reason: "The corners do not fit a grid in the reference. Read the corners again, or take a new reference.",
};

export class Judge {
  private setting: Setting | undefined;

  constructor(
    private readonly camera: LotCamera,
    private readonly spacing: number,
    private readonly reference?: Frame,
  ) {}

  /** As the camera's corners have it. Throws if frames of this size do not fit those, or its reference. */
  layoutFor(frame: Frame): ZoneMap {
    return this.settingFor(frame).layout;
  }

  /** The robot is somewhere along `robotPath`, if that is known. */
  judge(frame: Frame, robotPath: readonly Crossing[] = [], thresholds: Thresholds = this.camera.thresholds): Judgement {
    const { spacing } = this;
    const { layout, crossings, reader, roads, empty } = this.settingFor(frame);
    const seen = reader.read(frame);
    if ("reason" in seen) return blind(layout, seen);
    if (empty && "reason" in empty) return blind(layout, empty);
    const { survey, readings } = seen;
    const findings = findingsIn(readings, empty?.readings);
    if (clearShare(findings) < LEAST_CLEAR_SHARE) return blind(layout, empty ? MISFIT : NO_TAPE);

    const atCrossings = new Map(crossings.map((crossing, index) => [crossingKey(crossing), findings.crossings[index]]));
    const findingAt = (crossing: Crossing): Finding => atCrossings.get(crossingKey(crossing)) ?? "clear";
    const covered = crossings.filter((crossing) => findingAt(crossing) === "hidden");
    const presumedRobot = robotPath.length === 0 && covered.length === 1 ? covered[0] : undefined;
    const path = presumedRobot ? [presumedRobot] : robotPath;
    const zones = layout.zones.map((zone, index) => this.onTape(zone, readings.roads[index].course));
    const verdicts = zones.map(({ road, pose }, index): Verdict => {
      const evidence = {
        slices: readings.roads[index].slices,
        findings: findings.roads[index],
        ends: road.filter((end) => !path.some((it) => isSameCrossing(it, end))).map(findingAt),
        hasBareEnds: road.every((end) => findingAt(end) === "clear"),
      };
      const found = roads[index].judge(evidence, path, empty ? thresholds.changeShare : BLOCKING_SHARE);
      const share = empty ? found.share : darkShare(frame, survey.view, pose, thresholds.darkBelow);
      const lacksTape = !empty && found.state === "free" && share < thresholds.tapeShare;
      if (isHidden(layout.zones[index].pose, path, spacing)) return { road, share, state: "unknown" };
      return { road, share, state: lacksTape ? "blocked" : found.state };
    });
    return { verdicts, layout: { view: survey.view, zones }, presumedRobot };
  }

  private onTape(zone: Zone, course: Course): Zone {
    const { road, pose } = zone;
    const share = pose.angle === 0 ? pose.x / this.spacing - road[0][0] : pose.y / this.spacing - road[0][1];
    const leftMm = course(share);
    return { road, leftMm, pose: offset(pose, 0, leftMm - zone.leftMm) };
  }

  private settingFor({ width, height, pixels }: Frame): Setting {
    if (pixels?.length !== width * height)
      throw new UserError(`A ${width}x${height} frame has ${pixels?.length} bytes. Give one for each pixel.`);
    const { reference, setting, spacing } = this;
    if (setting?.layout.view.size.width === width && setting.layout.view.size.height === height) return setting;
    if (reference && (reference.width !== width || reference.height !== height))
      throw new UserError(
        `The frames are ${width}x${height}, and the reference is ${reference.width}x${reference.height}. Take it again.`,
      );
    const layout = zonesOf(this.camera, spacing, { width, height });
    const crossings = crossingsOf(layout.zones);
    const empty = reference && readReference(reference, layout, spacing);
    const reader = new LotReader(layout, spacing, empty && "tape" in empty ? empty.tape : { polarity: 1 });
    this.setting = { layout, crossings, empty, reader, roads: layout.zones.map(() => new RoadJudge(spacing)) };
    return this.setting;
  }
}

/** It may have been taken after a nudge, and its tape may be dark or light. */
function readReference(frame: Frame, layout: ZoneMap, spacing: number): Sight | Blindness {
  const fits = ([1, -1] as const).flatMap((polarity) => {
    const sight = new LotReader(layout, spacing, { polarity }).read(frame);
    return "reason" in sight ? [] : [{ ...sight, share: clearShare(findingsIn(sight.readings, undefined)) }];
  });
  const [best] = fits.filter(({ share }) => share >= LEAST_CLEAR_SHARE).sort((a, b) => b.share - a.share);
  return best ?? UNFIT_REFERENCE;
}

function clearShare({ roads }: Findings): number {
  let clear = 0;
  for (const road of roads) for (const finding of road) if (finding === "clear") clear++;
  return clear / roads.reduce((count, road) => count + road.length, 0);
}

function blind(layout: ZoneMap, blindness: Blindness): Judgement {
  return { layout, blindness, verdicts: layout.zones.map(({ road }) => ({ road, state: "unknown", share: 0 })) };
}
