// Judges a traffic plan by its crossings and departures alone. It shares no code with the planner.
import { COSTS } from "./abstract-shift.js";

const STEPS = ["1,0", "0,1", "-1,0", "0,-1"];

/** Each row has `from` and perhaps `to`. The vehicles face east, and are ready at 0. */
export function queryOf(network, rows, closed = []) {
  const vehicles = rows.map(({ from, to, ...rest }) => ({
    start: { crossing: from, heading: 0 },
    readyMs: 0,
    leaving: [],
    goal: to,
    standMs: 0,
    costs: COSTS,
    closures: new Map(),
    ...rest,
  }));
  return { network, vehicles, closed };
}

/** A vehicle holds a crossing from setting off for it until it has come to the next, and its last one for ever. */
export function judgeRoutes({ network, vehicles }, routes) {
  const faults = [];
  const holds = new Map();
  const arrivalsMs = [];
  const endsMs = [];
  for (const [vehicle, { start, readyMs, goal, standMs, costs }] of vehicles.entries()) {
    const { crossings, departuresMs, goalIndex } = routes[vehicle];
    if (`${crossings[0]}` !== `${start.crossing}`) faults.push(`${vehicle} begins elsewhere`);
    let { heading } = start;
    let atMs = readyMs;
    arrivalsMs[vehicle] = Infinity;
    for (const [index, [x, y]] of crossings.entries()) {
      const hold = { vehicle, fromMs: departuresMs[index - 1] ?? -Infinity, untilMs: Infinity };
      holds.set(`${x},${y}`, [...(holds.get(`${x},${y}`) ?? []), hold]);
      const isGoal = index === goalIndex && `${goal}` === `${x},${y}`;
      if (isGoal) arrivalsMs[vehicle] = atMs;
      if (index === crossings.length - 1) break;
      const onward = STEPS.indexOf(`${crossings[index + 1][0] - x},${crossings[index + 1][1] - y}`);
      if (onward < 0 || !((network.exits[y * network.grid.columns + x] >> onward) & 1))
        faults.push(`${vehicle} leaves the road at ${x},${y}`);
      if (!(departuresMs[index] >= atMs + (isGoal ? standMs : 0))) faults.push(`${vehicle} leaves ${x},${y} too soon`);
      const apart = Math.abs(onward - heading);
      atMs = departuresMs[index] + Math.min(apart, 4 - apart) * costs.turn + costs.road;
      heading = onward;
      hold.untilMs = atMs;
    }
    endsMs[vehicle] = atMs;
  }
  for (const [crossing, all] of holds) {
    for (const a of all) {
      for (const b of all) {
        if (a.vehicle < b.vehicle && a.fromMs < b.untilMs && b.fromMs < a.untilMs)
          faults.push(`${a.vehicle} and ${b.vehicle} both hold ${crossing}`);
      }
    }
  }
  return { faults, arrivalsMs, endsMs };
}
