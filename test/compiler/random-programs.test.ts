import { expect, test } from "vitest";
import { isFailure, trial } from "../fuzz/trial.js";
import { describeFinding } from "../support/oracle/compare.js";

const COUNT = Number(process.env.RANDOM_PROGRAMS ?? 100);
/** In these, what the debugger shows at each line is compared too. */
const COUNT_WITH_VARIABLES = 6;
/** In these, the IR is verified after every pass. */
const COUNT_VERIFIED = 40;
const refused = [];
const runs = { toTheEnd: 0, toAWrap: 0 };

test.for(Array.from({ length: COUNT }, (_, seed) => seed))(
  "random program %i means what it means in JavaScript",
  (seed, { skip }) => {
    const checks = { checksVariables: seed < COUNT_WITH_VARIABLES, verifiesIr: seed < COUNT_VERIFIED };
    const { source, findings, toTheEnd, toAWrap } = trial(seed, checks);
    expect(findings.filter(isFailure).map(describeFinding), source).toEqual([]);
    runs.toTheEnd += toTheEnd;
    runs.toAWrap += toAWrap;
    if (findings.length === 0) return;
    refused.push(seed);
    skip(findings[0].kind);
  },
);

test("hardly any random program is refused, or is let off by a wrap", () => {
  expect(refused.length, `seeds ${refused}`).toBeLessThanOrEqual(COUNT / 40);
  expect(runs.toAWrap).toBeLessThanOrEqual(runs.toTheEnd / 50);
});
