// The rig for `rcxc navigate`, from its flags: a brick or a fleet that holds the AGV, simulated or real.

import { UserError } from "../common/user-error.js";
import type { Program } from "../compiler/bytecode/program.js";
import { FleetLink } from "../host/link/fleet/fleet-link.js";
import { WrongProgramError } from "../host/link/slots.js";
import { checkSpeaksProtocol } from "../host/navigator/navigate.js";
import { openLotCameras } from "../host/node/cameras/sources.js";
import { disk } from "../host/node/disk.js";
import { openPort } from "../host/node/towers/ports.js";
import { sharedNamesOf } from "../host/programs/load-for-brick.js";
import type { Rig } from "../host/setup/rig.js";
import { loadAgvs, packagedAgvOf } from "../host/setup/simulated-fleet.js";
import { type ShiftPlan, type SimulatedShift, setUpShift } from "../host/setup/simulated-shift.js";
import { DEFAULT_FIRMWARE } from "../host/sim/brick/firmware.js";
import type { FrameSource } from "../host/vision/frame.js";
import type { Lot } from "../host/world/lot.js";
import { withBrick, withLink } from "./connection.js";
import { interruptSignal } from "./interrupt.js";
import type { SharedFlags } from "./options.js";
import { describeSize, quoted, warnIfNotDebug } from "./output.js";
import { withByteProgress } from "./progress.js";

/** Only a simulation has a `simulator`. */
export interface GuidedRig extends Omit<SimulatedShift, "simulator">, Partial<Pick<SimulatedShift, "simulator">> {
  /** What a lone robot holds. None for the packaged AGV on a real brick. */
  readonly program?: Pick<Program, "shared">;
}

type Say = (line: string) => void;

export const packagedAgv = (): string => packagedAgvOf(disk);

export async function buildAgvs(
  lot: Lot,
  flags: SharedFlags,
  say: Say,
): Promise<Pick<ShiftPlan, "lot" | "programs" | "firmware">> {
  const programs = await loadAgvs(disk, lot, flags);
  if (programs.length === 1) checkSpeaksProtocol(programs[0]);
  if (lot.cameras.length > 0) say("The simulator draws what the lot's cameras would see.");
  for (const [index, program] of programs.entries()) {
    warnIfNotDebug(program);
    const robot = programs.length > 1 ? ` for robot ${index + 1}` : "";
    say(`${lot.robots[index].program ?? packagedAgv()}${robot}: ${describeSize(program)}`);
  }
  return { lot, programs, firmware: DEFAULT_FIRMWARE[flags.target ?? "rcx2"] };
}

export async function simulatedRig(plan: ShiftPlan, seed: number): Promise<GuidedRig> {
  const signal = interruptSignal();
  const shift = await withByteProgress("Downloading", (onProgress) => setUpShift(plan, seed, { signal, onProgress }));
  return { ...shift, program: plan.programs[0] };
}

/** A fleet gets no handshake, since all of its bricks would answer at once. */
export function withRealRobots<Result>(
  lot: Lot,
  flags: SharedFlags,
  job: (rig: GuidedRig) => Promise<Result>,
): Promise<Result> {
  if (lot.robots.length > 1)
    return withCameras(lot, (cameras) => withLink(flags, (link) => job({ robots: new FleetLink(link), cameras })));
  return withRealRig(lot, lot.robots[0].program, flags, ({ brick, cameras }, program) =>
    job({ robots: brick, cameras, program }),
  );
}

/** `ownFile` is the user's copy of the AGV, if there is one, and gives the job its `program`. */
export async function withRealRig<Result>(
  lot: Lot,
  ownFile: string | undefined,
  flags: SharedFlags,
  job: (rig: Rig, program: GuidedRig["program"]) => Promise<Result>,
): Promise<Result> {
  const program = ownFile === undefined ? undefined : await sharedNamesOf(disk, ownFile);
  if (program) checkSpeaksProtocol(program);
  try {
    return await withCameras(lot, (cameras) =>
      withBrick(flags, (brick) => job({ brick, cameras, openTower: () => openPort(flags.port) }, program)),
    );
  } catch (error) {
    throw error instanceof WrongProgramError ? notTheAgv(error, ownFile, flags) : error;
  }
}

export async function withCameras<Result>(
  lot: Lot,
  job: (cameras: readonly FrameSource[]) => Promise<Result>,
): Promise<Result> {
  const cameras = await openLotCameras(lot).catch((error: unknown) => {
    throw error instanceof UserError
      ? new UserError(`${error.message}\nTo drive by the bumper alone, add --no-camera.`)
      : error;
  });
  try {
    return await job(cameras.sources);
  } finally {
    await cameras.close();
  }
}

function notTheAgv({ slot }: WrongProgramError, ownFile: string | undefined, flags: SharedFlags): UserError {
  const command = `rcxc download ${quoted(ownFile ?? packagedAgv())} --port ${quoted(flags.port ?? "")}${flags.slot ? ` --slot ${slot}` : ""}`;
  const hint = ownFile ? "" : "\nIf it holds your own copy with other shared variables, name that with --program.";
  return new UserError(`Slot ${slot} does not hold the AGV program. Put it there first:\n  ${command}${hint}`);
}
