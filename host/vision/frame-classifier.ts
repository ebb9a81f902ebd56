// Classifies each road in a frame: it finds the lot, reads the levels along the roads, and detects objects on them.
import { UserError } from "../../common/user-error.js";
import { offset } from "../geometry/plane.js";
import { type Crossing, isSameCrossing, type Road } from "../world/grid.js";
import type { LotCamera, Thresholds } from "../world/schema/camera.js";
import type { Centreline } from "./centreline.js";
import { type Detection, type Detections, detect } from "./detections.js";
import type { Frame } from "./frame.js";
import { LotReader, type Observation } from "./lot-reader.js";
import { isOccluded, type RobotPaths } from "./occlusion.js";
import { type FrameFault, MISFIT, NO_TAPE } from "./registration.js";
import { BLOCKING_SHARE, RoadClassifier } from "./road-classifier.js";
import { crossingKey, darkShare, type Zone, type ZoneMap, zonesOf } from "./zones.js";

export type RoadState = "free" | "blocked" | "unknown";

export interface Verdict {
  readonly road: Road;
  readonly state: RoadState;
  /** The percentage of its zone that is dark, or with a reference the most of a zone's length that has changed. */
  readonly share: number;
}

export interface Classification {
  /** In the order of the camera's zones. */
  readonly verdicts: readonly Verdict[];
  /** Where the lot is in this frame, or where its corners put it if it was not found. */
  readonly zoneMap: ZoneMap;
  /** Why every road is unknown, if it is. */
  readonly fault?: FrameFault;
  /** If no robot's place was given, the covered crossings that are taken to be where they stand. */
  readonly presumedRobots?: readonly Crossing[];
}

/** The parts that are set up once for all frames of one size. */
interface Pipeline {
  readonly zoneMap: ZoneMap;
  readonly reader: LotReader;
  readonly roads: readonly RoadClassifier[];
  readonly empty?: Observation | FrameFault;
}

/** Chance ridges in a picture of something else do not join up into tape on this share of the roads' length. */
const LEAST_CLEAR_SHARE = 0.5;
const UNFIT_REFERENCE: FrameFault = {
  state: "lost",
  reason: "The corners do not fit a grid in the reference. Read the corners again, or take a new reference.",
};

export class FrameClassifier {
  private pipeline: Pipeline | undefined;

  constructor(
    private readonly camera: LotCamera,
    private readonly spacing: number,
    private readonly reference?: Frame,
    /** Where no robot's place is given, up to this many covered crossings are taken for robots. */
    private readonly robotCount: number = 1,
  ) {}

  /** Gives the zones by the camera's corners. Throws if the frame's size does not fit those, or the reference. */
  zoneMapFor(frame: Frame): ZoneMap {
    return this.pipelineFor(frame).zoneMap;
  }

