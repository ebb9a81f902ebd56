// How often the AGV arrives, how long the reference trip takes, and how fast the simulator runs.

import { compile } from "../../compiler/index.js";
import { calibrate } from "../../host/navigator/calibrate.js";
import { diagnoseWiring } from "../../host/navigator/wiring.js";
import { packageFile } from "../../host/node/disk.js";
import { FIRMWARE_TARGETS } from "../../host/protocol/frame.js";
import { REFERENCE_SPREAD, randomTrip } from "../support/random-trip.js";
import { setUpTrip } from "../support/trip.js";
import { note, report } from "./report.js";

const GOALS = { arrivals: 1000, referenceSeconds: 22.8, timesRealTime: 300 };
const TRIPS = 1000;
/** Outside the range that is promised, to show how much room there is. */
const MARGIN_TRIPS = 100;
const MARGINS = {
  "0.6 to 0.7 times the speed": { minSpeed: 0.6, maxSpeed: 0.7 },
  "1.4 to 1.7 times the speed": { minSpeed: 1.4, maxSpeed: 1.7 },
  "1.7 to 2 times the speed": { minSpeed: 1.7, maxSpeed: 2 },
  "up to 20% of wheel mismatch": { mismatch: 0.2 },
  "a start up to 15 mm and 12 degrees off": { offMm: 15, offDegrees: 12 },
};

const compileForBoth = (name) =>
  Object.fromEntries(
    ["0309", "0328"].map((firmware) => [
      firmware,
      compile(packageFile("robot", name), { target: FIRMWARE_TARGETS[firmware] }).program,
    ]),
  );
const agv = compileForBoth("agv.ts");

async function runTrips(count, spread) {
  const totals = { arrivals: 0, bumps: 0, worstMissMm: 0, virtualMs: 0, failures: [] };
  const startMs = performance.now();
  for (let seed = 1; seed <= count; seed++) {
    const options = randomTrip(seed, spread);
    const { drive, engine } = await setUpTrip(agv[options.firmware], options);
    const trip = await drive(options.to);
    totals.bumps += trip.bumps;
    totals.virtualMs += engine.nowMs;
    if (trip.reallyArrived) {
      totals.arrivals++;
      totals.worstMissMm = Math.max(totals.worstMissMm, trip.missMm);
    } else totals.failures.push(`seed ${seed}: ${trip.reason ?? `stopped ${Math.round(trip.missMm)} mm off`}`);
  }
  return { ...totals, timesRealTime: totals.virtualMs / (performance.now() - startMs) };
}

for (const [firmware, program] of Object.entries(agv)) {
  const { reallyArrived, seconds } = await (await setUpTrip(program, { firmware })).drive("3,2");
  report(
    reallyArrived && seconds <= GOALS.referenceSeconds,
    `reference trip on ${firmware}: ${seconds} s (goal: at most ${GOALS.referenceSeconds})`,
  );
}

const { arrivals, bumps, worstMissMm, failures, timesRealTime } = await runTrips(TRIPS, REFERENCE_SPREAD);
report(
  arrivals >= GOALS.arrivals,
  `${arrivals} of ${TRIPS} trips arrived (goal: ${GOALS.arrivals}), with ${bumps} bumps, at worst ${Math.round(worstMissMm)} mm off`,
);
for (const failure of failures) note(failure);
report(
  timesRealTime >= GOALS.timesRealTime,
  `${Math.round(timesRealTime)} times real time (goal: ${GOALS.timesRealTime})`,
);

console.log("Beyond the goals:");
for (const [name, change] of Object.entries(MARGINS)) {
  const margin = await runTrips(MARGIN_TRIPS, { ...REFERENCE_SPREAD, ...change });
  note(`${margin.arrivals} of ${MARGIN_TRIPS} arrived with ${name}`);
}

const CALIBRATED_TRIPS = 200;
const POOR_EYES = { leftEye: { floor: 700, tape: 750 }, rightEye: { floor: 740, tape: 790 } };
const calibrators = compileForBoth("calibrate.ts");

/** The robot is placed with care to be calibrated, and then drives from wherever that has left it. */
async function runCalibratedTrips(minSpeed, maxSpeed) {
  const totals = { arrivals: 0, worstLevel: 0, worstSpeed: 0, failures: [] };
  for (let seed = 1; seed <= CALIBRATED_TRIPS; seed++) {
    const options = randomTrip(seed, { ...REFERENCE_SPREAD, minSpeed, maxSpeed, offMm: 4, offDegrees: 3 });
    const { drive, brick } = await setUpTrip(agv[options.firmware], { ...options, eyes: POOR_EYES });
    try {
      const { calibration, moves } = await calibrate(brick, { program: calibrators[options.firmware], track: 110 });
      const { faults } = diagnoseWiring(moves, undefined);
      if (faults.length > 0) throw new Error(`found ${faults}`);
      const errors = Object.entries(POOR_EYES).flatMap(([eye, levels]) =>
        Object.entries(levels).map(([key, level]) => Math.abs(calibration[eye][key] - level)),
      );
      const trueSpeed = (0.9 * 135 * options.speed * (1 + options.rightWheel)) / 2;
      totals.worstLevel = Math.max(totals.worstLevel, ...errors);
      totals.worstSpeed = Math.max(totals.worstSpeed, Math.abs(calibration.speed / trueSpeed - 1));
      const robots = [{ ...options.world.robots[0], calibration }];
      const trip = await drive(options.to, { world: { ...options.world, robots } });
      if (!trip.reallyArrived) throw new Error(trip.reason ?? `stopped ${Math.round(trip.missMm)} mm off`);
      totals.arrivals++;
    } catch (error) {
      totals.failures.push(`seed ${seed}: ${error.message}`);
    }
  }
  return totals;
}

console.log("Calibrated, with 50 raw of contrast and sensors 40 raw apart:");
for (const [minSpeed, maxSpeed, isGoal] of [
  [0.7, 1.4, true],
  [0.4, 0.7],
  [1.4, 1.8],
]) {
  const { arrivals, worstLevel, worstSpeed, failures } = await runCalibratedTrips(minSpeed, maxSpeed);
  const errors = `levels within ${worstLevel} raw and the speed within ${(100 * worstSpeed).toFixed(1)}%`;
  const text = `${arrivals} of ${CALIBRATED_TRIPS} arrived at ${minSpeed} to ${maxSpeed} times the speed, with ${errors}`;
  if (isGoal) report(arrivals === CALIBRATED_TRIPS, `${text} (goal: all)`);
  else note(text);
  for (const failure of failures.slice(0, 5)) note(failure);
}
