// One robot of a fleet. It tells traffic control what the robot holds, and releases it a crossing at a time.
import { Action, Status } from "../../../robot/agv-protocol.js";
import type { Order } from "../../link/fleet/fleet.js";
import type { VehicleState } from "../../planning/traffic/vehicle-state.js";
import type { Closures } from "../../world/closures.js";
import { type Crossing, contains, HEADINGS, neighbour, type Road } from "../../world/grid.js";
import type { Lot } from "../../world/lot.js";
import { NoWayError } from "../failures.js";
import { checkProgress, checkWalledOff } from "../giving-up.js";
import type { Follower, Goal, Guidance, TripContext } from "../guidance.js";
import { type Decision, holding, Orders, turnTo } from "../orders.js";
import { DISTRUST_SHARE, Patience } from "../patience.js";
import { noWay, Router } from "../router.js";
import type { AddressedLink } from "./addressed-link.js";
import type { Traffic } from "./traffic.js";

/** A robot is released this long before it is due at its crossing: time for a few polls, and no more road than it needs. */
const LEAD_MS = 2200;
/** While a car holds a robot up, the plan is made again this often. */
const REVIEW_MS = 1500;
/** In this time after its last answer, a robot gets too little way into its next road to be taken for a car there. */
const UNHEARD_MS = 1000;
const AT_REST: Decision = { action: Action.None };

export class Vehicle implements Guidance, Follower {
  private readonly orders: Orders;
  private errand: { readonly goal: Goal; readonly patience: Patience } | undefined;
  private router: Router;
  /** It lapses once the robot has left that stop. */
  private release: { readonly to: Crossing; readonly stop: number } | undefined;
  private freeFromMs: number = 0;
  private reviewMs: number = 0;
  private heardMs: number = 0;
  private isSilent: boolean = false;
  private isWalledOff: boolean = false;
  /** What it keeps once it is out for good. */
  private abandoned: readonly Crossing[] | undefined;
  /** The lot in which its goal was last found to have a way. */
  private checkedLot: Lot | undefined;
  private shownRoute: string = "";
  private shownHolds: string = "";

  constructor(
    private readonly traffic: Traffic,
    private readonly number: number,
    private readonly context: TripContext,
    private readonly link: AddressedLink,
  ) {
    this.orders = new Orders(context.tracker, context.emit, false);
    this.router = this.newRouter();
  }

  get isHolding(): boolean {
    return this.orders.isHolding;
  }

  /** It stands on a crossing, and has no order. */
  get isAtRest(): boolean {
    return this.context.tracker.status === Status.Waiting && this.link.isClear;
  }

  get isRetired(): boolean {
    return this.abandoned !== undefined;
  }

  /** The crossings that no other robot may enter. */
  get holds(): readonly Crossing[] {
    return this.abandoned ?? [...this.context.tracker.touches, ...(this.released ? [this.released] : [])];
  }

  get route(): readonly Crossing[] {
    return this.abandoned ? [] : this.traffic.control.route(this.number);
  }

  /** The crossings between which a camera may see it. One that is not heard may have obeyed its order. */
  path(nowMs: number): readonly Crossing[] {
    const isUnheard = nowMs - this.heardMs > UNHEARD_MS;
    return [...this.context.tracker.path(nowMs), ...(this.released && isUnheard ? [this.released] : [])];
  }

  state(nowMs: number): VehicleState {
    const { tracker } = this.context;
    const { crossing: goal, standMs = 0, next: nextGoal } = this.errand?.goal ?? {};
    const { place, costs } = tracker;
    const readyMs = Math.max(this.freeFromMs, Math.round(tracker.readyMs(nowMs)));
    const isOut = this.isSilent || this.isRetired;
    return { place, released: this.released, holds: this.holds, readyMs, costs, isOut, goal, standMs, nextGoal };
  }

  closures(nowMs: number): Closures {
    const { errand } = this;
    this.router = this.newRouter();
    const { router } = this;
    const distrustsCameras = errand?.patience.isSpent(nowMs, DISTRUST_SHARE) ?? false;
    this.isWalledOff = !!errand && router.openWay(this.context.tracker.place.crossing, nowMs, distrustsCameras);
    if (this.traffic.isJammed(nowMs)) router.tryAllStale(nowMs);
    return router.closures(nowMs);
  }

  driveTo(goal: Goal, nowMs: number): Follower {
    const { state, tracker, patienceMs } = this.context;
    state.forgetOldBumps(nowMs);
    this.begin({ goal, patience: new Patience(patienceMs, tracker.costs.road, nowMs) }, nowMs, nowMs);
    this.checkConnected();
    return this;
  }

  /** The last crossing that it has been released to. */
  lastReleased(): Crossing {
    return this.released ?? this.context.tracker.place.crossing;
  }

  rest(fromMs: number, nowMs: number): Follower {
    this.begin(undefined, fromMs, nowMs);
    return this;
  }

  noteSilence(nowMs: number): void {
    this.isSilent = true;
    this.publish(nowMs);
  }

