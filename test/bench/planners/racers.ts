// Our planners and other libraries' finders, in one shape. `prepare(row)` is not timed, and gives the call that is.
import createGraph from "ngraph.graph";
import ngraphPath from "ngraph.path";
import PF from "pathfinding";
import { ROADS_ONLY } from "../../../host/planning/costs.js";
import { PLANNERS } from "../../../host/planning/planners.js";

/** A call gives the crossings of a route, and the nodes expanded if it counts them. */
export function ourRacer(name, network) {
  const prepare =
    ({ from, to }) =>
    () => {
      const { route, expanded } = PLANNERS[name].plan({ network, from: { crossing: from }, to, costs: ROADS_ONLY });
      return { path: route?.crossings ?? [], expanded };
    };
  return { name, prepare };
}

export function peerRacers(map) {
  const southFirst = map.toReversed();
  return [...ngraphRacers(southFirst), pathFindingRacer(southFirst)];
}

function ngraphRacers(lines) {
  const idOf = ([x, y]) => y * lines[0].length + x;
  const graph = createGraph();
  for (const [y, line] of lines.entries()) {
    for (const [x, sign] of [...line].entries()) {
      if (sign !== ".") continue;
      graph.addNode(idOf([x, y]), { x, y });
      if (line[x - 1] === ".") graph.addLink(idOf([x - 1, y]), idOf([x, y]));
      if (lines[y - 1]?.[x] === ".") graph.addLink(idOf([x, y - 1]), idOf([x, y]));
    }
  }
  const heuristic = ({ data: a }, { data: b }) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
  return ["aStar", "aGreedy", "nba"].map((kind) => {
    const finder = ngraphPath[kind](graph, { heuristic });
    const prepare = (row) => {
      const [from, to] = [idOf(row.from), idOf(row.to)];
      return () => ({ path: finder.find(from, to) });
    };
    return { name: `ngraph.path ${kind}`, prepare };
  });
}

function pathFindingRacer(lines) {
  const grid = new PF.Grid(lines.map((line) => [...line].map((sign) => Number(sign !== "."))));
  const finder = new PF.AStarFinder({ diagonalMovement: PF.DiagonalMovement.Never, heuristic: PF.Heuristic.manhattan });
  const prepare = ({ from, to }) => {
    // A search spoils its grid.
    const fresh = grid.clone();
    return () => ({ path: finder.findPath(from[0], from[1], to[0], to[1], fresh) });
  };
  return { name: "PathFinding.js A*", prepare };
}

/** One pass over the rows, with each query timed alone. */
function runRound({ prepare }, rows) {
  const round = { lengths: [], expanded: 0, ms: 0 };
  for (const row of rows) {
    const call = prepare(row);
    const startMs = performance.now();
    const { path, expanded = Number.NaN } = call();
    round.ms += (performance.now() - startMs) / rows.length;
    round.expanded += expanded / rows.length;
    round.lengths.push(path.length - 1);
  }
  return round;
}

/**
 * After a warm-up, the entries take turns. Each is judged by its quickest round, since other work on the machine can
 * only slow one. `ms` and `expanded` are means for a query.
 */
export function race(entries, rounds, warmUpRows) {
  for (const { racer, rows } of entries) runRound(racer, rows.slice(0, warmUpRows));
  const results = entries.map(({ racer }) => ({ name: racer.name, ms: Number.POSITIVE_INFINITY }));
  for (let count = 0; count < rounds; count++) {
    for (const [index, { racer, rows }] of entries.entries()) {
      const round = runRound(racer, rows);
      if (round.ms < results[index].ms) Object.assign(results[index], round);
    }
  }
  return results;
}
