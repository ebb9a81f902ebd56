// One camera over time: whether it can be believed, and which of its verdicts have lasted.
import { causeOf } from "../../compiler/user-error.js";
import type { LotCamera } from "../planning/camera-schema.js";
import type { Crossing } from "../planning/grid.js";
import type { Point } from "../sim/world/geometry.js";
import type { Frame, FrameSource } from "./frame.js";
import { Judge, type RoadState } from "./judge.js";
import type { Zone } from "./zones.js";

export type CameraState = "live" | "dark" | "frozen" | "failed";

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
/** From the axle to the robot's corners, and on to the far side of a zone. */
const ROBOT_REACH_MM = 150;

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

export class CameraWatch {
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
      if (frame) this.take(frame, nowMs);
    } catch (error) {
      this.giveUp("failed", causeOf(error), nowMs);
    }
    if (this.unchangedMs > FROZEN_MS && (this.state ?? "live") === "live")
      this.giveUp("frozen", `The picture has not changed for ${FROZEN_MS / 1000} s.`, nowMs);
    if (this.watchedMs > FROZEN_MS && !this.state) this.giveUp("dark", "The picture flickers. Check the light.", nowMs);
    for (const [index, middle] of this.middles.entries())
      if (isHidden(middle, robotPath, this.spacing)) this.roads[index].force("unknown", nowMs);
  }

  private take(frame: Frame, nowMs: number): void {
    const { zones } = this.judge.layoutFor(frame);
    const fingerprint = fingerprintOf(frame, zones);
    if (fingerprint !== this.last?.fingerprint) this.unchangedMs = 0;
    else if (this.state === "frozen" && this.unchangedMs > FROZEN_MS) return;
    else if (frame === this.last.frame && nowMs - this.last.atMs < STILL_MS[this.state ? "later" : "first"]) return;
    this.last = { frame, fingerprint, atMs: nowMs };
    this.middles = zones.map(({ pose }) => pose);

    const { verdicts, blindness } = this.judge.judge(frame);
    this.condition.offer(blindness ? "dark" : "live", nowMs);
    if (this.state === (blindness ? "dark" : "live")) this.reason = blindness;
    for (const [index, { state }] of verdicts.entries()) this.roads[index].offer(state, nowMs);
  }

  private giveUp(state: CameraState, reason: string, nowMs: number): void {
    this.condition.force(state, nowMs);
    this.reason = reason;
    for (const road of this.roads) road.force("unknown", nowMs);
  }
}

/** Of the zones alone: a camera that has frozen may still print a running clock in its corner. */
function fingerprintOf({ pixels }: Frame, zones: readonly Zone[]): number {
  let hash = 0;
  for (const { strip } of zones)
    for (let index = 0; index < strip.length; index++) hash = (Math.imul(hash, 0x01000193) + pixels[strip[index]]) | 0;
  return hash;
}

/** Whether the robot may cover a zone. Its path runs along the grid, so each of its roads is its own bounding box. */
export function isHidden({ x, y }: Point, robotPath: readonly Crossing[], spacing: number): boolean {
  const path = robotPath.map(([column, row]) => ({ x: column * spacing, y: row * spacing }));
  const beyond = (value: number, a: number, b: number): number =>
    Math.max(Math.min(a, b) - value, value - Math.max(a, b), 0);
  return path.some((from, index) => {
    const to = path[index + 1] ?? from;
    return Math.hypot(beyond(x, from.x, to.x), beyond(y, from.y, to.y)) < ROBOT_REACH_MM;
  });
}
