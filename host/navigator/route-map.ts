// A lot and a route through it, as text.
import { type Crossing, headingOf, isSameCrossing, type Road, roadName, roadsAlong } from "../world/grid.js";
import { hasRoad, isWall, mayDrive, type RoadNetwork } from "../world/road-network.js";

/** A wider or taller map would not fit a terminal. */
const MAX_SIDE = 25;

/** How a road is drawn if it runs east, and if it runs north. Onward is those two ways. */
const SIGNS = {
  onward: { across: ">>>", up: "^" },
  back: { across: "<<<", up: "v" },
  blocked: { across: "-X-", up: "X" },
  obstructed: { across: "-O-", up: "O" },
  onlyOnward: { across: "-→-", up: "↑" },
  onlyBack: { across: "-←-", up: "↓" },
  free: { across: "---", up: "|" },
  missing: { across: "   ", up: " " },
} as const;

export function legendOf({ walls, roads, exits }: RoadNetwork, obstructed: readonly Road[] = []): string {
  const entries = ["S start", "G goal", "> ^ < v route", "X blocked"];
  if (obstructed.length > 0) entries.push("O obstructed");
  if (walls.includes(1)) entries.push("# wall");
  if (exits.some((ways, crossing) => ways !== roads[crossing])) entries.push("→ ↑ ← ↓ one-way");
  return entries.join("   ");
}

/** The lot as text, north up, or nothing if it is too large. Cars block a road, and walls and obstacles obstruct it. */
export function drawRoute(
  network: RoadNetwork,
  route: readonly Crossing[],
  goal: Crossing,
  blocked: readonly Road[],
  obstructed: readonly Road[] = [],
): string | undefined {
  const { grid } = network;
  if (grid.columns > MAX_SIDE || grid.rows > MAX_SIDE) return undefined;
  const driven = new Map(roadsAlong(route).map((road) => [roadName(road), headingOf(road)]));
  const blockedNames = new Set(blocked.map(roadName));
  const obstructedNames = new Set(obstructed.map(roadName));
  const signOf = (from: Crossing, to: Crossing): keyof typeof SIGNS => {
    const road: Road = [from, to];
    const heading = driven.get(roadName(road));
    if (heading !== undefined) return heading === headingOf(road) ? "onward" : "back";
    if (obstructedNames.has(roadName(road))) return "obstructed";
    if (!hasRoad(network, road)) return "missing";
    if (blockedNames.has(roadName(road))) return "blocked";
    if (!mayDrive(network, road)) return "onlyBack";
    return mayDrive(network, [to, from]) ? "free" : "onlyOnward";
  };
  const drawCrossing = (crossing: Crossing): string => {
    if (isSameCrossing(crossing, goal)) return "G";
    if (route.length > 0 && isSameCrossing(crossing, route[0])) return "S";
    return isWall(network, crossing) ? "#" : "+";
  };

  const columns = Array.from({ length: grid.columns }, (_, column) => column);
  const lines: string[] = [];
  for (let row = grid.rows - 1; row >= 0; row--) {
    const across = (column: number): string =>
      drawCrossing([column, row]) + SIGNS[signOf([column, row], [column + 1, row])].across;
    const up = (column: number): string => SIGNS[signOf([column, row - 1], [column, row])].up;
    lines.push(`${String(row).padStart(2)}  ${columns.map(across).join("")}`);
    if (row > 0) lines.push(`    ${columns.map(up).join("   ")}`);
  }
  lines.push(`    ${columns.map((column) => String(column).padEnd(4)).join("")}`);
  return lines.map((line) => line.trimEnd()).join("\n");
}
