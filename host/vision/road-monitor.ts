// Combines the verdicts of all of a lot's cameras, and reports what has changed since the last look.
import { UserError } from "../../common/user-error.js";
import { type Road, roadNumber } from "../world/grid.js";
import type { Lot } from "../world/lot.js";
import { CameraMonitor, type CameraState } from "./camera-monitor.js";
import type { FrameSource } from "./frame.js";
import type { RoadState } from "./frame-classifier.js";
import type { RobotPaths } from "./occlusion.js";

export type CameraEvent =
  | { readonly kind: "road"; readonly road: Road; readonly state: RoadState; readonly sinceMs: number }
  /** `camera` is its place in the lot's list, from 0. */
  | { readonly kind: "camera"; readonly camera: number; readonly state: CameraState; readonly reason?: string };

interface WatchedRoad {
  readonly road: Road;
  /** One for each camera that covers it. */
  readonly zones: CameraMonitor["roads"][number][];
  reported: { readonly state: RoadState; readonly sinceMs: number };
}

/** Where cameras overlap, the first of these that any of them says counts. */
const PRECEDENCE: readonly RoadState[] = ["blocked", "free", "unknown"];

export class RoadMonitor {
  private readonly monitors: readonly CameraMonitor[];
  private readonly reportedStates: CameraState[] = [];
  private readonly roads = new Map<number, WatchedRoad>();

  /** If it replaces a monitor `before`, it reports only what has changed since that one last looked. */
  constructor({ cameras, grid, spacing }: Lot, sources: readonly FrameSource[], before?: RoadMonitor) {
    if (sources.length !== cameras.length)
      throw new UserError(
        `The lot has ${cameras.length} cameras, and ${sources.length} are given. Give one for each, in its order.`,
      );
    this.monitors = cameras.map((camera, index) => {
      const monitor = new CameraMonitor(camera, spacing, sources[index]);
      for (const [zone, { road }] of camera.zones.entries()) {
        const number = roadNumber(grid, road);
        const reported = before?.roads.get(number)?.reported ?? { state: "unknown", sinceMs: 0 };
        const watched = this.roads.get(number) ?? { road, zones: [], reported };
        watched.zones.push(monitor.roads[zone]);
        this.roads.set(number, watched);
      }
      return monitor;
    });
  }

  /** Each camera has shown what it sees, or that it sees nothing. */
  get isSettled(): boolean {
    return this.monitors.every(({ condition }) => condition.value.state !== "starting");
  }

  /** Each robot is somewhere along its path, so the zones there are unknown. It never throws. */
  look(nowMs: number, robotPaths: RobotPaths): CameraEvent[] {
    const events: CameraEvent[] = [];
    for (const [camera, monitor] of this.monitors.entries()) {
      monitor.look(nowMs, robotPaths);
      const { state, reason } = monitor.condition.value;
      if (state === "starting" || state === this.reportedStates[camera]) continue;
      events.push({ kind: "camera", camera, state, ...(reason && { reason }) });
      this.reportedStates[camera] = state;
    }
    for (const watched of this.roads.values()) {
      const { zones } = watched;
      const state = PRECEDENCE.find((wanted) => zones.some(({ value }) => value.state === wanted)) ?? "unknown";
      if (state === watched.reported.state) continue;
      watched.reported = { state, sinceMs: Math.max(watched.reported.sinceMs, ...zones.map(({ sinceMs }) => sinceMs)) };
      events.push({ kind: "road", road: watched.road, ...watched.reported });
    }
    return events;
  }
}
