// A fleet in the dashboard and in its replay, without the page.
import { setTimeout as pause } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { numberBrick } from "../../../host/browser/towers/number-brick.js";
import { loadProject, loadWorld } from "../../../host/dashboard/load-project.js";
import { LotDraft } from "../../../host/dashboard/lot-draft.js";
import { readLog } from "../../../host/dashboard/replay/read-log.js";
import { shiftAt } from "../../../host/dashboard/replay/shift-at.js";
import { Session } from "../../../host/dashboard/session.js";
import { FleetLink } from "../../../host/link/fleet/fleet-link.js";
import { Link } from "../../../host/link/link.js";
import { disk } from "../../../host/node/disk.js";
import { unbuilt } from "../../../host/programs/load-build.js";
import { LiveSimulation } from "../../../host/setup/live-simulation.js";
import { setUpFleet } from "../../../host/setup/simulated-fleet.js";
import { createEngine } from "../../../host/setup/simulator.js";
import { poseLines } from "../../../host/sim/records/log-lines.js";
import { SimulatedTransport } from "../../../host/sim/simulated-transport.js";
import { parseLot } from "../../../host/world/lot.js";
import { folderWith } from "../../support/files.js";
import { AGV_FILE, IMPORTS } from "../../support/programs.js";
import { driverOf } from "../../support/session.js";

const ride = (from, to, at = 0) => ({ from, to, at, boarding: 1 });
const WORLD = {
  version: 1,
  grid: { columns: 3, rows: 3 },
  robots: [{ start: "0,1,E" }, { start: "1,0,N" }],
  rides: [ride("0,1", "2,1"), ride("1,0", "1,2")],
};
const build = await loadWorld(disk, { lot: parseLot(WORLD) });
const storeOf = (world) => ({ file: "lot.yaml", world, save: () => undefined });

function sessionOf(keys = {}, built = build) {
  const world = { ...WORLD, ...keys };
  const draft = new LotDraft(world, storeOf(world), 1);
  const rig = new LiveSimulation(draft.simulatedLot(built.project), built, { startsPrograms: false });
  const lines = [{ atMs: 0, kind: "log", version: 1, command: "navigate", world }];
  const log = (line) => lines.push(line);
  const trips = {
    ...{ planner: "timed", rides: draft.seededRides, usesCameras: true, onEvent: log },
    onTrip: (trip) => log({ atMs: lines.at(-1).atMs, kind: "result", ...trip }),
    recordersFor: (lot) => [poseLines(log, lot, true)],
  };
  const session = new Session({ files: disk, rig, build: built, trips, draft });
  onTestFinished(() => rig.pacer.close());
  return { rig, draft, lines, ...driverOf(session, rig.pacer) };
}
const startsOf = ({ trip }) => trip.fleet.robots.map(({ start }) => `${start.crossing}`);
const stagesOf = (rides) => rides.map(({ stage, robot }) => `${stage} ${robot ?? ""}`.trim());
const waiterIn = (robots) => robots.find(({ waitsFor }) => waitsFor);

test("a shift shows who waits for whom, takes a ride on the way, and is the same in its replay", async () => {
  const { obey, until, ending, lines, rig } = sessionOf();
  expect((await obey("go")).trip.fleet.isCallingRoll).toBe(true);
  const { trip } = await until((state) => waiterIn(state.trip.fleet.robots));
  const atMs = lines.findLast(({ kind }) => kind === "hold").atMs;
  const { waitsFor } = waiterIn(trip.fleet.robots);
  expect(trip.fleet.robots[waitsFor - 1].reserved.join(" ")).toContain("1,1");
  expect(stagesOf(trip.rides)).toEqual(["aboard 1", "aboard 2"]);
  const looking = await obey("lookAt", { robot: 1 });
  expect(looking.brick).toMatchObject({ isRunning: true, display: "02:00" });
  await obey("addRide", { from: "2,1", to: "2,0" });
  const end = await ending();
  expect(end.status.notice.text).toMatch(/^The shift has ended .* 3 rides served/);
  expect([startsOf(end), rig.simulator.engine.firstTouch]).toEqual([["2,0", "1,2"], undefined]);

  const damaged = [
    { atMs, robot: 1, kind: "reserved", crossings: 7 },
    { atMs, robot: 99, kind: "out", reason: "" },
  ];
  const text = lines
    .toSpliced(
      lines.findIndex((it) => it.atMs >= atMs),
      0,
      ...damaged,
    )
    .map((it) => JSON.stringify(it));
  const [{ shift }] = readLog("run.jsonl", text.join("\n")).runs;
  const moment = shiftAt(shift, 2, atMs);
  const shown = (robots) => robots.map(({ route, reserved, waitsFor }) => [route.at(-1), reserved, waitsFor]);
  expect(shown(moment.robots)).toEqual(shown(trip.fleet.robots));
  expect(stagesOf(moment.rides)).toEqual(["aboard 1", "aboard 2", "waiting"]);
  expect(stagesOf(shiftAt(shift, 2, 1e9).rides)).toEqual(stagesOf(end.trip.rides));
});

