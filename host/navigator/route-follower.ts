// Plans and follows the route to one goal, and chooses each order. It uses neither the clock nor the link.
import { UserError } from "../../common/user-error.js";
import { Action, Status } from "../../robot/agv-protocol.js";
import type { Planner } from "../planning/planner.js";
import {
  briefly,
  type Crossing,
  headingOf,
  isSameCrossing,
  type Road,
  roadName,
  roadNumber,
  roadOf,
  roadsAlong,
  turned,
} from "../world/grid.js";
import type { Lot } from "../world/lot.js";
import { type ActionName, type EmitEvent, type HoldReason, TURN_NAMES } from "./events.js";
import type { LotState } from "./lot-state.js";
import { Patience } from "./patience.js";
import { type Departure, noWay, Router } from "./router.js";
import { type Tracker, TURNS } from "./tracker.js";

/** A robot that is held has its route planned again this often, or more rarely where a plan takes many nodes. */
const REVIEW_MS = 1000;
const NODES_A_MS = 50;
/** A route is planned afresh once it promises this much more waiting than it did. */
const SLIP_MS = 1000;
/** After this share of its patience, the robot may drive into a road that only a camera calls blocked. */
const DISTRUST_SHARE = 0.5;

/** What all the goals of one trip share. */
export interface TripContext {
  readonly lot: Lot;
  readonly state: LotState;
  readonly tracker: Tracker;
  readonly planner: Planner;
  readonly patienceMs: number;
  readonly emit: EmitEvent;
  readonly waitsAtCrossings?: boolean;
}

type Decision =
  { readonly action: Action } | { readonly action: Action.None; readonly reason: HoldReason; readonly road?: Road };

const nameOf = (action: Action): ActionName => TURN_NAMES[TURNS.indexOf(action)] ?? "finish";
const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

export class RouteFollower {
  private readonly router: Router;
  private readonly patience: Patience;
  /** From the tracker's place on. Empty if there is no way. */
  private route: readonly Crossing[] = [];
  /** The waits that were forecast when `route` was planned. */
  private waitsMs: readonly number[] = [];
  private reviewMs: number = 0;
  private stop: number;
  /** The action that was chosen for the present stop. */
  private decided: Action | undefined;

  constructor(
    private readonly context: TripContext,
    private readonly goal: Crossing,
    nowMs: number,
  ) {
    const { lot, state, tracker, planner, patienceMs } = context;
    this.router = new Router(lot, state, planner, tracker, goal);
    this.patience = new Patience(patienceMs, tracker.costs.road, nowMs);
    this.stop = tracker.stop;
    state.forgetOldBumps(nowMs);
    state.changed.clear();
    state.takeReplanRequest();
    this.plan(nowMs, true);
  }

  /** The robot stands at a crossing, and is meant to. */
  get isHolding(): boolean {
    return this.decided === Action.None && this.context.tracker.status === Status.Waiting;
  }

  /** Call it after each report. It gives the order to send, if any, and throws if the trip has to end. */
  respond(nowMs: number): number | undefined {
    const { tracker } = this.context;
    const isNewStop = tracker.stop !== this.stop;
    this.stop = tracker.stop;
    if (isNewStop) this.decided = undefined;
    this.patience.reach(tracker.route[tracker.route.length - 1], nowMs);
    this.review(nowMs, isNewStop);
    if (this.isHolding || tracker.atObstacle) this.checkWalledOff(nowMs);
    this.checkProgress(nowMs);

    const before = this.decided;
    const decision = this.decide(nowMs);
    const { action } = decision;
    this.decided = action;
    if (action !== before) this.announce(decision, before);
    if (this.context.waitsAtCrossings && tracker.isDriving) return undefined;
    // An order names its stop, so repeating it to a robot that still stands there is safe.
    const isDue = action === Action.None ? Boolean(before) : action !== before || !tracker.isDriving;
    return isDue ? tracker.order(action) : undefined;
  }

