// The dashboard without its page. The test lets the virtual time pass.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { FreeDriving } from "../../../host/dashboard/free-driving.js";
import { LotDraft } from "../../../host/dashboard/lot-draft.js";
import { offeredMazes } from "../../../host/dashboard/mazes.js";
import { millimetresOf } from "../../../host/dashboard/page/brick/millimetres.js";
import { Session } from "../../../host/dashboard/session.js";
import { statusTextOf } from "../../../host/dashboard/status-text.js";
import { nodeRuntime } from "../../../host/node/controller-runtime.js";
import { disk } from "../../../host/node/disk.js";
import { failedBuild, loadBuild } from "../../../host/programs/load-build.js";
import { LiveSimulation } from "../../../host/setup/live-simulation.js";
import { ControllerError } from "../../../host/sim/controllers/instantiate.js";
import { watchRobots } from "../../../host/sim/runs/events.js";
import { withChanges } from "../../../host/world/editing/changes.js";
import { parseLot } from "../../../host/world/lot.js";
import { worldFromText } from "../../../host/world/world-file.js";
import { folderWith } from "../../support/files.js";
import { AGV_FILE, IMPORTS } from "../../support/programs.js";
import { driverOf } from "../../support/session.js";
import { engineFor } from "../../support/worlds.js";

const buildProject = ({ world, ...project }, debug) =>
  loadBuild(disk, { lot: world && parseLot(world), ...project, debug });
const agv = await buildProject({ file: AGV_FILE }, false);

function sessionOf(build, text, options = {}) {
  const world = text && worldFromText(text, "lot.yaml");
  const store = {
    file: "lot.yaml",
    world,
    text,
    save: (changes) => (store.text = withChanges(store.text, "", changes)),
  };
  const draft = world && new LotDraft(world, store, options.seed ?? 1);
  const rig = new LiveSimulation(draft?.simulatedLot(build.project), build, {
    runtime: nodeRuntime,
    startsPrograms: build !== agv,
    ...options,
  });
  const trips = { planner: "timed", rides: options.rides ?? world?.rides ?? [], usesCameras: true };
  const session = new Session({ files: disk, rig, build, trips, draft });
  onTestFinished(() => rig.pacer.close());
  return { session, rig, store, ...driverOf(session, rig.pacer) };
}
const wayOf = ({ trip }) => trip.route.join(" ");
const valuesOf = ({ brick }) => Object.fromEntries(brick.variables.map(({ name, value }) => [name, value]));

