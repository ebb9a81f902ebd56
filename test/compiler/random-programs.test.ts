import { expect, test } from "vitest";
import { isFailure, trial } from "../fuzz/trial.js";
import { folderWith } from "../support/files.js";
import { describeFinding } from "../support/oracle/compare.js";

const COUNT = Number(process.env.RANDOM_PROGRAMS ?? 200);
const folder = folderWith();
const tooBig = [];

test.for(Array.from({ length: COUNT }, (_, seed) => seed))(
  "random program %i means what it means in JavaScript",
  (seed, { skip }) => {
    const { source, findings } = trial(seed, folder);
    expect(findings.filter(isFailure).map(describeFinding), source).toEqual([]);
    if (findings.length === 0) return;
    tooBig.push(seed);
    skip("the brick has no room for it");
  },
);

test("hardly any random program is too big to try", () => {
  expect(tooBig.length, `seeds ${tooBig}`).toBeLessThanOrEqual(COUNT / 50);
});
