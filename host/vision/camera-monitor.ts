// Follows one camera over time: it keeps the camera's condition, and debounces the verdict on each road.
import { causeOf } from "../../common/user-error.js";
import type { Point } from "../geometry/plane.js";
import type { LotCamera } from "../world/schema/camera.js";
import type { Frame, FrameSource } from "./frame.js";
import { FrameClassifier, type RoadState } from "./frame-classifier.js";
import { isOccluded, type RobotPaths } from "./occlusion.js";
import { Scanner } from "./scanner.js";
import type { ZoneMap } from "./zones.js";

export type CameraState = "live" | "dark" | "lost" | "frozen" | "failed";

/** It is starting until two frames agree. It is dark or lost by what they show, and frozen or failed by its source. */
type Condition =
  | { readonly state: "starting"; readonly reason?: never }
  | { readonly state: "live"; readonly reason?: never }
  | { readonly state: Exclude<CameraState, "live">; readonly reason: string };

/** A real camera's noise changes every frame, so a picture that stays the same for this long has frozen. */
const FROZEN_MS = 5000;
/** A pause between two looks counts for at most this long, since the delay is not the camera's. */
const LONGEST_LOOK_MS = 1000;
/** A picture file that is still there after this long counts as a second frame. The first is not waited on so long. */
const STILL_MS = { first: 500, later: 2500 } as const;
const FINGERPRINT_STEP_MM = 10;

/** Changes its state only once a new one has come twice in a row. */
export class Debounced<Value extends { readonly state: string }> {
  /** When the first frame came that showed the present state. */
  sinceMs: number = 0;
  private candidate: { readonly state: string; readonly atMs: number } | undefined;

  constructor(public value: Value) {}

  offer(value: Value, nowMs: number): void {
    if (value.state === this.value.state) this.force(value, nowMs);
    else if (value.state === this.candidate?.state) this.force(value, this.candidate.atMs);
    else this.candidate = { state: value.state, atMs: nowMs };
  }

  force(value: Value, atMs: number): void {
    if (value.state !== this.value.state) this.sinceMs = atMs;
    this.value = value;
    this.candidate = undefined;
  }
}

export class CameraMonitor {
  readonly condition: Debounced<Condition> = new Debounced<Condition>({ state: "starting" });
  /** In the order of the camera's zones. */
  readonly roads: readonly Debounced<{ readonly state: RoadState }>[];
  private readonly classifier: FrameClassifier;
  /** The zones' middles on the floor. */
  private middles: readonly Point[] = [];
  private last: { readonly frame: Frame; readonly fingerprint: number; readonly atMs: number } | undefined;
  private lookedMs: number | undefined;
  private watchedMs: number = 0;
  private unchangedMs: number = 0;

  constructor(
    camera: LotCamera,
    private readonly spacing: number,
    private readonly source: FrameSource,
  ) {
    this.classifier = new FrameClassifier(camera, spacing, source.reference);
    this.roads = camera.zones.map(() => new Debounced({ state: "unknown" }));
  }

  look(nowMs: number, robotPaths: RobotPaths): void {
    const passedMs = Math.min(nowMs - (this.lookedMs ?? nowMs), LONGEST_LOOK_MS);
    this.unchangedMs += passedMs;
    this.watchedMs += passedMs;
    this.lookedMs = nowMs;
    try {
      const frame = this.source.latestFrame();
      if (frame) this.take(frame, nowMs, robotPaths);
    } catch (error) {
      this.fail("failed", causeOf(error), nowMs);
    }
    if (this.unchangedMs > FROZEN_MS && (this.state === "starting" || this.state === "live"))
      this.fail("frozen", `The picture has not changed for ${FROZEN_MS / 1000} s.`, nowMs);
    if (this.watchedMs > FROZEN_MS && this.state === "starting")
      this.fail("dark", "The picture flickers. Check the light.", nowMs);
    for (const [index, middle] of this.middles.entries())
      if (isOccluded(middle, robotPaths, this.spacing)) this.roads[index].force({ state: "unknown" }, nowMs);
  }

  private get state(): Condition["state"] {
    return this.condition.value.state;
  }

  private take(frame: Frame, nowMs: number, robotPaths: RobotPaths): void {
    const layout = this.classifier.zoneMapFor(frame);
    const fingerprint = fingerprintOf(frame, layout, this.spacing);
    const stillMs = this.state === "starting" ? STILL_MS.first : STILL_MS.later;
    if (fingerprint !== this.last?.fingerprint) this.unchangedMs = 0;
    else if (this.state === "frozen" && this.unchangedMs > FROZEN_MS) return;
    else if (frame === this.last.frame && nowMs - this.last.atMs < stillMs) return;
    this.last = { frame, fingerprint, atMs: nowMs };
    this.middles = layout.zones.map(({ pose }) => pose);

    const { verdicts, fault } = this.classifier.classify(frame, robotPaths);
    this.condition.offer(fault ?? { state: "live" }, nowMs);
    for (const [index, verdict] of verdicts.entries()) this.roads[index].offer(verdict, nowMs);
  }

  private fail(state: Exclude<CameraState, "live">, reason: string, nowMs: number): void {
    this.condition.force({ state, reason }, nowMs);
    for (const road of this.roads) road.force({ state: "unknown" }, nowMs);
  }
}

/** It hashes only the roads, since a camera that has frozen may still print a running clock in its corner. */
function fingerprintOf(frame: Frame, { view, zones }: ZoneMap, spacing: number): number {
  const scanLine = { count: Math.round(spacing / FINGERPRINT_STEP_MM), stepMm: FINGERPRINT_STEP_MM };
  const levels = new Int32Array(scanLine.count);
  let hash = 0;
  for (const { pose } of zones) {
    // A scanner reads across its heading, so this one reads along the road.
    new Scanner(frame, view, { ...pose, angle: pose.angle + Math.PI / 2 }, scanLine).add(levels.fill(0), 0, 0, 0);
    for (const level of levels) hash = (Math.imul(hash, 0x01000193) + level) | 0;
  }
  return hash;
}
