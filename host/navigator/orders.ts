// Turns what has been decided for the robot's present stop into orders and events.
import { Action, Status } from "../../robot/agv-protocol.js";
import type { Order } from "../link/fleet/fleet.js";
import { headingOf, type Place, type Road, turned } from "../world/grid.js";
import { type ActionName, type EmitEvent, type Hold, TURN_NAMES } from "./events.js";
import { type Tracker, TURNS } from "./tracker.js";

/** With `Action.None` and no `hold`, the robot has nowhere to go. */
export interface Decision {
  readonly action: Action;
  readonly hold?: Hold;
}

export const holding = (hold: Hold): Decision => ({ action: Action.None, hold });

export function turnTo(road: Road, { heading }: Place): Decision {
  return { action: TURNS[turned(headingOf(road) ?? heading, -heading)] };
}

const nameOf = (action: Action): ActionName => TURN_NAMES[TURNS.indexOf(action)] ?? "finish";

export class Orders {
  /** The action that was chosen for the present stop. */
  decided: Action | undefined;
  private hold: Hold | undefined;
  private stop: number;

  /** With `waitsAtCrossings`, no order is sent ahead. */
  constructor(
    private readonly tracker: Tracker,
    private readonly emit: EmitEvent,
    private readonly waitsAtCrossings: boolean | undefined,
  ) {
    this.stop = tracker.stop;
  }

  /** The robot stands at a crossing, and is meant to. */
  get isHolding(): boolean {
    return this.decided === Action.None && this.tracker.status === Status.Waiting;
  }

  /** Call it after each report. It gives whether the robot has come to another stop. */
  follow(): boolean {
    const isNewStop = this.tracker.stop !== this.stop;
    this.stop = this.tracker.stop;
    if (isNewStop) this.decided = undefined;
    return isNewStop;
  }

  /** Gives the order to send, if any. */
  take(decision: Decision): Order | undefined {
    const { tracker, decided: before } = this;
    const { action, hold } = decision;
    if (action !== before || !hold !== !this.hold || hold?.waitsFor !== this.hold?.waitsFor)
      this.announce(decision, before);
    this.decided = action;
    this.hold = hold;
    if (this.waitsAtCrossings && tracker.isDriving) return undefined;
    // An order names its stop, so repeating it to a robot that still stands there is safe.
    const isDue = action === Action.None ? Boolean(before) : action !== before || !tracker.isDriving;
    return isDue ? tracker.order(action) : undefined;
  }

  private announce({ action, hold }: Decision, before: Action | undefined): void {
    const { tracker, emit } = this;
    const at = tracker.place.crossing;
    const replacing = before ? { replaces: nameOf(before) } : {};
    if (hold) emit({ kind: "hold", at, ...hold, ...replacing });
    else if (action === Action.None) emit({ kind: "rest" });
    else emit({ kind: "order", action: nameOf(action), at: tracker.atObstacle ? undefined : at, ...replacing });
  }
}
