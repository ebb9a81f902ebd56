// What has been said and where the robot has been, kept so that a page that opens later sees it too.

import type { Point } from "../geometry/plane.js";
import { lineOf } from "../navigator/dialogue.js";
import type { TripEvent } from "../navigator/events.js";
import { type Line, rounded } from "./protocol.js";

const KEPT_LINES = 200;
const KEPT_POINTS = 1000;
const TRAIL_STEP_MM = 25;

export class Journal {
  dialogue: readonly Line[] = [];
  trail: readonly Point[] = [];
  private count: number = 0;

  clear(): void {
    this.trail = [];
    this.dialogue = [];
  }

  record(event: TripEvent): void {
    const [speaker, words] = lineOf(event) ?? [];
    if (speaker && words)
      this.dialogue = [...this.dialogue.slice(1 - KEPT_LINES), { id: this.count++, atMs: event.atMs, speaker, words }];
  }

  trace({ x, y }: Point): void {
    const last = this.trail.at(-1);
    if (last && Math.hypot(x - last.x, y - last.y) < TRAIL_STEP_MM) return;
    this.trail = [...this.trail.slice(1 - KEPT_POINTS), rounded({ x, y })];
  }
}
