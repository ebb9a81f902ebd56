// One camera over time: whether it can be believed, and which of its verdicts have lasted.
import { causeOf } from "../../common/user-error.js";
import type { Point } from "../geometry/plane.js";
import type { Crossing } from "../world/grid.js";
import type { LotCamera } from "../world/schema/camera.js";
import type { Frame, FrameSource } from "./frame.js";
import { Judge, type RoadState } from "./judge.js";
import { isHidden } from "./robot-cover.js";
import { Scanner } from "./scanner.js";
import type { ZoneMap } from "./zones.js";

export type CameraState = "live" | "dark" | "lost" | "frozen" | "failed";

export interface Belief {
  readonly state: RoadState;
  /** When the first frame came that said so. */
  readonly sinceMs: number;
}

/** A real camera's noise changes every frame. */
const FROZEN_MS = 5000;
/** A longer pause between two looks says nothing of the camera. */
const LONGEST_LOOK_MS = 1000;
/** A picture file that is still there after this long counts as a second frame. The first is not waited on so long. */
const STILL_MS = { first: 500, later: 2500 } as const;
const FINGERPRINT_STEP_MM = 10;

/** Takes a new value once it has come twice in a row. */
class Debounced<Value> {
  sinceMs: number = 0;
  private candidate: { readonly value: Value; readonly atMs: number } | undefined;

  constructor(public value: Value) {}

  offer(value: Value, nowMs: number): void {
    if (value === this.value) this.candidate = undefined;
    else if (this.candidate?.value === value) this.force(value, this.candidate.atMs);
    else this.candidate = { value, atMs: nowMs };
  }

  force(value: Value, atMs: number): void {
    if (value !== this.value) [this.value, this.sinceMs] = [value, atMs];
    this.candidate = undefined;
  }
}

export class CameraMonitor {
  /** Why it is not live. */
  reason: string | undefined;
  private readonly condition = new Debounced<CameraState | undefined>(undefined);
  private readonly roads: readonly Debounced<RoadState>[];
  private readonly judge: Judge;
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
    this.judge = new Judge(camera, spacing, source.reference);
    this.roads = camera.zones.map(() => new Debounced<RoadState>("unknown"));
  }

  /** Nothing until it has shown enough. */
  get state(): CameraState | undefined {
    return this.condition.value;
  }

  /** Of the camera's zone with this index. */
  belief(index: number): Belief {
    return { state: this.roads[index].value, sinceMs: this.roads[index].sinceMs };
  }

  look(nowMs: number, robotPath: readonly Crossing[]): void {
    const passedMs = Math.min(nowMs - (this.lookedMs ?? nowMs), LONGEST_LOOK_MS);
    this.unchangedMs += passedMs;
    this.watchedMs += passedMs;
    this.lookedMs = nowMs;
    try {
      const frame = this.source.latestFrame();
      if (frame) this.take(frame, nowMs, robotPath);
    } catch (error) {
      this.giveUp("failed", causeOf(error), nowMs);
    }
    if (this.unchangedMs > FROZEN_MS && (this.state ?? "live") === "live")
      this.giveUp("frozen", `The picture has not changed for ${FROZEN_MS / 1000} s.`, nowMs);
    if (this.watchedMs > FROZEN_MS && !this.state) this.giveUp("dark", "The picture flickers. Check the light.", nowMs);
    for (const [index, middle] of this.middles.entries())
      if (isHidden(middle, robotPath, this.spacing)) this.roads[index].force("unknown", nowMs);
  }

  private take(frame: Frame, nowMs: number, robotPath: readonly Crossing[]): void {
    const layout = this.judge.layoutFor(frame);
    const fingerprint = fingerprintOf(frame, layout, this.spacing);
    if (fingerprint !== this.last?.fingerprint) this.unchangedMs = 0;
    else if (this.state === "frozen" && this.unchangedMs > FROZEN_MS) return;
    else if (frame === this.last.frame && nowMs - this.last.atMs < STILL_MS[this.state ? "later" : "first"]) return;
    this.last = { frame, fingerprint, atMs: nowMs };
    this.middles = layout.zones.map(({ pose }) => pose);

    const { verdicts, blindness } = this.judge.judge(frame, robotPath);
    const condition = blindness?.state ?? "live";
    this.condition.offer(condition, nowMs);
    if (this.state === condition) this.reason = blindness?.reason;
    for (const [index, { state }] of verdicts.entries()) this.roads[index].offer(state, nowMs);
  }

  private giveUp(state: CameraState, reason: string, nowMs: number): void {
    this.condition.force(state, nowMs);
    this.reason = reason;
    for (const road of this.roads) road.force("unknown", nowMs);
  }
}

/** Of the roads alone: a camera that has frozen may still print a running clock in its corner. */
function fingerprintOf(frame: Frame, { view, zones }: ZoneMap, spacing: number): number {
  const comb = { count: Math.round(spacing / FINGERPRINT_STEP_MM), stepMm: FINGERPRINT_STEP_MM };
  const levels = new Int32Array(comb.count);
  let hash = 0;
  for (const { pose } of zones) {
    // A scanner reads across its heading, so this one reads along the road.
    new Scanner(frame, view, { ...pose, angle: pose.angle + Math.PI / 2 }, comb).add(levels.fill(0), 0, 0, 0);
    for (const level of levels) hash = (Math.imul(hash, 0x01000193) + level) | 0;
  }
  return hash;
}