test("a Stop is confirmed, and the next shift goes on with each passenger in their own robot", async () => {
  const { obey, until, ending, rig } = sessionOf();
  await obey("go");
  await until(({ trip }) => waiterIn(trip.fleet.robots) && trip.fleet.robots.some(({ isDriving }) => isDriving));
  const stopped = await obey("stop");
  expect(stopped.status.notice.text).toBe("Stopped all 2 robots, and each has confirmed it.");
  expect(stopped.trip.fleet.robots.map(({ isOnStart }) => isOnStart).sort()).toEqual([false, true]);
  await obey("go");
  expect([startsOf(await ending()), rig.simulator.engine.firstTouch]).toEqual([["2,1", "1,2"], undefined]);
  const restarted = await obey("restart");
  expect([startsOf(restarted), stagesOf(restarted.trip.rides)]).toEqual([
    ["0,1", "1,0"],
    ["waiting", "waiting"],
  ]);
});

test("each robot's start is its own to move, and never onto another's", async () => {
  const { obey, draft } = sessionOf();
  await obey("lookAt", { robot: 1 });
  await expect(obey("setStart", { start: "0,1,N" })).rejects.toThrow("Robot 1 has its start on 0,1");
  const moved = await obey("setStart", { start: "2,2,W" });
  expect(draft.world.robots.map(({ start }) => start)).toEqual(["0,1,E", "2,2,W"]);
  expect(moved.simulation.robots[1]).toMatchObject({ x: 1000, y: 1000 });
  expect((await obey("undo")).simulation.robots[1]).toMatchObject({ x: 500, y: 0 });
  await obey("editLot", { keys: { grid: { columns: 3, rows: 3, spacing: 300 } } });
  await expect(obey("go")).rejects.toThrow("could touch");
});

test("a ride that is added while the fleet waits for a later one is served at once", async () => {
  const { obey, until } = sessionOf({ rides: [ride("0,1", "2,1", 600)] });
  await obey("go");
  const { trip } = await until(({ simulation }) => simulation.nowMs > 12_000);
  expect([trip.fleet.isCallingRoll, trip.rides[0].dueMs]).toEqual([false, 600_000]);
  await obey("addRide", { from: "1,0", to: "2,0" });
  expect(stagesOf((await until((state) => state.trip.rides[1].robot)).trip.rides)).toEqual(["waiting", "fetching 2"]);
  const { rides } = (await obey("stop")).trip;
  expect(stagesOf(rides)).toEqual(["waiting", "waiting"]);
  expect(rides[0].dueMs).toBeLessThan(599_000);
});

test("a robot that is out keeps its reason after the shift, and its ride goes to another", async () => {
  const robots = [{ start: "0,1,E" }, { start: "2,0,N", off: [{ from: 1 }] }];
  const { obey, ending } = sessionOf({ robots, rides: [ride("2,2", "1,2"), ride("0,1", "0,2")] });
  await obey("go");
  const { trip, status } = await ending();
  expect(stagesOf(trip.rides)).toEqual(["done 1", "done 1"]);
  expect(trip.fleet.robots[1]).toMatchObject({ out: expect.stringContaining("answer"), isOnStart: false });
  expect(status.notice).toMatchObject({ isError: true, text: expect.stringContaining("Robot 2") });
});

test("a world in which another program runs beside the AGV keeps all its robots, and is not guided", async () => {
  const program = `${folderWith({ "idle.ts": `${IMPORTS}sleep(10);` })}/idle.ts`;
  const robots = [
    { start: "0,1,E", program: AGV_FILE },
    { start: "1,0,N", program },
  ];
  const { obey, ending } = sessionOf({ robots }, await loadProject(disk, { lot: parseLot({ ...WORLD, robots }) }));
  const { status, simulation } = await ending();
  expect([status.canNavigate, simulation.robots.length]).toEqual([false, 2]);
  await expect(obey("go")).rejects.toThrow("all of its robots run the AGV");
});

test("real robots that were stopped on the way go on only once they are said to be in place", async () => {
  const { fleet, simulator } = setUpFleet(parseLot(WORLD), [...build.programs.values()]);
  let stopping = null;
  const onEvent = ({ kind }) => {
    if (kind === "driving") stopping ??= session.handle({ kind: "stop" });
  };
  const session = new Session({
    ...{ files: disk, rig: { fleet, cameras: [] }, build: unbuilt({}), draft: new LotDraft(WORLD, storeOf(WORLD)) },
    trips: { planner: "timed", rides: WORLD.rides, onEvent },
  });
  onTestFinished(() => session.close());
  for (const kind of ["download", "calibrate"]) await expect(session.handle({ kind })).rejects.toThrow("no address");
  await session.handle({ kind: "go" });
  while (!stopping) await pause(1);
  await stopping;
  expect(session.state().status.notice.text).toContain("each has confirmed");
  expect(simulator.engine.bricks.map((brick) => brick.drive(1).kind)).toEqual(["brake", "brake"]);
  await expect(session.handle({ kind: "go" })).rejects.toThrow("They are in place");
  for (const [robot, { start }] of session.state().trip.fleet.robots.entries()) simulator.place(start, robot);
  await session.handle({ kind: "confirmStarts" });
  await session.handle({ kind: "go" });
  await session.jobs.idle();
  expect(startsOf(session.state())).toEqual(["2,1", "1,2"]);
});

test("a brick that the studio has numbered answers the roll call by that number", async () => {
  const link = new Link(new SimulatedTransport(createEngine(undefined, "0328")));
  const numbering = (robot) =>
    numberBrick(disk, link, parseLot(WORLD), robot, { signal: new AbortController().signal });
  await expect(numbering(3)).rejects.toThrow("none is #3");
  expect(await numbering(2)).toMatch(/^This brick is #2, with its AGV in slot 1/);
  await expect(new FleetLink(link).muster([[]])).rejects.toThrow("Robot 2 answers, but the lot has only 1");
});
