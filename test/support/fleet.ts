// Numbered robots on mixed firmwares, side by side on one floor and behind one tower.
import { memoised } from "../../common/memoise.js";
import { seededRandom } from "../../common/random.js";
import { FleetLink } from "../../host/link/fleet/fleet-link.js";
import { Link } from "../../host/link/link.js";
import { disk } from "../../host/node/disk.js";
import { loadUnnumbered, numbered } from "../../host/programs/load-numbered.js";
import { FIRMWARE_TARGETS } from "../../host/protocol/frame.js";
import { withStamp } from "../../host/protocol/stamp.js";
import { Engine } from "../../host/sim/engine.js";
import { parseFaults } from "../../host/sim/faults.js";
import { sceneOf } from "../../host/sim/physics/scene.js";
import { SimulatedTransport } from "../../host/sim/simulated-transport.js";
import { parseLot } from "../../host/world/lot.js";
import { AGV_FILE } from "./programs.js";

export const unnumberedAgv = memoised((target) => loadUnnumbered(disk, AGV_FILE, { target }));

/** Robot i starts at 0,i and faces east. Each of `numbers` is its number, or the chunks of another program. */
export async function setUpFleet(numbers, options = {}) {
  const { seed = 1, faults = [], firmwares = ["0309", "0328", "0332", "0309"], wrap = (it) => it, world } = options;
  const robots = numbers.map((_, row) => ({ start: `0,${row},E`, firmware: firmwares[row] }));
  const scene = sceneOf(parseLot({ grid: { columns: 8, rows: 4 }, robots, ...world }), seed);
  const engine = new Engine(scene, "0328", seed, parseFaults(faults));
  for (const [index, number] of numbers.entries()) {
    const build = await unnumberedAgv(FIRMWARE_TARGETS[firmwares[index]]);
    engine.bricks[index].store(Array.isArray(number) ? number : withStamp(numbered(build, number)));
  }
  // The simulator loses a byte for all bricks alike. In a room, each misses its own.
  const random = seededRandom(seed);
  for (const brick of options.missed ? engine.bricks : []) {
    const receive = brick.receive.bind(brick);
    brick.receive = (byte, atMs) => random() >= options.missed && receive(byte, atMs);
  }
  const fleet = new FleetLink(new Link(wrap(new SimulatedTransport(engine), engine)));
  return { engine, fleet, ground: scene.ground };
}
