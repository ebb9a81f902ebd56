// The cameras, between the road monitor that judges their frames and the page that shows their pictures.
import { causeOf, UserError } from "../../common/user-error.js";
import type { Frame, FrameSource } from "../vision/frame.js";
import { FrameClassifier } from "../vision/frame-classifier.js";
import type { RobotPaths } from "../vision/occlusion.js";
import { type CameraEvent, RoadMonitor } from "../vision/road-monitor.js";
import { type PickedThresholds, pickThresholds } from "../vision/thresholds.js";
import { View } from "../vision/view.js";
import { zoneOutlineOf } from "../vision/zones.js";
import { roadName } from "../world/grid.js";
import type { Lot } from "../world/lot.js";
import type { Corners, Pixel } from "../world/schema/camera.js";
import type { CameraView } from "./protocol.js";

/** A larger frame is thinned out for the page, so that sending it never holds up the navigator. */
const SENT_WIDTH = 960;

export class CameraController {
  private readonly frames: (Frame | undefined)[] = [];
  private readonly conditions: Pick<CameraView, "state" | "problem">[] = [];
  private roadMonitor: RoadMonitor;
  private judges: readonly FrameClassifier[] = [];
  private robotPaths: RobotPaths = [];
  private frameCount: number = 0;
  private shown: readonly CameraView[] | undefined;

  /** With no sources, the lot's cameras are not used. */
  constructor(
    private lot: Lot,
    private readonly sources: readonly FrameSource[],
  ) {
    this.roadMonitor = this.adjust(lot);
  }

  get isSettled(): boolean {
    return this.roadMonitor.isSettled;
  }

  /** Takes new corners or thresholds. */
  adjust(lot: Lot): RoadMonitor {
    const recorded = this.sources.map((source, index): FrameSource => {
      const latestFrame = (): Frame | undefined => {
        const frame = source.latestFrame();
        if (frame && frame !== this.frames[index]) {
          this.frames[index] = frame;
          this.shown = undefined;
          this.frameCount++;
        }
        return frame;
      };
      return { reference: source.reference, latestFrame };
    });
    this.judges = recorded.map(
      ({ reference }, index) => new FrameClassifier(lot.cameras[index], lot.spacing, reference),
    );
    this.lot = lot;
    this.shown = undefined;
    this.roadMonitor = new RoadMonitor(
      { ...lot, cameras: lot.cameras.slice(0, recorded.length) },
      recorded,
      this.roadMonitor,
    );
    return this.roadMonitor;
  }

  look(nowMs: number, robotPaths: RobotPaths): CameraEvent[] {
    this.robotPaths = robotPaths;
    const events = this.roadMonitor.look(nowMs, robotPaths);
    for (const it of events) {
      if (it.kind !== "camera") continue;
      this.conditions[it.camera] = { state: it.state, problem: it.reason };
      this.shown = undefined;
    }
    return events;
  }

  pickThresholds(camera: number): PickedThresholds {
    const frame = this.frames.at(camera);
    if (!frame) throw new UserError("That camera has shown no picture yet. Wait for one.");
    return pickThresholds(frame, new FrameClassifier(this.lot.cameras[camera], this.lot.spacing), this.robotPaths);
  }

  views(): readonly CameraView[] {
    this.shown ??= this.sources.map((_, index) => this.describe(index));
    return this.shown;
  }

  /** Its width and height in two bytes each, and then a byte for each pixel. */
  frameBytes(camera: number): Uint8Array | undefined {
    const frame = this.frames.at(camera);
    if (!frame) return undefined;
    const stride = Math.ceil(frame.width / SENT_WIDTH);
    const width = Math.floor(frame.width / stride);
    const height = Math.floor(frame.height / stride);
    const bytes = new Uint8Array(4 + width * height);
    bytes.set([width >> 8, width, height >> 8, height]);
    for (let y = 0; y < height; y++)
      for (let x = 0; x < width; x++) bytes[4 + y * width + x] = frame.pixels[stride * (y * frame.width + x)];
    return bytes;
  }

  private describe(index: number): CameraView {
    const camera = this.lot.cameras[index];
    const frame = this.frames[index];
    const { source, thresholds } = camera;
    const base = {
      source,
      thresholds,
      hasReference: this.sources[index].reference !== undefined,
      ...this.conditions[index],
    };
    if (!frame) return base;
    const size = camera.size ?? [frame.width, frame.height];
    const view = new View(camera, this.lot.spacing, { width: size[0], height: size[1] });
    const [a, b, c, d] = view.corners;
    const corners: Corners = [a, b, c, d];
    const picture = { number: this.frameCount, size, corners, zones: [] };
    try {
      const { verdicts, zoneMap, fault } = this.judges[index].classify(frame, this.robotPaths);
      const scaled = (at: number, from: number, to: number): number =>
        Number((((at + 0.5) * to) / from - 0.5).toFixed(1));
      const zones = zoneMap.zones.map(({ road, pose }, zone) => ({
        road: roadName(road),
        outline: zoneOutlineOf(zoneMap.view, pose).map(
          ([x, y]): Pixel => [scaled(x, frame.width, size[0]), scaled(y, frame.height, size[1])],
        ),
        state: verdicts[zone].state,
        share: Math.round(verdicts[zone].share),
      }));
      return { ...base, picture: { ...picture, zones }, problem: base.problem ?? fault?.reason };
    } catch (error) {
      return { ...base, picture, problem: causeOf(error) };
    }
  }
}
