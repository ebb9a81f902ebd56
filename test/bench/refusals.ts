// How long it takes to refuse a program that does not fit, beside the time to build the largest of its kind that does.
import { compile } from "../../compiler/index.js";
import { FAMILIES } from "../support/large-programs.js";
import { ALL_MODES, nameOfMode } from "../support/oracle/compare.js";
import { sourceFile } from "../support/programs.js";
import { note, report } from "./report.js";

const GOAL = 3;
const NO_ROOM = ["RCX4001", "RCX4004"];
/** The refused sizes, as multiples of the largest that fits. */
const EXCESSES = [1, 1.5, 2];

interface Trial {
  readonly size: number;
  readonly fits: boolean;
  readonly ms: number;
}

function largestThatFits(attempt: (size: number) => Trial): Trial {
  let low = attempt(8);
  let high = attempt(16);
  while (high.fits) {
    low = high;
    high = attempt(2 * high.size);
  }
  while (high.size > low.size + 1) {
    const middle = attempt((low.size + high.size) >> 1);
    if (middle.fits) low = middle;
    else high = middle;
  }
  return low;
}

note("Processor time, in one warm process.");
for (const [family, sourceOf] of Object.entries(FAMILIES)) {
  for (const mode of ALL_MODES) {
    const attempt = (size: number): Trial => {
      const file = sourceFile(sourceOf(size));
      const before = process.cpuUsage();
      const { program, diagnostics } = compile(file, mode);
      const { user, system } = process.cpuUsage(before);
      const other = diagnostics.find(({ code }) => !NO_ROOM.includes(code));
      if (other) throw new Error(`${size} ${family}: ${other.message}`);
      return { size, fits: program !== undefined, ms: Math.round((user + system) / 1000) };
    };
    const largest = largestThatFits(attempt);
    const refusals = EXCESSES.map((it) => attempt(Math.floor(it * largest.size) + 1)).filter(({ fits }) => !fits);
    const slowest = refusals.reduce((a, b) => (b.ms > a.ms ? b : a));
    const ratio = slowest.ms / largest.ms;
    report(
      ratio <= GOAL,
      `${family} on ${nameOfMode(mode)}: ${largest.size} fit in ${largest.ms} ms, and ${slowest.size} are refused in ` +
        `${slowest.ms} ms, ${ratio.toFixed(2)} times that (goal: at most ${GOAL})`,
    );
  }
}
