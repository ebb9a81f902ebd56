import { isClosed } from "../../geometry/curves.js";
import { type Box, bandCoverage, boxAt, coverage, overlap, type Point } from "../../geometry/plane.js";
import { shareCovered } from "../../geometry/shapes.js";
import { SpatialIndex } from "../../geometry/spatial-index.js";
import type { Patch } from "../../world/flaws.js";
import { boxesAlong, type Layout, type Polyline, stretchesOf } from "../../world/layout.js";
import { MAX_VIEW_MM } from "../../world/sensors/light.js";
import type { Ground } from "./ground.js";
import type { TapeLookup } from "./tape.js";

/** The radius of the spot that a light sensor sees, unless the world gives another. */
const VIEW_MM = 5;
const CELL_MM = 250;
const NO_STRIPS: readonly Strip[] = [];

/** Finds the grid's strips near a point. A cell's list is made when it is first needed, so a large lot costs little. */
class GridTape {
  private readonly cells = new Map<number, readonly Box[]>();

  constructor(private readonly candidates: TapeLookup) {}

  near(point: Point): readonly Box[] {
    const column = Math.round(point.x / CELL_MM);
    const row = Math.round(point.y / CELL_MM);
    const key = column * 2 ** 16 + row;
    let found = this.cells.get(key);
    if (!found) {
      const x = column * CELL_MM;
      const y = row * CELL_MM;
      const half = CELL_MM / 2 + MAX_VIEW_MM;
      const area = boxAt({ x, y, angle: 0 }, 2 * half, 2 * half);
      const strips = this.candidates({ x: x - half, y: y - half }, { x: x + half, y: y + half });
      found = strips.filter((box) => overlap(area, box));
      this.cells.set(key, found);
    }
    return found;
  }
}

interface Strip {
  readonly box: Box;
  readonly shade: number;
  readonly coverage: typeof coverage;
}

/** All that lies on the ground: the grid's tape, strips that lie anyhow, less what is worn, and marks. */
export class Floor {
  private readonly grid: GridTape;
  private readonly shades: Layout["shades"];
  private readonly strips: SpatialIndex<Strip> | undefined;
  private readonly marks: SpatialIndex<Patch> | undefined;
  private readonly worn: SpatialIndex<Patch> | undefined;

  constructor(ground: Ground | undefined, layout: Layout | undefined) {
    this.shades = layout?.shades ?? { floor: 0, tape: 1 };
    const lines = [...(ground?.crookedGrid ?? []), ...(layout?.tape ?? [])];
    const strips = lines.flatMap((line) => stripsOf(line, line.shade ?? this.shades.tape));
    this.grid = new GridTape(ground?.straightGrid ?? (() => []));
    this.strips = strips.length > 0 ? new SpatialIndex() : undefined;
    for (const strip of strips) {
      const runOn = strip.coverage === bandCoverage ? strip.box.halfWidth : 0;
      this.strips?.addAlong(strip, strip.box, MAX_VIEW_MM + runOn);
    }
    this.marks = indexOf(ground?.marks ?? []);
    this.worn = indexOf(ground?.worn ?? []);
  }

  /** How dark a light sensor's spot is, from 0 on white to 1 on black. Later tape lies on top of earlier. */
  tapeUnder(spot: Point, radius: number = VIEW_MM): number {
    let dark = this.shades.floor;
    let shade = this.shades.tape;
    let bare = 1;
    for (const strip of this.grid.near(spot)) bare *= 1 - coverage(strip, spot, radius);
    for (const strip of this.strips?.at(spot) ?? NO_STRIPS) {
      const share = strip.coverage(strip.box, spot, radius);
      if (share > 0 && strip.shade !== shade) {
        dark += (shade - dark) * this.unworn(1 - bare, spot, radius);
        shade = strip.shade;
        bare = 1;
      }
      // The stretches of a line overlap at their ends, where their edges would add up and read too dark.
      bare = Math.min(bare, 1 - share);
    }
    dark += (shade - dark) * this.unworn(1 - bare, spot, radius);
    return this.marks ? Math.max(dark, darkest(this.marks.at(spot), spot, radius)) : dark;
  }

  private unworn(tape: number, spot: Point, radius: number): number {
    return this.worn ? tapeLeft(tape, this.worn.at(spot), spot, radius) : tape;
  }
}

/** Square ends on each stretch would make a curve's edge ragged, so only the two ends of an open one have them. */
function stripsOf(line: Polyline, shade: number): Strip[] {
  const squared = boxesAlong(line).map((box) => ({ box, shade, coverage }));
  if (!line.isCurved) return squared;
  const bands = stretchesOf(line, 0).map((box) => ({ box, shade, coverage: bandCoverage }));
  return isClosed(line.points) ? bands : [...bands, squared[0], squared[squared.length - 1]];
}

function indexOf(patches: readonly Patch[]): SpatialIndex<Patch> | undefined {
  if (patches.length === 0) return undefined;
  const index = new SpatialIndex<Patch>();
  for (const patch of patches) index.add(patch, index.cellRangeOf(patch.shape, MAX_VIEW_MM));
  return index;
}

/** As much of the spot as a worn place covers is taken to be its tape, so one that just spans the line leaves no fringe. */
function tapeLeft(tape: number, worn: readonly Patch[], spot: Point, radius: number): number {
  let left = tape;
  for (const { shape, strength } of worn) left -= strength * Math.min(left, shareCovered(shape, spot, radius));
  return left;
}

function darkest(marks: readonly Patch[], spot: Point, radius: number): number {
  let most = 0;
  for (const { shape, strength } of marks) most = Math.max(most, strength * shareCovered(shape, spot, radius));
  return most;
}