describe("a trip", () => {
  test("waits for Go, and follows a road that is blocked and freed on the way", async () => {
    const { obey, until, hearing, ending, store } = sessionOf(agv, "version: 1\n");
    await expect(obey("go")).rejects.toThrow("nowhere to go");
    expect(valuesOf(await ending()).report).toBeUndefined();
    expect(wayOf(await obey("setGoal", { goal: "3,0" }))).toBe("0,0 1,0 2,0 3,0");
    await obey("go");
    // A double click is no mistake.
    await obey("go");
    await hearing("driving to 1,0");
    await expect(obey("setStart", { start: "1,1,N" })).rejects.toThrow("Press Stop first");
    await obey("mark", { road: "2,0:3,0", state: "blocked" });
    await until((state) => wayOf(state) === "1,0 2,0 2,1 3,1 3,0");
    await obey("mark", { road: "2,0:3,0", state: "free" });
    const { trip, simulation } = await until((state) => wayOf(state) === "2,0 3,0" && state.trip.believed.x > 750);
    expect(Math.abs(trip.believed.x - simulation.robots[0].x)).toBeLessThan(60);
    const end = await ending();
    expect(end.status.notice.text).toMatch(/^Arrived at 3,0/);
    expect(end.trip).toMatchObject({ start: { crossing: [3, 0] }, isOnStart: true });
    expect(end.roads.free).toHaveLength(3);
    await expect(obey("setGoal", { goal: "9,9" })).rejects.toThrow("outside");
    expect(statusTextOf(await ending()).text).toMatch(/^Arrived at 3,0/);

    // Turning the robot where it has got to is no edit of the lot, and choosing that crossing as the start is one.
    const turned = await obey("setFacing", { heading: 1 });
    expect(turned.trip).toMatchObject({ start: { crossing: [3, 0], heading: 1 }, lotStart: { crossing: [0, 0] } });
    expect([turned.lot.isSaved, turned.simulation.robots[0].angle]).toEqual([true, 1.571]);
    await obey("setStart", { start: "3,0,N" });
    await obey("setFacing", { heading: 2 });
    await obey("saveLot");
    expect(store.text).toContain("start: 3,0,W");
  });

  test("stops though the simulation is paused, and goes on from the last crossing", async () => {
    const { obey, hearing, ending } = sessionOf(agv, "version: 1\n");
    await obey("setGoal", { goal: "2,0" });
    await obey("go");
    await hearing("driving to 2,0");
    await obey("pause", { isPaused: true });
    const { brick, trip, simulation } = await obey("stop");
    expect([brick.outputs, brick.isRunning, simulation.isPaused]).toEqual([["brake", "brake", "brake"], false, true]);
    expect(trip).toMatchObject({ start: { crossing: [1, 0] }, isOnStart: false });
    await obey("go");
    expect((await ending()).simulation.robots[0].x).toBeCloseTo(1000, -2);
  });

  test("serves rides that are added before it, during it and on its last leg", async () => {
    const { obey, hearing, ending } = sessionOf(agv, "version: 1\ngrid: { columns: 2, rows: 2 }\n");
    await obey("addRide", { from: "0,0", to: "1,0" });
    await obey("setGoal", { goal: "0,1" });
    await obey("go");
    await hearing("picks up at 0,0");
    await obey("addRide", { from: "1,0", to: "1,1" });
    await hearing("driving to 0,1");
    await obey("addRide", { from: "0,1", to: "0,0" });
    const { trip } = await ending();
    expect(trip.rides.map(({ stage }) => stage)).toEqual(["done", "done", "done"]);
    expect(trip.start.crossing).toEqual([0, 0]);
  });

  test("that is stopped with a passenger on board goes on with the ride as it was", async () => {
    const rides = [
      { from: "2,0", to: "2,0", at: 1, boarding: 0 },
      { from: "0,0", to: "2,0", boarding: 0 },
    ];
    const { obey, hearing, ending, until } = sessionOf(agv, JSON.stringify({ version: 1, rides }));
    await obey("go");
    await hearing("driving to 2,0");
    await obey("stop");
    await obey("go");
    const { trip } = await until((state) => state.trip.isUnderWay);
    expect(trip.rides).toMatchObject([{ stage: "waiting" }, { from: "0,0", to: "2,0", stage: "aboard" }]);
    const told = (await ending()).dialogue.map(({ words }) => words).filter((it) => /^(picks|drops)/.test(it));
    expect(told).toEqual(["picks up at 0,0", "drops off at 2,0", "picks up at 2,0", "drops off at 2,0"]);
  });

  test("is previewed to its first stop, and set again by a restart", async () => {
    const { obey, ending } = sessionOf(agv, "version: 1\ngrid: { columns: 2, rows: 2 }\n");
    await obey("setGoal", { goal: "0,1" });
    expect(wayOf(await obey("addRide", { from: "1,0", to: "1,1" }))).toBe("0,0 1,0");
    await obey("go");
    expect((await ending()).trip).toMatchObject({ goal: undefined, rides: [{ stage: "done" }] });
    const { trip } = await obey("restart");
    expect(trip).toMatchObject({ goal: [0, 1], rides: [{ stage: "waiting", ends: { from: [1, 0], to: [1, 1] } }] });
  });

  test("is refused for a ride that the lot has lost, until that is cleared", async () => {
    const { obey, ending } = sessionOf(agv, "version: 1\n", { rides: [{ from: "0,2", to: "0,0" }] });
    await obey("editLot", { keys: { grid: { rows: 2 } } });
    await obey("go");
    expect((await ending()).status.notice.text).toContain("0,2 is outside");
    expect((await obey("clearRides")).status.notice).toBeUndefined();
  });

  test("is previewed round what the camera sees, by the chosen planner", async () => {
    const { obey, until } = sessionOf(agv, 'version: 1\ncars: [{ road: "1,0:2,0" }]\ncameras: [{ source: sim }]\n');
    await obey("setGoal", { goal: "2,0" });
    const { search } = await until((state) => wayOf(state) === "0,0 1,0 1,1 2,1 2,0");
    expect((await obey("setPlanner", { planner: "dijkstra" })).search.nodes).toBeGreaterThan(search.nodes);
    await obey("editCamera", { camera: 0, keys: { tapeShare: 100 } });
    await until(({ roads }) => roads.blocked.length > 10);
  });
});

