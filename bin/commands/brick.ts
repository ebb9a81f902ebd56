import { once } from "node:events";
import { type Command, Option } from "commander";
import { UserError } from "../../common/user-error.js";
import type { Endpoint } from "../../host/node/virtual-tower/endpoint.js";
import { servePty } from "../../host/node/virtual-tower/pty.js";
import { RealTimeTower } from "../../host/node/virtual-tower/real-time.js";
import { serveTcp } from "../../host/node/virtual-tower/tcp.js";
import type { Firmware } from "../../host/protocol/frame.js";
import { Simulator } from "../../host/setup/simulator.js";
import { DEFAULT_FIRMWARE, FIRMWARES } from "../../host/sim/brick/firmware.js";
import { FAULT_EXAMPLES } from "../../host/sim/faults.js";
import { parseLot, withOneRobot } from "../../host/world/lot.js";
import { interruptSignal } from "../interrupt.js";
import { example, repeated, wholeNumber } from "../options.js";
import { addWorldFlags, type WorldFlags, worldOf } from "../world-flags.js";

interface Flags extends WorldFlags {
  readonly firmware: Firmware | "none";
  readonly pty?: string;
  readonly tcp?: number;
  readonly fault?: readonly string[];
}

export function define(command: Command): void {
  command
    .description("serve a virtual tower and brick in real time, on a robot in a lot, until Ctrl-C")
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

async function brick(flags: Flags): Promise<void> {
  const interrupted = once(interruptSignal(), "abort");
  const lot = parseLot(withOneRobot((await worldOf(flags)) ?? {}));
  const { engine } = new Simulator({ lot, firmware: flags.firmware, seed: flags.seed, faults: flags.fault });
  const tower = new RealTimeTower(engine);
  const unplugged = new Promise<void>((resolve) => {
    tower.onUnplugged = resolve;
  });
  let endpoint: Endpoint | undefined;
  try {
    endpoint = await open(tower, flags);
    const firmware = flags.firmware === "none" ? "no firmware" : `firmware ${flags.firmware}`;
    console.log(`A virtual brick with ${firmware} is ready at --port ${endpoint.portName}`);
    await Promise.race([interrupted, unplugged, endpoint.failure]);
    if (engine.tower.isUnplugged) console.log("The tower has been unplugged.");
    const { x, y } = engine.robots[0].pose;
    console.log(`The robot ended ${Math.round(x)} mm east and ${Math.round(y)} mm north of crossing 0,0.`);
  } finally {
    tower.stop();
    endpoint?.close();
  }
}
