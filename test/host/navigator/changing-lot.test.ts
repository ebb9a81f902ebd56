// Trips in lots whose cars come and go, on the whole path: bytecode, link, rendered frames and all.
import { describe, expect, test } from "vitest";
import { Patience } from "../../../host/navigator/patience.js";
import { simulatedCameras } from "../../../host/sim/camera/index.js";
import { sceneOf } from "../../../host/sim/physics/scene.js";
import { Traffic } from "../../../host/sim/physics/traffic.js";
import { parseLot } from "../../../host/world/lot.js";
import { AGV_FILE, buildFile, SMALL_AGV_FILE } from "../../support/programs.js";
import { setUpTrip } from "../../support/trip.js";

const agv = buildFile(AGV_FILE);
const WATCHED = { cameras: [{ source: "sim" }] };
const SQUARE = { grid: { columns: 2, rows: 2 } };

/** `cameraOf` may put another camera in the place of the true one. */
async function drive(
  world,
  to,
  { cameraOf = (camera) => camera, faults = [], untilMs = Number.POSITIVE_INFINITY, program = agv, ...options } = {},
) {
  const { engine, cameras, drive } = await setUpTrip(program, { world, faults });
  const [events, controller] = [[], new AbortController()];
  const trip = await drive(to, {
    cameras: cameras.map((camera) => cameraOf(camera, engine)),
    signal: controller.signal,
    onEvent: (event) => void (events.push(event) && event.atMs > untilMs && controller.abort()),
    ...options,
  });
  return { ...trip, way: trip.route.join(" "), of: (kind) => events.filter((event) => event.kind === kind) };
}

/** A camera that sees these parked cars, whatever is really there. */
const seeing = (world, cars) => (_, engine) => {
  const lot = parseLot({ ...world, cars });
  return simulatedCameras(lot, Object.create(engine, { traffic: { value: new Traffic(sceneOf(lot).cars) } }), 1)[0];
};