test("saving writes only what was edited, and keeps the comments", async () => {
  const text = [
    "version: 1 # mine",
    'places: { gate: "0,0", old: "1,1" }',
    'missing: ["0,2:1,2"]',
    "cars:",
    '  - road: "1,0:2,0"',
    '  - road: "2,0:3,0" # the red one',
    "",
  ].join("\r\n");
  const { obey, store } = sessionOf(agv, text);
  await expect(obey("editLot", { keys: { grid: { columns: 2 } } })).rejects.toThrow("outside the 2x3 lot");
  const cars = [{ road: "2,0:3,0" }, { road: "0,0:0,1" }];
  await obey("editLot", { keys: { cars, missing: [], oneWay: [] } });
  await obey("namePlace", { crossing: "1,1", old: "old", name: "" });
  expect((await obey("setStart", { start: "1,1,N" })).lot.isSaved).toBe(false);
  store.text += '  - road: "1,1:2,1" # added meanwhile\r\n';
  expect((await obey("saveLot")).lot.isSaved).toBe(true);
  expect(store.text.split("\r\n")).toEqual([
    "version: 1 # mine",
    'places: { gate: "0,0" }',
    "cars:",
    '  - road: "2,0:3,0" # the red one',
    '  - road: "1,1:2,1" # added meanwhile',
    '  - { road: "0,0:0,1" }',
    "robots:",
    "  - start: 1,1,N",
    "",
  ]);
});

test("rides are saved as they are added and cleared, but for those that flags have given or set aside", async () => {
  const [inFile, flagged, added] = ["1,0", "2,0", "3,0"].map((to) => ({ from: "0,0", to }));
  const { obey, store } = sessionOf(agv, JSON.stringify({ version: 1, rides: [inFile] }), { rides: [flagged] });
  const saved = () => obey("saveLot").then(() => JSON.parse(store.text).rides);
  await expect(obey("addRide", { from: "0,0", to: "9,9" })).rejects.toThrow("outside");
  expect((await obey("addRide", added)).lot.isSaved).toBe(false);
  expect(await saved()).toEqual([inFile, added]);
  await obey("clearRides");
  expect(await saved()).toEqual([inFile]);
  expect((await obey("undo")).trip.rides).toMatchObject([flagged, added]);
  expect(await saved()).toEqual([inFile, added]);
});

test("every edit can be undone and redone, and a drag is one edit", async () => {
  const text = 'version: 1\nplaces: { gate: "1,1" }\nrides: [{ from: gate, to: "0,0" }]\ncameras: [{ source: sim }]\n';
  const { session, obey } = sessionOf(agv, text);
  const shown = ({ lot, trip, cameras, simulation }) => [lot, trip.start, trip.rides, cameras, simulation.robots];
  const versions = [shown(session.state())];
  for (const [kind, ...commands] of [
    ["editLot", { keys: { missing: ["0,2:1,2"] } }],
    ["namePlace", { crossing: "1,1", old: "gate", name: "door" }],
    ["setStart", { start: "2,1,N" }],
    ["editCamera", ...[101, 102, 103].map((darkBelow) => ({ camera: 0, keys: { darkBelow }, gesture: 1 }))],
    ["editCamera", { camera: 0, keys: { darkBelow: 104 }, gesture: 2 }],
  ]) {
    for (const command of commands) await session.handle({ kind, ...command });
    versions.push(shown(session.state()));
  }
  const after = (kind) => session.handle({ kind }).then(() => shown(session.state()));
  await expect(obey("editLot", { keys: { grid: { columns: 1 } } })).rejects.toThrow("outside");
  for (const version of versions.toReversed().slice(1)) expect(await after("undo")).toEqual(version);
  await expect(after("undo")).rejects.toThrow("nothing to undo");
  for (const version of versions.slice(1)) expect(await after("redo")).toEqual(version);
});

test("a place is renamed where it stands, and so is all that refers to it", async () => {
  const text = 'version: 1\nplaces:\n  gate: "0,0" # by the door\n  exit: "3,2"\nrobots:\n  - start: Gate,N\n';
  const { obey, store } = sessionOf(agv, text);
  await obey("addRide", { from: "gate", to: "exit" });
  await expect(obey("namePlace", { crossing: "1,1", old: "", name: "GATE" })).rejects.toThrow('named "gate" already');
  await obey("namePlace", { crossing: "0,0", old: "gate", name: "door" });
  await obey("saveLot");
  expect(store.text).toContain(text.replace(/gate/gi, "door"));
  expect(worldFromText(store.text, "lot.yaml").rides).toEqual([{ from: "door", to: "exit" }]);
  const { trip } = await obey("namePlace", { crossing: "3,2", old: "exit", name: "" });
  expect(trip.rides).toMatchObject([{ from: "door", to: "3,2" }]);
});

