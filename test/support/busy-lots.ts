// Seeded lots whose cars come and go.
import { seededRandom } from "../../common/random.js";
import { roadsOf } from "./random-trip.js";

const RIDES = 5;
const BUSY_SHARE = 0.5;
/** Random traffic is drawn for this long, which no shift outlasts. */
const HORIZON_SECONDS = 3000;

function diceOf(seed) {
  const random = seededRandom(seed);
  const between = (least, most) => least + random() * (most - least);
  return { random, between, below: (count) => Math.floor(random() * count) };
}

const tenths = (seconds) => Math.round(10 * seconds) / 10;

/** A car that stands for `stay` of every `period` seconds, and is `phase` into that at the start. */
function periodicCar(road, period, stay, phase, shade) {
  const every = tenths(period);
  const from = tenths(every - phase);
  const first = phase + 0.1 < stay ? [{ road, until: tenths(stay - phase), shade }] : [];
  return [...first, { road, from, until: tenths(from + stay), every, shade }];
}

/** Stays and gaps of exponential lengths with these means, so that the past tells nothing of the future. */
function randomCars(road, meanStay, meanGap, { random }, shade) {
  const draw = (mean) => 1 - (mean - 1) * Math.log(1 - random());
  const cars = [];
  for (let from = random() < meanStay / (meanStay + meanGap) ? 0 : draw(meanGap); from < HORIZON_SECONDS; ) {
    const until = from + draw(meanStay);
    cars.push({ road, from: tenths(from), until: tenths(until), shade });
    from = until + draw(meanGap);
  }
  return cars;
}

/** A shift of rides in a lot under one camera. Both kinds of `traffic`, "periodic" and "random", are equally heavy. */
export function busyLot(seed, traffic) {
  const dice = diceOf(seed);
  const { random, between, below } = dice;
  const grid = { columns: 4 + below(2), rows: 3 + below(2) };
  const rides = [];
  while (rides.length < RIDES) {
    const [from, to] = [0, 1].map(() => [below(grid.columns), below(grid.rows)]);
    if (Math.abs(from[0] - to[0]) + Math.abs(from[1] - to[1]) >= 3)
      rides.push({ from: `${from}`, to: `${to}`, boarding: 2 });
  }
  const cars = roadsOf(grid)
    .filter(() => random() < BUSY_SHARE)
    .flatMap((ends) => {
      const [road, period, shade] = [ends.join(":"), between(15, 40), random() < 0.5 ? "light" : "dark"];
      const stay = period * between(0.3, 0.6);
      return traffic === "periodic"
        ? periodicCar(road, period, stay, random() * period, shade)
        : randomCars(road, stay, period - stay, dice, shade);
    });
  return { grid, cars, rides, cameras: [{ source: "sim" }] };
}

/**
 * From the middle of the west side to the middle of the east, round the south or the north of a ring. Each way has a
 * road that is blocked while the other's is free, and each turn is over before the robot can get from one to the other.
 */
export function lotOfTwoWays(seed) {
  const { between, below, random } = diceOf(seed);
  const grid = { columns: 4 + below(2), rows: 3 };
  const last = grid.columns - 1;
  const isOnRing = ([a, b]) =>
    [/^0,/, new RegExp(`^${last},`), /,0$/, /,2$/].some((side) => side.test(a) && side.test(b));
  const [south, north] = [0, 2].map((row) => `${last - 1},${row}:${last},${row}`);
  const period = tenths(between(8, 30));
  const [stay, phase] = [tenths(period * between(0.4, 0.6)), random() * period];
  return {
    to: `${last},1`,
    world: {
      grid,
      missing: roadsOf(grid)
        .filter((ends) => !isOnRing(ends))
        .map((ends) => ends.join(":")),
      robots: [{ start: "0,1,E" }],
      cars: [
        ...periodicCar(south, period, stay, phase, "light"),
        ...periodicCar(north, period, period - stay, (phase + period - stay) % period, "dark"),
      ],
      cameras: [{ source: "sim" }],
    },
  };
}
