// The keys of a world for rides and cars that arrive at random.
import * as z from "zod/mini";
import { between, howMany, listOf, MAX_SECONDS, part, quotedText, refusing } from "./parts.js";

/** The first comes at the start, and the others in a Poisson process. */
export interface RandomArrivals {
  readonly count: number;
  /** The mean seconds from one to the next. By default 0, so that all are there from the start. */
  readonly meanGap?: number;
}

export interface RandomRides extends RandomArrivals {
  /** The crossings or places at which they begin and end. By default all that a robot can reach and leave again. */
  readonly between?: readonly string[];
  /** The seconds that a robot stands at each end, by default 5. */
  readonly boarding?: number;
}

export interface RandomCars extends RandomArrivals {
  /** The seconds for which each stands on its road, or the range from which the seed picks them. By default 30. */
  readonly stay?: number | readonly [least: number, most: number];
}

/** The seed picks them, and they are added to the listed `rides` and `cars`. */
export interface WorldArrivals {
  readonly randomRides?: RandomRides;
  readonly randomCars?: RandomCars;
}

const MAX_RIDES = 10_000;
const MAX_CARS = 1000;

export const boarding: z.ZodMiniNumber<number> = between("A time for boarding", 0, 600, " seconds");
const meanGap = z.optional(between("A mean gap", 0, MAX_SECONDS, " seconds"));
const stay = between("A stay", 1, MAX_SECONDS, " seconds");
const withinADay = z.refine<RandomArrivals>(
  ({ count, meanGap = 0 }) => (count - 1) * meanGap <= MAX_SECONDS,
  "These would take more than a day to arrive. Lower count or meanGap.",
);

export const ARRIVAL_KEYS = {
  randomRides: part("randomRides", {
    count: howMany("A count of rides", MAX_RIDES),
    meanGap,
    between: z.optional(listOf("The ends of random rides", quotedText("An end of random rides", "3,2"))),
    boarding: z.optional(boarding),
  }).check(withinADay),
  randomCars: part("randomCars", {
    count: howMany("A count of cars", MAX_CARS),
    meanGap,
    stay: z.optional(
      z.union(
        [
          stay,
          z
            .tuple([stay, stay])
            .check(z.refine(([least, most]) => least <= most, "A range begins with its least value. Swap the two.")),
        ],
        refusing("A stay", `Use 1 to ${MAX_SECONDS} seconds, or a range such as [20, 60].`),
      ),
    ),
  }).check(withinADay),
};
