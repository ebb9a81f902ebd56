// The rig for `rcxc navigate`, from its flags: a brick that holds the AGV, simulated or real.

import { UserError } from "../common/user-error.js";
import type { Program } from "../compiler/bytecode/program.js";
import { WrongProgramError } from "../host/link/slots.js";
import { checkSpeaksProtocol } from "../host/navigator/navigate.js";
import { openLotCameras } from "../host/node/cameras/sources.js";
import { disk, packageFile } from "../host/node/disk.js";
import { openPort } from "../host/node/towers/ports.js";
import { sharedNamesOf } from "../host/programs/load-for-brick.js";
import { loadProgram } from "../host/programs/load-program.js";
import type { Rig } from "../host/setup/rig.js";
import { Simulator } from "../host/setup/simulator.js";
import { DEFAULT_FIRMWARE } from "../host/sim/brick/firmware.js";
import type { Run } from "../host/sim/runs/run.js";
import type { Lot } from "../host/world/lot.js";
import { withBrick } from "./connection.js";
import { interruptSignal } from "./interrupt.js";
import type { SharedFlags } from "./options.js";
import { describeSize, quoted, warnIfNotDebug } from "./output.js";
import { withByteProgress } from "./progress.js";

/** `program` is none for the packaged AGV on a real brick. Only a simulation has a `run`. */
type Job<Result> = (rig: Rig, program: Pick<Program, "shared"> | undefined, run?: Run) => Promise<Result>;

export const packagedAgv = (): string => disk.shortPath(packageFile("robot", "agv.ts"));

/** `ownFile` is the user's copy of the AGV, if there is one. */
export async function withSimulatedRig<Result>(
  lot: Lot,
  ownFile: string | undefined,
  { slot, target = "rcx2", debug, seed }: SharedFlags,
  say: (line: string) => void,
  job: Job<Result>,
): Promise<Result> {
  const file = ownFile ?? packagedAgv();
  const program = await loadProgram(disk, file, { target, debug });
  checkSpeaksProtocol(program);
  warnIfNotDebug(program);
  const simulator = new Simulator({ lot, seed, firmware: DEFAULT_FIRMWARE[target] });
  const rig = await simulator.connect();
  const signal = interruptSignal();
  if (rig.cameras.length > 0) say("The simulator draws what the lot's cameras would see.");
  say(`${file}: ${describeSize(program)}`);
  await withByteProgress("Downloading", (onProgress) => rig.brick.download(program, { slot, signal, onProgress }));
  return job(rig, program, simulator.run);
}

export async function withRealRig<Result>(
  lot: Lot,
  ownFile: string | undefined,
  flags: SharedFlags,
  job: Job<Result>,
): Promise<Result> {
  const program = ownFile === undefined ? undefined : await sharedNamesOf(disk, ownFile);
  if (program) checkSpeaksProtocol(program);
  const cameras = await openLotCameras(lot).catch((error: unknown) => {
    throw error instanceof UserError
      ? new UserError(`${error.message}\nTo drive by the bumper alone, add --no-camera.`)
      : error;
  });
  try {
    return await withBrick(flags, (brick) =>
      job({ brick, cameras: cameras.sources, openTower: () => openPort(flags.port) }, program),
    );
  } catch (error) {
    throw error instanceof WrongProgramError ? notTheAgv(error, ownFile, flags) : error;
  } finally {
    await cameras.close();
  }
}

function notTheAgv({ slot }: WrongProgramError, ownFile: string | undefined, flags: SharedFlags): UserError {
  const command = `rcxc download ${quoted(ownFile ?? packagedAgv())} --port ${quoted(flags.port ?? "")}${flags.slot ? ` --slot ${slot}` : ""}`;
  const hint = ownFile ? "" : "\nIf it holds your own copy with other shared variables, name that with --program.";
  return new UserError(`Slot ${slot} does not hold the AGV program. Put it there first:\n  ${command}${hint}`);
}
