// One process of the fleet benchmark. It runs each shift that it is sent, and answers with what the judge saw.
import { neglectedRides, randomShift, runShift } from "../support/fleet-shift.js";

const QUEUE = { grid: { columns: 6, rows: 6 }, starts: ["0,0,E", "5,5,W", "5,0,N", "0,5,S"], ridesEach: 15 };

/** Both ends of its road, and the crossing that it had been released to. */
const MOST_KEPT = 3;

async function shift({ seed, switchesOff, floor }) {
  const world = { ...randomShift(seed), floor };
  const dead = seed % world.robots.length;
  if (switchesOff) world.robots[dead].off = [{ from: 15 + (seed % 37) }];
  const result = await runShift(world, { seed, faults: ["loss=1%"] });
  const { trip, touch, falseReports, misplaced, isMoving } = result;
  const reasons = [trip.reason, ...trip.rides.map(({ reason }) => reason)].join();
  const kept = result.events.findLast(({ kind, robot }) => kind === "reserved" && robot === dead + 1);
  return {
    seed,
    reason: trip.reason,
    hasTouched: touch !== undefined,
    // Every car leaves within 40 s, so a robot that runs out of patience was held up by the others.
    isDeadlocked: /patience|has closed before/.test(reasons),
    isFalse: falseReports.length + misplaced > 0 || isMoving,
    rides: trip.rides.length,
    served: trip.rides.filter(({ droppedOff }) => droppedOff !== undefined).length,
    outOfBounds: switchesOff ? neglectedRides(result, dead).length : 0,
    neglected: switchesOff ? neglectedRides(result, dead, kept?.crossings.slice(0, MOST_KEPT)).length : 0,
  };
}

/** The whole shift counts, also its end, when some robots have nothing left to do. */
async function queue({ seed, count }) {
  const robots = QUEUE.starts.slice(0, count).map((start) => ({ start }));
  const world = { grid: QUEUE.grid, robots, randomRides: { count: QUEUE.starts.length * QUEUE.ridesEach } };
  const { trip, touch } = await runShift(world, { seed });
  const served = trip.rides.filter(({ droppedOff }) => droppedOff !== undefined).length;
  return { isSound: trip.arrived && !touch, ridesAnHour: (3600 * served) / trip.seconds };
}

process.on("message", async (job) => process.send(await (job.count ? queue(job) : shift(job))));
