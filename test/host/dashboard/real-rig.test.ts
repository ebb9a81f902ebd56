// The dashboard with a brick that it knows only through the link.
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { instruction } from "../../../compiler/bytecode/opcodes.js";
import { buildProject } from "../../../host/dashboard/build.js";
import { LotDraft } from "../../../host/dashboard/lot-draft.js";
import { RealRig } from "../../../host/dashboard/rigs/real-rig.js";
import { Session } from "../../../host/dashboard/session.js";
import { withFaults } from "../../support/faults.js";
import { SMALL_AGV_FILE } from "../../support/programs.js";
import { setUpTrip } from "../../support/trip.js";

const build = await buildProject({ file: SMALL_AGV_FILE }, false);

async function connected(options) {
  const { brick, engine } = await setUpTrip(build.programs.get(SMALL_AGV_FILE), options);
  const session = new Session({
    rig: new RealRig(brick, [], build),
    trips: { planner: "timed", rides: [], to: "1,0" },
    draft: new LotDraft({}, { file: "lot.yaml", world: {} }),
  });
  onTestFinished(() => session.close().catch(() => undefined));
  async function notice(pattern) {
    while (!pattern.test(session.state().status.notice?.text)) await yieldToEventLoop();
    return session.state();
  }
  return { session, brick, engine, notice };
}

test("a Stop that does not get through is repeated until it does", async () => {
  let isDeaf = false;
  const { session, brick, engine, notice } = await connected({
    wrap: (it) => withFaults(it, () => isDeaf && "request"),
  });
  await brick.link.request(instruction("setOutput", 0x81));
  isDeaf = true;
  await session.obey({ kind: "stop" });
  expect((await notice(/could not be told to stop/)).status.link.isLost).toBe(true);
  expect(engine.bricks[0].drive(0).kind).toBe("forward");
  isDeaf = false;
  await notice(/back in reach/);
  expect(engine.bricks[0].drive(0).kind).toBe("brake");
});

test("an edit of the lot leaves the robot where it is, unless that crossing goes", async () => {
  const { session, notice } = await connected();
  await session.obey({ kind: "go" });
  await notice(/Arrived/);
  await session.obey({ kind: "editLot", keys: { missing: ["0,2:1,2"] } });
  expect(session.state().trip).toMatchObject({ start: { crossing: [1, 0] }, isOnStart: true });
  await session.obey({ kind: "editLot", keys: { missing: [], grid: { columns: 1 } } });
  expect(session.state().trip).toMatchObject({ start: { crossing: [0, 0] }, isOnStart: false });
});

test("a tower that is unplugged shows as a lost link", async () => {
  const { session, notice } = await connected({ faults: ["unplug=20s"] });
  session.setPages(1);
  const { status } = await notice(/unplugged. If the robot still moves/);
  expect([status.link.isLost, status.millivolts]).toEqual([true, undefined]);
});
