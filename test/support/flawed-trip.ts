// Seeded trips on floors with a flaw each, which is put where the robot will meet it.

import { diceFor } from "../../common/random.js";
import { distance } from "../../host/geometry/plane.js";
import { costsOf } from "../../host/planning/costs.js";
import { PLANNERS } from "../../host/planning/planners.js";
import { roadsAlong } from "../../host/world/grid.js";
import { findCrossing, parseLot } from "../../host/world/lot.js";
import { withFaults } from "./faults.js";
import { REFERENCE_SPREAD, randomTrip } from "./random-trip.js";
import { ARRIVAL_MM, setUpTrip } from "./trip.js";

const SPACING = 500;
const eyesSeeing = (view) => [
  { kind: "light", input: 1, at: [60, 20], view },
  { kind: "touch", input: 2 },
  { kind: "light", input: 3, at: [60, -20], view },
];

/** Each gives keys of a world, and under `robot` keys of its robot. `hasCars` keeps the lot's cars. */
export const FLAWS = {
  none: () => ({ hasCars: true }),
  "a 60 mm mark in mid-road": ({ onRoad }) => ({ marks: [{ ...onRoad(0.5), radius: 30 }] }),
  "a shadow of 60 raw for 1 s": ({ spell }) => ({ light: [{ darker: 60, ...spell(1) }] }),
  "the far side 70 raw darker": ({ start, goal }) => ({ light: [{ darker: 70, slope: [start, goal] }] }),
  "cars from 30% to 75% along": ({ cars, between }) => ({
    cars: cars.map((car) => ({ ...car, along: between(30, 75) })),
  }),
  "crossings up to 20 mm off": () => ({ crooked: 20 }),
  "40 mm of tape worn away": ({ onRoad, between }) => ({ worn: [{ ...onRoad(between(0.1, 0.9)), size: [40, 30] }] }),
  "one arm of a crossing worn": ({ onArm }) => ({ worn: [{ ...onArm(55), size: [90, 30] }] }),
  "held still for 2 s": ({ spell }) => ({ robot: { held: [spell(2)] } }),
  "sensors that see 10 mm around": () => ({ robot: { sensors: eyesSeeing(10) } }),
  "a glare of 60 raw for 1 s": ({ spell }) => ({ light: [{ brighter: 60, ...spell(1) }] }),
  "a battery that fades by 25%": ({ seconds }) => ({ robot: { battery: { fade: 25, over: Math.max(15, seconds) } } }),
};

export const ORDINARY = { "the ordinary floor": () => ({ floor: "ordinary", hasCars: true }) };

export const HARDER_FLAWS = {
  "a mark of any size, anywhere": ({ onRoad, between }) => ({
    marks: [{ ...onRoad(between(0.2, 1), between(-25, 25)), radius: between(10, 40) }],
  }),
  "a strip of tape across a road": ({ onRoad, between }) => ({
    marks: [{ ...onRoad(between(0.2, 0.8)), size: [19, between(60, 200)] }],
  }),
  "shadows of any depth and length": ({ spell, between }) => ({
    light: [0, 1].map(() => ({ darker: between(20, 90), ...spell(between(0.1, 3)) })),
  }),
  "a band of shadow on the floor": ({ onRoad, between }) => ({
    light: [{ ...onRoad(between(0.3, 1)), darker: 60, size: [between(100, 400), 5000], blur: between(5, 40) }].map(
      (band) => ({ ...band, degrees: band.degrees + between(-30, 30) }),
    ),
  }),
  "held still for 0.3 to 4 s": ({ spell, between }) => ({ robot: { held: [spell(between(0.3, 4))] } }),
  "100 to 350 mm of tape missing": ({ onRoad, between }) => ({
    worn: [{ ...onRoad(0.5), size: [between(100, 350), 40] }],
  }),
};

/** Nothing can drive these, and the robot has to say so. */
export const DEAD_ENDS = {
  "a crossing's middle worn away": ({ passed }) => ({ worn: [{ ...passed(0), radius: 35 }] }),
  "the line ends": ({ onRoad }) => ({ worn: [{ ...onRoad(0.9), size: [700, 700] }] }),
  "a crossing has no arms": ({ passed }) => ({
    worn: [-1, 1].map((side) => ({ ...passed(side * 110), size: [30, 200] })),
  }),
};

export const ALL_FLAWS = { ...FLAWS, ...ORDINARY, ...HARDER_FLAWS, ...DEAD_ENDS };

export function flawedTrip(seed, flaw, minSpeed = 0.5, maxSpeed = 2.2) {
  const options = randomTrip(seed, { ...REFERENCE_SPREAD, minSpeed, maxSpeed, maxSide: 6 });
  const { cars, ...empty } = options.world;
  const lot = parseLot(empty);
  const query = { network: lot, from: lot.robots[0].start, to: findCrossing(options.to, lot), costs: costsOf(lot) };
  const route = PLANNERS.timed.plan({ ...query, closures: new Map(), startMs: 0 }).route.crossings;
  const spots = route.map((crossing) => crossing.map((count) => count * SPACING));
  const random = diceFor(seed, "flaw");
  const between = (least, most) => least + random() * (most - least);
  const anyOf = (items) => items[Math.floor(random() * items.length)];
  const seconds = (4.2 * (route.length - 1)) / options.speed;

  const beside = ([[x, y], [toX, toY]], ahead, left) => {
    const [cos, sin] = [(toX - x) / SPACING, (toY - y) / SPACING];
    const degrees = (Math.atan2(sin, cos) * 180) / Math.PI;
    return { at: [x + ahead * cos - left * sin, y + ahead * sin + left * cos], degrees };
  };
  const road = anyOf(roadsAlong(spots));
  const { robot, hasCars, ...keys } = flaw({
    between,
    cars,
    seconds,
    start: spots[0],
    goal: spots.at(-1),
    onRoad: (share, left = 0) => beside(road, share * SPACING, left),
    passed: (left) => beside(road, SPACING, left),
    onArm(away) {
      const [x, y] = anyOf(spots);
      const [east, north] = anyOf([
        [1, 0],
        [0, 1],
        [-1, 0],
        [0, -1],
      ]);
      return beside(
        [
          [x, y],
          [x + east * SPACING, y + north * SPACING],
        ],
        away,
        0,
      );
    },
    spell(length) {
      const from = between(0.3, seconds);
      return { from, until: from + length };
    },
  });
  const robots = [{ ...empty.robots[0], ...robot }];
  return { ...options, world: { ...empty, ...(hasCars && { cars }), ...keys, robots }, flawedRoad: road };
}

/** A report is false if the robot is not where it is said to have arrived, or never was where it was last sure. */
export async function driveFlawed(program, options) {
  const poses = [];
  const wrap = (transport, engine) => withFaults(transport, () => void poses.push({ ...engine.robots[0].pose }));
  const { drive, engine, ground } = await setUpTrip(program, { ...options, wrap });
  const { arrived, reallyArrived, reason, route, braked, missMm } = await drive(options.to);
  const sure = ground.pointAt(route.at(-1));
  const isFalse = arrived ? !reallyArrived : !braked || poses.every((pose) => distance(pose, sure) > ARRIVAL_MM);
  const roadsAway = distance(engine.robots[0].pose, sure) / SPACING;
  return { arrived, reallyArrived, isFalse, roadsAway, reason: reason ?? `stopped ${Math.round(missMm)} mm off` };
}