describe("a flawed floor", () => {
  const text = `version: 1
floor: ordinary
places: { gate: "1,1" }
crooked: { gate: [ 15, -10 ] } # laid in a hurry
light: [ { darker: 60, from: 5, until: 6 } ]
marks: [ { at: [ 250, 0 ], radius: 30 } ]
worn: [ { at: [ 750, 0 ], size: [ 40, 30 ], percent: 80 } ]
robots:
  - start: 0,0,E
    held: []
    battery: { fade: 10 }
    wheels: { speed: 200 }
    sensors: [ { kind: light, input: 1, view: 10 } ]
cars:
  - { road: "2,0:3,0", along: 30 }
`;

  test("survives an edit and Save, and its crooked place is renamed too", async () => {
    const { obey, store } = sessionOf(agv, text);
    const { lot } = await obey("setStart", { start: "0,1,N" });
    await obey("editLot", { keys: { cars: [...lot.keys.cars, { road: "0,2:1,2" }] } });
    await obey("namePlace", { crossing: "1,1", old: "gate", name: "door" });
    await obey("saveLot");
    expect(store.text).toBe(`${text.replace("0,0,E", "0,1,N").replaceAll("gate", "door")}  - { road: "0,2:1,2" }\n`);
  });

  test("is shown as the run's seed lays it, and the robot is put on the crossing as it lies", async () => {
    const { obey, rig } = sessionOf(agv, text, { seed: 7 });
    const { lot, simulation } = await obey("setStart", { start: "1,1,N" });
    expect(rig.simulator.engine.robots[0].pose).toMatchObject({ x: 515, y: 490 });
    expect(lot.floor.cars).toEqual(simulation.cars);
    const { floor } = engineFor(worldFromText(text, "lot.yaml"), "0328", 7).robots[0].senses;
    expect(lot.floor.marks.length).toBeGreaterThan(1);
    for (const mark of lot.floor.marks) expect(floor.tapeUnder(mark, 1)).toBeGreaterThanOrEqual(mark.strength);
    expect(lot.floor.crookedTape.flat()).toContainEqual({ x: 515, y: 490 });
    expect(lot.floor.worn[0]).toMatchObject({ kind: "box", x: 750, length: 40, width: 30, strength: 0.8 });
    // Of the lights, only the ordinary floor's slope and pool are still.
    expect(lot.floor.lights.map(({ slope, area }) => [!!slope, area?.kind])).toEqual([
      [true, undefined],
      [false, "disc"],
    ]);
  });

  test("is not shown with a real robot, nor on the plan for the tape", () => {
    const world = worldFromText(text, "lot.yaml");
    const viewOf = (given, seed) => new LotDraft(given, { file: "lot.yaml", world: given }, seed).view;
    expect(viewOf(world).floor).toBeUndefined();
    expect(viewOf(world, 1).tape).toEqual(viewOf({}, 1).tape);
  });
});

