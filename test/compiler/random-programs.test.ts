import { test } from "vitest";
import { ALL_MODES, expectSameAsJs } from "../support/oracle.js";
import { randomProgram } from "../support/random-program.js";

const seeds = Array.from({ length: Number(process.env.RANDOM_PROGRAMS ?? 300) }, (_, seed) => seed);

test.each(seeds)("random program %i means what it means in JavaScript", (seed) =>
  expectSameAsJs(randomProgram(seed), [ALL_MODES[seed % ALL_MODES.length]]),
);
