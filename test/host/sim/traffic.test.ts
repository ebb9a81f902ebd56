import { expect, test } from "vitest";
import { boxAt } from "../../../host/geometry/plane.js";
import { Traffic } from "../../../host/sim/physics/traffic.js";
import { parseLot } from "../../../host/world/lot.js";

/** Gives a function that advances to a time, with a robot so far from the car, and tells the roads that it is on. */
function trafficOf(car) {
  const box = boxAt({ x: 0, y: 0, angle: 0 }, 60, 60);
  const traffic = new Traffic(parseLot({ cars: [car] }).cars.map((stay) => ({ ...box, stay })));
  return (nowMs, robotMm = 1000) => {
    traffic.advanceTo(nowMs, [{ pose: { x: robotMm, y: 0 }, body: parseLot({}).robots[0] }]);
    return traffic.cars.flatMap(({ isPresent, stay }) => (isPresent ? [stay.road.join(":")] : [])).join(" ");
  };
}

const [A, B] = ["0,0:1,0", "1,0:2,0"];

test("a car with no times is there from the start, and stays", () => {
  const roadsAt = trafficOf({ road: A });
  expect([roadsAt(0, 0), roadsAt(1e9)]).toEqual([A, A]);
});

test("a car comes, moves, leaves and comes again, to the millisecond", () => {
  const roadsAt = trafficOf({ road: A, from: 1, moves: [{ at: 2, road: B }], until: 3, every: 10 });
  const times = [999, 1000, 1999, 2000, 2999, 3000, 10_999, 11_000, 92_500];
  expect(times.map((ms) => roadsAt(ms))).toEqual(["", A, A, B, B, "", "", A, B]);
});

test("a car waits until the robot is clear, stays if it comes back, and leaves on time", () => {
  const roadsAt = trafficOf({ road: A, from: 1, until: 5 });
  expect([roadsAt(1000, 0), roadsAt(2000, 160), roadsAt(2001, 170), roadsAt(3000, 100)]).toEqual(["", "", A, A]);
  expect(roadsAt(5000)).toBe("");
});
