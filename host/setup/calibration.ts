// Calibrating a robot, for the command, the dashboard and the library alike.
import type { Files } from "../../common/files.js";
import type { Program } from "../../compiler/bytecode/program.js";
import type { ConnectedBrick } from "../link/connected-brick.js";
import { besideNumbered } from "../link/fleet/numbered-slot.js";
import { type CalibrateOptions, calibrate, calibrationWarnings, type Measurement } from "../navigator/calibrate.js";
import { diagnoseWiring, type Spin, uncheckedSides, type WiringFault } from "../navigator/wiring.js";
import { loadAllNumbers } from "../programs/load-numbered.js";
import { loadProgram } from "../programs/load-program.js";
import type { Lot } from "../world/lot.js";

export interface CalibrationResult extends Pick<Measurement, "calibration"> {
  /** If there is any fault, the figures should not be kept. */
  readonly wiring: readonly WiringFault[];
  /** One for each fault. */
  readonly remedies: readonly string[];
  readonly unchecked: readonly string[];
  readonly warnings: readonly string[];
}

/** `robot` counts from 1. A numbered brick keeps its number. */
export async function runCalibration(
  files: Files,
  brick: ConnectedBrick,
  lot: Lot,
  { robot, ...options }: Omit<CalibrateOptions, "program" | "track"> & { readonly robot?: number },
): Promise<Measurement> {
  const { target } = brick;
  const index = (robot ?? 1) - 1;
  const sources = new Set([lot.robotEntries[index]?.program ?? "agv.ts", files.packageFile("robot", "agv.ts")]);
  const otherBuilds = async (): Promise<Program[]> =>
    (await Promise.all([...sources].map((file) => loadAllNumbers(files, file, { target })))).flat();
  const program = await loadProgram(files, files.packageFile("robot", "calibrate.ts"), { target });
  return besideNumbered(brick, { ...options, guest: program, robot, otherBuilds }, () =>
    calibrate(brick, { ...options, program, track: lot.robots[index].track }),
  );
}

/** `spin` is the way that the robot was seen to turn, if anyone watched it. */
export function assessCalibration({ calibration, moves }: Measurement, spin?: Spin): CalibrationResult {
  const { faults: wiring, remedies } = diagnoseWiring(moves, spin);
  const unchecked = spin ? [] : [uncheckedSides()];
  return { calibration, wiring, remedies, unchecked, warnings: calibrationWarnings(calibration) };
}
