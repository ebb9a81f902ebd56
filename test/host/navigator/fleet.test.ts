// Fleets of compiled AGVs on one tower. The simulator's true positions are the judge.
import { expect, test } from "vitest";
import { RideQueue } from "../../../host/index.js";
import { neglectedRides, randomShift, runShift } from "../../support/fleet-shift.js";

const robotsAt = (...starts) => starts.map((start) => ({ start }));
const ridesOf = (...texts) => texts.map((text) => ({ from: text.split(">")[0], to: text.split(">")[1], boarding: 1 }));
const CROSSING_WAYS = { robots: robotsAt("0,1,E", "3,1,W"), rides: ridesOf("0,1>3,1", "3,1>0,1") };
const SAFE = { touch: undefined, falseReports: [], misplaced: 0, isMoving: false };

async function safeShift(world, options) {
  const result = await runShift(world, options);
  const { touch, falseReports, misplaced, isMoving } = result;
  expect({ touch, falseReports, misplaced, isMoving }).toEqual(SAFE);
  return result;
}

async function wholeShift(world, options) {
  const result = await safeShift(world, options);
  expect([result.trip.reason, result.trip.arrived]).toEqual([undefined, true]);
  expect(result.trip.rides.filter(({ droppedOff }) => droppedOff === undefined)).toEqual([]);
  return result;
}

/** Changes what becomes of each poll. */
const withPolls = (change) => (fleet, engine) =>
  Object.assign(Object.create(fleet), { poll: (...poll) => change(() => fleet.poll(...poll), poll, engine, fleet) });

test.each([1, 2, 3])("shift %i of mixed robots is served among moving cars, with bytes lost", async (seed) => {
  const { trip } = await wholeShift(randomShift(seed), { seed, faults: ["loss=1%"] });
  expect(new Set(trip.rides.map(({ robot }) => robot)).size).toBeGreaterThan(1);
});

test.each([
  ["a corridor with one siding", { map: ["@.@@", "....", "@@@@"], ...CROSSING_WAYS }],
  [
    "a dead end with an idle robot in it",
    { map: ["..@@", "...."], robots: robotsAt("0,1,S", "3,0,W"), rides: ridesOf("0,1>3,0") },
  ],
  [
    "a one-way ring",
    {
      map: ["...", ".@.", "..."],
      oneWay: ["0,0:1,0", "2,2:1,2"],
      robots: robotsAt("0,0,E", "2,0,N", "2,2,W"),
      rides: ridesOf("0,0>0,2", "1,0>0,1"),
    },
  ],
  [
    "one gate for all",
    {
      robots: robotsAt("0,0,E", "3,0,W", "3,2,W", "0,2,E"),
      rides: ridesOf("1,1>3,2", "1,1>0,0", "1,1>3,0", "2,2>1,1", "1,1>1,1"),
    },
  ],
  ["the closest crossings that are allowed", { grid: { spacing: 330 }, ...CROSSING_WAYS }],
])("robots get by each other in %s", async (_, world) => {
  await wholeShift(world);
});

test("the first robot ends at the goal, from which another has had to move", async () => {
  const { trip } = await safeShift({ robots: robotsAt("0,0,E", "2,0,N") }, { to: "2,0" });
  expect(trip).toMatchObject({ arrived: true, end: expect.stringMatching(/^2,0,/) });
  expect(trip.robots[1].route.length).toBeGreaterThan(1);
});

test("a robot that is out of view stops where it was released to, and then goes on", async () => {
  const hide = async (poll, [robot], engine, fleet) => {
    if (robot === 1 || engine.nowMs < 8000 || engine.nowMs > 35_000) return poll();
    await fleet.wait(300);
    return { kind: "silence" };
  };
  const { events } = await wholeShift(CROSSING_WAYS, { wrap: withPolls(hide) });
  const ofContact = events.filter(({ kind }) => kind.startsWith("contact"));
  expect(ofContact).toMatchObject([
    { kind: "contactLost", robot: 1 },
    { kind: "contactBack", robot: 1 },
  ]);
});

test("lost answers and doubled polls neither repeat nor skip a turn", async () => {
  let count = 0;
  const garble = async (poll) => {
    const answer = await poll();
    count++;
    return count % 3 === 0 ? { kind: "silence" } : count % 5 === 0 ? poll() : answer;
  };
  await wholeShift(CROSSING_WAYS, { wrap: withPolls(garble) });
});

test("a release is withdrawn when a camera sees a car come", async () => {
  const world = { robots: robotsAt("0,0,E", "0,2,E"), rides: ridesOf("0,0>3,0"), cameras: [{ source: "sim" }] };
  const release = ({ kind, at }) => kind === "order" && `${at}` === "1,0";
  const { atMs } = (await wholeShift(world)).events.find(release);
  const { trip, events } = await wholeShift({ ...world, cars: [{ road: "1,0:2,0", from: atMs / 1000 - 0.1 }] });
  expect(events.find(({ replaces }) => replaces)).toMatchObject({ robot: 1, replaces: "straight", reason: "blocked" });
  expect(trip.bumps).toBe(0);
  expect(events.filter(({ kind, state }) => kind === "road" && state === "blocked")).toHaveLength(1);
});

