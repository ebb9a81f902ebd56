// Where a run takes place: a map with still obstacles, a start and a goal.

import type { Random } from "../../../common/random.js";
import { fewestRoads } from "../../planning/planners.js";
import type { Crossing, Grid } from "../../world/grid.js";
import { networkOf, type RoadNetwork } from "../../world/road-network.js";

export interface Arena {
  readonly network: RoadNetwork;
  readonly from: Crossing;
  readonly to: Crossing;
}

export const RANDOM_GRID: Grid = { columns: 40, rows: 30 };
const BLOCKS = { count: 14, least: 1, most: 4 } as const;
/** Three walls each. One that opens towards the robot is a local minimum. */
const CUPS = { count: 3, least: 4, most: 8 } as const;

/** From the west edge to the east edge, with a way between. */
export function randomArena(random: Random): Arena {
  const { columns, rows } = RANDOM_GRID;
  const between = (least: number, most: number): number => least + Math.floor(random() * (most - least + 1));
  const signs = Array.from({ length: rows }, () => new Array<string>(columns).fill("."));
  for (const shape of [BLOCKS, CUPS]) {
    for (let count = 0; count < shape.count; count++) {
      const width = between(shape.least, shape.most);
      const height = between(shape.least, shape.most);
      const left = between(2, columns - 2 - width);
      const top = between(0, rows - height);
      const openSide = between(0, 3);
      for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
          const sides = [x === 0, y === 0, x === width - 1, y === height - 1];
          if (shape === BLOCKS || sides.some((isOn, side) => isOn && side !== openSide)) signs[top + y][left + x] = "@";
        }
      }
    }
  }
  const network = networkOf(RANDOM_GRID, { map: signs.map((line) => line.join("")) });
  const from: Crossing = [0, between(0, rows - 1)];
  const to: Crossing = [columns - 1, between(0, rows - 1)];
  return fewestRoads(network, from, to) === undefined ? randomArena(random) : { network, from, to };
}
