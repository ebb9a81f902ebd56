import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeImage } from "../../compiler/index.js";
import { navigate, readWorld } from "../../host/index.js";
import { connectThrough } from "../../host/link/connect.js";
import { FleetLink } from "../../host/link/fleet/fleet-link.js";
import { Link } from "../../host/link/link.js";
import { packageFile } from "../../host/node/disk.js";
import { SimulatedTransport } from "../../host/sim/simulated-transport.js";
import { Action, Status } from "../../robot/agv-protocol.js";
import { folderWith } from "../support/files.js";
import { setUpFleet } from "../support/fleet.js";
import { programOf, randomBytes } from "../support/made-up.js";
import { brickAtHand } from "../support/on-brick.js";
import { AGV_FILE } from "../support/programs.js";

const LOT = `version: 1
robots:
  - start: 0,0,E
  - start: 0,1,E
    body: { track: 120 }
`;
const musterOf = (engine, size) => new FleetLink(new Link(new SimulatedTransport(engine))).muster(Array(size).fill([]));

describe.each(["0309", "0328"])("on firmware %s", (firmware) => {
  test("a brick is numbered, calibrated, watched and guided alone, and then joins its fleet", async () => {
    const { engine } = await setUpFleet([[], 1], { firmwares: [firmware, "0332"] });
    const [brick, other] = engine.bricks;
    other.setSwitch(false);
    const { rcxc } = brickAtHand({ engine });
    const tones = [];
    brick.onEvent = ({ kind }) => kind === "tone" && tones.push(kind);
    expect((await rcxc(`download ${AGV_FILE} --robot 2 --json`)).json).toMatchObject({ robot: 2, running: false });
    expect([tones.length, (await rcxc("info --json")).json.clock]).toEqual([2, "02:00"]);

    const lot = join(folderWith({ "lot.yaml": LOT }), "lot.yaml");
    expect((await rcxc(`calibrate ${lot}`)).stderr).toMatch(/has 2 robots.*--robot N/);
    expect((await rcxc(`calibrate ${lot} --robot 3`)).stderr).toMatch(/no robot 3/);
    expect((await rcxc(`calibrate ${lot} --robot 1`)).stderr).toMatch(/is robot 2, not 1/);
    expect((await rcxc(`calibrate ${lot} --robot 2 --slot 1`)).stderr).toMatch(/holds the robot's numbered AGV/);
    expect(readFileSync(lot, "utf8")).toBe(LOT);
    // This one has not downloaded it, as on another computer.
    const { json } = await brickAtHand({ engine }).rcxc(`calibrate ${lot} --robot 2 --json`);
    expect(json.calibration.speed).toBeCloseTo((120 * 120) / 110, -1.2);
    expect(readWorld(lot).robots.map(({ calibration }) => calibration)).toEqual([undefined, json.calibration]);

    await rcxc("run");
    const watched = await rcxc(`watch ${AGV_FILE} --once`);
    expect([watched.stdout, watched.stderr]).toEqual([
      expect.stringMatching(/light\.limit/),
      expect.not.stringMatching(/warning/),
    ]);
    expect((await rcxc(`set ${AGV_FILE} order 0`)).status).toBe(0);
    const world = { robots: [{ calibration: json.calibration }] };
    const trip = await navigate(await connectThrough(new SimulatedTransport(engine)), { world, to: "3,0" });
    expect(trip.arrived).toBe(true);

    other.setSwitch(true);
    await musterOf(engine, 2);
  }, 180_000);

  test("a calibration that is interrupted leaves the number", async () => {
    const { engine } = await setUpFleet([1], { firmwares: [firmware] });
    const lot = join(folderWith({}), "lot.yaml");
    const interruptWhen = () => engine.bricks[0].drive(1).kind === "forward";
    expect((await brickAtHand({ engine }).rcxc(`calibrate ${lot}`, { interruptWhen })).stderr).toMatch(/Cancelled/);
    await musterOf(engine, 1);
  });
});

test("what cannot be numbered is refused before the tower is opened", async () => {
  const { rcxc, timesOpened } = brickAtHand();
  const image = join(folderWith({ "a.rcx": writeImage(programOf(randomBytes(20))) }), "a.rcx");
  expect((await rcxc(`download ${image} --robot 1`)).stderr).toMatch(/is an image.*agv\.ts/);
  const old = packageFile("test", "fixtures", "agv-0.1.ts");
  expect((await rcxc(`download ${old} --robot 1`)).stderr).toMatch(/cannot be given a robot's number.*rcxc init/);
  expect((await rcxc(`download ${AGV_FILE} --robot 5`)).stderr).toMatch(/from 1 to 4/);
  expect(timesOpened()).toBe(0);
});

test("with several bricks in view, a download changes none, and stop stops all", async () => {
  const { engine, fleet } = await setUpFleet([1, 2, 3]);
  const { rcxc } = brickAtHand({ engine });
  expect((await rcxc(`download ${AGV_FILE} --robot 4`)).stderr).toMatch(/1\. Switch off or cover every other brick/);
  await fleet.muster([[], [], []]);
  for (const robot of [0, 1, 2]) await fleet.poll(robot, { stop: 0, action: Action.Straight });
  await fleet.wait(2000);
  expect(await fleet.poll(0, { stop: 1, action: Action.None })).toMatchObject({ status: Status.Driving });
  expect((await rcxc("stop")).stderr).toMatch(/has been sent the stop.*none could confirm/);
  const states = engine.bricks.map((brick) => [brick.machine.isRunning, brick.drive(1).kind, brick.drive(2).kind]);
  expect(states).toEqual(Array(3).fill([false, "brake", "brake"]));
});