describe("the debugger", async () => {
  const source = `import { playTone, shared, sleep, task } from "rcxc/robot";
export const count = shared(0);
task(() => { while (true) playTone(440, 10); }).start();
while (true) {
  count.set(count.get() * 2 + 1);
  sleep(30);
}`;
  const build = await buildProject({ file: join(folderWith({ "a.ts": source }), "a.ts") }, true);
  const isHeld = ({ simulation }) => simulation.isPaused;
  const positionOf = ({ simulation, program }) => program.instructions[simulation.tasks[0].instruction];

  test("holds before a line, and steps by instruction and by line", async () => {
    const { obey, until } = sessionOf(build);
    const step = (unit) => obey("step", { unit, task: 0 }).then(() => until(isHeld));
    await obey("setBreakpoint", { at: "0:5", isSet: true });
    const held = await until(isHeld);
    expect([positionOf(held).lines, valuesOf(held).count]).toEqual([["0:5"], 0]);
    expect((await step("instruction")).simulation.tasks[0].instruction).toBe(held.simulation.tasks[0].instruction + 1);
    const next = await step("line");
    expect([positionOf(next).lines, valuesOf(next).count]).toEqual([["0:6"], 1]);
    await obey("write", { name: "count", value: 10 });
    await expect(obey("write", { name: "count", value: 40_000 })).rejects.toThrow("cannot hold 40000");
    await obey("pause", { isPaused: false });
    await until(isHeld);
    expect(valuesOf(await step("line")).count).toBe(21);
  });

  test("a breakpoint follows its line into a new build, unless that has changed", async () => {
    const edited = `// new\n${source.replace("sleep(30)", "sleep(40)")}`;
    const { obey, rig } = sessionOf(build);
    for (const at of ["0:5", "0:6", "#3"]) await obey("setBreakpoint", { at, isSet: true });
    writeFileSync(build.project.file, edited);
    rig.restart(undefined, await buildProject(build.project, true));
    expect([...rig.debugger.breakpoints]).toEqual(["0:6"]);
  });

  /** The variables as they are shown before each instruction of the program. */
  async function shownAtEachStep(text, target) {
    const built = await buildProject({ file: join(folderWith({ "a.ts": IMPORTS + text }), "a.ts"), target }, true);
    const { obey, until } = sessionOf(built);
    await obey("setBreakpoint", { at: "#0", isSet: true });
    const states = [await until(isHeld)];
    while (states.at(-1).simulation.tasks[0].state !== "stopped")
      states.push(await obey("step", { unit: "instruction", task: 0 }).then(() => until(isHeld)));
    return { program: states[0].program, shown: states.map(valuesOf) };
  }
  const NUMBERS = Array.from({ length: 40 }, (_, index) => index + 1);

  test("locals that take turns in a place never show each other's values", async () => {
    const text = NUMBERS.map((n) => `{ const v${n} = message() + ${n}; playTone(v${n}, 10); }`).join("\n");
    const { program, shown } = await shownAtEachStep(text, "rcx2");
    const valuesOfLast = new Set(shown.map(({ v40 }) => v40));
    expect([program.debugWarning, valuesOfLast]).toEqual([undefined, new Set([undefined, 40])]);
  });

  test("a debug build that had to be optimised says so, and shows only what it is sure of", async () => {
    const text = NUMBERS.map(
      (n) => `const v${n} = message() + ${n}; total.set(int16(total.get() + v${n} * v${n}));`,
    ).join("\n");
    const { program, shown } = await shownAtEachStep(`export const total = shared(0);\n${text}`, "rcx1");
    expect(program.debugWarning).toMatch(/more variables than an rcx1 has/);
    const locals = shown.flatMap(({ total: _, ...others }) => Object.entries(others));
    const known = locals.filter(([, value]) => value !== undefined);
    expect(known).toEqual(NUMBERS.map((n) => [`v${n}`, n]));
    expect(shown.at(-1).total).toBe(22_140);
  });

  test("leaves the program's timing as it is", async () => {
    const tonesWith = async (breakpoints) => {
      const times = [];
      const onRun = (run) => watchRobots(run, ({ kind, atMs }) => kind === "tone" && times.push(atMs));
      const { obey, until } = sessionOf(build, undefined, { onRun });
      for (const at of breakpoints) await obey("setBreakpoint", { at, isSet: true });
      let holds = 0;
      for (; isHeld(await until((state) => isHeld(state) || times.length > 100)); holds++)
        await obey("pause", { isPaused: false });
      return { holds, times: times.slice(0, 100) };
    };
    const [free, held] = [await tonesWith([]), await tonesWith(["0:5", "0:6"])];
    expect(held.holds).toBeGreaterThan(10);
    expect(held.times).toEqual(free.times);
  });
});

test("driving by hand ends when the page falls silent", async () => {
  const { rig, until } = sessionOf(agv, "version: 1\n");
  const driving = new FreeDriving(() => rig.brick.now());
  driving.request("forward");
  void driving.drive(rig.brick, ["B", "C"], new AbortController().signal);
  const last = await until(({ simulation }) => driving.request("forward") ?? simulation.nowMs >= 3000);
  expect(last.brick.outputs).toEqual(["brake", "forward 7", "forward 7"]);
  expect((await until(({ brick }) => brick.outputs[1] !== "forward 7")).simulation.nowMs).toBeLessThan(3700);
  await until(({ brick }) => brick.outputs.every((it) => it === "brake"));
});

