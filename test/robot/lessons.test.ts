import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadWorld, readWorld, runWorld } from "../../host/index.js";
import { packageFile } from "../../host/node/disk.js";
import { kitFile } from "../support/kit.js";
import { TARGETS } from "../support/programs.js";

const AHEAD = "driveBase().drive(120);";
/** For each lesson, a mistake that its world must notice. */
const MISTAKES = {
  "1-motor": 'motor("A", "C").forward();',
  "2-square": "const r = driveBase(); for (let i = 0; i < 3; i++) { r.straight(400); r.turn(120); }",
  "3-bump": AHEAD,
  "4-edge": "driveBase().drive(100, 15);",
  "5-pid": "const r = driveBase(); const eye = calibratedLight(); while (true) r.drive(120, 50 - eye.read());",
  "6-sumo": AHEAD,
  "7-talk": "const r = driveBase(); r.straight(700); mailbox().send(400);",
};
const worldOf = (lesson) => readWorld(packageFile("lessons", `${lesson}.yaml`));

test("every lesson is tried here", () => {
  const worlds = readdirSync(packageFile("lessons")).filter((name) => name.endsWith(".yaml"));
  expect(worlds).toEqual(Object.keys(MISTAKES).map((lesson) => `${lesson}.yaml`));
});

describe.each(TARGETS)("on %s", (target) => {
  test.each(Object.keys(MISTAKES))("%s finishes", async (lesson) => {
    const loaded = await loadWorld(worldOf(lesson), { target });
    for (const seed of [1, 2, 3]) expect(runWorld(loaded, { seed })).toMatchObject({ finished: true, warnings: [] });
  });

  test.each(Object.entries(MISTAKES))("%s is not finished by waiting, or by a mistake", async (lesson, mistake) => {
    const world = worldOf(lesson);
    const [first, ...others] = world.robots;
    for (const source of ["sleep(100);", mistake]) {
      const robots = [{ ...first, program: kitFile(source) }, ...others];
      expect(runWorld(await loadWorld({ ...world, robots }, { target })).finished).toBe(false);
    }
  });

  test.each([
    ["perfect", 3],
    ["ordinary", 12],
  ])("the PID beats the zigzag on the %s floor", async (floor, seeds) => {
    const lapTimes = async (lesson) => {
      const loaded = await loadWorld({ ...worldOf(lesson), floor }, { target });
      const runs = Array.from({ length: seeds }, (_, index) => runWorld(loaded, { seed: index + 1 }));
      return runs.filter(({ finished }) => finished).map(({ seconds }) => seconds);
    };
    const mean = (times) => times.reduce((sum, time) => sum + time) / times.length;
    const zigzag = await lapTimes("4-edge");
    const pid = await lapTimes("5-pid");
    expect(pid.length).toBeGreaterThanOrEqual(Math.max(zigzag.length, (2 * seeds) / 3));
    expect(mean(pid)).toBeLessThan(0.75 * mean(zigzag));
  });
});
