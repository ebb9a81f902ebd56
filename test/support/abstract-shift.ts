// Runs TrafficControl against vehicles that are only points on roads, with none of the link or the physics.
import { seededRandom } from "../../common/random.js";
import { TrafficControl } from "../../host/planning/traffic/traffic-control.js";
import { ALWAYS } from "../../host/world/closures.js";
import { headingOf, roadNumber, roadsAlong, isSameCrossing as same } from "../../host/world/grid.js";
import { mayDrive, networkOf } from "../../host/world/road-network.js";
import { allRoads, crossingsOf, pick, pickDistinct } from "./traffic-lots.js";

export const COSTS = { road: 4200, turn: 800, exposed: 2520 };
const BOARDING_MS = 5000;
const POLL_MS = 400;
const RELEASE_AHEAD_MS = 2000;
/** A shift is stuck if no vehicle has come to a stop of a ride for so long. */
const STALL_MS = 1_200_000;

/**
 * It throws if two vehicles hold one crossing. `isRough` brings mixed speeds, holds, silences and withdrawn releases.
 * `cars` come and go unseen, and vehicle 0 goes out for good at `outMs`.
 */
export function runShift({ network, starts, rides }, options = {}) {
  const { seed = 1, isRough = false, cars = 0, outMs = Infinity, isRestless = false, planner } = options;
  const random = seededRandom(seed);
  const roads = allRoads(network);
  const queue = [...rides];
  const parked = Array.from({ length: cars }, () => ({ road: -1, untilMs: 0 }));
  const known = new Map();
  const vehicles = starts.map((crossing) => ({
    place: { crossing, heading: Math.floor(random() * 4) },
    pace: isRough ? 0.5 * 4 ** random() : 1,
    stops: [],
    leftMs: 0,
    boardedMs: 0,
    heldUntilMs: 0,
    silentUntilMs: 0,
  }));
  let nowMs = 0;
  let served = 0;
  let progressMs = 0;
  let noWays = 0;
  const holdsOf = (it) => [it.place.crossing, it.behind, it.released].filter(Boolean);
  const stateOf = (it) => ({
    place: it.place,
    released: it.released,
    holds: holdsOf(it),
    readyMs: Math.max(it.boardedMs, nowMs + it.leftMs),
    costs: COSTS,
    isOut: nowMs < it.silentUntilMs,
    goal: nowMs < it.boardedMs ? undefined : it.stops[0],
    standMs: BOARDING_MS,
    nextGoal: it.stops[nowMs < it.boardedMs ? 0 : 1],
  });
  const control = new TrafficControl(network, vehicles.map(stateOf), () => known, planner);
  const numberOf = (road) => roadNumber(network.grid, road);

  const drive = (it, ms) => {
    if (nowMs < it.heldUntilMs) return;
    if (isRough && random() < ms / 60_000) it.heldUntilMs = nowMs + 8000 * random();
    it.leftMs = Math.max(0, it.leftMs - ms / it.pace);
    const road = it.behind && numberOf([it.behind, it.place.crossing]);
    if (
      it.behind &&
      !it.isReturning &&
      it.leftMs > 1700 &&
      it.leftMs < 2500 &&
      parked.some((car) => car.road === road)
    ) {
      [it.place, it.behind] = [{ crossing: it.behind, heading: (it.place.heading + 2) & 3 }, it.place.crossing];
      Object.assign(it, { released: undefined, isReturning: true, isArriving: false, leftMs: 3500 });
      const { untilMs } = parked.find((car) => car.road === road);
      // Half the cars have a forecast, which is often wrong.
      known.set(road, [random() < 0.5 ? ALWAYS : { fromMs: nowMs, untilMs: untilMs + 40_000 * (random() - 0.3) }]);
      control.requestPlan();
    }
    if (it.leftMs > 0) return;
    Object.assign(it, { behind: undefined, isReturning: false });
    if (!it.released) return;
    const heading = headingOf([it.place.crossing, it.released]);
    it.leftMs = COSTS.road + COSTS.turn * [0, 1, 2, 1][(heading - it.place.heading) & 3];
    Object.assign(it, { behind: it.place.crossing, place: { crossing: it.released, heading }, released: undefined });
  };

  const poll = (it, index) => {
    if (isRough && random() < 0.001) it.silentUntilMs = Math.max(it.silentUntilMs, nowMs + 10_000 * random());
    if (index === 0 && nowMs >= outMs && it.silentUntilMs < Infinity) {
      Object.assign(it, { silentUntilMs: Infinity, heldUntilMs: Infinity, stops: [], isArriving: false });
    }
    if (isRough && it.released && random() < 0.02) it.released = undefined;
    if (it.isArriving && !it.behind) {
      if (!same(it.stops.shift(), it.place.crossing)) throw new Error(`Vehicle ${index} arrived off its goal.`);
      Object.assign(it, { isArriving: false, boardedMs: nowMs + BOARDING_MS });
      served += Number(it.stops.length === 0);
      progressMs = nowMs;
    }
    const isFree = nowMs >= it.boardedMs && nowMs >= it.silentUntilMs;
    if (isFree && it.stops.length === 0 && queue.length > 0) it.stops = [...queue.shift()];
    control.update(index, stateOf(it), nowMs);
    if (isRestless) control.requestPlan();
    if (!isFree || it.released) return;
    const clearance = control.clearance(index, nowMs);
    if (it.isArriving && clearance.kind !== "arrive") throw new Error(`Vehicle ${index}'s arrival was taken back.`);
    it.isArriving = clearance.kind === "arrive";
    noWays += Number(clearance.kind === "noWay");
    const isBlocked = clearance.kind === "go" && known.has(numberOf([it.place.crossing, clearance.to]));
    if ((isBlocked || clearance.kind === "noWay") && nowMs % (3 * POLL_MS) < POLL_MS) control.requestPlan();
    if (clearance.kind !== "go" || isBlocked || it.leftMs > RELEASE_AHEAD_MS) return;
    it.released = clearance.to;
    control.update(index, stateOf(it), nowMs);
    const route = control.route(index);
    if (!same(route[1], it.released) || !roadsAlong(route).every((road) => mayDrive(network, road)))
      throw new Error(`Vehicle ${index} has the route ${route.join(" ")}.`);
    if (vehicles.some((other) => other !== it && holdsOf(other).some((held) => same(held, it.released))))
      throw new Error(`Two vehicles hold ${it.released} at ${nowMs} ms.`);
  };

  const isBusy = () => queue.length > 0 || vehicles.some(({ stops }) => stops.length > 0);
  for (; isBusy() && nowMs - progressMs < (options.stallMs ?? STALL_MS); nowMs += POLL_MS) {
    for (const car of parked) {
      if (nowMs < car.untilMs) continue;
      if (known.delete(car.road)) control.requestPlan();
      Object.assign(car, { road: numberOf(pick(random, roads)), untilMs: nowMs + 5000 + 55_000 * random() });
    }
    for (const [index, it] of vehicles.entries()) {
      drive(it, POLL_MS);
      poll(it, index);
    }
  }
  const ends = vehicles.map((it) => ({ crossing: it.place.crossing, goal: it.stops[0], holds: holdsOf(it) }));
  return { isComplete: !isBusy(), served, ms: nowMs, noWays, ends };
}

/** With a full queue on a 6x6 lot. With a `gate`, every ride begins or ends there. */
export function ridesAnHour(count, seed, { rides = 200, gate } = {}) {
  const random = seededRandom(seed);
  const network = networkOf({ columns: 6, rows: 6 });
  const crossings = crossingsOf(network).filter((it) => !gate || !same(it, gate));
  const pairs = Array.from({ length: rides }, () => pickDistinct(random, crossings, 2));
  const lot = { network, starts: pickDistinct(random, crossings, count) };
  const { served, ms } = runShift({
    ...lot,
    rides: pairs.map((it) => (gate ? it.with(Number(random() < 0.5), gate) : it)),
  });
  return (3_600_000 * served) / ms;
}
