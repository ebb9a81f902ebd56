import { describe, expect, test } from "vitest";
import { kitWorld } from "../support/kit.js";
import { TARGETS } from "../support/programs.js";

const GIVEN = "export const a = shared(0); export const b = shared(0); sleep(300);";
const BY_ROTATION = "{ rotation: { left: 1, right: 3, wheelDiameter: 50 } }";
const sensors = [
  { kind: "rotation", input: 1, wheel: "left" },
  { kind: "rotation", input: 3, wheel: "right" },
];
const expectNear = (value, wanted, within) => expect(Math.abs(value - wanted)).toBeLessThanOrEqual(within);
const expectHeading = ({ degrees }, wanted, within) => expectNear(((degrees - wanted + 900) % 360) - 180, 0, within);

describe.each(TARGETS)("on %s", (target) => {
  test("speeds are about linear, either way, up to the top speed", async () => {
    const source = `${GIVEN} const r = driveBase(); r.drive(a.get()); sleep(5000); r.brake();`;
    const run = await kitWorld(target, [source]);
    for (const a of [10, 20, 40, 60, 80, 100, 120, 30000, -20, -60, -120, -32768])
      expectNear(run({ given: { a } })[0].x / 5, Math.max(-120, Math.min(a, 120)), 4);
    expect(run({ given: { a: 0 } })[0].x).toBe(0);
  });

  test.each([30, -75])("a constant speed of %d is as good", async (speed) => {
    const run = await kitWorld(target, [`const r = driveBase(); r.tank(${speed}, ${speed}); sleep(5000); r.brake();`]);
    expectNear(run()[0].x / 5, speed, 5);
  });

  test("it turns at the rate asked, even at the top speed", async () => {
    const source = `${GIVEN} const r = driveBase(); r.drive(a.get(), b.get()); sleep(3000); r.brake();`;
    const run = await kitWorld(target, [source]);
    for (const a of [0, 120, -120]) for (const b of [20, -45]) expectHeading(run({ given: { a, b } })[0], 3 * b, 9);
  });

  describe.each([
    ["time", "", {}],
    ["rotation", BY_ROTATION, { sensors, wheels: { mismatch: 0, diameter: 50 } }],
  ])("by %s", (_, options, robot) => {
    test("straight goes that far", async () => {
      const source = `${GIVEN} driveBase(${options}).straight(a.get(), b.get());`;
      const run = await kitWorld(target, [source], { robot });
      for (const a of [0, 50, -300, 1000])
        for (const b of [60, -60, 500]) expectNear(run({ given: { a, b }, seconds: 30 })[0].x, a, 8 + Math.abs(a) / 25);
    });

    test("turn goes that far round", async () => {
      const run = await kitWorld(target, [`${GIVEN} driveBase(${options}).turn(a.get());`], { robot });
      for (const a of [0, 45, 90, -90, 360]) expectHeading(run({ given: { a } })[0], a, options ? 10 : 4);
    });
  });

  test("rotation sensors make up for slow and unequal motors, and small turns add up", async () => {
    const robot = { sensors, wheels: { speed: 90, mismatch: 10, diameter: 50 } };
    const source = `const r = driveBase(${BY_ROTATION}); r.straight(1000); for (let i = 0; i < 12; i++) r.turn(15);`;
    const [end] = (await kitWorld(target, [source], { robot }))({ seconds: 40 });
    expectNear(end.x, 1000, 30);
    expectNear(end.y, 0, 150);
    expectHeading(end, 180, 12);
  });

  test("a move by rotation starts from where free driving left the robot", async () => {
    const robot = { sensors, wheels: { mismatch: 0, diameter: 50 } };
    const source = `const r = driveBase(${BY_ROTATION}); r.drive(120); sleep(2000); r.straight(200);`;
    expectNear((await kitWorld(target, [source], { robot }))()[0].x, 440, 25);
  });

  test("it can be told of another robot", async () => {
    const robot = { wheels: { left: "C", right: "B", speed: 200, mismatch: 0 }, body: { track: 150 } };
    const options = '{ motors: { left: "C", right: "B" }, topSpeed: 200, track: 150 }';
    const [end] = (
      await kitWorld(target, [`const r = driveBase(${options}); r.straight(500); r.turn(90);`], { robot })
    )();
    expectNear(end.x, 500, 12);
    expectHeading(end, 90, 4);
  });
});
