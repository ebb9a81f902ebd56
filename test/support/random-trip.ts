import { seededRandom } from "../../common/random.js";

export const REFERENCE_SPREAD = { minSpeed: 0.7, maxSpeed: 1.4, mismatch: 0.06, offMm: 8, offDegrees: 5 };
const MAX_SIDE = 8;
const MAX_CAR_SHARE = 0.3;

/** A lot, a goal that can be reached, and a robot within `spread`. */
export function randomTrip(seed, spread = REFERENCE_SPREAD) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  const within = (limit) => (2 * random() - 1) * limit;
  const { maxSide = MAX_SIDE } = spread;
  for (;;) {
    const grid = { columns: 2 + below(maxSide - 1), rows: 2 + below(maxSide - 1) };
    const [from, to] = [0, 1].map(() => `${below(grid.columns)},${below(grid.rows)}`);
    const carShare = random() * MAX_CAR_SHARE;
    const [free, cars] = [[], []];
    for (const road of roadsOf(grid)) (random() < carShare ? cars : free).push(road);
    if (from === to || !areConnected(free, from, to)) continue;
    const [offMm, offAngle] = [random() * spread.offMm, random() * 2 * Math.PI];
    return {
      to,
      world: {
        grid,
        robots: [{ start: `${from},${"ENWS"[below(4)]}` }],
        cars: cars.map((road) => ({ road: road.join(":") })),
      },
      seed,
      firmware: seed % 2 === 0 ? "0309" : "0328",
      speed: spread.minSpeed + random() * (spread.maxSpeed - spread.minSpeed),
      rightWheel: 1 + within(spread.mismatch),
      ahead: offMm * Math.cos(offAngle),
      left: offMm * Math.sin(offAngle),
      degrees: within(spread.offDegrees),
    };
  }
}

export function roadsOf({ columns, rows }) {
  const roads = [];
  for (let column = 0; column < columns; column++) {
    for (let row = 0; row < rows; row++) {
      if (column + 1 < columns) roads.push([`${column},${row}`, `${column + 1},${row}`]);
      if (row + 1 < rows) roads.push([`${column},${row}`, `${column},${row + 1}`]);
    }
  }
  return roads;
}

/** A flood fill, so that the planner has no say in which trips count. */
function areConnected(roads, from, to) {
  const reached = new Set([from]);
  for (const crossing of reached) {
    for (const road of roads) if (road.includes(crossing)) for (const end of road) reached.add(end);
  }
  return reached.has(to);
}
