// Seeded maps, and shortest lengths on them that owe nothing to the planners.
import { seededRandom } from "../../common/random.js";

/** Rows of signs, north first. */
export function randomMap(side, wallShare, seed) {
  const random = seededRandom(seed);
  const row = () => Array.from({ length: side }, () => (random() < wallShare ? "@" : ".")).join("");
  return Array.from({ length: side }, row);
}

/** A breadth-first search over a map's text. It gives the steps to a crossing, or -1 if there is no way. */
export function stepsFrom(map, [column, row]) {
  const [width, height] = [map[0].length, map.length];
  const steps = new Int32Array(width * height).fill(-1);
  const queue = [(height - 1 - row) * width + column];
  steps[queue[0]] = 0;
  for (const cell of queue) {
    const visit = (x, y) => {
      if (map[y]?.[x] !== "." || steps[y * width + x] >= 0) return;
      steps[y * width + x] = steps[cell] + 1;
      queue.push(y * width + x);
    };
    const [x, y] = [cell % width, Math.floor(cell / width)];
    visit(x + 1, y);
    visit(x - 1, y);
    visit(x, y + 1);
    visit(x, y - 1);
  }
  return ([toColumn, toRow]) => steps[(height - 1 - toRow) * width + toColumn];
}
