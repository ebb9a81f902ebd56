import { expect, test } from "vitest";
import { figuresOf, summariseShifts } from "../../../host/setup/shift-figures.js";
import { judgeTrip } from "../../../host/setup/simulated-shift.js";

const rides = [
  { due: 0, pickedUp: 10, droppedOff: 40 },
  { due: 20, pickedUp: 50, droppedOff: 60 },
  { due: 30, pickedUp: 61 },
];
const TRIP = { arrived: true, seconds: 70, bumps: 1, rides };

test("a shift's figures are of the rides that it has served", () => {
  expect(figuresOf(TRIP)).toMatchObject({
    served: 2,
    waitingTime: 20,
    longestWait: 30,
    rideTime: 20,
    ridesAnHour: 120,
  });
  expect(figuresOf({ ...TRIP, rides: undefined })).toEqual({ arrived: true, seconds: 70, bumps: 1, served: 0 });
});

test("a shift in which robots have touched has failed, and does not count in the spread", () => {
  const touched = judgeTrip(TRIP, { firstTouch: { atMs: 12_345, robots: [0, 2] } });
  expect(touched).toMatchObject({ arrived: false, reason: "Robots 1 and 3 touched after 12.3 s." });
  const trips = [judgeTrip(TRIP, {}), touched, { ...TRIP, rides: rides.slice(0, 1) }];
  expect(summariseShifts(trips.map((trip, seed) => ({ seed, ...figuresOf(trip) })))).toMatchObject({
    completed: 2,
    failedSeeds: [1],
    waitingTime: { mean: 15, least: 10, most: 20 },
    ridesAnHour: { mean: 105 },
  });
});
