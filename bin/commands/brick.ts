import { once } from "node:events";
import { type Command, Option } from "commander";
import { UserError } from "../../common/user-error.js";
import { disk } from "../../host/node/disk.js";
import type { Endpoint } from "../../host/node/virtual-tower/endpoint.js";
import { servePty } from "../../host/node/virtual-tower/pty.js";
import { RealTimeTower } from "../../host/node/virtual-tower/real-time.js";
import { serveTcp } from "../../host/node/virtual-tower/tcp.js";
import { FIRMWARE_TARGETS, FIRMWARES, type Firmware } from "../../host/protocol/frame.js";
import { Simulator } from "../../host/setup/simulator.js";
import { DEFAULT_FIRMWARE } from "../../host/sim/brick/firmware.js";
import { describeTouch, type Engine } from "../../host/sim/engine.js";
import { FAULT_EXAMPLES } from "../../host/sim/faults.js";
import { placeName } from "../../host/world/grid.js";
import { type Lot, parseLot } from "../../host/world/lot.js";
import { interruptSignal } from "../interrupt.js";
import { example, repeated, wholeNumber } from "../options.js";
import { fail } from "../output.js";
import { addWorldFlags, checkStartForEach, type WorldFlags, worldOf } from "../world-flags.js";

interface Flags extends WorldFlags {
  readonly firmware: Firmware | "none";
  readonly pty?: string;
  readonly tcp?: number;
  readonly fault?: readonly string[];
}

export function define(command: Command): void {
  command
    .description("serve a virtual tower and brick in real time, on each robot of a lot, until Ctrl-C")
    .addOption(
      new Option("--firmware <version>", "what the brick runs")
        .choices([...FIRMWARES, "none"])
        .default(DEFAULT_FIRMWARE.rcx2),
    );
  addWorldFlags(command)
    .addOption(new Option("--pty <path>", "make a serial port at this path (needs socat)").conflicts("tcp"))
    .option("--tcp <port>", "listen on this port of this machine; 0 picks a free one", wholeNumber(0, 65535))
    .option("--fault <fault>", `make something go wrong (repeatable): ${FAULT_EXAMPLES}`, repeated)
    .addHelpText("after", example("rcxc brick --pty /tmp/rcx --car 2,0:3,0"))
    .action(brick);
}

function open(tower: RealTimeTower, { pty, tcp }: Flags): Promise<Endpoint> {
  if (pty !== undefined) return servePty(tower, pty);
  if (tcp !== undefined) return serveTcp(tower, tcp);
  throw new UserError("Say where to serve the brick: --pty PATH or --tcp PORT.");
}

/** Bricks that are all in view cannot be downloaded to, one by one. */
async function giveAgvs(engine: Engine, lot: Lot, { firmware }: Flags): Promise<void> {
  if (firmware === "none")
    throw new UserError(
      "Several bricks cannot be given firmware at once. Leave out --firmware none, or use one robot.",
    );
  // Loaded only now, so that one brick is ready sooner.
  const { loadAgvs, storeAgvs } = await import("../../host/setup/simulated-fleet.js");
  try {
    storeAgvs(engine, await loadAgvs(disk, lot, { target: FIRMWARE_TARGETS[firmware] }));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(
      `${error.message}\nSeveral robots are served as a fleet of AGVs. For anything else, use a world with one.`,
    );
  }
}

function describeBricks({ robots }: Lot, flags: Flags): string {
  const firmwares = robots.map(({ firmware = flags.firmware }) =>
    firmware === "none" ? "no firmware" : `firmware ${firmware}`,
  );
  if (robots.length === 1) return `A virtual brick with ${firmwares[0]} is`;
  const lines = robots.map(
    ({ start, program = "the AGV" }, index) =>
      `Robot ${index + 1}, at ${placeName(start)}, has ${firmwares[index]} and holds ${program} with its number.\n`,
  );
  return `${lines.join("")}${robots.length} virtual bricks are`;
}

async function brick(flags: Flags): Promise<void> {
  const interrupted = once(interruptSignal(), "abort");
  const lot = parseLot((await worldOf(flags)) ?? {});
  checkStartForEach(flags.from, lot.robots.length);
  const { engine } = new Simulator({ lot, firmware: flags.firmware, seed: flags.seed, faults: flags.fault });
  if (lot.robots.length > 1) await giveAgvs(engine, lot, flags);
  const tower = new RealTimeTower(engine);
  const unplugged = new Promise<void>((resolve) => {
    tower.onUnplugged = resolve;
  });
  let endpoint: Endpoint | undefined;
  try {
    endpoint = await open(tower, flags);
    console.log(`${describeBricks(lot, flags)} ready at --port ${endpoint.portName}`);
    await Promise.race([interrupted, unplugged, endpoint.failure]);
    if (engine.tower.isUnplugged) console.log("The tower has been unplugged.");
    for (const [index, { pose }] of engine.robots.entries()) {
      const name = lot.robots.length > 1 ? `Robot ${index + 1}` : "The robot";
      console.log(`${name} ended ${Math.round(pose.x)} mm east and ${Math.round(pose.y)} mm north of crossing 0,0.`);
    }
    if (engine.firstTouch) fail(describeTouch(engine.firstTouch));
  } finally {
    tower.stop();
    endpoint?.close();
  }
}
