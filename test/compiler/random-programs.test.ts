import { expect, test } from "vitest";
import { isFailure, trial } from "../fuzz/trial.js";
import { folderWith } from "../support/files.js";
import { describeFinding } from "../support/oracle/compare.js";

const COUNT = Number(process.env.RANDOM_PROGRAMS ?? 200);
/** In these, what the debugger shows at each line is compared too. The fuzzer does that for all. */
const COUNT_WITH_VARIABLES = 6;
/** In these, the IR is verified after every pass. The fuzzer does that for all. */
const COUNT_VERIFIED = 40;
const folder = folderWith();
const tooBig = [];

test.for(Array.from({ length: COUNT }, (_, seed) => seed))(
  "random program %i means what it means in JavaScript",
  (seed, { skip }) => {
    const { source, findings } = trial(seed, folder, false, seed < COUNT_WITH_VARIABLES, seed < COUNT_VERIFIED);
    expect(findings.filter(isFailure).map(describeFinding), source).toEqual([]);
    if (findings.length === 0) return;
    tooBig.push(seed);
    skip("the brick has no room for it");
  },
);

test("hardly any random program is too big to try", () => {
  expect(tooBig.length, `seeds ${tooBig}`).toBeLessThanOrEqual(COUNT / 50);
});
