import { describe, expect, test } from "vitest";
import { UserError } from "../../../common/user-error.js";
import { reservingPlanner } from "../../../host/planning/traffic/reserving-planner.js";
import { TrafficControl } from "../../../host/planning/traffic/traffic-control.js";
import { gridOfMap, networkOf } from "../../../host/world/road-network.js";
import { COSTS, ridesAnHour, runShift } from "../../support/abstract-shift.js";
import { canGetThrough, randomLot } from "../../support/traffic-lots.js";

/** A longer run sets this to hundreds. */
const SEEDS = Array.from({ length: Number(process.env.RCXC_TRAFFIC_SEEDS ?? 1) }, (_, seed) => seed);

const at = (text) => text.split(",").map(Number);
const all = (text) => text.split(" ").map(at);
const standing = (from, goal, rest = {}) => ({
  place: { crossing: at(from), heading: 0 },
  holds: [at(from)],
  readyMs: 0,
  costs: COSTS,
  isOut: false,
  goal: goal && at(goal),
  standMs: 5000,
  ...rest,
});
const controlOf = (map, states, planner) =>
  new TrafficControl(networkOf(gridOfMap(map), { map }), states, () => new Map(), planner);
const go = (to) => ({ kind: "go", to: at(to) });

describe("traffic control", () => {
  test("holds a follower until the crossing is left, however late that is", () => {
    const control = controlOf(["...."], [standing("0,0", "2,0"), standing("1,0", "3,0")]);
    expect(control.clearance(1, 0)).toEqual(go("2,0"));
    control.update(1, standing("1,0", "3,0", { released: at("2,0"), holds: all("1,0 2,0") }), 0);
    control.update(1, standing("2,0", "3,0", { holds: all("1,0 2,0") }), 1000);
    expect(control.clearance(0, 100_000)).toEqual({ kind: "wait", waitsFor: 1 });
    control.update(1, standing("2,0", "3,0"), 100_000);
    expect(control.clearance(0, 100_000)).toEqual(go("1,0"));
    expect(control.route(0)).toEqual(all("0,0 1,0 2,0"));
  });

  test("has no way past a vehicle that is out, until it is back", () => {
    const control = controlOf(["@.@", "..."], [standing("0,0", "2,0"), standing("1,0", undefined, { isOut: true })]);
    expect(control.clearance(0, 0)).toEqual({ kind: "noWay" });
    control.update(1, standing("1,0"), 0);
    expect([0, 1].map((vehicle) => control.clearance(vehicle, 0))).toEqual([{ kind: "wait", waitsFor: 1 }, go("1,1")]);
  });

  test("parts two that turn up on one crossing", () => {
    const control = controlOf(["..."], [standing("1,0", "2,0"), standing("1,0", "0,0")]);
    expect([0, 1].map((vehicle) => control.clearance(vehicle, 0))).toEqual([go("2,0"), { kind: "noWay" }]);
    control.update(0, standing("2,0", "2,0"), 0);
    expect([0, 1].map((vehicle) => control.clearance(vehicle, 0))).toEqual([{ kind: "arrive" }, go("0,0")]);
  });

  test("does not arrive on a goal that the plan only passes", () => {
    const plan = () => [{ crossings: all("0,0 1,0 0,0"), departuresMs: [0, 5000], goalIndex: 2 }];
    expect(controlOf([".."], [standing("0,0", "0,0")], { plan }).clearance(0, 0)).toEqual(go("1,0"));
  });

  test.each([
    [undefined, /it is no array/],
    [[], /its routes number 0/],
    [[null], /is not a route/],
    [[{ crossings: all("1,0"), departuresMs: [] }], /does not begin there/],
    [[{ crossings: all("0,0 2,0"), departuresMs: [0] }], /from 0,0 to 2,0, where no road leads/],
    [[{ crossings: all("0,0 0,1"), departuresMs: [0] }], /enters 0,1, which is closed/],
    [[{ crossings: all("0,0 1,0"), departuresMs: [Number.NaN] }], /wrong departuresMs/],
    [[{ crossings: all("0,0 1,0"), departuresMs: [0], goalIndex: 1 }], /not at its goal/],
  ])("refuses the plan %j", (routes, reason) => {
    const states = [standing("0,0", "2,0"), standing("0,1", undefined, { isOut: true })];
    const control = controlOf(["...", "..."], states, { plan: () => routes });
    expect(() => control.clearance(0, 0)).toThrow(UserError);
    expect(() => control.clearance(0, 0)).toThrow(reason);
  });

  test("refuses a plan in which two would swap places", () => {
    const plan = () => ["0,0 1,0", "1,0 0,0"].map((it) => ({ crossings: all(it), departuresMs: [0], goalIndex: 1 }));
    const control = controlOf([".."], [standing("0,0", "1,0"), standing("1,0", "0,0")], { plan });
    expect(() => control.clearance(0, 0)).toThrow(/would wait for ever at 0,0 to enter 1,0/);
  });

  test("arrives though every new plan begins with a detour", () => {
    const plan = (query) => {
      const [route] = reservingPlanner.plan(query);
      const [[x, y]] = route.crossings;
      if (route.goalIndex === undefined) return [route];
      const crossings = [[x, y], [x, 1 - y], ...route.crossings];
      return [{ crossings, departuresMs: [...crossings.keys()].slice(1), goalIndex: route.goalIndex + 2 }];
    };
    const lot = { network: networkOf({ columns: 4, rows: 2 }), starts: all("0,0"), rides: [all("3,0 0,1")] };
    expect(runShift(lot, { planner: { plan }, isRestless: true }).isComplete).toBe(true);
  });
});

describe("shifts of abstract vehicles", { timeout: 60_000 * SEEDS.length }, () => {
  test.each([
    ["full grids with cars", {}, { cars: 2 }],
    ["lots with dead ends", { missingShare: 0.3 }, {}],
    ["one-way lots", { missingShare: 0.1, oneWayShare: 0.5 }, { cars: 1 }],
    ["crowded lots", { maxSide: 4, maxVehicles: 6, missingShare: 0.15, oneWayShare: 0.2, rides: 5 }, {}],
    ["lots planned at every poll", { maxSide: 5, missingShare: 0.3, oneWayShare: 0.2, rides: 2 }, { isRestless: true }],
  ])("are completed on %s", (_, lot, options) => {
    for (const seed of SEEDS)
      expect(runShift(randomLot(seed, lot), { ...options, seed, isRough: true }).isComplete, `seed ${seed}`).toBe(true);
  });

  test("reach every goal that a dead vehicle leaves within reach", () => {
    for (const seed of SEEDS) {
      const lot = randomLot(seed, { maxSide: 5, missingShare: 0.15 });
      const [dead, ...live] = runShift(lot, { seed, outMs: 20_000, stallMs: 200_000 }).ends;
      const canGoOn = ({ crossing, goal }, index) => {
        const others = live.toSpliced(index, 1).map((it) => it.crossing);
        return goal && canGetThrough(lot.network, [crossing, ...others], goal, dead.holds);
      };
      expect(live.filter(canGoOn), `seed ${seed}`).toEqual([]);
    }
  });

  test("repeat exactly", () => {
    const run = () => runShift(randomLot(7, { rides: 4 }), { isRough: true, cars: 1 });
    expect(run()).toEqual(run());
  });

  test("serve over three times the rides with four vehicles", () => {
    expect(ridesAnHour(4, 1, { rides: 40 }) / ridesAnHour(1, 1, { rides: 40 })).toBeGreaterThan(3.3);
  });
});
