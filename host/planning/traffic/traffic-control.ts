// Says which vehicle may drive where, and plans again when it must. It uses neither the clock nor the link.
import { type Closures, FOR_EVER, firstGap } from "../../world/closures.js";
import { type Crossing, isSameCrossing, roadNumber } from "../../world/grid.js";
import type { RoadNetwork } from "../../world/road-network.js";
import { checkRoutes } from "./check-routes.js";
import { describe, fromPlace, movable } from "./handover.js";
import { PassageOrder } from "./passage-order.js";
import { reservingPlanner } from "./reserving-planner.js";
import type { TrafficPlanner, TrafficVehicle } from "./traffic-planner.js";
import type { Clearance, VehicleState } from "./vehicle-state.js";

/** What is known of a vehicle's present goal. */
interface Errand {
  /** The lower, the older. */
  readonly number: number;
  /** The plan in force was made with this goal. */
  isPlanned: boolean;
  /** It has been told to arrive, and no plan can take that back. */
  hasArrived: boolean;
  /** The new plans that put it further from its goal while it was the most urgent. */
  setbacks: number;
}

/** After so many, the most urgent vehicle keeps its plan until it arrives. That rules out livelock and starvation. */
const MAX_SETBACKS = 6;
/** A new plan is worth a try once a vehicle is off its time by this share of a road. */
const DRIFT_SHARE = 0.5;

const isSame = (a?: Crossing, b?: Crossing): boolean => (a && b ? isSameCrossing(a, b) : a === b);

export class TrafficControl {
  private readonly states: VehicleState[];
  private readonly errands: Errand[];
  private errandCount: number = 0;
  /** None once a vehicle has left it, or has gone out or come back. */
  private order: PassageOrder | undefined;
  private wantsPlan: boolean = false;
  /** The vehicle for whose sake the last plan was turned down. */
  private favoured: number | undefined;

  constructor(
    private readonly network: RoadNetwork,
    vehicles: readonly VehicleState[],
    private readonly closuresOf: (vehicle: number, nowMs: number) => Closures,
    private readonly planner: TrafficPlanner = reservingPlanner,
  ) {
    this.states = [...vehicles];
    this.errands = vehicles.map(() => this.newErrand());
  }

  update(vehicle: number, state: VehicleState, nowMs: number): void {
    const before = this.states[vehicle];
    this.states[vehicle] = state;
    if (!isSame(before.goal, state.goal)) {
      this.errands[vehicle] = this.newErrand();
      this.requestPlan();
    }
    const hasMoved = !isSame(before.place.crossing, state.place.crossing);
    if (hasMoved || state.released) this.errands[vehicle].hasArrived = false;
    if (state.isOut !== before.isOut) this.order = undefined;
    else if (state.isOut) {
      if (`${state.holds}` !== `${before.holds}`) this.order = undefined;
    } else if (this.order) this.follow(this.order, vehicle, before, nowMs);
  }

  /** The next clearance comes from a new plan, unless that would set the most urgent vehicle back once too often. */
  requestPlan(): void {
    this.wantsPlan = true;
  }

  clearance(vehicle: number, nowMs: number): Clearance {
    const order = this.order && !this.wantsPlan ? this.order : this.plan(nowMs);
    const { goal, isOut } = this.states[vehicle];
    const errand = this.errands[vehicle];
    if (isOut) return { kind: goal ? "noWay" : "rest" };
    errand.hasArrived ||= this.goalIndexOf(order, vehicle) === order.indexOf(vehicle);
    if (errand.hasArrived) return { kind: "arrive" };
    const to = order.ahead(vehicle).at(1);
    if (!to) {
      if (!goal) return { kind: "rest" };
      const { favoured } = this;
      return favoured === undefined ? { kind: "noWay" } : { kind: "wait", waitsFor: favoured };
    }
    // This alone keeps the vehicles apart, whatever the plan.
    const holder = this.states.findIndex(({ holds }, other) => other !== vehicle && holds.some((it) => isSame(it, to)));
    const waitsFor = holder >= 0 ? holder : order.turnBefore(vehicle);
    return waitsFor === undefined ? { kind: "go", to } : { kind: "wait", waitsFor };
  }