  /** A robot that has only fallen silent keeps what it was released to. One that is unsure keeps all around that too. */
  async retire(nowMs: number): Promise<void> {
    const { lot, tracker } = this.context;
    const known = [...this.holds, tracker.route[tracker.route.length - 1]];
    const around = known.flatMap((crossing) => HEADINGS.map((heading) => neighbour(crossing, heading)));
    this.abandoned = this.isSilent ? this.holds : [...known, ...around.filter((it) => contains(lot.grid, it))];
    this.errand = undefined;
    this.traffic.close(this.abandoned);
    this.publish(nowMs);
    if (!this.isSilent) await this.link.withdraw();
  }

  respond(nowMs: number): Order | undefined {
    const { orders, traffic, errand } = this;
    const { state } = this.context;
    orders.follow();
    if (this.link.isClear) this.release = undefined;
    this.heardMs = nowMs;
    this.isSilent = false;
    this.publish(nowMs);
    if (this.checkedLot !== traffic.open) this.checkConnected();
    if (state.takeReplanRequest() || state.changed.size > 0) traffic.control.requestPlan();
    state.changed.clear();

    const decision = this.decide(nowMs);
    if (errand && orders.decided !== Action.Finish) this.checkPatience(errand, decision, nowMs);
    this.showRoute();
    if (!decision) return undefined;
    if (decision.hold && decision.hold.waitsFor === undefined && nowMs >= this.reviewMs) {
      this.reviewMs = nowMs + REVIEW_MS;
      traffic.control.requestPlan();
    }
    return orders.take(decision);
  }

  private get released(): Crossing | undefined {
    return this.release?.stop === this.context.tracker.stop ? this.release.to : undefined;
  }

  private begin(errand: Vehicle["errand"], freeFromMs: number, nowMs: number): void {
    if (this.orders.decided === Action.Finish) this.orders.decided = undefined;
    this.errand = errand;
    this.freeFromMs = freeFromMs;
    this.publish(nowMs);
  }

  /** Nothing if what has been decided stands, or if it is too early to decide. */
  private decide(nowMs: number): Decision | undefined {
    const { traffic, released, orders } = this;
    const { tracker, waitsAtCrossings } = this.context;
    const { place } = tracker;
    // Both ends of its road are still its own.
    if (tracker.atObstacle) return { action: Action.Back };
    if (orders.decided === Action.Finish) return undefined;
    if (released) return this.holdFor([place.crossing, released], nowMs);
    if (tracker.isDriving && (waitsAtCrossings || tracker.readyMs(nowMs) - nowMs > LEAD_MS)) return undefined;
    if (nowMs < this.freeFromMs || traffic.isClosing) return AT_REST;

    const clearance = traffic.clearance(this.number, nowMs);
    if (clearance.kind === "arrive") return { action: Action.Finish };
    if (clearance.kind === "rest") return AT_REST;
    if (clearance.kind === "wait") return holding({ reason: "traffic", waitsFor: clearance.waitsFor + 1 });
    if (clearance.kind === "noWay") {
      if (!this.isWalledOff) traffic.noteJam(nowMs);
      return holding({ reason: "noWay" });
    }
    const road: Road = [place.crossing, clearance.to];
    const hold = this.holdFor(road, nowMs);
    if (hold) return hold;
    this.release = { to: clearance.to, stop: tracker.stop };
    this.publish(nowMs);
    return turnTo(road, place);
  }

  private holdFor(road: Road, nowMs: number): Decision | undefined {
    const { tracker } = this.context;
    const hold = this.router.holdOn(road, { place: tracker.place, readyMs: Math.round(tracker.readyMs(nowMs)), nowMs });
    return hold && holding(hold);
  }

  private checkPatience(
    { goal, patience }: NonNullable<Vehicle["errand"]>,
    decision: Decision | undefined,
    nowMs: number,
  ): void {
    const { route } = this.context.tracker;
    patience.reach(route[route.length - 1], nowMs);
    if (decision) patience.setWalledOff(this.isWalledOff || decision.hold?.reason === "noWay", nowMs);
    if (decision?.hold && this.isHolding) checkWalledOff(this.context, patience, goal.crossing, nowMs);
    if (!this.released) checkProgress(this.context, patience, goal.crossing, nowMs);
  }

  private checkConnected(): void {
    this.checkedLot = this.traffic.open;
    const from = this.lastReleased();
    const goal = this.errand?.goal.crossing;
    if (!goal || this.orders.decided === Action.Finish || this.newRouter().connects(from)) return;
    if (this.traffic.open.exits === this.context.lot.exits) throw noWay(from, goal);
    throw new NoWayError(`A robot that is out of the shift blocks every way from ${from} to ${goal}.`);
  }

  /** A route that is only the rest of the last one is no news. */
  private showRoute(): void {
    const { route } = this;
    const text = ` ${route.join(" ")}`;
    if (route.length > 1 && !this.shownRoute.endsWith(text)) this.context.emit({ kind: "plan", route });
    this.shownRoute = text;
  }

  private publish(nowMs: number): void {
    const { holds: crossings } = this;
    this.traffic.control.update(this.number, this.state(nowMs), nowMs);
    if (crossings.join(" ") !== this.shownHolds) this.context.emit({ kind: "reserved", crossings });
    this.shownHolds = crossings.join(" ");
  }

  private newRouter(): Router {
    const { state, planner, tracker } = this.context;
    return new Router(this.traffic.open, state, planner, tracker, this.errand?.goal.crossing ?? tracker.place.crossing);
  }
}
