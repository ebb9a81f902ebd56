// All of a lot's cameras together: tells what has changed since the last look.
import { UserError } from "../../common/user-error.js";
import { type Crossing, type Road, roadNumber } from "../world/grid.js";
import type { Lot } from "../world/lot.js";
import { type Belief, CameraMonitor, type CameraState } from "./camera-monitor.js";
import type { FrameSource } from "./frame.js";
import type { RoadState } from "./judge.js";

export type CameraEvent =
  | { readonly kind: "road"; readonly road: Road; readonly state: RoadState; readonly sinceMs: number }
  /** `camera` is its place in the lot's list, from 0. */
  | { readonly kind: "camera"; readonly camera: number; readonly state: CameraState; readonly reason?: string };

interface WatchedRoad {
  readonly road: Road;
  readonly beliefs: (() => Belief)[];
  told: Belief;
}

/** Where cameras overlap, the first of these that any of them says counts. */
const PRECEDENCE: readonly RoadState[] = ["blocked", "free", "unknown"];

export class RoadMonitor {
  private readonly watches: readonly CameraMonitor[];
  private readonly toldStates: (CameraState | undefined)[] = [];
  private readonly roads = new Map<number, WatchedRoad>();

  /** It tells what has changed since `before` last looked, if it takes the place of that. */
  constructor({ cameras, grid, spacing }: Lot, sources: readonly FrameSource[], before?: RoadMonitor) {
    if (sources.length !== cameras.length)
      throw new UserError(
        `The lot has ${cameras.length} cameras, and ${sources.length} are given. Give one for each, in its order.`,
      );
    this.watches = cameras.map((camera, index) => {
      const watch = new CameraMonitor(camera, spacing, sources[index]);
      for (const [zone, { road }] of camera.zones.entries()) {
        const number = roadNumber(grid, road);
        const told = before?.roads.get(number)?.told ?? { state: "unknown", sinceMs: 0 };
        const watched = this.roads.get(number) ?? { road, beliefs: [], told };
        watched.beliefs.push(() => watch.belief(zone));
        this.roads.set(number, watched);
      }
      return watch;
    });
  }

  /** Each camera has shown what it sees, or that it sees nothing. */
  get isSettled(): boolean {
    return this.watches.every(({ state }) => state !== undefined);
  }

  /** The robot is somewhere along `robotPath`, so the zones there are unknown. It never throws. */
  look(nowMs: number, robotPath: readonly Crossing[]): CameraEvent[] {
    const sightings: CameraEvent[] = [];
    for (const [camera, watch] of this.watches.entries()) {
      watch.look(nowMs, robotPath);
      const { state, reason } = watch;
      if (state && state !== this.toldStates[camera])
        sightings.push({ kind: "camera", camera, state, ...(reason && { reason }) });
      this.toldStates[camera] = state;
    }
    for (const watched of this.roads.values()) {
      const beliefs = watched.beliefs.map((belief) => belief());
      const state = PRECEDENCE.find((wanted) => beliefs.some((belief) => belief.state === wanted)) ?? "unknown";
      if (state === watched.told.state) continue;
      watched.told = { state, sinceMs: Math.max(watched.told.sinceMs, ...beliefs.map(({ sinceMs }) => sinceMs)) };
      sightings.push({ kind: "road", road: watched.road, ...watched.told });
    }
    return sightings;
  }
}
