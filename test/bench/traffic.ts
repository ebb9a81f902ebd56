// How the navigator fares among moving cars: blind, with a camera and plain replanning, and with a forecast.
import { startPool } from "./pool.js";
import { note, report } from "./report.js";

/** For a quick look, TRAFFIC_SHARE=0.1 runs a tenth of the lots. */
const SHARE = Number(process.env.TRAFFIC_SHARE ?? 1);
const LOTS_OF_A_KIND = Math.ceil(250 * SHARE);
const LOTS_OF_TWO_WAYS = Math.ceil(200 * SHARE);
/** The forecast's time, as a share of plain replanning's. */
const GOALS = { random: 1, periodic: 0.85 };

const pool = startPool(new URL("traffic-worker.ts", import.meta.url));
const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
const arrivals = (runs) => runs.filter(({ failure }) => !failure);

async function runLots(traffic, navigator, firstSeed, count) {
  const runs = await pool.run(
    Array.from({ length: count }, (_, index) => ({ traffic, navigator, seed: firstSeed + index })),
  );
  const arrived = arrivals(runs);
  const [bumps, seconds] = [mean(runs.map((run) => run.bumps)), mean(arrived.map((run) => run.seconds))];
  note(
    `${navigator.padEnd(10)}  ${arrived.length} of ${count} arrived, ${bumps.toFixed(2)} bumps a lot, ${seconds.toFixed(1)} s a trip`,
  );
  return runs;
}

function noteFailures(runs) {
  for (const { seed, failure } of runs.filter((run) => run.failure).slice(0, 3)) note(`  seed ${seed}: ${failure}`);
}

try {
  console.log("Two ways, blocked in turn:");
  await runLots("two ways", "replanning", 1, LOTS_OF_TWO_WAYS);
  const cured = await runLots("two ways", "forecast", 1, LOTS_OF_TWO_WAYS);
  noteFailures(cured);
  report(arrivals(cured).length === cured.length, `${arrivals(cured).length} of ${cured.length} arrived (goal: all)`);

  for (const [index, [traffic, goal]] of Object.entries(GOALS).entries()) {
    console.log(`Five rides in ${traffic} traffic:`);
    const runs = {};
    for (const navigator of ["blind", "replanning", "forecast"]) {
      runs[navigator] = await runLots(traffic, navigator, 1 + index * LOTS_OF_A_KIND, LOTS_OF_A_KIND);
      noteFailures(runs[navigator]);
    }
    const pairs = runs.forecast
      .map((run, lot) => [run, runs.replanning[lot]])
      .filter((pair) => arrivals(pair).length === 2);
    const base = mean(pairs.map(([, plain]) => plain.seconds));
    const gains = pairs.map(([run, plain]) => (run.seconds - plain.seconds) / base);
    const error = Math.sqrt((mean(gains.map((gain) => gain ** 2)) - mean(gains) ** 2) / (gains.length - 1));
    report(
      1 + mean(gains) <= goal && arrivals(runs.forecast).length >= arrivals(runs.replanning).length,
      `the forecast takes ${(1 + mean(gains)).toFixed(3)} of replanning's time, standard error ${error.toFixed(3)} (goal: at most ${goal}, with as many arrivals)`,
    );
  }
} finally {
  pool.close();
}