test("a robot that is switched off keeps its crossings, and its waiting ride goes to another", async () => {
  const robots = [{ start: "0,0,E", off: [{ from: 3 }] }, { start: "3,2,W" }];
  const result = await safeShift({
    robots,
    rides: [...ridesOf("2,0>0,2", "3,2>3,1", "3,1>0,0"), { from: "1,0", to: "2,2", at: 70 }],
  });
  const { arrived, rides, reason } = result.trip;
  expect([arrived, neglectedRides(result, 0)]).toEqual([false, []]);
  expect(rides.find(({ from }) => from === "2,0")).toMatchObject({ robot: 2, droppedOff: expect.any(Number) });
  expect(reason).toMatch(/^Robot 1: It no longer answers.*2 rides could not be served.*3,1 to 0,0/s);
  expect(result.events.filter(({ kind }) => kind === "unserved")).toMatchObject([{ from: "1,0", to: "2,2" }]);
  expect(result.trip.robots.map(({ end }) => end !== undefined)).toEqual([false, true]);
});

test("a lost robot keeps the crossings around it as well", async () => {
  const robots = [{ start: "0,0,E", held: [{ from: 4 }] }, { start: "5,2,W" }];
  const { trip, events } = await safeShift({
    grid: { columns: 6 },
    robots,
    rides: ridesOf("0,0>3,0", "5,2>3,2", "3,2>1,1"),
  });
  const kept = events.findLast(({ kind, robot }) => kind === "reserved" && robot === 1).crossings.map(String);
  expect(kept).toEqual(expect.arrayContaining(["0,0", "1,0", "2,0", "0,1", "1,1"]));
  expect(trip.robots[0].reason).toContain("It was last sure of its place at 0,0");
  expect(trip.robots[1].route.filter((crossing) => kept.includes(`${crossing}`))).toEqual([]);
});

test.each([4.5, 5, 6.5, 8, 10])("a robot that is held for %d s as it leaves a crossing drives on", async (seconds) => {
  // The idle robots stand on both of the roads that cross there.
  const robots = [{ start: "1,1,E", held: [{ from: 1.7, until: 1.7 + seconds }] }, ...robotsAt("1,2,S", "1,0,N")];
  const { trip } = await safeShift({ grid: { spacing: 330 }, robots }, { to: "3,1" });
  expect([trip.reason, trip.end]).toEqual([undefined, "3,1,E"]);
});

test("a robot that drives on unheard for a few seconds is not taken for a car", async () => {
  const world = { robots: robotsAt("0,0,E", "0,2,E"), rides: ridesOf("0,0>3,0"), cameras: [{ source: "sim" }] };
  let releasedMs: number | undefined;
  const onEvent = ({ kind, at }, engine) => {
    if (kind === "order" && `${at}` === "1,0") releasedMs ??= engine.nowMs;
  };
  const hide = async (poll, [robot], engine) => {
    const answer = await poll();
    const sinceMs = engine.nowMs - (releasedMs ?? Number.POSITIVE_INFINITY);
    return robot === 0 && sinceMs > 1500 && sinceMs < 5200 ? { kind: "silence" } : answer;
  };
  const { events } = await wholeShift(world, { wrap: withPolls(hide), onEvent });
  expect(events.filter(({ kind, state }) => kind === "road" && state === "blocked")).toEqual([]);
});

test("a cancelled shift halts every robot at once", async () => {
  const controller = new AbortController();
  let cancelledMs = 0;
  const onEvent = ({ kind, atMs }, engine) => {
    if (kind !== "driving" || atMs < 5000 || cancelledMs) return;
    cancelledMs = engine.nowMs;
    controller.abort();
  };
  const { trip, engine } = await safeShift(CROSSING_WAYS, { signal: controller.signal, onEvent });
  expect(trip).toMatchObject({ arrived: false, reason: "The trip was cancelled.", stopFailure: undefined });
  expect(engine.nowMs - cancelledMs).toBeLessThan(1500);
});

test("rides are added in mid-shift, and time stands still while there are none", async () => {
  const world = { robots: CROSSING_WAYS.robots };
  const rides = new RideQueue(world, { pausesWhenEmpty: true });
  const toAdd = ridesOf("0,1>1,1", "3,1>2,1");
  const onEvent = ({ kind }) =>
    kind === "idle" && setTimeout(() => (toAdd.length ? rides.add(toAdd.shift()) : rides.close()), 50);
  const { trip } = await wholeShift(world, { rides, onEvent });
  expect(trip.rides.map(({ robot }) => robot)).toEqual([1, 2]);
  expect(trip.seconds).toBeLessThan(40);
});

test("a user's dispatcher chooses the robots", async () => {
  const dispatcher = (offers) => offers.find(({ robot }) => robot === 2);
  const { trip } = await wholeShift(CROSSING_WAYS, { dispatcher });
  expect(trip.rides.map(({ robot }) => robot)).toEqual([2, 2]);
});

test.each([
  ["dispatcher", { dispatcher: ([offer]) => ({ ...offer }) }, /^The dispatcher has picked none of its offers/],
  ["planner", { trafficPlanner: { plan: () => [] } }, /^The traffic planner[^\n]*$/],
])("a user's wrong %s ends the shift with one clear reason", async (_, options, reason) => {
  expect((await safeShift(CROSSING_WAYS, options)).trip.reason).toMatch(reason);
});

test.each([
  [{ grid: { spacing: 300 }, ...CROSSING_WAYS }, "Lay them at least 330 mm apart"],
  [{ map: ["....", "@@@@"], ...CROSSING_WAYS }, /pass/],
])("a lot that cannot be served is refused before any robot moves", async (world, reason) => {
  await expect(runShift(world)).rejects.toThrow(reason);
});
