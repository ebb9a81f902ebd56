import {
  type Crossing,
  type Grid,
  type Heading,
  headingOf,
  isSameCrossing,
  type Road,
  roadName,
} from "../planning/grid.js";

/** A wider or taller map would not fit a terminal. */
const MAX_SIDE = 25;
/** By heading. */
const ARROWS: readonly string[] = [">>>", "^", "<<<", "v"];

export const MAP_LEGEND = "S start   G goal   > ^ < v route   X blocked";

/** The lot as text, north up, or nothing if it is too large. */
export function drawRoute(
  grid: Grid,
  route: readonly Crossing[],
  goal: Crossing,
  blocked: readonly Road[],
): string | undefined {
  if (grid.columns > MAX_SIDE || grid.rows > MAX_SIDE) return undefined;
  const driven = new Map<string, Heading | undefined>(
    route.slice(1).map((crossing, index) => [roadName([route[index], crossing]), headingOf([route[index], crossing])]),
  );
  const blockedNames = new Set(blocked.map(roadName));
  const drawRoad = (road: Road, free: string, shut: string): string => {
    const heading = driven.get(roadName(road));
    if (heading !== undefined) return ARROWS[heading];
    return blockedNames.has(roadName(road)) ? shut : free;
  };
  const drawCrossing = (crossing: Crossing): string => {
    if (isSameCrossing(crossing, goal)) return "G";
    return isSameCrossing(crossing, route[0]) ? "S" : "+";
  };

  const columns = Array.from({ length: grid.columns }, (_, column) => column);
  const lines: string[] = [];
  for (let row = grid.rows - 1; row >= 0; row--) {
    const across = (column: number): string =>
      column > 0
        ? drawRoad(
            [
              [column - 1, row],
              [column, row],
            ],
            "---",
            "-X-",
          )
        : "";
    const down = (column: number): string =>
      drawRoad(
        [
          [column, row - 1],
          [column, row],
        ],
        "|",
        "X",
      );
    lines.push(
      `${String(row).padStart(2)}  ${columns.map((column) => across(column) + drawCrossing([column, row])).join("")}`,
    );
    if (row > 0) lines.push(`    ${columns.map(down).join("   ")}`);
  }
  lines.push(`    ${columns.map((column) => String(column).padEnd(4)).join("")}`.trimEnd());
  return lines.join("\n");
}