test("a host controller that throws pauses the world, and one that drives is stopped by Stop", async () => {
  const source = "export default ({ shared }) => ({ left: 100 / shared.ease, right: 100 });";
  const controller = join(folderWith({ "a.ts": source }), "a.ts");
  const text = JSON.stringify({ version: 1, tape: [], robots: [{ controller, shared: { ease: 1 } }] });
  const { obey, until } = sessionOf(await buildProject({ world: JSON.parse(text) }, false), text);
  await until(({ simulation }) => simulation.robots[0].x > 50);
  await obey("stop");
  expect((await until(({ simulation }) => simulation.nowMs > 3000)).simulation.robots[0].x).toBeLessThan(90);
  await obey("restart");
  await obey("write", { name: "ease", value: 0 });
  expect((await until(({ simulation }) => simulation.isPaused)).buildError).toContain("left Infinity");
});

describe("a world of several robots", async () => {
  const source = `import { shared, sleep } from "rcxc/robot";
export const level = shared(0);
while (true) sleep(100);`;
  const folder = folderWith({ "a.ts": source, "b.ts": source });
  const robots = ["a.ts", "b.ts"].map((name, index) => ({
    program: join(folder, name),
    start: `${index},0,N`,
    shared: { level: 5 + index },
    sensors: [{ kind: "range", input: 1 + index }],
  }));
  const world = { version: 1, robots, finish: { agree: "level" } };
  const build = await buildProject({ world }, false);

  test("is downloaded to and stopped as a whole, and run as a whole or one by one", async () => {
    const { obey, ending, until } = sessionOf(build, JSON.stringify(world));
    const after = (kind, more) => obey(kind, more).then(ending);
    const running = async () => [
      (await obey("lookAt", { robot: 0 })).brick.isRunning,
      (await obey("lookAt", { robot: 1 })).brick.isRunning,
    ];
    await until(({ simulation }) => simulation.nowMs > 200);
    expect((await after("stop")).status.notice.text).toBe("Stopped all 2 robots.");
    expect(await running()).toEqual([false, false]);
    expect(statusTextOf(await after("run", { robot: 0 })).text).toBe("Started robot #1. b.ts is not running on #2.");
    expect(await running()).toEqual([true, false]);
    await after("run");
    expect(await running()).toEqual([true, true]);
    // Were both to begin with the source's 0, they would seem to agree.
    const { simulation } = await until((state) => state.simulation.nowMs > 2000);
    expect([simulation.robots.map(({ value }) => value), simulation.finishedAtMs]).toEqual([[5, 6], undefined]);
    expect((await after("download")).status.notice.text).toMatch(/^All 2 robots/);
    expect(await running()).toEqual([false, false]);
  });

  test("keeps each program's breakpoints, and tells each robot's range sensors", async () => {
    const { obey, rig } = sessionOf(build, JSON.stringify(world));
    await obey("pause", { isPaused: true });
    await obey("setBreakpoint", { at: "0:3", isSet: true });
    const { simulation, ranges } = await obey("lookAt", { robot: 1 });
    expect([simulation.breakpoints, ranges[0]]).toEqual([[], null]);
    expect([0, 100, 550, 1023].map((raw) => millimetresOf(raw, ranges[1]))).toEqual([0, 0, 150, 300]);
    rig.restart(undefined, { ...build });
    expect((await obey("lookAt", { robot: 0 })).simulation.breakpoints).toEqual(["0:3"]);
  });

  test("that has never built shows its errors and its source, and runs once it is mended", async () => {
    writeFileSync(join(folder, "a.ts"), `${source}\n// mended`);
    const failed = failedBuild(disk, { lot: parseLot(world) }, new ControllerError("a.ts:1:1: error"));
    const { session, obey, until } = sessionOf(failed, JSON.stringify(world));
    const { buildError, program } = await until(({ simulation }) => simulation.nowMs > 100);
    expect(buildError).toMatch(/nothing runs until it is mended.\s+a.ts:1:1/);
    expect(program.files[0].lines.at(-1)).toBe("// mended");
    await expect(obey("run")).rejects.toThrow("does not build");
    await session.rebuild();
    expect(session.state()).toMatchObject({ buildError: null, brick: { isRunning: true } });
  });
});

test("a project's own mazes are offered after rcxc's, and its other files are passed over", () => {
  const project = folderWith({
    "mazes/mine.yaml": 'version: 1\nplaces: { exit: "3,2" }\n',
    "lot.yaml": "version: 1\n",
    "broken.yaml": "exit: [",
  });
  expect(offeredMazes(disk, project).slice(6)).toMatchObject([
    { name: "open" },
    { name: "mazes/mine.yaml", exit: [3, 2] },
  ]);
});
