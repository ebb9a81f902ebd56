import { expect, test } from "vitest";
import { roll } from "../../../host/geometry/plane.js";
import { simulate } from "../../../host/index.js";
import { BYTE_MS, frame } from "../../../host/protocol/frame.js";
import { nextSpeed } from "../../../host/sim/physics/body.js";
import { build } from "../../support/programs.js";
import { startOn } from "../../support/start-on.js";
import { engineFor } from "../../support/worlds.js";

function speedAfter(ms, drive, from = 0) {
  let speed = from;
  for (let time = 0; time < ms; time += 3) speed = nextSpeed(speed, drive, 135, 3);
  return speed;
}

function runIn(world, source, ms) {
  const engine = engineFor(world, "0328");
  const machine = startOn(engine.bricks[0], build(source).chunks);
  engine.advanceTo(ms);
  return { pose: engine.robots[0].pose, logged: machine.memory.loggedValues() };
}

test("a wheel settles where drive and friction balance, in about 60 ms", () => {
  expect(speedAfter(2000, { kind: "forward", power: 7 })).toBeCloseTo(121.5);
  expect(speedAfter(2000, { kind: "reverse", power: 3 })).toBeCloseTo(-108);
  expect(speedAfter(60, { kind: "forward", power: 7 }) / 121.5).toBeCloseTo(1 - 1 / Math.E, 1);
});

test("braking stops a wheel sooner than coasting, and neither turns it round", () => {
  expect(speedAfter(150, { kind: "brake" }, 121.5)).toBe(0);
  expect(speedAfter(150, { kind: "coast" }, 121.5)).toBeCloseTo(121.5 - (13.5 * 150) / 60);
  expect(speedAfter(900, { kind: "coast" }, 121.5)).toBe(0);
});

test("one still wheel makes a circle around it", () => {
  const { x, y, angle } = roll({ x: 0, y: 0, angle: 0 }, 0, (110 * Math.PI) / 2, 110);
  expect([x, y, angle]).toEqual([55, 55, Math.PI / 2].map((value) => expect.closeTo(value)));
});

test("left alone, the robot drifts toward its slower right wheel", () => {
  const { pose } = runIn({}, `motor("B", "C").forward();`, 4000);
  const [distance, turn] = [(121.5 * 0.99 * 3920) / 1000, (-121.5 * 0.02 * 3.92) / 110];
  expect(pose.x).toBeCloseTo(distance, -1);
  expect(pose.angle).toBeCloseTo(turn, 2);
});

test("an eye reads 720 on the floor and 820 on tape, with noise", () => {
  const source = `const out = datalog(400); const eye = lightSensor(1);
    motor("C").forward(); while (true) out.add(eye.raw());`;
  const { logged } = runIn({}, source, 4000);
  expect(Math.min(...logged)).toBeOneOf([716, 717]);
  expect(Math.max(...logged)).toBeOneOf([823, 824]);
  expect(logged.some((raw) => raw > 740 && raw < 800)).toBe(true);
});

test("an eye has no power until a program sets its type", () => {
  const engine = engineFor({}, "0328");
  engine.advanceTo(50);
  expect(engine.bricks[0].machine.inputs.map(({ raw }) => raw)).toEqual([1023, 1023, 1023]);
});

test("a car presses the bumper and stops the robot", () => {
  const source = `motor("B", "C").forward(); sleep(3000); datalog(1).add(+touchSensor(2).pressed());`;
  const { pose, logged } = runIn({ cars: [{ road: "0,0:1,0" }] }, source, 4000);
  expect(logged).toEqual([1]);
  expect(pose.x).toBeCloseTo(250 - 30 - 90, -1);
});

test("several robots share a world, and hear each other's messages", () => {
  const engine = engineFor({ robots: [{ start: "0,0,E" }, { start: "1,1,N" }] }, "0309");
  const programs = ["sleep(100); sendMessage(42);", `waitUntil(() => message() === 42); motor("B", "C").forward();`];
  for (const [index, source] of programs.entries())
    startOn(engine.bricks[index], build(source, { target: "rcx1" }).chunks);
  engine.advanceTo(1200);
  expect(engine.robots.map(({ pose }) => Math.round(pose.y / 100))).toEqual([0, 6]);
});

test("the tower echoes at 2400 baud, and the reply follows", () => {
  const engine = engineFor(undefined, "0328");
  engine.tower.transmitter.send(frame([0x10]), 0);
  engine.advanceTo(Math.ceil(6 * BYTE_MS));
  expect(engine.tower.takeReceived()).toEqual(frame([0x10]).slice(0, 6));
  engine.advanceTo(70);
  expect(engine.tower.takeReceived().slice(1)).toEqual(frame([0xef]));
});

test("the link is half duplex: a request that overlaps a reply is lost, and garbles it", () => {
  const engine = engineFor(undefined, "0328");
  engine.tower.transmitter.send([...frame([0x10]), ...frame([0x14, 0, 2, 7, 0])], 0);
  engine.advanceTo(500);
  expect(engine.bricks[0].machine.variables[0]).toBe(0);
  expect(Buffer.from(engine.tower.takeReceived()).includes(frame([0xef]))).toBe(false);
});

test("a simulation refuses what does not exist", () => {
  expect(() => simulate({ firmware: "0400" })).toThrow(/Use 0309, 0328, 0332/);
  expect(() => simulate().setInput(4, 0)).toThrow(/Use 1, 2 or 3/);
  expect(() => simulate({ world: { grid: { columns: 2, rows: 2, spacing: 10 } } })).toThrow(/200 to 5000/);
});
