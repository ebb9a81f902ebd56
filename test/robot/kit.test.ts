import { describe, expect, test } from "vitest";
import { kitFile, kitWorld } from "../support/kit.js";
import { build, buildFile, TARGETS } from "../support/programs.js";

describe.each(TARGETS)("on %s", (target) => {
  const logOf = async (source, world) =>
    (await kitWorld(target, [`const log = datalog(50); ${source}`], world))({ seconds: 20 })[0].datalog;

  test("importing the kit costs nothing", () => {
    const source = 'motor("A").runFor(500);';
    const codeOf = ({ chunks }) => chunks.map(({ code }) => [...code]);
    expect(codeOf(buildFile(kitFile(source), { target }))).toEqual(codeOf(build(source, { target })));
  });

  test("a PID adds its three parts, holds its limit, does not wind up, and resets", async () => {
    const readings = [40, 44, 60, 0, 0, 0, 0, 70];
    const log = await logOf(`
      const readings = ${JSON.stringify(readings)};
      const controller = pid({ target: 50, kp: 1.5, ki: 0.5, kd: 0.25, limit: 60 });
      for (let i = 0; i < readings.length; i++) log.add(controller.update(readings[i]));
      controller.reset();
      log.add(controller.update(40));`);
    // At 70 the parts are -30, half of the held sum of 120 less 20, and -17.5.
    expect(log).toEqual([20, 16, -16, 60, 60, 60, 60, 2, 20]);
  });

  describe("a calibrated light sensor", () => {
    const CROSS = "robot.straight(140); log.add(eye.read()); robot.straight(-140); log.add(eye.read());";
    const tape = [
      {
        points: [
          [200, -500],
          [200, 500],
        ],
        width: 100,
      },
    ];
    const withLevels = (floor, dark) => ({ sensors: [{ kind: "light", input: 2, levels: { floor, tape: dark } }] });

    test.each([
      [720, 820],
      [800, 860],
      [300, 900],
    ])("reads 0 on tape and 100 on the floor, from raw %d and %d", async (floor, dark) => {
      const source = `const robot = driveBase(); const eye = calibratedLight();
        eye.calibrate(() => { robot.straight(140); robot.straight(-140); }); ${CROSS}`;
      const [onTape, onFloor] = await logOf(source, { tape, robot: withLevels(floor, dark) });
      expect(onTape).toBeLessThan(15);
      expect(onFloor).toBeGreaterThan(85);
    });

    test("takes what it starts on for the floor, and does not drift on plain tape", async () => {
      const source = `const robot = driveBase(); const eye = calibratedLight();
        log.add(eye.read()); robot.straight(140); sleep(3000); log.add(eye.read());`;
      const [onFloor, onTape] = await logOf(source, { tape });
      expect(onFloor).toBeGreaterThan(90);
      expect(onTape).toBeLessThan(10);
    });

    test.each([
      ["dark", "white", { darker: 60 }, 100],
      ["dark", "white", { brighter: 150 }, 100],
      ["bright", "black", { brighter: 60 }, 0],
    ])("beside a %s line on a %s floor keeps up with %o", async (line, shade, change, floor) => {
      const source = `const robot = driveBase(); const eye = calibratedLight(2, { line: "${line}" });
        sleep(2000); log.add(eye.read()); ${CROSS}`;
      const log = await logOf(source, { shade, tape, light: [{ ...change, from: 1 }] });
      expect(log.map((level) => Math.round(level / 25) * 25)).toEqual([floor, 100 - floor, floor]);
    });
  });

  describe("behaviours", () => {
    test.each([
      ["driveBase()", "wheels.drive(100); sleep(9000);"],
      ["driveBase()", "wheels.straight(2000);"],
      ['motor("A", "C")', "wheels.forward();"],
    ])("stop the wheels of %s at once when %s is overridden", async (wheels, driving) => {
      const source = `const wheels = ${wheels}; const clock = timer();
        behaviours(wheels, [{ when: () => clock.tenths() >= 20, run: () => sleep(9000) }, { run: () => { ${driving} } }]);`;
      const run = await kitWorld(target, [source]);
      const { x } = run({ seconds: 2.2 })[0];
      expect(x).toBeGreaterThan(170);
      expect(run({ seconds: 5 })[0].x - x).toBeLessThan(1);
    });

    test("run to their end unless an earlier one wants control, and start again from the top", async () => {
      const log = await logOf(`
        const clock = timer();
        const during = (from: number, until: number) => () => clock.tenths() >= from && clock.tenths() < until;
        const job = (name: number, ms: number) => () => { log.add(name); sleep(ms); log.add(-name); };
        behaviours(motor("A"), [
          { when: during(20, 22), run: job(1, 1000) },
          { when: during(10, 35), run: job(2, 2000) },
          { when: during(0, 55), run: job(3, 3000) },
        ]);`);
      expect(log).toEqual([3, 2, 1, -1, 2, -2, 3, -3]);
    });

    test("brake when none wants control, and not between turns of one", async () => {
      const source = `const robot = driveBase(); const clock = timer();
        behaviours(robot, [{ when: () => clock.tenths() < 30, run: () => robot.drive(120) }]);`;
      const { x } = (await kitWorld(target, [source]))()[0];
      expect(Math.abs(x - 360)).toBeLessThan(20);
    });
  });
});