describe("with a camera", () => {
  test.each(["light", "dark"])("it goes round a %s car, and never takes itself for one", async (shade) => {
    const trip = await drive({ ...WATCHED, cars: [{ road: "1,0:2,0", shade }] }, "2,0");
    expect(trip).toMatchObject({ reallyArrived: true, bumps: 0, way: "0,0 1,0 1,1 2,1 2,0" });
    expect(trip.of("plan")).toHaveLength(1);
    expect(trip.of("road").filter(({ state }) => state === "blocked")).toMatchObject([
      {
        road: [
          [1, 0],
          [2, 0],
        ],
      },
    ]);
  });

  test("a car on the route causes a plan at once, and replaces the order that was sent ahead", async () => {
    const trip = await drive({ ...WATCHED, cars: [{ road: "1,0:2,0", from: 2.5 }] }, "2,0");
    expect(trip).toMatchObject({ reallyArrived: true, bumps: 0, way: "0,0 1,0 1,1 2,1 2,0" });
    expect(trip.of("plan")[1].atMs).toBeLessThan(3500);
    expect(trip.of("order").slice(1, 3)).toMatchObject([
      { action: "straight" },
      { action: "left", replaces: "straight" },
    ]);
    expect(trip.of("waiting")).toHaveLength(1);
  });

  test("with no other way, the order is withdrawn until the car has gone", async () => {
    const world = { ...WATCHED, ...SQUARE, missing: ["0,1:1,1"], cars: [{ road: "1,0:1,1", from: 2.5, until: 12 }] };
    const trip = await drive(world, "1,1");
    expect(trip).toMatchObject({ reallyArrived: true, bumps: 0, way: "0,0 1,0 1,1" });
    expect(trip.of("hold")).toMatchObject([{ at: [1, 0], reason: "blocked", replaces: "left" }]);
    expect(trip.of("driving")[1].atMs).toBeGreaterThan(11_500);
  });

  test("whichever order the robot takes when the two race, the navigator knows where it is", async () => {
    const outcomes = new Set();
    for (let from = 4.3; from < 6.1; from += 0.25) {
      const trip = await drive({ ...WATCHED, cars: [{ road: "1,0:2,0", from }] }, "2,0");
      expect(trip).toMatchObject({ reallyArrived: true, way: "0,0 1,0 1,1 2,1 2,0" });
      outcomes.add(trip.bumps);
    }
    expect([...outcomes]).toEqual([0, 1]);
  });

  test("a change elsewhere causes no plan, though it opens a shorter way", async () => {
    const cars = [
      { road: "1,0:2,0", until: 2 },
      { road: "2,2:3,2", from: 3 },
    ];
    const trip = await drive({ ...WATCHED, cars }, "2,0");
    expect(trip.of("road").filter(({ state, was }) => [state, was].includes("blocked")).length).toBeGreaterThan(2);
    expect(trip.of("plan")).toHaveLength(1);
    expect(trip.way).toBe("0,0 1,0 1,1 2,1 2,0");
  });

  test("a bump outranks a camera that sees nothing there", async () => {
    const world = { ...WATCHED, ...SQUARE, cars: [{ road: "0,0:1,0" }] };
    const trip = await drive(world, "1,0", { cameraOf: seeing(world, []) });
    expect(trip).toMatchObject({ reallyArrived: true, bumps: 1, way: "0,0 0,1 1,1 1,0" });
    expect(trip.of("road").some(({ state }) => state === "blocked")).toBe(false);
  });

  test("cars that only the camera sees are tried with the bumper, after half the patience", async () => {
    const world = { ...WATCHED, ...SQUARE };
    const cameraOf = seeing(world, [{ road: "0,0:1,0" }, { road: "0,0:0,1" }]);
    const trip = await drive(world, "1,0", { cameraOf, patience: 20 });
    expect(trip).toMatchObject({ reallyArrived: true, bumps: 0, way: "0,0 1,0" });
    expect(trip.of("driving")[0].atMs).toBeCloseTo(11_000, -3.5);
  });

  test("a car that came while the robot was out of contact is seen before the next order", async () => {
    const trip = await drive({ ...WATCHED, cars: [{ road: "2,0:3,0", from: 5 }] }, "3,0", { faults: ["away=12s-35s"] });
    expect(trip.of("contactBack")).toHaveLength(1);
    expect(trip).toMatchObject({ reallyArrived: true, bumps: 0 });
  });

  test("in the dark, the bumper finds the car", async () => {
    const black = (frame) => frame && { ...frame, pixels: frame.pixels.map((level) => level >> 5) };
    const cameraOf = (camera) => ({ latestFrame: () => black(camera.latestFrame()) });
    const trip = await drive({ ...WATCHED, ...SQUARE, cars: [{ road: "0,0:1,0" }] }, "1,0", { cameraOf });
    expect(trip).toMatchObject({ reallyArrived: true, bumps: 1 });
    expect(trip.of("camera")).toMatchObject([{ state: "dark" }]);
  });
});

describe("by the bumper alone", () => {
  test("a bump fades, and the road is tried again", async () => {
    const trip = await drive({ grid: { columns: 2, rows: 1 }, cars: [{ road: "0,0:1,0", until: 30 }] }, "1,0");
    expect(trip).toMatchObject({ reallyArrived: true, bumps: 2 });
    expect(trip.of("bump")[1].atMs - trip.of("bump")[0].atMs).toBeCloseTo(23_000, -3.6);
  });

  test.each([12, 23.5])("its tries do not fall in step with a car that comes every %d s", async (every) => {
    const cars = [{ road: "1,0:2,0", from: 2, until: 2 + every / 2, every }];
    expect(await drive({ grid: { columns: 3, rows: 1 }, cars }, "2,0")).toMatchObject({ reallyArrived: true });
  });

  test("untried roads come before one whose bump has faded", async () => {
    const cars = [{ road: "0,0:1,0", until: 5 }, { road: "1,3:2,3" }];
    // The way round is so long that the first bump has faded by the second.
    const missing = ["0,1:1,1", "0,2:1,2", "1,2:1,3"];
    const trip = await drive({ grid: { columns: 3, rows: 5 }, missing, cars }, "1,0");
    expect(trip).toMatchObject({ reallyArrived: true, bumps: 2 });
    expect(trip.of("bump")[1].atMs - trip.of("bump")[0].atMs).toBeGreaterThan(20_000);
    expect(trip.way).toContain("1,3 1,4 2,4 2,3");
  });

  test("it keeps to one-way roads, and off missing ones", async () => {
    const trip = await drive({ missing: ["0,0:1,0"], oneWay: ["1,1:0,1"], places: { Gate: "1,0" } }, "gate");
    expect(trip).toMatchObject({ reallyArrived: true, way: "0,0 0,1 0,2 1,2 1,1 1,0" });
  });

  test("a goal that no road leads to is given up at once", async () => {
    const trip = await drive({ grid: { columns: 2, rows: 1 }, oneWay: ["1,0:0,0"] }, "1,0");
    expect(trip).toMatchObject({
      arrived: false,
      braked: true,
      reason: expect.stringMatching(/no way from 0,0 to 1,0/),
    });
    expect(trip.seconds).toBeLessThan(1);
  });
});

