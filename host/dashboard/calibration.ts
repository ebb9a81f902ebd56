import { UserError } from "../../common/user-error.js";
import type { ConnectedBrick } from "../link/connected-brick.js";
import { calibrate, doubtsAbout } from "../navigator/calibrate.js";
import { judgeWiring, UNCHECKED_SIDES } from "../navigator/wiring.js";
import { packageFile } from "../node/disk.js";
import { compileFile } from "../programs/load-program.js";
import type { Lot } from "../world/lot.js";
import type { JobContext } from "./jobs.js";
import type { LotEditor } from "./lot-editor.js";

/** Measures the robot, puts the figures in the lot, and tells them. */
export async function calibrateInto(
  editor: LotEditor,
  lot: Lot,
  brick: ConnectedBrick,
  context: JobContext,
): Promise<string> {
  const program = await compileFile(packageFile("robot", "calibrate.ts"), { target: brick.target });
  const { calibration, moves } = await calibrate(brick, { ...context, program, track: lot.robots[0].track });
  const { remedies } = judgeWiring(moves, undefined);
  if (remedies.length > 0) throw new UserError(remedies.join(" "));
  editor.setCalibration(calibration);
  const { leftEye, rightEye, speed } = calibration;
  const figures = `floor ${leftEye.floor} and ${rightEye.floor}, tape ${leftEye.tape} and ${rightEye.tape}, ${speed} mm/s`;
  return [`Calibrated: ${figures}. Save the lot to keep them.`, ...doubtsAbout(calibration), UNCHECKED_SIDES].join(" ");
}
