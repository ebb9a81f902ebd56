// A page can be closed, or crash, at any moment of a trip.
import { expect, test } from "vitest";
import { partingStop } from "../../../host/link/stop.js";
import { guideTrip } from "../../../host/navigator/navigate.js";
import { disk } from "../../../host/node/disk.js";
import { loadProgram } from "../../../host/programs/load-program.js";
import { parseLot } from "../../../host/world/lot.js";
import { SMALL_AGV_FILE } from "../../support/programs.js";
import { setUpTrip } from "../../support/trip.js";

const program = await loadProgram(disk, SMALL_AGV_FILE, { target: "rcx1" });
const lot = parseLot({});

/** The host sends its last request once the robot has driven so many roads to the east. */
async function vanishingAt(roads, control, firmware = "0328") {
  let vanish = null;
  const vanished = new Promise((resolve) => (vanish = resolve));
  const wrap = (transport, engine) => ({
    name: transport.name,
    kind: transport.kind,
    now: () => transport.now(),
    read: (ms) => transport.read(ms),
    close: () => transport.close(),
    async write(bytes) {
      await transport.write(bytes);
      if (engine.robots[0].pose.x >= roads * lot.spacing) await new Promise(() => vanish());
    },
  });
  const { brick, engine } = await setUpTrip(program, { wrap, firmware });
  await Promise.race([guideTrip(brick, lot, { to: "3,0", program }, control), vanished]);
  return engine;
}

test.each([
  [0.1, true, 1],
  [0.9, true, 1],
  [1.5, true, 2],
  [0.9, false, 2],
])(
  "left alone after %s roads, with waitsAtCrossings %s, the robot ends on crossing %s",
  async (roads, waitsAtCrossings, crossing) => {
    const engine = await vanishingAt(roads, { waitsAtCrossings });
    engine.advanceTo(engine.nowMs + 12_000);
    expect(engine.robots[0].pose.x / lot.spacing).toBeCloseTo(crossing, 0);
    expect(engine.bricks[0].drive(1).kind).toBe("brake");
  },
);

test.each(["0309", "0328"])("a parting stop halts firmware %s, even right behind a request", async (firmware) => {
  const engine = await vanishingAt(0.3, {}, firmware);
  engine.tower.send(partingStop());
  engine.advanceTo(engine.nowMs + 600);
  expect([engine.bricks[0].machine.isRunning, engine.bricks[0].drive(1).kind]).toEqual([false, "brake"]);
});