test.each([
  ["the bumper", {}],
  ["a camera", WATCHED],
])("a goal that %s finds walled off is given up when the patience ends", async (_, watched) => {
  const cars = [{ road: "0,0:1,0" }, { road: "0,0:0,1" }];
  const trip = await drive({ ...SQUARE, ...watched, cars }, "1,1", { patience: 45 });
  expect(trip).toMatchObject({ arrived: false, braked: true, reason: expect.stringMatching(/^No way is left.* 45 s/) });
  expect(trip.seconds).toBeGreaterThan(45);
  expect(trip.seconds).toBeLessThan(60);
});

describe("when two ways are blocked in turn", () => {
  const world = {
    ...WATCHED,
    missing: ["0,1:1,1", "1,1:2,1", "2,1:3,1", "1,0:1,1", "1,1:1,2", "2,0:2,1", "2,1:2,2"],
    robots: [{ start: "0,1,E" }],
    cars: [
      { road: "2,0:3,0", from: 0, until: 6, every: 12 },
      { road: "2,2:3,2", from: 6, until: 12, every: 12 },
    ],
  };

  test("plain replanning shuttles between them, and gets no nearer", async () => {
    const trip = await drive(world, "3,1", { planner: "astar", untilMs: 150_000 });
    expect(trip).toMatchObject({ arrived: false, reason: "The trip was cancelled." });
    expect(trip.of("plan").length).toBeGreaterThan(20);
    expect(trip.route.length).toBeGreaterThan(15);
  });

  test("such a chase is given up after five times the patience", () => {
    const patience = new Patience(120_000, 4000, 0);
    for (let lap = 0; lap < 60; lap++) patience.reach([0, lap % 2], 10_000 * lap);
    expect([600_000, 630_000].map((nowMs) => patience.stalledMs(nowMs))).toEqual([undefined, 620_000]);
  });

  test("the default navigator commits to one, and arrives", async () => {
    const trip = await drive(world, "3,1");
    expect(trip).toMatchObject({ reallyArrived: true, bumps: 0 });
    expect(trip.seconds).toBeLessThan(45);
  });
});

test("it does not set out for a free road that is about to be blocked", async () => {
  const cars = [{ road: "0,0:1,0", from: 2, until: 6, every: 8 }];
  const world = { ...WATCHED, ...SQUARE, cars, rides: [{ from: "1,0", to: "1,0", at: 25.3, boarding: 0 }] };
  const [plain, forecasting] = [await drive(world, undefined, { planner: "astar" }), await drive(world, undefined)];
  expect(plain.bumps).toBe(1);
  expect(forecasting).toMatchObject({ reallyArrived: true, bumps: 0, way: "0,0 1,0" });
  expect(forecasting.of("hold")).toMatchObject([{ reason: "forecast" }]);
});

test("it waits for a parked car where it stands, and does not drive round meanwhile", async () => {
  const trip = await drive({ ...WATCHED, grid: { columns: 4, rows: 1 }, cars: [{ road: "2,0:3,0" }] }, "3,0", {
    patience: 40,
  });
  expect(trip).toMatchObject({ arrived: false, way: "0,0 1,0 2,0" });
});

test("on roads too short for its program to turn back on, it does not at once try a car that it hides from the camera", async () => {
  const world = { ...WATCHED, grid: { columns: 3, rows: 1, spacing: 280 }, cars: [{ road: "1,0:2,0", until: 10 }] };
  expect(await drive(world, "2,0", { patience: 30, program: buildFile(SMALL_AGV_FILE) })).toMatchObject({
    reallyArrived: true,
    bumps: 0,
  });
});
