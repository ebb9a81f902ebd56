// What a shift's events tell of each robot of a fleet. The live page and the replay both follow them.
import type { HoldReason, TripEvent } from "../navigator/events.js";
import { type Crossing, isSameCrossing } from "../world/grid.js";

export interface ShuttleProgress {
  /** What is left of it. */
  readonly route: readonly Crossing[];
  /** The crossings that no other robot may enter. */
  readonly reserved: readonly Crossing[];
  readonly isDriving?: boolean;
  /** Why it is told to wait, if it is. */
  readonly hold?: HoldReason;
  /** The robot that goes first, from 1. */
  readonly waitsFor?: number;
  readonly isSilent?: boolean;
  /** Why it is out of the shift. */
  readonly out?: string;
}

export const AT_REST: ShuttleProgress = { route: [], reserved: [] };
const UNHELD = { hold: undefined, waitsFor: undefined } as const;

export function progressAfter(progress: ShuttleProgress, event: TripEvent): ShuttleProgress {
  switch (event.kind) {
    case "plan":
      return { ...progress, route: event.route };
    case "reserved":
      return { ...progress, reserved: event.crossings };
    case "hold":
      return { ...progress, hold: event.reason, waitsFor: event.waitsFor };
    case "order":
    case "giveUp":
      return { ...progress, ...UNHELD };
    case "rest":
      return { ...progress, ...UNHELD, route: [] };
    case "driving": {
      const next = progress.route.findIndex((crossing) => isSameCrossing(crossing, event.to));
      return { ...progress, ...UNHELD, isDriving: true, route: next < 0 ? [event.to] : progress.route.slice(next) };
    }
    case "waiting":
    case "arrived":
    case "bump":
      return { ...progress, isDriving: false };
    case "contactLost":
    case "contactBack":
      return { ...progress, isSilent: event.kind === "contactLost" };
    case "out":
      return { ...AT_REST, reserved: progress.reserved, out: event.reason };
    default:
      return progress;
  }
}
