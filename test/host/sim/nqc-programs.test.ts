// Whole programs from another compiler, whose timing on LEGO's firmware is known.
import { describe, expect, test } from "vitest";
import { buildNqcVersion, buildOurVersion, observe, pairsFor } from "../../support/pairs.js";
import { TARGETS } from "../../support/programs.js";
import { lacks } from "../../support/tools.js";

/** Milliseconds for NQC 3.1 r6's output on firmware 0309 and 0328, run on an emulated processor. */
const MEASURED = {
  proportional: { rcx1: 43.5, rcx2: 57.4 },
  crossing: { rcx1: 25.0, rcx2: 35.4 },
  smoothing: { rcx1: 71.1, rcx2: 90.3 },
  guarded: { rcx1: 20.0, rcx2: 25.8 },
  primes: { rcx1: 4412, rcx2: 6417 },
  checksum: { rcx1: 893, rcx2: 1302 },
  median: { rcx2: 813 },
};
/** A reaction is a few turns of a loop, so it depends on where in the loop each change falls. */
const REACTION_TOLERANCE_MS = 8;
const FINISH_TOLERANCE = 0.05;

describe.skipIf(lacks("nqc")).each(TARGETS)("on %s", (target) => {
  const observeNqc = (it) => observe(buildNqcVersion(it, target), it);
  const cases = pairsFor(target);

  test.each(cases.filter(({ name }) => MEASURED[name]?.[target]))(
    "NQC's $name takes as long as it does there",
    (it) => {
      const measured = MEASURED[it.name][target];
      const toleranceMs = it.speed === "finish" ? measured * FINISH_TOLERANCE : REACTION_TOLERANCE_MS;
      expect(Math.abs(observeNqc(it)[it.speed] - measured)).toBeLessThan(toleranceMs);
    },
  );

  // The robots take longer, so the targets share them. The benchmark compares each on both.
  const compared = cases.filter(({ group }, index) => !group || TARGETS[index % TARGETS.length] === target);
  test.each(compared)("our $name does what NQC's does", (it) => {
    expect(observe(buildOurVersion(it, target), it).behaviour).toEqual(observeNqc(it).behaviour);
  });
});