  /** Each robot is somewhere along its path, if that is known. */
  classify(frame: Frame, robotPaths: RobotPaths = [], thresholds: Thresholds = this.camera.thresholds): Classification {
    const { spacing } = this;
    const { zoneMap, reader, roads, empty } = this.pipelineFor(frame);
    const { crossings } = zoneMap;
    const seen = reader.read(frame);
    if ("reason" in seen) return allUnknown(zoneMap, seen);
    if (empty && "reason" in empty) return allUnknown(zoneMap, empty);
    const { scan, levels } = seen;
    const detections = detect(levels, empty?.levels);
    if (clearShare(detections) < LEAST_CLEAR_SHARE) return allUnknown(zoneMap, empty ? MISFIT : NO_TAPE);

    const atCrossings = new Map(
      crossings.map((crossing, index) => [crossingKey(crossing), detections.crossings[index]]),
    );
    const detectionAt = (crossing: Crossing): Detection => atCrossings.get(crossingKey(crossing)) ?? "clear";
    const covered = crossings.filter((crossing) => detectionAt(crossing) === "hidden");
    const underRobots = robotPaths.flat();
    const presumedRobots = underRobots.length === 0 && covered.length <= this.robotCount ? covered : [];
    const paths = [...robotPaths, ...presumedRobots.map((crossing) => [crossing])];
    underRobots.push(...presumedRobots);
    const zones = zoneMap.zones.map((zone, index) => this.onTape(zone, levels.roads[index].centreline));
    const verdicts = zones.map(({ road, pose }, index): Verdict => {
      const evidence = {
        slices: levels.roads[index].slices,
        detections: detections.roads[index],
        ends: road.filter((end) => !underRobots.some((it) => isSameCrossing(it, end))).map(detectionAt),
        hasBareEnds: road.every((end) => detectionAt(end) === "clear"),
      };
      const found = roads[index].classify(evidence, paths, empty ? thresholds.changeShare : BLOCKING_SHARE);
      const share = empty ? found.share : darkShare(frame, scan.view, pose, thresholds.darkBelow);
      const lacksTape = !empty && found.state === "free" && share < thresholds.tapeShare;
      if (isOccluded(zoneMap.zones[index].pose, paths, spacing)) return { road, share, state: "unknown" };
      return { road, share, state: lacksTape ? "blocked" : found.state };
    });
    return { verdicts, zoneMap: { view: scan.view, zones, crossings }, presumedRobots };
  }

  private onTape(zone: Zone, centreline: Centreline): Zone {
    const { road, pose } = zone;
    const share = pose.angle === 0 ? pose.x / this.spacing - road[0][0] : pose.y / this.spacing - road[0][1];
    const leftMm = centreline(share);
    return { road, leftMm, pose: offset(pose, 0, leftMm - zone.leftMm) };
  }

  private pipelineFor({ width, height, pixels }: Frame): Pipeline {
    if (pixels?.length !== width * height)
      throw new UserError(`A ${width}x${height} frame has ${pixels?.length} bytes. Give one for each pixel.`);
    const { reference, pipeline, spacing } = this;
    if (pipeline?.zoneMap.view.size.width === width && pipeline.zoneMap.view.size.height === height) return pipeline;
    if (reference && (reference.width !== width || reference.height !== height))
      throw new UserError(
        `The frames are ${width}x${height}, and the reference is ${reference.width}x${reference.height}. Take it again.`,
      );
    const zoneMap = zonesOf(this.camera, spacing, { width, height });
    const empty = reference && readReference(reference, zoneMap);
    const tape = empty && "tape" in empty ? empty.tape : undefined;
    const reader = new LotReader(zoneMap, tape?.polarity ?? 1, tape?.widthMm);
    this.pipeline = { zoneMap, empty, reader, roads: zoneMap.zones.map(() => new RoadClassifier(spacing)) };
    return this.pipeline;
  }
}

/** The reference may have been taken after the camera was nudged, and its tape may be dark or light. */
function readReference(frame: Frame, zoneMap: ZoneMap): Observation | FrameFault {
  const fits = ([1, -1] as const).flatMap((polarity) => {
    const observation = new LotReader(zoneMap, polarity).read(frame);
    return "reason" in observation
      ? []
      : [{ ...observation, share: clearShare(detect(observation.levels, undefined)) }];
  });
  const [best] = fits.filter(({ share }) => share >= LEAST_CLEAR_SHARE).sort((a, b) => b.share - a.share);
  return best ?? UNFIT_REFERENCE;
}

function clearShare({ roads }: Detections): number {
  let clear = 0;
  for (const road of roads) for (const detection of road) if (detection === "clear") clear++;
  return clear / roads.reduce((count, road) => count + road.length, 0);
}

function allUnknown(zoneMap: ZoneMap, fault: FrameFault): Classification {
  return { zoneMap, fault, verdicts: zoneMap.zones.map(({ road }) => ({ road, state: "unknown", share: 0 })) };
}
