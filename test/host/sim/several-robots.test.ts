import { expect, test } from "vitest";
import { Simulator } from "../../../host/setup/simulator.js";
import { parseLot } from "../../../host/world/lot.js";

const engineOf = (world, options) => new Simulator({ lot: parseLot(world), ...options }).engine;
const [PING, MOTORS_ON] = [[0x10], [0x21, 0x86]];

test("a robot may have its own firmware, with or without quotes", () => {
  const robots = [{ firmware: 309 }, { start: "1,0,E" }, { start: "2,0,E", firmware: "0332" }];
  expect(engineOf({ robots }).bricks.map(({ machine }) => machine.firmware)).toEqual(["0309", "0328", "0332"]);
  expect(() => parseLot({ robots: [{ firmware: "2.0" }] })).toThrow("Use 0309, 0328, 0332.");
  expect(() => parseLot({ robots: [{ controller: "a.ts", off: [{}] }] })).toThrow("has no brick");
});

test("a brick that is off coasts and is silent, and comes back with no program running", () => {
  const engine = engineOf({ robots: [{}, { start: "0,1,E", off: [{ from: 1, until: 2 }] }] });
  const states = () =>
    engine.bricks.map((brick) => [brick.drive(1).kind, brick.machine.isRunning, !!brick.answer(PING)]);
  engine.advanceTo(1500);
  // One task, which waits for a minute. Only the second brick's start sets the clock going.
  const machines = engine.bricks.map((it) => it.store([{ kind: "task", number: 0, code: [0x43, 2, 0x70, 0x17] }]));
  for (const robot of [1, 0]) {
    machines[robot].startTask(0);
    engine.bricks[robot].answer(MOTORS_ON);
    engine.advanceTo(engine.nowMs + 400);
  }
  const driving = ["forward", true, true];
  expect(states()).toEqual([driving, driving]);
  engine.advanceTo(2600);
  expect(states()).toEqual([driving, ["coast", false, false]]);
  engine.advanceTo(3600);
  expect(states()).toEqual([driving, ["coast", false, true]]);
});

test("the engine keeps the first touch of two robots, and a car is none", () => {
  const robots = [{ start: "0,1,E" }, { start: "0,0,E" }, { start: "1,0,W" }];
  const engine = engineOf({ robots, cars: [{ road: "0,1:1,1" }] });
  engine.start();
  for (const brick of engine.bricks.slice(0, 2)) brick.answer(MOTORS_ON);
  engine.advanceTo(2000);
  expect([engine.robots[0].collisions, engine.firstTouch]).toEqual([1, undefined]);
  engine.advanceTo(5000);
  expect(engine.firstTouch.robots).toEqual([1, 2]);
  expect(engine.firstTouch.atMs).toBeLessThan(3200);
});

test("a car waits for any robot, however long, to leave its place", () => {
  const robots = [{}, { start: "1,1,E", body: { ahead: 240 } }];
  const engine = engineOf({ robots, cars: [{ road: "1,1:2,1", from: 0.1 }] });
  engine.start();
  engine.advanceTo(200);
  expect(engine.traffic.cars[0].isPresent).toBe(false);
  engine.robots[1].pose = { x: 0, y: 1000, angle: 0 };
  engine.advanceTo(210);
  expect(engine.traffic.cars[0].isPresent).toBe(true);
});
