// Where a trip takes place: a brick that holds the AGV and the cameras over it, simulated or real.

import { UserError } from "../common/user-error.js";
import type { Target } from "../compiler/bytecode/machine.js";
import type { Program } from "../compiler/bytecode/program.js";
import type { Brick } from "../host/link/brick.js";
import { type ConnectedBrick, WrongProgramError } from "../host/link/connected-brick.js";
import { checkSpeaksProtocol } from "../host/navigator/navigate.js";
import { openCameras } from "../host/node/cameras/sources.js";
import { disk, packageFile } from "../host/node/disk.js";
import { loadProgram } from "../host/programs/load-program.js";
import { simulate } from "../host/setup/simulate.js";
import { DEFAULT_FIRMWARE } from "../host/sim/brick/firmware.js";
import type { FrameSource } from "../host/vision/frame.js";
import type { World } from "../host/world/schema/world.js";
import { interruptSignal } from "./interrupt.js";
import { loadNames } from "./load-program.js";
import { describeSize, quoted, warnIfNotDebug } from "./output.js";
import { withProgress } from "./progress.js";
import { withBrick } from "./session.js";

export interface VenueFlags {
  readonly port?: string;
  readonly slot?: number;
  readonly target?: Target;
  readonly debug?: boolean;
  readonly seed?: number;
}

export interface Venue {
  readonly brick: Brick;
  readonly cameras: readonly FrameSource[];
  /** None for the packaged AGV on a real brick. */
  readonly program: Pick<Program, "shared"> | undefined;
  readonly signal: AbortSignal;
}

export const packagedAgv = (): string => disk.shortPath(packageFile("robot", "agv.ts"));

/** `ownFile` is the user's copy of the AGV, if there is one. */
export async function inSimulation<Result>(
  world: World,
  ownFile: string | undefined,
  { slot, target = "rcx2", debug, seed }: VenueFlags,
  say: (line: string) => void,
  job: (venue: Venue) => Promise<Result>,
): Promise<Result> {
  const file = ownFile ?? packagedAgv();
  const program = await loadProgram(file, { target, debug });
  checkSpeaksProtocol(program);
  warnIfNotDebug(program);
  const simulation = simulate({ world, seed, firmware: DEFAULT_FIRMWARE[target] });
  const [cameras, brick, signal] = [simulation.cameras(), await simulation.connect(), interruptSignal()];
  if (cameras.length > 0) say("The simulator draws what the lot's cameras would see.");
  say(`${file}: ${describeSize(program)}`);
  await withProgress("Downloading", (onProgress) => brick.download(program, { slot, signal, onProgress }));
  return job({ brick, cameras, program, signal });
}

export async function forReal<Result>(
  world: World,
  ownFile: string | undefined,
  flags: VenueFlags,
  job: (venue: Venue & { readonly brick: ConnectedBrick }) => Promise<Result>,
): Promise<Result> {
  const program = ownFile === undefined ? undefined : await loadNames(ownFile);
  if (program) checkSpeaksProtocol(program);
  const cameras = await openCameras(world).catch((error: unknown) => {
    throw error instanceof UserError
      ? new UserError(`${error.message}\nTo drive by the bumper alone, add --no-camera.`)
      : error;
  });
  try {
    return await withBrick(flags, (brick, signal) => job({ brick, cameras: cameras.sources, program, signal }));
  } catch (error) {
    throw error instanceof WrongProgramError ? notTheAgv(error, ownFile, flags) : error;
  } finally {
    await cameras.close();
  }
}

function notTheAgv({ slot }: WrongProgramError, ownFile: string | undefined, flags: VenueFlags): UserError {
  const command = `rcxc download ${quoted(ownFile ?? packagedAgv())} --port ${quoted(flags.port ?? "")}${flags.slot ? ` --slot ${slot}` : ""}`;
  const hint = ownFile ? "" : "\nIf it holds your own copy with other shared variables, name that with --program.";
  return new UserError(
    `The brick is not running the AGV program in slot ${slot}. Put it there first:\n  ${command}${hint}\n` +
      "What the slot holds has run for a moment, so check that the robot is still on its crossing.",
  );
}
