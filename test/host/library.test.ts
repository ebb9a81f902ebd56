import { expect, test } from "vitest";
import { sleep } from "../../common/timers.js";
import { calibrate, loadWorld, planRoute, runWorld, simulate } from "../../host/index.js";
import { reportOf } from "../../host/navigator/trip.js";
import { parseLot } from "../../host/world/lot.js";
import { sourceFile } from "../support/programs.js";

test("planRoute goes round a car, and takes it away on time", () => {
  const world = { cars: [{ road: "1,0:2,0", until: 30 }] };
  const roadsAt = (at) => planRoute(world, { from: "0,0,E", to: "3,0", planner: "astar", at }).plans[0].roads;
  expect([roadsAt(0), roadsAt(31)]).toEqual([5, 3]);
  expect(planRoute({})).toMatchObject({ from: [0, 0], to: [3, 2], error: undefined });
  expect(planRoute({ grid: { columns: 2, rows: 1 }, cars: [{ road: "0,0:1,0" }] }).error).toMatch("cars block");
});

test.each([
  [{ planner: "best" }, "no planner"],
  [{ at: -1 }, "cannot set out at -1"],
  [{ at: Number.NaN }, "cannot set out"],
  [{ to: "9,9" }, "outside"],
])("planRoute refuses %j", (options, message) => {
  expect(() => planRoute({}, options)).toThrow(message);
});

test("calibrate measures a simulated robot, and leaves its slot empty", async () => {
  const brick = await simulate({ world: {} }).connect();
  await expect(calibrate({})).rejects.toThrow("not a brick");
  await expect(calibrate(brick, { slot: 6 })).rejects.toThrow("no slot 6");
  const { calibration, ...rest } = await calibrate(brick);
  expect(calibration.leftEye.tape - calibration.leftEye.floor).toBeGreaterThan(80);
  expect(rest).toEqual({ wiring: [], remedies: [], warnings: [], unchecked: [expect.stringMatching("Not checked")] });
  expect((await brick.info()).memory.slots).toEqual([0, 0, 0, 0, 0]);
});

test("a pupil's program takes the place of the first robot's", async () => {
  const world = { tape: [], seconds: 4, finish: { at: [300, 0], radius: 50 }, robots: [{ program: "model.ts" }] };
  const mark = async (source) => runWorld(await loadWorld(world, { program: sourceFile(source) }));
  expect((await mark('motor("B", "C").forward(7); sleep(4000);')).finished).toBe(true);
  expect((await mark("sleep(10);")).finished).toBe(false);
  await expect(mark("sleap(10);")).rejects.toThrow(/main\.ts:\d+:\d+: error.*sleap/);
  await expect(loadWorld(world, { program: undefined })).rejects.toThrow("program cannot be undefined");
});

test("a failure to stop is reported after the reason, and not as a key", () => {
  expect(reportOf({ arrived: false, reason: "A.", stopFailure: "B." })).toEqual({ arrived: false, reason: "A.\nB." });
});

test("a lot can be handed to a worker thread", () => {
  const lot = parseLot({ places: { gate: "0,0" }, cars: [{ road: "1,0:2,0" }], cameras: [{ source: "sim" }] });
  expect(structuredClone(lot)).toEqual(lot);
});

test("a sleep ends with its signal's reason", async () => {
  const controller = new AbortController();
  const sleeping = sleep(60_000, controller.signal);
  controller.abort("why");
  await expect(sleeping).rejects.toBe("why");
  await expect(sleep(60_000, controller.signal)).rejects.toBe("why");
});
