// The answers of `rcxc plan`, as data and as text.
import { addTo } from "../common/add-to.js";
import { counted } from "../common/counted.js";
import { drawRoute, legendOf } from "../host/navigator/route-map.js";
import { itineraryOf } from "../host/planning/itinerary.js";
import type { Query } from "../host/planning/planner.js";
import { PLANNERS, type PlannerName } from "../host/planning/planners.js";
import { closedAt } from "../host/world/closures.js";
import { briefly, type Crossing, HEADING_NAMES, headingOf, type Road, roadName, roadOf } from "../host/world/grid.js";
import { tableText } from "./table.js";

interface Found {
  readonly route: readonly Crossing[];
  /** In seconds, as are the waits. */
  readonly cost: number;
  readonly roads: number;
  readonly turns: number;
  readonly waits: readonly { readonly crossing: Crossing; readonly seconds: number }[];
  readonly meetsCarOn?: string;
}

interface NotFound {
  readonly route: null;
  readonly stuckAt?: Crossing;
}

export type Plan = { readonly planner: PlannerName; readonly expanded: number } & (Found | NotFound);

export function planWith(planner: PlannerName, query: Query): Plan {
  const { route, expanded, stuckAt } = PLANNERS[planner].plan(query);
  if (!route) return { planner, route: null, expanded, stuckAt };
  const { crossings, cost } = route;
  const { turns, closedRoad } = itineraryOf(route, query);
  const waits = route.waits.flatMap((ms, index) =>
    ms > 0 ? [{ crossing: crossings[index], seconds: ms / 1000 }] : [],
  );
  const meetsCarOn = closedRoad && roadName(closedRoad);
  return {
    planner,
    route: crossings,
    cost: cost / 1000,
    roads: route.waits.length,
    turns,
    waits,
    meetsCarOn,
    expanded,
  };
}

export function describePlans(plans: readonly Plan[], query: Query, obstructed: readonly Road[]): string {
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
  const rows = [
    ["Planner", "Cost", "Roads", "Turns", "Waits", "Expanded"],
    ...plans.map((plan) => [plan.planner, ...figuresOf(plan), plan.expanded].map(String)),
  ];
  return tableText(rows);
}

export function describeLengths(planner: PlannerName, lengths: readonly (number | null)[]): string {
  const found = lengths.filter((length) => length !== null);
  const [sum, longest] = [found.reduce((a, b) => a + b, 0), found.reduce((a, b) => Math.max(a, b), 0)];
  const roads = found.length > 0 ? `: ${counted(sum, "road")} in all, and ${longest} in the longest` : "";
  return `${planner} found a way for ${found.length} of ${counted(lengths.length, "row")}${roads}.`;
}
