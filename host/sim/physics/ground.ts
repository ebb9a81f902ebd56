// What lies on a world's floor in the run of one seed: tape, marks, wear and light.

import { diceFor } from "../../../common/random.js";
import { offset, type Point } from "../../geometry/plane.js";
import type { Flaws } from "../../world/flaws.js";
import { type Crossing, crossingNumber, crossingOf, HEADINGS, neighbour } from "../../world/grid.js";
import { type Polyline, stretchesOf } from "../../world/layout.js";
import type { Lot } from "../../world/lot.js";
import { OVERHANG_MM, TAPE_WIDTH_MM } from "../../world/measures.js";
import { ORDINARY, ordinaryLights, ordinaryMarks, ordinaryWear } from "./ordinary-floor.js";
import { type TapeLookup, tapeOf } from "./tape.js";

export interface Ground extends Pick<Flaws, "lights" | "lamps" | "marks" | "worn"> {
  /** The grid's tape, if it lies straight. */
  readonly straightGrid?: TapeLookup;
  /** The grid's tape, if it is crooked. */
  readonly crookedGrid: readonly Polyline[];
  /** Where a crossing really lies. */
  pointAt(crossing: Crossing): Point;
}

export function groundOf(lot: Lot, seed: number): Ground {
  const { grid, spacing, layout, flaws } = lot;
  const shifts = shiftsOf(lot, seed);
  const pointAt = (crossing: Crossing): Point => {
    const { x, y } = shifts.get(crossingNumber(grid, crossing)) ?? { x: 0, y: 0 };
    return { x: crossing[0] * spacing + x, y: crossing[1] * spacing + y };
  };
  const crookedGrid = shifts.size > 0 ? gridLines(lot, pointAt) : [];
  const ground = { ...flaws, straightGrid: shifts.size > 0 ? undefined : tapeOf(lot), crookedGrid, pointAt };
  if (!flaws.isOrdinary) return ground;
  const gridTape = layout.hasGridTape && shifts.size === 0 ? gridLines(lot, pointAt) : crookedGrid;
  // A curve has so many stretches that their overlaps would count as much more tape.
  const tape = [...gridTape, ...layout.tape].flatMap((line) => stretchesOf(line, line.isCurved ? 0 : line.width));
  return {
    ...ground,
    lights: [...flaws.lights, ...ordinaryLights(tape, diceFor(seed, "light"))],
    marks: [...flaws.marks, ...ordinaryMarks(tape, diceFor(seed, "marks"))],
    worn: [...flaws.worn, ...ordinaryWear(tape, diceFor(seed, "wear"))],
  };
}

function shiftsOf({ grid, layout, flaws }: Lot, seed: number): ReadonlyMap<number, Point> {
  const mostMm = flaws.crookedMm ?? (flaws.isOrdinary && layout.hasGridTape ? ORDINARY.crookedMm : 0);
  if (mostMm === 0) return flaws.shifts;
  const random = diceFor(seed, "crooked");
  const shifts = new Map<number, Point>();
  for (let number = 0; number < grid.columns * grid.rows; number++) {
    const direction = { x: 0, y: 0, angle: 2 * Math.PI * random() };
    shifts.set(number, flaws.shifts.get(number) ?? offset(direction, mostMm * Math.sqrt(random()), 0));
  }
  return shifts;
}

/** A line for each road, and one for each stub where a crossing has no road. */
function gridLines({ grid, walls, roads }: Lot, pointAt: Ground["pointAt"]): Polyline[] {
  const lines: Polyline[] = [];
  for (let number = 0; number < walls.length; number++) {
    if (walls[number]) continue;
    const crossing = crossingOf(grid, number);
    const from = pointAt(crossing);
    for (const heading of HEADINGS) {
      const hasRoad = (roads[number] & (1 << heading)) !== 0;
      // The roads to the west and to the south are laid from their other ends.
      if (hasRoad && heading >= 2) continue;
      const stubEnd = offset({ ...from, angle: (heading * Math.PI) / 2 }, OVERHANG_MM - TAPE_WIDTH_MM / 2, 0);
      lines.push({ points: [from, hasRoad ? pointAt(neighbour(crossing, heading)) : stubEnd], width: TAPE_WIDTH_MM });
    }
  }
  return lines;
}
