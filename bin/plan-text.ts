// The answers of `rcxc plan`, as text.
import { addTo } from "../common/add-to.js";
import { counted } from "../common/counted.js";
import { drawRoute, legendOf } from "../host/navigator/route-map.js";
import type { Found, Plan, Planning } from "../host/planning/plan-route.js";
import type { PlannerName } from "../host/planning/planners.js";
import { closedAt } from "../host/world/closures.js";
import { briefly, HEADING_NAMES, headingOf, roadName, roadOf } from "../host/world/grid.js";
import { tableText } from "./table.js";

export function describePlans({ result: { plans }, query, obstructed }: Planning): string {
  const { network, from, to, closures = new Map(), startMs = 0 } = query;
  const { grid } = network;
  const facing = from.heading === undefined ? "" : ` facing ${HEADING_NAMES[from.heading]}`;
  const when = startMs > 0 ? `, setting out at ${startMs / 1000} s` : "";
  const heading = `From ${from.crossing}${facing} to ${to}, in a ${grid.columns}x${grid.rows} lot${when}.`;
  const blocked = [...closedAt(closures, startMs).keys()].map((road) => roadOf(grid, road));

  // Planners that agree share one map.
  const namesByText = new Map<string, string[]>();
  let isDrawn = false;
  for (const plan of plans) {
    if (!plan.route) continue;
    const map = drawRoute(network, plan.route, to, blocked, obstructed);
    const text = describeRoute(plan) + (map ? `\n\n${map}` : "");
    addTo(namesByText, text, plan.planner);
    isDrawn ||= map !== undefined;
  }
  const routes = [...namesByText].map(([text, names]) => `${names.join(", ")}: ${text}`);
  const stuck = plans.flatMap((plan) =>
    !plan.route && plan.stuckAt ? [`${plan.planner}: It is stuck, and gets no nearer than ${plan.stuckAt}.`] : [],
  );
  const notes = [...routes, ...stuck];
  if (obstructed.length > 0) {
    // With no route to draw, the map still shows what is in the way.
    const map = isDrawn ? undefined : drawRoute(network, [from.crossing], to, blocked, obstructed);
    if (map) notes.push(map);
    isDrawn ||= map !== undefined;
    notes.push(`Walls and obstacles leave the robot no room on ${briefly(obstructed.map(roadName), ", ")}.`);
  }
  if (isDrawn) notes.push(legendOf(network, obstructed));
  return [heading, tableOf(plans), ...notes].join("\n\n");
}

function describeRoute({ route, waits, meetsCarOn }: Found): string {
  const corners = route.filter(
    (crossing, index) =>
      index === 0 ||
      index === route.length - 1 ||
      headingOf([route[index - 1], crossing]) !== headingOf([crossing, route[index + 1]]),
  );
  const lines = [briefly(corners.map(String), " > ")];
  const stands = waits.map(({ crossing, seconds }) => `${seconds.toFixed(1)} s at ${crossing}`);
  if (stands.length > 0) lines.push(`It waits ${briefly(stands, ", ")}.`);
  if (meetsCarOn) lines.push(`It meets a car that comes later, on ${meetsCarOn}. Its cost leaves that out.`);
  return lines.join("\n");
}

function tableOf(plans: readonly Plan[]): string {
  const figuresOf = (plan: Plan): (string | number)[] =>
    plan.route
      ? [`${plan.cost.toFixed(1)} s`, plan.roads, plan.turns, plan.waits.length]
      : [plan.stuckAt ? "stuck" : "no way", "", "", ""];
  return tableText([
    ["Planner", "Cost", "Roads", "Turns", "Waits", "Expanded"],
    ...plans.map((plan) => [plan.planner, ...figuresOf(plan), plan.expanded]),
  ]);
}

export function describeLengths(planner: PlannerName, lengths: readonly (number | null)[]): string {
  const found = lengths.filter((length) => length !== null);
  const sum = found.reduce((a, b) => a + b, 0);
  const longest = found.reduce((a, b) => Math.max(a, b), 0);
  const roads = found.length > 0 ? `: ${counted(sum, "road")} in all, and ${longest} in the longest` : "";
  return `${planner} found a way for ${found.length} of ${counted(lengths.length, "row")}${roads}.`;
}
