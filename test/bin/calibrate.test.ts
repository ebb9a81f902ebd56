import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { describe, expect, test, vi } from "vitest";
import { writeImage } from "../../compiler/bytecode/image.js";
import { navigate, readWorld } from "../../host/index.js";
import { calibrate, calibrationWarnings } from "../../host/navigator/calibrate.js";
import { diagnoseWiring } from "../../host/navigator/wiring.js";
import { packageFile } from "../../host/node/disk.js";
import { folderWith } from "../support/files.js";
import { programOf, randomBytes } from "../support/made-up.js";
import { brickAtHand } from "../support/on-brick.js";
import { AGV_FILE, build, buildFile, SMALL_AGV_FILE } from "../support/programs.js";
import { setUpTrip } from "../support/trip.js";

/** 50 raw of contrast, and 40 raw apart: the one eye's floor is nearly the other's tape. */
const POOR_EYES = { leftEye: { floor: 700, tape: 750 }, rightEye: { floor: 740, tape: 790 } };
const near = (value, by) => expect.toSatisfy((it) => Math.abs(it - value) <= by);
const nearEye = ({ floor, tape }) => ({ floor: near(floor, 4), tape: near(tape, 4) });
const reversed = (wheel) => ({ ...wheel, freeSpeed: -wheel.freeSpeed });
const REWIRINGS = {
  leftMotorReversed: (body) => ({ ...body, left: reversed(body.left) }),
  rightMotorReversed: (body) => ({ ...body, right: reversed(body.right) }),
  motorsSwapped: (body) => ({
    ...body,
    left: { ...body.left, output: body.right.output },
    right: { ...body.right, output: body.left.output },
  }),
  sensorsSwapped: (body) => ({ ...body, sensors: body.sensors.toReversed() }),
};

const TARGET_OF = { "0309": "rcx1", "0328": "rcx2" };

