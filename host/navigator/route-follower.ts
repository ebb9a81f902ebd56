// Plans and follows a lone robot's route to one goal, and chooses each order. It uses neither the clock nor the link.
import { Action } from "../../robot/agv-protocol.js";
import type { Order } from "../link/fleet/fleet.js";
import { type Crossing, isSameCrossing, type Road, roadNumber, roadsAlong } from "../world/grid.js";
import { checkProgress, checkWalledOff } from "./giving-up.js";
import type { Follower, TripContext } from "./guidance.js";
import { type Decision, holding, Orders, turnTo } from "./orders.js";
import { DISTRUST_SHARE, Patience } from "./patience.js";
import { type Departure, noWay, Router } from "./router.js";

/** A robot that is held has its route planned again this often, or more rarely where a plan takes many nodes. */
const REVIEW_MS = 1000;
const NODES_A_MS = 50;
/** A route is planned afresh once it promises this much more waiting than it did. */
const SLIP_MS = 1000;

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

export class RouteFollower implements Follower {
  private readonly router: Router;
  private readonly patience: Patience;
  /** From the tracker's place on. Empty if there is no way. */
  private route: readonly Crossing[] = [];
  /** The waits that were forecast when `route` was planned. */
  private waitsMs: readonly number[] = [];
  private reviewMs: number = 0;
  private readonly orders: Orders;

  constructor(
    private readonly context: TripContext,
    private readonly goal: Crossing,
    nowMs: number,
  ) {
    const { lot, state, tracker, planner, patienceMs } = context;
    this.router = new Router(lot, state, planner, tracker, goal);
    this.patience = new Patience(patienceMs, tracker.costs.road, nowMs);
    this.orders = new Orders(tracker, context.emit, context.waitsAtCrossings);
    state.forgetOldBumps(nowMs);
    state.changed.clear();
    state.takeReplanRequest();
    this.plan(nowMs, true);
  }

  get isHolding(): boolean {
    return this.orders.isHolding;
  }

  respond(nowMs: number): Order | undefined {
    const { context, orders, patience, goal } = this;
    const { tracker } = context;
    const isNewStop = orders.follow();
    patience.reach(tracker.route[tracker.route.length - 1], nowMs);
    this.review(nowMs, isNewStop);
    if (this.isHolding || tracker.atObstacle) checkWalledOff(context, patience, goal, nowMs);
    checkProgress(context, patience, goal, nowMs);
    return orders.take(this.decide(nowMs));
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
    else if (this.orders.decided === Action.None && (changed.size > 0 || nowMs >= this.reviewMs))
      this.plan(nowMs, false);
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
    if (this.route.length === 0) return holding({ reason: "noWay" });
    if (this.route.length === 1) return { action: Action.Finish };
    const road: Road = [this.route[0], this.route[1]];
    const hold = this.router.holdOn(road, this.departure(nowMs));
    return hold ? holding(hold) : turnTo(road, place);
  }

  private departure(nowMs: number): Departure {
    const { tracker } = this.context;
    return { place: tracker.place, readyMs: Math.round(tracker.readyMs(nowMs)), nowMs };
  }
}
