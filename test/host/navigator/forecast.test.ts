import { expect, test } from "vitest";
import { seededRandom } from "../../../common/random.js";
import { FADE_MS, LotState } from "../../../host/navigator/lot-state.js";
import { firstGap } from "../../../host/world/closures.js";

const ROAD = [
  [0, 0],
  [1, 0],
];
const OTHER = [
  [1, 0],
  [2, 0],
];
const STATES = { f: "free", b: "blocked", u: "unknown" };

/** Such as "f0 b5": free from 0 s, and blocked from 5 s. */
function having(seen, road = ROAD, state = new LotState({ columns: 3, rows: 1 })) {
  for (const word of seen.split(" ")) state.see(road, STATES[word[0]], Math.round(1000 * Number(word.slice(1))));
  return state;
}

/** The seconds at which a robot that is ready at each of these could set out, if it needs the road for 1 s. */
const departures = (state, now, ...ready) =>
  ready.map((at) => firstGap(state.forecast(0, 1000 * now), 1000 * at, 1000) / 1000);

test("a rhythm is believed once both of its changes have come again", () => {
  expect(departures(having("f0 b5 f10 b25"), 26, 46)).toEqual([46]);
  expect(departures(having("f0 b5 f10 b25 f30"), 31, 31, 44.5, 46, 107)).toEqual([31, 50, 50, 110]);
});

test("it may have two stays in a period, and be partly hidden by the robot", () => {
  const state = having("f0 b2 f4 b10 f17 b32 f34 u39 b42 f47 b62 f64");
  expect(departures(state, 65, 65, 70, 92, 95)).toEqual([65, 77, 94, 95]);
});

test("it may be a little uneven", () => {
  const [departure] = departures(having("f0 b5 f10.3 b25.4 f29.8 b44.8 f50.1"), 51, 66);
  expect(departure).toBeCloseTo(70, 0);
});

test("it is dropped when a car does not come, or does not go", () => {
  expect(departures(having("f0 b5 f10 b25 f30"), 47.5, 66)).toEqual([66]);
  expect(departures(having("f0 b5 f10 b25 f30 b45"), 55, 55)[0]).toBeGreaterThan(1000);
});

test("a rhythm is seldom seen in random traffic", () => {
  const random = seededRandom(1);
  let fooled = 0;
  for (let road = 0; road < 300; road++) {
    let now = 0;
    const words = Array.from({ length: 21 }, (_, index) => {
      now += 1 - 12 * Math.log(random());
      return `${"fb"[index % 2]}${now}`;
    });
    fooled += Number(having(words.join(" ")).forecast(0, 1000 * now).length > 0);
  }
  expect(fooled).toBeLessThan(15);
});

test("with no rhythm, a car is expected to stay as long as others have, unless it may be parked", () => {
  expect(departures(having("f0 b5 f13 b50"), 52, 52)).toEqual([58]);
  const others = () => having("f0 b5 f11", OTHER);
  expect(departures(having("f0 b20", ROAD, others()), 21, 21)).toEqual([26]);
  expect(departures(having("b0", ROAD, others()), 12, 12)[0]).toBeGreaterThan(1000);
});

test("a bump holds against a camera that says free, until that has seen the car and seen it go", () => {
  const state = having("f0 u1");
  state.bump(ROAD, 2000);
  expect(having("f5", ROAD, state).obstruction(0, 6000)).toEqual({ kind: "confirmed" });
  expect(state.forecast(0, 6000)).toBeUndefined();
  expect(having("b7 f9", ROAD, state).obstruction(0, 9500)).toBeUndefined();
});

test("a bump fades, and is forgotten between legs: later, the more often it has happened", () => {
  const state = new LotState({ columns: 3, rows: 1 });
  const kindAfterLeg = (ms) => state.forgetOldBumps(ms) ?? state.obstruction(0, ms)?.kind;
  state.bump(ROAD, 0);
  expect([FADE_MS - 1, FADE_MS, 61_000].map(kindAfterLeg)).toEqual(["confirmed", "stale", undefined]);
  state.bump(ROAD, 100_000);
  expect([161_000, 221_000].map(kindAfterLeg)).toEqual(["stale", undefined]);
});

test("a car that was last seen before the camera went dark is in doubt", () => {
  expect(having("f0 b5 u9").obstruction(0, 10_000)).toEqual({ kind: "stale", sinceMs: 9000 });
  expect(having("f0 u9").obstruction(0, 10_000)).toBeUndefined();
});

test("it is forgotten between legs, until a camera sees a car there again", () => {
  const state = having("f0 b5 u9");
  state.forgetOldBumps(70_000);
  expect(state.obstruction(0, 70_000)).toBeUndefined();
  expect(having("b80", ROAD, state).obstruction(0, 81_000)?.kind).toBe("seen");
});

test("a car that the robot has driven through is not believed, until the road has been free", () => {
  const state = having("b0 u60");
  state.pass(ROAD);
  expect(having("b65", ROAD, state).obstruction(0, 66_000)).toBeUndefined();
  expect(having("f70 b75", ROAD, state).obstruction(0, 76_000)?.kind).toBe("seen");
});
