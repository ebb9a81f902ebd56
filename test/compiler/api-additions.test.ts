// Motors that keep their direction, stacked sensors, and the message 0.
import { describe, expect, test } from "vitest";
import { parseLot } from "../../host/world/lot.js";
import { buildWithNqc } from "../support/nqc.js";
import { build, instructionsOf, run, TARGETS } from "../support/programs.js";
import { lacks } from "../support/tools.js";
import { engineFor, recordRun } from "../support/worlds.js";

const statesOf = (timeline) => timeline.eventsOf("output").map(({ output, state }) => `${output} ${state}`);

describe.each(TARGETS)("on %s", (target) => {
  test("a motor runs in the direction that it has", () => {
    const source = `const m = motor("A");
      m.runFor(100); m.setDirection("reverse"); sleep(50); m.run(3); sleep(50);
      m.setDirection(message() > 0 ? "reverse" : "forward"); sleep(50); m.brake(); m.flip(); m.runFor(message() + 200, 5);`;
    const timeline = run(build(source, { target }));
    const states = ["forward 7", "brake", "reverse 3", "forward 3", "brake", "reverse 5", "brake"];
    expect(statesOf(timeline)).toEqual(states.map((state) => `A ${state}`));
    const [on, off] = timeline.eventsOf("output").slice(-2);
    expect(Math.abs(off.atMs - on.atMs - 200)).toBeLessThan(15);
  });

  test.skipIf(lacks("nqc"))("the motors' instructions are NQC's", () => {
    const last = (program) =>
      instructionsOf(program)
        .slice(-7)
        .map(({ op, args }) => [op, ...args]);
    const ours = `const m = motor("B"); m.setDirection("reverse"); m.runFor(500); m.setDirection("forward"); sleep(10); m.run();`;
    const theirs = "task main() { Rev(OUT_B); OnFor(OUT_B, 50); Fwd(OUT_B); Wait(1); On(OUT_B); }";
    expect(last(build(ours, { target }))).toEqual(last(buildWithNqc(theirs, target)));
  });

  test.each([
    "const eye = lightSensor(2); const bumper = touchSensor(2); log.add(+bumper.pressed());",
    "const bumper = touchSensor(2); log.add(+bumper.pressed()); const eye = lightSensor(2);",
  ])("a stacked touch sensor is not pressed by a bright floor: %s", (source) => {
    const program = build(`const log = datalog(2); ${source} log.add(eye.percent());`, { target });
    const logs = [50, 400, 720].map((level) => run(program, { raw: [1023, level], ms: 200 }).datalog);
    expect(logs).toEqual([
      [1, 100],
      [0, 99],
      [0, 48],
    ]);
  });

  test("the message 0 is sent", () => {
    expect(run(build("sendMessage(0);", { target })).eventsOf("message")).toMatchObject([{ message: 0 }]);
  });
});

test("directions keep their order in a task that may be stopped, if a motor can run without one", () => {
  const source = `const a = motor("A"); const b = motor("B"); const c = motor("C");
    task(() => { a.brake(); b.brake(); c.brake(); a.setDirection("reverse"); c.flip(); b.setDirection("reverse"); a.run(); }).start();`;
  const directions = instructionsOf(build(source)).filter(({ op }) => op === "setDirection");
  expect(directions.slice(-3).map(({ args }) => args[0] & 7)).toEqual([1, 4, 2]);
});

test("an event on a stacked touch sensor is refused, even if the light sensor comes later", () => {
  expect(() => build("waitFor(whenPressed(touchSensor(1))); lightSensor(1);")).toThrow(/shares its input.*waitUntil/s);
});

test("a world may wire a touch and a light sensor to one input, but no other pair", () => {
  const worldWith = (...kinds) => ({
    walls: [
      {
        points: [
          [600, 0],
          [600, 600],
        ],
      },
    ],
    robots: [{ at: [300, 300], sensors: kinds.map((kind) => ({ kind, input: 2 })) }],
  });
  const program = build(`const eye = lightSensor(2); const bumper = touchSensor(2); const log = datalog(2);
    log.add(eye.percent()); motor("B", "C").run(); waitUntil(() => bumper.pressed()); log.add(eye.percent());`);
  const [before, after] = recordRun(engineFor(worldWith("touch", "light"), "0328"), program, 4000, []).datalog;
  expect([Math.abs(before - 48) <= 1, after]).toEqual([true, 100]);
  expect(() => parseLot(worldWith("light", "light"))).toThrow("has a sensor already");
  expect(() => parseLot(worldWith("light", "touch", "touch"))).toThrow("has a sensor already");
});
