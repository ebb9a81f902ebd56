// How the AGV and the navigator fare on flawed floors: how often they arrive, and whether they ever misreport.
import { DEAD_ENDS, FLAWS, HARDER_FLAWS, ORDINARY } from "../support/flawed-trip.js";
import { startPool } from "./pool.js";
import { note, report } from "./report.js";

/** For a quick look, FLOORS_TRIPS=20 runs a tenth. FLOORS_SEED=201 runs other trips. */
const TRIPS = Number(process.env.FLOORS_TRIPS ?? 200);
const FIRST_SEED = Number(process.env.FLOORS_SEED ?? 1);
const GOALS = { flawShare: 0.95, ordinaryShare: 0.9, roadsAway: 4 / 3 };
const USUAL = { program: "agv", speeds: [0.5, 2.2] };
const FAST = { program: "agv", speeds: [2.2, 3.2] };
const CALIBRATED = { program: "agv", speeds: [0.5, 3.2], isCalibrated: true };
const COUNTING = { program: "counting", speeds: [0.7, 1.4] };

const pool = startPool(new URL("floors-worker.ts", import.meta.url));

async function runTrips(flaw, kind) {
  const trips = await pool.run(
    Array.from({ length: TRIPS }, (_, index) => ({ ...kind, flaw, seed: FIRST_SEED + index })),
  );
  const arrivals = trips.filter(({ reallyArrived }) => reallyArrived).length;
  const wrong = trips.filter(({ isFalse }) => isFalse);
  const falseArrivals = wrong.filter(({ arrived }) => arrived).length;
  const text = `${flaw}: ${arrivals} of ${TRIPS} arrived, ${falseArrivals} false arrivals, ${wrong.length - falseArrivals} sure of a wrong place`;
  return { trips, share: arrivals / TRIPS, isTrue: wrong.length === 0, text };
}

async function judge(heading, kind, mustArrive) {
  console.log(heading);
  for (const flaw of Object.keys({ ...FLAWS, ...ORDINARY })) {
    const { share, isTrue, text } = await runTrips(flaw, kind);
    const goal = mustArrive ? (flaw in ORDINARY ? GOALS.ordinaryShare : GOALS.flawShare) : 0;
    report(isTrue && share >= goal, `${text} (goal: ${mustArrive ? `${100 * goal}%, and ` : ""}none false)`);
  }
}

try {
  await judge("At 0.5 to 2.2 times the speed:", USUAL, true);
  await judge("At 2.2 to 3.2 times:", FAST, false);
  await judge("Calibrated, at 0.5 to 3.2 times:", CALIBRATED, true);

  console.log("Where no robot can go on:");
  for (const flaw of Object.keys(DEAD_ENDS)) {
    const { trips, isTrue, text } = await runTrips(flaw, USUAL);
    const away = trips.map(({ roadsAway }) => roadsAway);
    const near = away.filter((roads) => roads <= GOALS.roadsAway).length;
    const where = `${near} stopped within 1.33 roads of the last sure crossing, the furthest at ${Math.max(...away).toFixed(2)}`;
    report(isTrue && near === TRIPS, `${text}; ${where} (goal: all, and none false)`);
  }

  console.log("Beyond the goals:");
  for (const flaw of Object.keys(HARDER_FLAWS)) note((await runTrips(flaw, USUAL)).text);
  console.log("A program that only counts crossings, at 0.7 to 1.4 times the speed:");
  for (const flaw of Object.keys(FLAWS)) note((await runTrips(flaw, COUNTING)).text);
} finally {
  pool.close();
}
