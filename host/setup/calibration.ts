// Calibrating a robot, for the command, the dashboard and the library alike.
import type { Files } from "../../common/files.js";
import type { ConnectedBrick } from "../link/connected-brick.js";
import { type CalibrateOptions, calibrate, calibrationWarnings, type Measurement } from "../navigator/calibrate.js";
import { diagnoseWiring, type Spin, uncheckedSides, type WiringFault } from "../navigator/wiring.js";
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

export async function runCalibration(
  files: Files,
  brick: ConnectedBrick,
  lot: Lot,
  options: Omit<CalibrateOptions, "program" | "track">,
): Promise<Measurement> {
  const program = await loadProgram(files, files.packageFile("robot", "calibrate.ts"), { target: brick.target });
  return calibrate(brick, { ...options, program, track: lot.robots[0].track });
}

/** `spin` is the way that the robot was seen to turn, if anyone watched it. */
export function assessCalibration({ calibration, moves }: Measurement, spin?: Spin): CalibrationResult {
  const { faults: wiring, remedies } = diagnoseWiring(moves, spin);
  const unchecked = spin ? [] : [uncheckedSides()];
  return { calibration, wiring, remedies, unchecked, warnings: calibrationWarnings(calibration) };
}
