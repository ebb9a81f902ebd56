// The AGV and the navigator together, over the virtual link.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../common/random.js";
import { navigate } from "../../../host/index.js";
import {
  Action,
  actionFor,
  decodeReport,
  encodeOrder,
  encodeReport,
  nextStop,
  Status,
} from "../../../robot/agv-protocol.js";
import { Sound } from "../../../robot/index.js";
import { opcodeOf, withFaults } from "../../support/faults.js";
import { folderWith } from "../../support/files.js";
import { AGV_FILE, agvFiles, build, buildFile } from "../../support/programs.js";
import { randomTrip } from "../../support/random-trip.js";
import { setUpTrip } from "../../support/trip.js";

const [WRITE, STOP] = [0x14, 0x50];
const withCars = (...roads) => ({ cars: roads.map((road) => ({ road })) });

function editedAgv(path, edit) {
  const files = agvFiles();
  return join(folderWith({ ...files, [path]: edit(files[path]) }), "agv.ts");
}

describe.each([
  ["0309", "rcx1"],
  ["0328", "rcx2"],
])("on firmware %s", (firmware, target) => {
  const agv = buildFile(AGV_FILE, { target });

  /** `faults.now` can be set at any moment of the trip. */
  async function setUp(options = {}, program = agv) {
    const faults = { now: () => undefined };
    const wrap = (transport) => withFaults(transport, (request) => faults.now(request));
    const it = await setUpTrip(program, { firmware, wrap, ...options });
    const [happenings, events] = [[], []];
    it.engine.bricks[0].onEvent = (event, atMs) => happenings.push({ ...event, atMs });
    const drive = (to, onEvent, signal) =>
      it.drive(to, { signal, patience: 0, onEvent: (event) => void (events.push(event) && onEvent?.(event)) });
    const isRunning = () => it.engine.bricks[0].machine.tasks.some((task) => task.chunk);
    return { ...it, drive, faults, happenings, events, isRunning };
  }

  test("the reference trip stops nowhere on the way, and ends with a sound", async () => {
    const { drive, events, happenings, isRunning } = await setUp();
    const trip = await drive("3,2");
    expect(trip).toMatchObject({ reallyArrived: true, bumps: 0, end: "3,2,N" });
    expect(trip.route.join(" ")).toBe("0,0 1,0 2,0 3,0 3,1 3,2");
    // From seed to seed it scatters by a quarter of a second.
    expect(trip.seconds).toBeCloseTo(22.7, 0);
    expect(events.filter(({ kind }) => kind === "waiting")).toMatchObject([{ at: [0, 0] }]);
    expect(happenings.filter(({ kind }) => kind === "sound")).toMatchObject([{ sound: Sound.Up }]);
    expect(isRunning()).toBe(false);
  });

  test.each(["1,1", "2,1", "1,2", "0,1", "1,0"])("from 1,1 facing east to %s", async (to) => {
    const trip = await (await setUp({ world: { robots: [{ start: "1,1,E" }] } })).drive(to);
    expect(trip.reallyArrived).toBe(true);
    expect(trip.route).toHaveLength(to === "1,1" ? 1 : 2);
  });

  test("it stops at once at a car, and finds another way", async () => {
    const { drive, engine, happenings } = await setUp({ world: withCars("1,0:2,0") });
    const trip = await drive("3,0", ({ kind }) => {
      if (kind !== "bump") return;
      // The bumper first touches with the axle 90 mm short of the car's side, at 720.
      expect(engine.robots[0].pose.x).toBeLessThan(635);
      expect(happenings.slice(-2)).toMatchObject([{ state: "brake" }, { state: "brake" }]);
    });
    expect(trip).toMatchObject({ reallyArrived: true, bumps: 1 });
    expect(trip.route.join(" ")).toBe("0,0 1,0 1,1 2,1 3,1 3,0");
  });

  test("it says plainly when no way is left", async () => {
    const { drive, isRunning } = await setUp({ world: withCars("2,2:3,2", "3,1:3,2") });
    const trip = await drive("3,2");
    expect(trip).toMatchObject({ arrived: false, bumps: 2, braked: true });
    expect(trip.reason).toMatch(/No way is left to 3,2.*3,1:3,2 2,2:3,2/);
    expect(isRunning()).toBe(false);
  });

  test("off the tape, the robot stops by itself and says so", async () => {
    const { drive, happenings } = await setUp({ left: 250, ahead: 3000 });
    expect(await drive("3,2")).toMatchObject({ braked: true, reason: expect.stringMatching(/found no line/) });
    expect(happenings.at(-1)).toMatchObject({ sound: Sound.Buzz });
  });

  test("a bump at any moment on a crossing is reported at once", async () => {
    const reasons = new Set();
    // From before the robot takes its order at 1,0 until after it has left.
    for (let atMs = 4500; atMs < 6600; atMs += 100) {
      const { drive, engine } = await setUp({ world: { grid: { columns: 2, rows: 2 }, missing: ["0,0:0,1"] } });
      const trip = await drive("1,1", (event) => {
        const pressMs = engine.nowMs - event.atMs + atMs;
        if (event.kind === "waiting") engine.bricks[0].attach(1, () => (engine.nowMs >= pressMs ? 50 : 1023));
      });
      expect(trip.braked).toBe(true);
      reasons.add(/on a crossing|No way is left/.exec(trip.reason)?.[0] ?? trip.reason);
    }
    expect([...reasons].sort()).toEqual(["No way is left", "on a crossing"]);
  });

  test.each([0.7, 1.4])("at %d times the speed, it reverses from a car that leaves no room to turn", async (speed) => {
    const { drive } = await setUp({ speed, world: { grid: { spacing: 320 }, ...withCars("1,0:2,0") } });
    expect(await drive("2,0")).toMatchObject({ reallyArrived: true, bumps: 1 });
  });

  test("a road that is too long to measure is refused at the start, and the remedy works", async () => {
    const world = { grid: { spacing: 2400 } };
    const refused = await (await setUp({ world })).drive("1,0");
    expect(refused).toMatchObject({ braked: true, missMm: expect.closeTo(2400, -2) });
    expect(refused.reason).toMatch(/MM in agv\/odometer.ts must be 10 or less/);
    const coarse = editedAgv("agv/odometer.ts", (text) => text.replace("MM = USUAL_MM", "MM = 10"));
    expect((await (await setUp({ world }, buildFile(coarse, { target }))).drive("2,1")).reallyArrived).toBe(true);
  });

  test("a second trip works, and a third after another program", async () => {
    const { drive, brick } = await setUp();
    expect((await drive("1,1")).reallyArrived).toBe(true);
    const from = (start, to) => navigate(brick, { world: { robots: [{ start }] }, to, slot: 1 });
    expect((await from("1,1,N", "0,1")).arrived).toBe(true);
    const other = `export const a = shared(4), b = shared(5), c = shared(77); touchSensor(1); rotationSensor(3);
      motor("B", "C").setPower(0); motor("B", "C").flip();`;
    await brick.download(build(other, { target }), { slot: 2 });
    await brick.start();
    expect((await from("0,1,W", "2,0")).arrived).toBe(true);
  });

  test.each([1, 2, 3, 4])("with 40% of packets lost, no turn is doubled or skipped: seed %i", async (seed) => {
    const random = seededRandom(seed);
    const { drive, faults } = await setUp({ world: withCars("1,0:2,0", "2,1:3,1", "3,1:3,2") });
    const trip = await drive("3,2", () => {
      faults.now = () => ["request", "reply"][Math.floor(random() * 5)];
    });
    expect(trip.reallyArrived).toBe(true);
  });

  test("with no order the robot waits at the crossing, and goes on when the tower is back", async () => {
    const { drive, engine, faults, events } = await setUp();
    const places = [];
    const trip = await drive("3,2", ({ kind, to }) => {
      const startMs = engine.nowMs;
      if (kind === "driving" && `${to}` === "1,0") faults.now = () => engine.nowMs < startMs + 20_000 && "request";
      if (kind === "contactBack") places.push(engine.robots[0].pose.x);
    });
    expect(trip.reallyArrived).toBe(true);
    expect(places).toEqual([expect.closeTo(500, -1.7)]);
    expect(events).toContainEqual(expect.objectContaining({ kind: "waiting", at: [1, 0] }));
  });

  test("an old order that comes again is ignored", async () => {
    const { drive, engine, faults } = await setUp({ world: { robots: [{ start: "0,0,N" }] } });
    const { variables } = engine.bricks[0].machine;
    faults.now = (request) => {
      if (opcodeOf(request) !== WRITE && decodeReport(variables[0]).status === Status.Driving) {
        variables[1] = encodeOrder(0, Action.Right);
      }
    };
    const trip = await drive("2,0");
    expect(trip.reallyArrived).toBe(true);
    expect(trip.route.join(" ")).toBe("0,0 1,0 2,0");
  });

  test("if the tower goes for good, the robot ends up standing", async () => {
    const { drive, faults } = await setUp();
    const trip = await drive("3,2", ({ kind }) => {
      if (kind === "driving") faults.now = () => "request";
    });
    expect(trip).toMatchObject({ arrived: false, braked: true, reason: expect.stringMatching(/could not be told/) });
  });

  test("cancelling stops the tasks and brakes", async () => {
    const { drive, isRunning } = await setUp();
    const controller = new AbortController();
    const trip = await drive("3,2", ({ kind }) => kind === "driving" && controller.abort(), controller.signal);
    expect(trip).toMatchObject({ arrived: false, braked: true, reason: "The trip was cancelled." });
    expect(isRunning()).toBe(false);
  });

  test.each([
    ["the stop's replies are all lost", (request) => opcodeOf(request) === STOP && "reply"],
    [
      "the tower is blocked for 10 s after the stop",
      (_, msSinceStop) => msSinceStop > 0 && msSinceStop < 10_000 && "request",
    ],
  ])("the motors are braked though %s", async (_, faultFor) => {
    const { drive, engine, faults } = await setUp();
    const controller = new AbortController();
    let stopMs = Number.POSITIVE_INFINITY;
    const cancel = () => {
      controller.abort();
      faults.now = (request) => {
        if (opcodeOf(request) === STOP) stopMs = Math.min(stopMs, engine.nowMs);
        return faultFor(request, engine.nowMs - stopMs);
      };
    };
    expect((await drive("3,2", ({ kind }) => kind === "driving" && cancel(), controller.signal)).braked).toBe(true);
  });

  test("cancelling brakes within a second, though no reply gets through", async () => {
    const { drive, engine, faults, happenings } = await setUp();
    const controller = new AbortController();
    let cancelledMs = 0;
    const mute = () => {
      const fromMs = engine.nowMs + 1000;
      faults.now = () => {
        if (engine.nowMs < fromMs) return undefined;
        cancelledMs ||= engine.nowMs;
        controller.abort();
        return "reply";
      };
    };
    const trip = await drive("3,2", ({ kind }) => kind === "driving" && mute(), controller.signal);
    expect(trip).toMatchObject({ braked: true, reason: expect.stringMatching(/^The trip was cancelled/) });
    expect(happenings.at(-1).atMs - cancelledMs).toBeLessThan(1000);
  });

  test("a fault in the host stops the tasks and brakes", async () => {
    const { drive, engine, isRunning } = await setUp();
    const failing = ({ kind }) => {
      if (kind === "driving") throw new TypeError("a fault");
    };
    await expect(drive("3,2", failing)).rejects.toThrow("a fault");
    expect([1, 2].map((output) => engine.bricks[0].drive(output).kind)).toEqual(["brake", "brake"]);
    expect(isRunning()).toBe(false);
  });

  test("a program that is stopped by hand is noticed", async () => {
    const { drive, engine } = await setUp();
    const trip = await drive("3,2", ({ kind }) => kind === "driving" && engine.bricks[0].machine.stopAndBrake());
    expect(trip.reason).toMatch(/Was its program stopped/);
  });

  test("another program is not taken for the AGV, though the AGV ran before it", async () => {
    const { drive, brick, engine } = await setUp();
    await drive("0,0");
    await brick.download(build(`motor("B").forward();`, { target }));
    await expect(drive("3,2")).rejects.toThrow(/does not hold the expected program/);
    expect(engine.bricks[0].drive(1).kind).toBe("brake");
  });

  test("an edited copy, with a shared variable of its own in front, is guided too", async () => {
    const file = editedAgv(
      "agv.ts",
      (text) => `import { shared } from "rcxc/robot";\nexport const mine = shared(3);\n${text}`,
    );
    const { drive, brick } = await setUp({ downloads: true }, buildFile(file, { target }));
    const { reallyArrived, end } = await drive("1,1");
    expect(reallyArrived).toBe(true);
    // The connection that downloaded it knows its names without being told.
    expect((await navigate(brick, { world: { robots: [{ start: end }] }, to: "1,2" })).arrived).toBe(true);
  });

  test("a debug build arrives", async () => {
    const { drive } = await setUp({ world: withCars("1,0:2,0") }, buildFile(AGV_FILE, { target, debug: true }));
    expect((await drive("3,2")).reallyArrived).toBe(true);
  });

  test.each([
    [0.7, 0.94, 8, 5],
    [0.7, 1.06, -8, -5],
    [1.4, 0.94, -8, 5],
    [1.4, 1.06, 8, -5],
  ])(
    "at %d times the speed, the right wheel at %d, and %d mm and %d degrees off",
    async (speed, rightWheel, left, degrees) => {
      const { world, to } = randomTrip(11);
      const trip = await (await setUp({ world, speed, rightWheel, left, degrees })).drive(to);
      expect(trip.reallyArrived).toBe(true);
    },
  );
});

test("the same seed gives the same trip", async () => {
  const agv = buildFile(AGV_FILE);
  const [first, again, other] = await Promise.all(
    [1, 1, 2].map(async (seed) => (await setUpTrip(agv, { seed })).drive("1,1")),
  );
  expect(again).toEqual(first);
  expect(other.missMm).not.toBe(first.missMm);
});

test("every report and order fits 16 bits, and stop numbers come round", () => {
  let stop = 0;
  do {
    const report = encodeReport(stop, Action.Finish, Status.Stuck);
    expect(report).toBeLessThanOrEqual(32767);
    expect(decodeReport(report)).toEqual({ stop, lastAction: Action.Finish, status: Status.Stuck });
    const order = encodeOrder(stop, Action.Left);
    expect([actionFor(order, stop), actionFor(order, nextStop(stop))]).toEqual([Action.Left, Action.None]);
    stop = nextStop(stop);
  } while (stop !== 0);
});
