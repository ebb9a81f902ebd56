// The dashboard with a brick that it knows only through the link.

import { setTimeout as pause } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { instruction } from "../../../compiler/bytecode/opcodes.js";
import { LotDraft } from "../../../host/dashboard/lot-draft.js";
import { Session } from "../../../host/dashboard/session.js";
import { statusTextOf } from "../../../host/dashboard/status-text.js";
import { portBusy, unplugged } from "../../../host/link/problems.js";
import { disk } from "../../../host/node/disk.js";
import { loadBuild } from "../../../host/programs/load-build.js";
import { SimulatedTransport } from "../../../host/sim/simulated-transport.js";
import { withFaults } from "../../support/faults.js";
import { SMALL_AGV_FILE } from "../../support/programs.js";
import { setUpTrip } from "../../support/trip.js";

const build = await loadBuild(disk, { file: SMALL_AGV_FILE });

async function connected(options, openTower) {
  const { brick, engine } = await setUpTrip(build.programs.get(SMALL_AGV_FILE), options);
  const session = new Session({
    files: disk,
    build,
    rig: { brick, cameras: [], openTower },
    trips: { planner: "timed", rides: [], to: "1,0" },
    draft: new LotDraft({}, { file: "lot.yaml", world: {} }),
  });
  onTestFinished(() => session.close().catch(() => undefined));
  async function until(check) {
    while (!check(session.state())) await pause(1);
    return session.state();
  }
  const notice = (pattern) => until(({ status }) => pattern.test(status.notice?.text));
  return { session, brick, engine, until, notice };
}

test("a Stop that does not get through is repeated until it does", async () => {
  let isDeaf = false;
  const { session, brick, engine, notice } = await connected({
    wrap: (it) => withFaults(it, () => isDeaf && "request"),
  });
  await brick.link.request(instruction("setOutput", 0x81));
  isDeaf = true;
  await session.handle({ kind: "stop" });
  expect((await notice(/could not be told to stop/)).status.link.isLost).toBe(true);
  expect(engine.bricks[0].drive(0).kind).toBe("forward");
  isDeaf = false;
  await notice(/back in reach/);
  expect(engine.bricks[0].drive(0).kind).toBe("brake");
});

test("a download is refused once a brick for another target has taken the first one's place", async () => {
  const { session, brick, notice } = await connected({ firmware: "0309" });
  Object.assign(brick, { firmware: "0328", target: "rcx2" });
  await session.handle({ kind: "download" });
  expect((await notice(/has firmware 0309, and the one that was connected has 0328/)).status.notice.isError).toBe(true);
});

test("an edit of the lot leaves the robot where it is, unless that crossing goes", async () => {
  const { session, notice } = await connected();
  await session.handle({ kind: "go" });
  await notice(/Arrived/);
  await session.handle({ kind: "editLot", keys: { missing: ["0,2:1,2"] } });
  expect(session.state().trip).toMatchObject({ start: { crossing: [1, 0] }, isOnStart: true });
  await session.handle({ kind: "editLot", keys: { missing: [], grid: { columns: 1 } } });
  expect(session.state().trip).toMatchObject({ start: { crossing: [0, 0] }, isOnStart: false });
  await session.handle({ kind: "setStart", start: "0,1,N" });
  await session.handle({ kind: "undo" });
  expect(session.state().trip).toMatchObject({ start: { crossing: [0, 0] }, isOnStart: false });
});

/** Once it is pulled, the tower that `wrap` has given stays dead, as a real one's handle does. */
function pullable() {
  const tower = { isPulled: false, closings: 0 };
  tower.wrap = (it) => ({
    ...withFaults(it, () => undefined),
    read: (ms) => (tower.isPulled ? Promise.reject(unplugged(it.name)) : it.read(ms)),
    write: (bytes) => (tower.isPulled ? Promise.reject(unplugged(it.name)) : it.write(bytes)),
    close: async () => tower.closings++,
  });
  return tower;
}

test("Ctrl-C stops the brick through a tower that was plugged in again unseen", async () => {
  const tower = pullable();
  const { session, brick, engine } = await connected({ wrap: tower.wrap }, async () => new SimulatedTransport(engine));
  await brick.link.request(instruction("setOutput", 0x81));
  tower.isPulled = true;
  await session.close();
  expect(engine.bricks[0].drive(0).kind).toBe("brake");
});

test("a tower that is unplugged leaves stale readings, and once it is back the Stop that is owed is sent", async () => {
  const tower = pullable();
  let open = () => Promise.reject(unplugged("usb"));
  const { session, brick, engine, until } = await connected({ wrap: tower.wrap }, () => open());
  await brick.link.request(instruction("setOutput", 0x81));
  session.setPages(1);
  await until((state) => state.brick.inputs.length > 0);
  tower.isPulled = true;
  const gone = await until((state) => state.brick.isStale);
  expect([gone.status.link.isLost, gone.status.millivolts]).toEqual([true, undefined]);
  expect(statusTextOf(gone)).toEqual({ problem: expect.stringContaining("The tower is unplugged") });
  await expect(session.handle({ kind: "go" })).rejects.toThrow("needs the tower");

  open = () => Promise.reject(portBusy("usb"));
  await session.handle({ kind: "stop" });
  expect(statusTextOf(session.state()).problem).toContain("another program is using it");
  expect(engine.bricks[0].drive(0).kind).toBe("forward");

  open = async () => new SimulatedTransport(engine);
  const back = await until((state) => !state.brick.isStale);
  expect(statusTextOf(back).text).toBe("The brick is back in reach, and is stopped.");
  expect([back.brick.outputs[0], tower.closings]).toEqual(["brake", 1]);
});