  /** From its place on, as far as its goal if the plan takes it there. */
  route(vehicle: number): readonly Crossing[] {
    const { order } = this;
    const { place, released } = this.states[vehicle];
    const ahead = order?.ahead(vehicle) ?? [];
    if (!order || ahead.length === 0) return released ? [place.crossing, released] : [place.crossing];
    if (this.errands[vehicle].hasArrived) return [place.crossing];
    return ahead.slice(0, (this.goalIndexOf(order, vehicle) ?? FOR_EVER) - order.indexOf(vehicle) + 1);
  }

  private newErrand(): Errand {
    return { number: this.errandCount++, isPlanned: false, hasArrived: false, setbacks: 0 };
  }

  private goalIndexOf(order: PassageOrder, vehicle: number): number | undefined {
    return this.errands[vehicle].isPlanned ? order.routes[vehicle].goalIndex : undefined;
  }

  private follow(order: PassageOrder, vehicle: number, before: VehicleState, nowMs: number): void {
    const { place, released, readyMs, costs } = this.states[vehicle];
    if (isSame(before.released, place.crossing)) {
      order.advance(vehicle);
      if (this.favoured !== undefined) this.requestPlan();
    } else if (before.released && !released) this.requestPlan();
    const [here, next] = order.ahead(vehicle);
    const index = order.indexOf(vehicle);
    const hasPassedGoal = index > (this.goalIndexOf(order, vehicle) ?? index);
    if (!isSame(here, place.crossing) || (released && !isSame(released, next)) || hasPassedGoal) {
      this.order = undefined;
      return;
    }
    if (this.favoured !== undefined || this.errands[vehicle].hasArrived) return;
    const { departuresMs } = order.routes[vehicle];
    const freeMs = Math.max(nowMs, readyMs);
    const lateMs = next && !released ? freeMs - departuresMs[index] : 0;
    const earlyMs = index > 0 ? departuresMs[index - 1] + costs.road - freeMs : 0;
    if (Math.max(lateMs, earlyMs) > DRIFT_SHARE * costs.road) this.requestPlan();
  }

  private plan(nowMs: number): PassageOrder {
    const { network, states, errands } = this;
    const urgency = (vehicle: number): number =>
      states[vehicle].goal && !errands[vehicle].hasArrived ? errands[vehicle].number : this.errandCount;
    const active = movable(states).sort((a, b) => urgency(a) - urgency(b));
    const vehicles = active.map((it) =>
      describe(states[it], errands[it].hasArrived, this.closuresOf(it, nowMs), nowMs),
    );
    const closed = states.flatMap(({ holds }, vehicle) => (active.includes(vehicle) ? [] : holds));
    const query = { network, vehicles, closed };
    const planned = this.planner.plan(query);
    checkRoutes(query, planned);
    const routes = states.map((state, vehicle) => fromPlace(state, planned[active.indexOf(vehicle)]));
    const offered = new PassageOrder(routes);
    this.wantsPlan = false;
    this.favoured = this.order && this.objector(this.order, offered, active, vehicles, nowMs);
    if (this.order && this.favoured !== undefined) return this.order;
    for (const errand of errands) errand.isPlanned = true;
    this.order = offered;
    return offered;
  }

  /** The most urgent vehicle whose way is open, if the offer sets it back and it has had its share of setbacks. */
  private objector(
    order: PassageOrder,
    offered: PassageOrder,
    active: readonly number[],
    vehicles: readonly TrafficVehicle[],
    nowMs: number,
  ): number | undefined {
    for (const vehicle of active) {
      const errand = this.errands[vehicle];
      const goalIndex = this.goalIndexOf(order, vehicle);
      if (goalIndex === undefined || errand.hasArrived) continue;
      const moves = order.movesUntil(vehicle, goalIndex);
      const isBlocked = moves.some(({ vehicle: mover, road }) => {
        const { closures, costs } = vehicles[active.indexOf(mover)];
        return firstGap(closures.get(roadNumber(this.network.grid, road)) ?? [], nowMs, costs.exposed) > nowMs;
      });
      if (isBlocked) continue;
      const offeredIndex = offered.routes[vehicle].goalIndex;
      if (offeredIndex !== undefined && offered.movesUntil(vehicle, offeredIndex).length <= moves.length) break;
      // A plan that takes it nowhere is never worth having.
      return offeredIndex === undefined || ++errand.setbacks > MAX_SETBACKS ? vehicle : undefined;
    }
    return undefined;
  }
}
