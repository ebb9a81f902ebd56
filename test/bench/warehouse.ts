// The traffic planner alone, with hundreds of vehicles on the Moving AI warehouse map.
import { join } from "node:path";
import { readWorld } from "../../host/index.js";
import { disk } from "../../host/node/disk.js";
import { PLANNERS } from "../../host/planning/planners.js";
import { readScenario } from "../../host/planning/scenarios.js";
import { reservingPlanner } from "../../host/planning/traffic/reserving-planner.js";
import { parseLot } from "../../host/world/lot.js";
import { COSTS } from "../support/abstract-shift.js";
import { judgeRoutes, queryOf } from "../support/timed-routes.js";
import { note, report } from "./report.js";

const NAME = "warehouse-10-20-10-2-1";
const GOALS = { vehicles: 200, timesAlone: 1.3, ms: 2000 };
const COUNTS = [20, 50, 100, 200, 300, 400, 500];
const ROUNDS = 3;
/** These are so short that the first few only warm the code up. */
const ALONE_ROUNDS = 21;

const sumOf = (numbers) => numbers.reduce((a, b) => a + b, 0);
const printRow = (...cells) => note(cells.map((it) => String(it).padStart(13)).join(""));

/** The middle one of the rounds' processor times, which count the collector's and the compiler's threads too. */
function timed(count, work) {
  const rounds = Array.from({ length: count }, () => {
    const before = process.cpuUsage();
    const result = work();
    const { user, system } = process.cpuUsage(before);
    return { result, ms: (user + system) / 1000 };
  });
  return { ...rounds.toSorted((a, b) => a.ms - b.ms)[count >> 1], firstMs: rounds[0].ms };
}

function measure(network, rows) {
  const query = queryOf(network, rows);
  const fleet = timed(ROUNDS, () => reservingPlanner.plan(query));
  const alone = timed(ALONE_ROUNDS, () =>
    query.vehicles.map(
      ({ start, goal }) => PLANNERS.astar.plan({ network, from: start, to: goal, costs: COSTS }).route.cost,
    ),
  );
  const { faults, arrivalsMs, endsMs } = judgeRoutes(query, fleet.result);
  return {
    faults: faults.length,
    arrived: arrivalsMs.filter(Number.isFinite).length,
    movedOn: fleet.result.filter(({ crossings, goalIndex }) => goalIndex < crossings.length - 1).length,
    timesAlone: sumOf(arrivalsMs) / sumOf(alone.result),
    untilRest: sumOf(endsMs) / sumOf(alone.result),
    ms: fleet.ms,
    firstMs: fleet.firstMs,
    timesAstar: fleet.ms / alone.ms,
  };
}

function run(folder) {
  const network = parseLot(readWorld(join(folder, `${NAME}.map`)));
  const rows = readScenario(disk, join(folder, `${NAME}-random-1.scen`), network);
  const main = measure(network, rows.slice(0, GOALS.vehicles));
  report(main.faults === 0, `${main.faults} conflicts among ${GOALS.vehicles} vehicles (goal: 0)`);
  report(
    main.arrived === GOALS.vehicles,
    `${main.arrived} arrive, of which ${main.movedOn} later make way (goal: all arrive)`,
  );
  report(
    main.timesAlone <= GOALS.timesAlone,
    `they take ${main.timesAlone.toFixed(3)} times as long as each alone (goal: ${GOALS.timesAlone})`,
  );
  report(
    Math.max(main.ms, main.firstMs) <= GOALS.ms,
    `planning takes ${main.ms.toFixed(0)} ms of processor time, and ${main.firstMs.toFixed(0)} ms the first time (goal: ${GOALS.ms})`,
  );
  note(`That is ${main.timesAstar.toFixed(1)} times as long as astar takes for each alone.`);
  printRow("vehicles", "conflicts", "arrive", "make way", "to the goal", "to rest", "ms", "over astar");
  for (const count of COUNTS) {
    const it = count === GOALS.vehicles ? main : measure(network, rows.slice(0, count));
    const ratios = [it.timesAlone, it.untilRest].map((ratio) => ratio.toFixed(3));
    printRow(count, it.faults, it.arrived, it.movedOn, ...ratios, it.ms.toFixed(0), it.timesAstar.toFixed(1));
    if (it.faults > 0) report(false, `the plan for ${count} vehicles has conflicts`);
  }
}

if (process.env.RCXC_MAPS) run(process.env.RCXC_MAPS);
else {
  console.log("LEFT OUT  the traffic planner in the warehouse, as RCXC_MAPS is not set.");
  note(`Set it to a folder with ${NAME}.map and ${NAME}-random-1.scen.`);
  note("They are among the Moving AI Lab's benchmarks for multi-agent path finding, at movingai.com.");
}
