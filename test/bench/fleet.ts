// Fleets of compiled AGVs behind one tower, judged by their true positions. The parts are shifts, off, floor and queue.
import { startPool } from "./pool.js";
import { note, report } from "./report.js";

const RUNS = { shifts: 500, off: 200, floor: 200, queue: 6 };
const GOALS = { completed: 0.99, speedUp: 3 };

const seeds = (count) => Array.from({ length: count }, (_, index) => index + 1);
const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);

function reportNone(outcomes, key, text) {
  const found = outcomes.filter((outcome) => outcome[key]).map(({ seed }) => seed);
  report(
    found.length === 0,
    `${found.length} of ${outcomes.length} ${text}${found.length > 0 ? `: seeds ${found}` : ""}`,
  );
}

function reportSafety(outcomes) {
  reportNone(outcomes, "hasTouched", "shifts had robots touch");
  reportNone(outcomes, "isDeadlocked", "deadlocked");
  reportNone(outcomes, "isFalse", "had a false report of a ride, a place or a stop");
}

const PARTS = {
  async shifts(pool) {
    const outcomes = await pool.run(seeds(RUNS.shifts).map((seed) => ({ seed })));
    reportSafety(outcomes);
    const failed = outcomes.filter(({ reason }) => reason !== undefined);
    const completed = outcomes.length - failed.length;
    report(completed >= GOALS.completed * outcomes.length, `${completed} of ${outcomes.length} were completed`);
    note(`${sum(outcomes, "served")} of ${sum(outcomes, "rides")} rides were served`);
    for (const { seed, reason } of failed) note(`seed ${seed}: ${reason}`);
  },

  async off(pool) {
    const outcomes = await pool.run(seeds(RUNS.off).map((seed) => ({ seed, switchesOff: true })));
    note("With one robot switched off in mid-shift:");
    reportSafety(outcomes);
    reportNone(outcomes, "neglected", "left a ride that had a way round all that the silent robot was released to");
    note(`${sum(outcomes, "served")} of ${sum(outcomes, "rides")} rides were served`);
    note(`${sum(outcomes, "outOfBounds")} of the others had a way round where it truly stood`);
  },

  async floor(pool) {
    const outcomes = await pool.run(seeds(RUNS.floor).map((seed) => ({ seed, floor: "ordinary" })));
    const count = (isCounted) => outcomes.filter(isCounted).length;
    note(`On the ordinary floor, ${count(({ reason }) => reason === undefined)} of ${outcomes.length} were completed`);
    note(
      `robots touched in ${count(({ hasTouched }) => hasTouched)}, and ${count(({ isFalse }) => isFalse)} had a false report`,
    );
    note(`${sum(outcomes, "served")} of ${sum(outcomes, "rides")} rides were served`);
  },

  async queue(pool) {
    const rates = [];
    for (const count of [1, 2, 3, 4]) {
      const outcomes = await pool.run(seeds(RUNS.queue).map((seed) => ({ seed, count })));
      rates.push(sum(outcomes, "ridesAnHour") / outcomes.length);
      const text = `${count} of them: ${rates.at(-1).toFixed(1)} rides an hour`;
      report(
        outcomes.every(({ isSound }) => isSound),
        text,
      );
    }
    const speedUp = rates[3] / rates[0];
    report(speedUp >= GOALS.speedUp, `four robots serve ${speedUp.toFixed(2)} times the rides of one`);
  },
};

export async function measure(part) {
  const pool = startPool(new URL("fleet-worker.ts", import.meta.url));
  try {
    for (const name of part ? [part] : Object.keys(PARTS)) await PARTS[name](pool);
  } finally {
    pool.close();
  }
}
