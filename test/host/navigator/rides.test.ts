import { expect, test } from "vitest";
import { navigate, RideQueue } from "../../../host/index.js";
import { Sound } from "../../../robot/index.js";
import { withFaults } from "../../support/faults.js";
import { AGV_FILE, buildFile } from "../../support/programs.js";
import { setUpTrip } from "../../support/trip.js";

const agv = buildFile(AGV_FILE);
const LOT = { grid: { columns: 3, rows: 2 }, places: { gate: "1,0", exit: "2,1" } };
const isRunning = (engine) => engine.bricks[0].machine.tasks.some((task) => task.chunk);

test("the robot stops, signals and waits at each end of a ride, and goes on to its goal", async () => {
  const world = { ...LOT, rides: [{ from: "Gate", to: "exit", boarding: 4 }] };
  const { drive, engine } = await setUpTrip(agv, { world });
  const happenings = [];
  engine.bricks[0].onEvent = (event, atMs) => happenings.push({ ...event, atMs, pose: engine.robots[0].pose });
  const trip = await drive("1,1");

  expect(trip).toMatchObject({ reallyArrived: true, end: "1,1,W" });
  expect(trip.route.join(" ")).toBe("0,0 1,0 2,0 2,1 1,1");
  const signals = happenings.filter(({ sound }) => sound === Sound.Up);
  // A robot that doubts a crossing takes 2 s to make sure of it, so the drop-off is timed by its signal.
  const droppedOff = expect.closeTo(trip.rides[0].pickedUp + (signals[1].atMs - signals[0].atMs) / 1000, 0);
  expect(trip.rides).toEqual([
    { from: "Gate", to: "exit", due: 0, robot: 1, setOut: 0, pickedUp: expect.closeTo(6.7, 0), droppedOff },
  ]);
  expect(signals.map(({ pose }) => `${Math.round(pose.x / 100)},${Math.round(pose.y / 100)}`)).toEqual([
    "5,0",
    "10,5",
    "5,5",
  ]);
  for (const { atMs } of signals.slice(0, 2)) {
    const next = happenings.find((it) => it.atMs > atMs && /forward|reverse/.test(it.state));
    expect(next.atMs - atMs).toBeCloseTo(4400, -2.9);
  }
});

test("rides are added on the way, a later one waits for its time, and closing the queue ends the trip", async () => {
  const world = { ...LOT, rides: [{ from: "0,0", to: "0,1", at: 25, boarding: 0 }] };
  const { drive, engine } = await setUpTrip(agv, { world });
  const [rides, told] = [new RideQueue(world), []];
  rides.add({ from: "0,0", to: "gate", boarding: 0 });
  const onEvent = ({ kind, from, to }) => {
    if (["pickUp", "dropOff", "idle"].includes(kind)) told.push({ pickUp: from, dropOff: to, idle: "idle" }[kind]);
    if (kind === "pickUp" && told.length === 1) rides.add({ from: "gate", to: "0,0", boarding: 0 });
    if (kind === "idle" && told.length > 6) rides.close();
  };
  const trip = await drive(undefined, { rides, onEvent });
  expect(told).toEqual(["0,0", "gate", "gate", "0,0", "idle", "0,0", "0,1", "idle"]);
  expect(trip).toMatchObject({ reallyArrived: true, end: "0,1,N" });
  expect(trip.rides[2].setOut).toBeCloseTo(25, 0);
  expect(isRunning(engine)).toBe(false);
});

test("a calibration holds on every leg, though the tower is blocked at the first stop", async () => {
  const eyes = { leftEye: { floor: 400, tape: 500 }, rightEye: { floor: 420, tape: 520 } };
  const world = { ...LOT, robots: [{ calibration: eyes }], rides: [{ from: "gate", to: "exit", boarding: 0 }] };
  let deafUntilMs = 0;
  const wrap = (transport, engine) => withFaults(transport, () => engine.nowMs < deafUntilMs && "request");
  const { drive, engine } = await setUpTrip(agv, { world, eyes, wrap });
  const kinds = [];
  const onEvent = ({ kind }) => {
    kinds.push(kind);
    if (kind === "pickUp") deafUntilMs = engine.nowMs + 25_000;
  };
  expect(await drive(undefined, { onEvent })).toMatchObject({ reallyArrived: true, end: "2,1,N" });
  expect(kinds.join(" ")).toContain("pickUp contactLost contactBack");
});

test("a cancelled trip tells which rides are left", async () => {
  const world = {
    ...LOT,
    rides: [
      { from: "0,0", to: "gate" },
      { from: "gate", to: "exit" },
    ],
  };
  const { drive, engine } = await setUpTrip(agv, { world });
  const controller = new AbortController();
  const trip = await drive(undefined, {
    signal: controller.signal,
    onEvent: ({ kind }) => kind === "pickUp" && controller.abort(),
  });
  expect(trip).toMatchObject({ arrived: false, braked: true, reason: "The trip was cancelled." });
  expect(trip.rides).toEqual([
    { ...world.rides[0], due: 0, robot: 1, setOut: 0, pickedUp: expect.any(Number) },
    { ...world.rides[1], due: 0 },
  ]);
  expect(isRunning(engine)).toBe(false);
});

test("a queue that pauses lets no virtual time pass while it is empty, and can be cancelled", async () => {
  const { drive, engine } = await setUpTrip(agv, { world: LOT });
  const [rides, controller, idleMs] = [new RideQueue(LOT, { pausesWhenEmpty: true }), new AbortController(), []];
  const onEvent = ({ kind }) => {
    if (kind !== "idle") return;
    const sinceMs = engine.nowMs;
    setImmediate(() => {
      if (idleMs.push(engine.nowMs - sinceMs) === 1) rides.add({ from: "0,0", to: "gate", boarding: 0 });
      else controller.abort();
    });
  };
  const trip = await drive(undefined, { rides, onEvent, signal: controller.signal });
  expect(idleMs).toEqual([0, 0]);
  expect(trip).toMatchObject({ reason: "The trip was cancelled.", rides: [{ droppedOff: expect.any(Number) }] });
});

test.each([
  [{ from: "gat", to: "exit" }, /"gat" is not a crossing.*gate, exit/],
  [{ from: "gate" }, /A ride's to cannot be left out/],
  [{ from: "gate", to: "0,0" }, /no way from 1,0 to 0,0/],
])("the ride %j is refused as it is added", (ride, message) => {
  expect(() => new RideQueue({ ...LOT, oneWay: ["0,0:1,0", "0,0:0,1"] }).add(ride)).toThrow(message);
});

test.each([
  [{}, /nowhere to go/],
  [
    { world: { grid: { columns: 2, rows: 1 }, oneWay: ["0,0:1,0"], rides: [{ from: "1,0", to: "0,0" }] } },
    /no way from/,
  ],
  [{ to: "1,0", planner: "fast" }, /no planner "fast"/],
  [{ to: "1,0", patience: Number.POSITIVE_INFINITY }, /patience cannot be Infinity/],
])("a trip with %j does not begin", async (options, message) => {
  const { brick, engine } = await setUpTrip(agv);
  await expect(navigate(brick, options)).rejects.toThrow(message);
  expect(engine.bricks[0].machine.hasRun).toBe(false);
});
