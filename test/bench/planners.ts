// The planners' lengths and times on the Moving AI maps, beside other libraries', and how their time grows with the lot.

import { join } from "node:path";
import { seededRandom } from "../../common/random.js";
import { readWorld } from "../../host/index.js";
import { disk } from "../../host/node/disk.js";
import { PLANNER_NAMES } from "../../host/planning/planners.js";
import { readScenario } from "../../host/planning/scenarios.js";
import { parseLot } from "../../host/world/lot.js";
import { randomMap, stepsFrom } from "../support/lots.js";
import { ourRacer, peerRacers, race } from "./planners/racers.js";
import { note, report } from "./report.js";

const GOALS = { timesFaster: 3, growth: 1 };
/** The listed lengths allow diagonal steps, so they hold only where none is possible. */
const MAPS = [
  { name: "maze-128-128-1", sum: 378_115, listedHold: true },
  { name: "warehouse-10-20-10-2-1", sum: 80_355, listedHold: false },
];
const ROUNDS = 3;
const WARM_UP_ROWS = 200;
const SEARCHES = PLANNER_NAMES.filter((name) => name !== "field");
const GROWTH = { sides: [125, 250, 500, 1000], wallShare: 0.25, queries: 200 };

const sumOf = (numbers) => numbers.reduce((a, b) => a + b, 0);
const printRow = (first, ...cells) => note(first.padEnd(22) + cells.map((it) => String(it).padStart(14)).join(""));

function runMap(folder, { name, sum, listedHold }) {
  const world = readWorld(join(folder, `${name}.map`));
  const lot = parseLot(world);
  const rows = readScenario(disk, join(folder, `${name}-random-1.scen`), lot);
  const shortest = rows.map(({ from, to }) => stepsFrom(world.map, from)(to));
  const racers = [...SEARCHES.map((planner) => ourRacer(planner, lot)), ...peerRacers(world.map)];
  const entries = racers.map((racer) => ({ racer, rows }));
  const results = race(entries, ROUNDS, WARM_UP_ROWS);
  const resultOf = (planner) => results.find((it) => it.name === planner);
  const countShortest = ({ lengths }) => lengths.filter((length, index) => length === shortest[index]).length;

  console.log(`${name}:`);
  for (const planner of ["astar", "dijkstra"]) {
    const { lengths } = resultOf(planner);
    const asListed = !listedHold || rows.every(({ listedLength }, index) => listedLength === lengths[index]);
    const count = countShortest({ lengths });
    report(
      count === rows.length && asListed && sumOf(lengths) === sum,
      `${planner}: ${count} of ${rows.length} shortest, ${sumOf(lengths)} roads (goal: all, ${sum}${listedHold ? ", each as listed" : ""})`,
    );
  }
  const peers = results.slice(SEARCHES.length);
  const [fastest] = peers.toSorted((a, b) => a.ms - b.ms);
  const timesFaster = fastest.ms / resultOf("astar").ms;
  report(
    peers.every(({ lengths }) => lengths.every((length, index) => length >= shortest[index])),
    "every other library found a route for each row, and none shorter than the shortest",
  );
  report(
    timesFaster >= GOALS.timesFaster,
    `astar is ${timesFaster.toFixed(1)} times as fast as ${fastest.name}, the fastest of them (goal: ${GOALS.timesFaster})`,
  );
  printRow("", "shortest", "length", "expanded", "µs a query");
  for (const result of results) {
    const { name, lengths, expanded, ms } = result;
    const length = (sumOf(lengths) / sumOf(shortest)).toFixed(3);
    printRow(name, countShortest(result), length, Math.round(expanded) || "", (1000 * ms).toFixed(1));
  }
}

/** Queries between the same shares of the width and the height at every size, moved east to the largest open area. */
function growthLot(side) {
  const map = randomMap(side, GROWTH.wallShare, side);
  const random = seededRandom(1);
  const anyCrossing = () => [Math.floor(random() * side), Math.floor(random() * side)];
  const ends = Array.from({ length: 2 * GROWTH.queries }, anyCrossing);
  const reaches = (steps) => ends.filter((end) => steps(end) >= 0).length;
  const isOpen = ([column, row]) => map[side - 1 - row][column] === ".";
  const hub = ends.find((end) => isOpen(end) && reaches(stepsFrom(map, end)) > ends.length / 2);
  const steps = stepsFrom(map, hub);
  const joined = ([column, row]) => (steps([column, row]) >= 0 ? [column, row] : joined([(column + 1) % side, row]));
  const rows = Array.from({ length: GROWTH.queries }, (_, index) => ({
    from: joined(ends[2 * index]),
    to: joined(ends[2 * index + 1]),
  }));
  return { network: parseLot({ map }), rows };
}

function runGrowth() {
  const { sides, wallShare, queries } = GROWTH;
  const lots = sides.map(growthLot);
  console.log(`Growth, over ${queries} queries on lots that are ${100 * wallShare}% walls:`);
  for (const planner of ["astar", "dijkstra"]) {
    const entries = lots.map(({ network, rows }) => ({ racer: ourRacer(planner, network), rows }));
    const results = race(entries, ROUNDS, queries / 10);
    const perNLogN = results.map(({ ms }, index) => ms / (sides[index] ** 2 * Math.log2(sides[index] ** 2)));
    const ratios = perNLogN.map((it) => it / perNLogN[0]);
    const worst = Math.max(...ratios.slice(1));
    const text = `${planner}: time over n log n is at most ${worst.toFixed(2)} of that at ${sides[0]}x${sides[0]}`;
    const allFound = results.every(({ lengths }) => !lengths.includes(-1));
    if (planner === "astar") report(allFound && worst <= GOALS.growth, `${text} (goal: ${GOALS.growth})`);
    else note(text);
    printRow("", "expanded", "ms a query", "ns a node", "over n log n");
    for (const [index, { expanded, ms }] of results.entries()) {
      const figures = [ms.toFixed(3), ((1e6 * ms) / expanded).toFixed(1), ratios[index].toFixed(2)];
      printRow(`${sides[index]}x${sides[index]}`, Math.round(expanded), ...figures);
    }
  }
}

const folder = process.env.RCXC_MAPS;
if (folder) for (const map of MAPS) runMap(folder, map);
else {
  console.log("LEFT OUT  the shortest lengths and the race with other libraries, as RCXC_MAPS is not set.");
  note(
    `Set it to a folder with the .map and the -random-1.scen file of ${MAPS.map(({ name }) => name).join(" and ")}.`,
  );
  note("They are among the Moving AI Lab's benchmarks for multi-agent path finding, at movingai.com.");
}
runGrowth();