  private review(nowMs: number, isNewStop: boolean): void {
    const { lot, state, tracker } = this.context;
    if (this.route.length > 1 && isSameCrossing(this.route[1], tracker.place.crossing) && !tracker.atObstacle) {
      this.route = this.route.slice(1);
      this.waitsMs = this.waitsMs.slice(1);
    }
    const changed = new Set(state.changed);
    state.changed.clear();
    // It has bumped, or has obeyed an order before that could be replaced.
    const isOffRoute = isNewStop && !(this.route.length > 0 && isSameCrossing(this.route[0], tracker.place.crossing));
    const isAffected =
      changed.size > 0 && roadsAlong(this.route).some((road) => changed.has(roadNumber(lot.grid, road)));
    if (state.takeReplanRequest() || isOffRoute || isAffected) this.plan(nowMs, true);
    else if (this.decided === Action.None && (changed.size > 0 || nowMs >= this.reviewMs)) this.plan(nowMs, false);
    else if (isNewStop && sum(this.router.waitsAlong(this.route, this.departure(nowMs))) > sum(this.waitsMs) + SLIP_MS)
      this.plan(nowMs, false);
  }

  /** Unless `isForced`, a plan that leaves the route as it was emits no event. */
  private plan(nowMs: number, isForced: boolean): void {
    const { router, patience, goal } = this;
    const departure = this.departure(nowMs);
    const distrustsCameras = patience.isSpent(nowMs, DISTRUST_SHARE);
    const { crossings = [], isWalledOff, expandedNodes } = router.choose(departure, distrustsCameras);
    const from = departure.place.crossing;
    if (crossings.length === 0 && isForced && !router.connects(from)) throw noWay(from, goal);
    if (crossings.length > 0 && (isForced || `${crossings}` !== `${this.route}`))
      this.context.emit({ kind: "plan", route: crossings });
    patience.setWalledOff(isWalledOff, nowMs);
    this.route = crossings;
    this.waitsMs = router.waitsAlong(crossings, departure);
    this.reviewMs = nowMs + Math.max(REVIEW_MS, expandedNodes / NODES_A_MS);
  }

  private decide(nowMs: number): Decision {
    const { place, atObstacle } = this.context.tracker;
    if (atObstacle) return { action: Action.Back };
    if (this.route.length === 0) return { action: Action.None, reason: "noWay" };
    if (this.route.length === 1) return { action: Action.Finish };
    const road: Road = [this.route[0], this.route[1]];
    if (this.router.isShut(road, nowMs)) return { action: Action.None, reason: "blocked", road };
    if (this.router.waitsAlong(road, this.departure(nowMs))[0] > 0)
      return { action: Action.None, reason: "forecast", road };
    return { action: TURNS[turned(headingOf(road) ?? place.heading, -place.heading)] };
  }

  private announce(decision: Decision, before: Action | undefined): void {
    const { tracker, emit } = this.context;
    const at = tracker.place.crossing;
    const replacing = before ? { replaces: nameOf(before) } : {};
    if ("reason" in decision) emit({ kind: "hold", at, reason: decision.reason, road: decision.road, ...replacing });
    else
      emit({ kind: "order", action: nameOf(decision.action), at: tracker.atObstacle ? undefined : at, ...replacing });
  }

  private departure(nowMs: number): Departure {
    const { tracker } = this.context;
    return { place: tracker.place, readyMs: Math.round(tracker.readyMs(nowMs)), nowMs };
  }

  private checkWalledOff(nowMs: number): void {
    if (!this.patience.isSpent(nowMs)) return;
    const { lot, state, patienceMs } = this.context;
    const names = state.obstructed(nowMs).map((road) => roadName(roadOf(lot.grid, road)));
    throw new UserError(
      `No way is left to ${this.goal}, after ${patienceMs / 1000} s of patience. Clear one of the blocked roads: ${briefly(names, " ")}`,
    );
  }

  private checkProgress(nowMs: number): void {
    const spentMs = this.patience.stalledMs(nowMs);
    if (spentMs === undefined) return;
    const remedy = this.context.planner.knowsTime
      ? "Keep one open for longer."
      : 'The "timed" planner would wait for one.';
    throw new UserError(
      `For ${Math.round(spentMs / 1000)} s, every way to ${this.goal} has closed before the robot got through. ${remedy}`,
    );
  }
}
