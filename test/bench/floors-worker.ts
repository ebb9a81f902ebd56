// One process of the benchmark on flawed floors. It drives each trip that it is sent, and answers with the outcome.

import { calibrate } from "../../host/navigator/calibrate.js";
import { packageFile } from "../../host/node/disk.js";
import { FIRMWARE_TARGETS } from "../../host/protocol/frame.js";
import { ALL_FLAWS, driveFlawed, flawedTrip } from "../support/flawed-trip.js";
import { AGV_FILE, buildFile } from "../support/programs.js";
import { setUpTrip } from "../support/trip.js";

const FILES = {
  agv: AGV_FILE,
  counting: packageFile("test", "fixtures", "agv-0.1.ts"),
  calibrate: packageFile("robot", "calibrate.ts"),
};
const built = {};
function programFor(name, firmware) {
  built[name + firmware] ??= buildFile(FILES[name], { target: FIRMWARE_TARGETS[firmware] });
  return built[name + firmware];
}

/** The same robot is calibrated first, placed with care on a clean crossing. */
async function calibrated(options) {
  const { firmware, seed, speed, rightWheel, world } = options;
  const program = programFor("calibrate", firmware);
  const { brick } = await setUpTrip(program, { firmware, seed, speed, rightWheel });
  const { calibration } = await calibrate(brick, { program, track: 110 });
  return { ...options, world: { ...world, robots: [{ ...world.robots[0], calibration }] } };
}

process.on("message", async ({ seed, flaw, program, speeds, isCalibrated }) => {
  const options = flawedTrip(seed, ALL_FLAWS[flaw], ...speeds);
  const trip = isCalibrated ? await calibrated(options) : options;
  process.send({ seed, ...(await driveFlawed(programFor(program, options.firmware), trip)) });
});