describe.each(Object.entries(TARGET_OF))("on firmware %s", (firmware, target) => {
  const [agv, program] = [AGV_FILE, packageFile("robot", "calibrate.ts")].map((file) => buildFile(file, { target }));
  const setUp = async (options, stored = agv) => {
    const it = await setUpTrip(stored, { firmware, eyes: POOR_EYES, ...options });
    /** `spin` is what someone would say who has watched: the way that the robot has turned most. */
    const measure = async () => {
      const [robot] = it.engine.robots;
      const before = robot.pose.angle;
      const { calibration, moves } = await calibrate(it.brick, { program, track: 110 });
      const spin = robot.pose.angle > before ? "left" : "right";
      return {
        calibration,
        wiring: diagnoseWiring(moves, spin).faults,
        unwatched: diagnoseWiring(moves, undefined).faults,
      };
    };
    return { ...it, measure };
  };

  test.each([
    [0.5, 0, 0],
    [1, 4, -3],
    [1.8, -3, 3],
  ])("at %d times the speed, poor eyes are measured, and the AGV then arrives", async (speed, left, degrees) => {
    const world = { cars: [{ road: "1,0:2,0" }] };
    const { measure, drive, engine } = await setUp({ world, speed, left, degrees });
    const { calibration, wiring } = await measure();
    expect(wiring).toEqual([]);
    expect(calibration).toEqual({
      leftEye: nearEye(POOR_EYES.leftEye),
      rightEye: nearEye(POOR_EYES.rightEye),
      speed: near(120 * speed, 5 * speed),
    });
    expect(engine.robots[0].pose).toMatchObject({ x: near(0, 10), y: near(0, 10) });
    const trip = await drive("2,1", { world: { ...world, robots: [{ calibration }] } });
    expect(trip).toMatchObject({ reallyArrived: true, bumps: 1 });
  });

  test.each([
    [2.5, 3, 2],
    [3.2, -3, -2],
  ])("at %d times the speed, it measures, and ends with the line between its eyes", async (speed, left, degrees) => {
    const { measure, engine } = await setUp(
      { speed, left, degrees, downloads: true },
      buildFile(SMALL_AGV_FILE, { target }),
    );
    const { calibration, wiring } = await measure();
    expect([wiring, calibrationWarnings(calibration)]).toEqual([[], []]);
    expect(calibration).toEqual({
      leftEye: nearEye(POOR_EYES.leftEye),
      rightEye: nearEye(POOR_EYES.rightEye),
      speed: near(120 * speed, 5 * speed),
    });
    const { x, y, angle } = engine.robots[0].pose;
    const betweenEyes = y + 60 * Math.sin(angle);
    expect([x, y, betweenEyes, Math.cos(angle)]).toEqual([near(0, 15), near(0, 15), near(0, 8), near(1, 0.02)]);
  });

  test("without its calibration, that robot does not arrive", async () => {
    expect((await (await setUp()).drive("2,1")).reallyArrived).toBe(false);
  });

  test.each(firmware === "0309" ? [1, 2, 4, 7, 8, 11, 12, 13] : [3, 5, 6, 9, 10, 14, 15])(
    "wiring faults are named, alone and together: %i",
    async (bits) => {
      const faults = Object.keys(REWIRINGS).filter((_, index) => bits & (1 << index));
      const { measure } = await setUp({ rewire: (body) => faults.reduce((it, fault) => REWIRINGS[fault](it), body) });
      const { wiring, unwatched } = await measure();
      expect(wiring).toEqual(faults);
      // In a mirror, swapped motors look like swapped sensors, and the two together like neither.
      expect(unwatched.includes("sensorsSwapped")).toBe(
        faults.includes("motorsSwapped") !== faults.includes("sensorsSwapped"),
      );
    },
  );

  test.each([
    [{ left: 250, ahead: 250 }, /cannot tell tape from floor: input 1 read only 69\d to 70\d, and input 3/],
    [{ left: 18 }, /starts on the tape/],
    [{ ahead: 250 }, /not on the middle of a crossing/],
    [{ ahead: 250, speed: 3.2 }, /not on the middle of a crossing/],
    [{ ahead: 390, speed: 1.8 }, /not on the middle of a crossing/],
    [{ rewire: (body) => ({ ...body, sensors: body.sensors.slice(0, 2) }) }, /Nothing is connected to input 3/],
    [{ rewire: (body) => ({ ...body, right: { ...body.right, output: 0 } }) }, /right motor does not turn/],
    [{ rewire: (body) => ({ ...body, left: { ...body.left, output: 0 } }) }, /left motor is on output B/],
  ])("what keeps it from measuring is named, and the brick is left as it was: %#", async (options, message) => {
    const { measure, brick, engine } = await setUp(options);
    const before = (await brick.info()).memory;
    await expect(measure()).rejects.toThrow(message);
    expect(await brick.info()).toMatchObject({ slot: 1, memory: before });
    expect(engine.bricks[0].machine.drives.map(({ kind }) => kind)).toEqual(["brake", "brake", "brake"]);
  });

  test.each([-70, -45, -38, -27, 40, 50])(
    "%i mm off the crossing, it measures rightly or refuses, and stays near",
    async (ahead) => {
      const { measure, engine } = await setUp({ ahead });
      const outcome = await measure().catch(({ message }) => message);
      if (typeof outcome === "string") expect(outcome).toMatch(/Stand the robot with its axle over a crossing/);
      else
        expect(outcome).toMatchObject({
          wiring: [],
          calibration: { leftEye: nearEye(POOR_EYES.leftEye), speed: near(120, 6) },
        });
      expect(engine.robots[0].pose).toMatchObject({ x: near(0, 300), y: near(0, 300) });
    },
  );

  test("an AGV that does not take a calibration is told apart before it moves", async () => {
    const { brick } = await setUp();
    await brick.download(build("export const report = shared(2), order = shared(0);", { target }));
    const trip = await navigate(brick, { world: { robots: [{ calibration: POOR_EYES }] }, to: "1,0" });
    expect(trip.reason).toMatch(/does not take the lot's calibration/);
  });
});

describe("the command", () => {
  const world = { robots: [{ calibration: { ...POOR_EYES, speed: 90 } }] };
  const LOT = "# My lot\nversion: 1\nrobots:\n  - start: 0,0,E # by the door\n";

  test("saves in the lot file what navigate then sends, and leaves the AGV in its slot", async () => {
    const lot = join(folderWith({ "lot.yaml": LOT }), "lot.yaml");
    const { rcxc, engine } = brickAtHand({ world });
    await rcxc(`download ${AGV_FILE} --slot 5`);
    const { status, json, stderr } = await rcxc(`calibrate ${lot} --json`);
    expect([status, json.saved, json.warnings]).toEqual([0, true, []]);
    expect(json.unchecked).toEqual([expect.stringMatching(/motors and the light sensors are both swapped/)]);
    expect(stderr).toMatch(/Downloading .* 100%.*Measuring .* 100%/s);
    expect(readFileSync(lot, "utf8").startsWith(LOT)).toBe(true);
    expect(readWorld(lot).robots[0].calibration).toEqual(json.calibration);
    expect((await rcxc(`navigate ${lot} --to 1,1 --port P --json`)).json).toMatchObject({
      simulated: false,
      arrived: true,
    });
    expect(engine.robots[0].pose).toMatchObject({ x: near(500, 30), y: near(500, 30) });
  });

  test.each(["0309", "0328"])(
    "on firmware %s, it has room beside an AGV that has replaced older ones",
    async (firmware) => {
      const lot = join(folderWith({ "lot.yaml": LOT }), "lot.yaml");
      const image = join(
        folderWith({ "agv.rcx": writeImage(buildFile(AGV_FILE, { target: TARGET_OF[firmware] })) }),
        "agv.rcx",
      );
      const { rcxc } = brickAtHand({ world, firmware });
      // Two of the present AGV would not fit at once.
      for (const file of [SMALL_AGV_FILE, image, image]) expect((await rcxc(`download ${file}`)).status).toBe(0);
      expect((await rcxc(`calibrate ${lot} --json`)).json.saved).toBe(true);
    },
  );

  test("names a wiring fault, and saves nothing", async () => {
    const lot = join(folderWith(), "lot.yaml");
    const { engine } = await setUpTrip(programOf(randomBytes(1)), { rewire: REWIRINGS.rightMotorReversed });
    const { status, stderr } = await brickAtHand({ engine }).rcxc(`calibrate ${lot}`);
    expect([status, existsSync(lot)]).toEqual([1, false]);
    expect(stderr).toMatch(/The right motor, on C, is reversed/);
  });

  const mirrored = (body) => REWIRINGS.motorsSwapped(REWIRINGS.sensorsSwapped(body));
  /** With `typed`, on a terminal. */
  async function calibrateTyping(typed, rewire) {
    const lot = join(folderWith(), "lot.yaml");
    const { engine } = await setUpTrip(programOf(randomBytes(1)), { rewire });
    const stdin = Object.assign(Readable.from([typed ?? ""]), { isTTY: typed !== undefined });
    const spy = vi.spyOn(process, "stdin", "get").mockReturnValue(stdin);
    const { isTTY } = process.stderr;
    process.stderr.isTTY = true;
    try {
      return { ...(await brickAtHand({ engine }).rcxc(`calibrate ${lot}`)), saved: existsSync(lot) };
    } finally {
      process.stderr.isTTY = isTTY;
      spy.mockRestore();
    }
  }

  test("on a terminal, it asks which way the robot spun, and only then calls the wiring right", async () => {
    const { status, stdout, stderr, saved } = await calibrateTyping("round\nClockwise\n");
    expect([status, saved]).toEqual([0, true]);
    expect(stderr).toMatch(/Watch it.*Measuring.*Which way.*"round" is neither/s);
    expect(stdout).toMatch(/The wiring is right/);
  });

  test("the answer shows motors and sensors that are both swapped", async () => {
    const { status, stderr, saved } = await calibrateTyping("left\n", mirrored);
    expect([status, saved]).toEqual([1, false]);
    expect(stderr).toMatch(/The motors are swapped.*The light sensors are swapped/s);
  });

  test.each([undefined, "\n"])("with the answer %j, it says what it could not check", async (typed) => {
    const { status, stdout } = await calibrateTyping(typed, mirrored);
    expect(status).toBe(0);
    expect(stdout).toMatch(/Not checked: .* both swapped/);
    expect(stdout).not.toMatch(/wiring is right/);
  });

  test("overwrites no slot unasked, and brakes on Ctrl-C", async () => {
    const lot = join(folderWith(), "lot.yaml");
    const { rcxc, machine } = brickAtHand({ world, firmware: "0309" });
    for (let slot = 0; slot < 5; slot++) machine.memory.allocate(slot, "task", 0, 10);
    expect((await rcxc(`calibrate ${lot}`)).stderr).toMatch(/all five hold programs.*--slot/);
    const interruptWhen = () => machine.drives[2].kind === "reverse";
    expect((await rcxc(`calibrate ${lot} --slot 3`, { interruptWhen })).stderr).toMatch(/Cancelled/);
    expect(machine.drives.map(({ kind }) => kind)).toEqual(["brake", "brake", "brake"]);
  });
});
