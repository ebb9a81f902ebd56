// How long it takes to refuse a program that does not fit, beside the time to build the largest of its kind that does.
import { MEMORY_BYTES } from "../../compiler/bytecode/machine.js";
import { compile } from "../../compiler/index.js";
import { FAMILIES } from "../support/large-programs.js";
import { ALL_MODES, nameOfMode } from "../support/oracle/compare.js";
import { sourceFile } from "../support/programs.js";
import { note, report } from "./report.js";

const GOAL = 3;
const NO_ROOM = ["RCX4001", "RCX4004"];
/** The search ends when a size that is refused is at most this multiple of one that fits. */
const PRECISION = 1.04;
const FIRST_SIZE = 24;
/** A family may run out of variables long before it fills the memory. */
const MAX_GROWTH = 3;
/** Refused as well as the smallest that the search found, as multiples of the largest that fits. */
const EXCESSES = [1.25, 2];

interface Trial {
  readonly size: number;
  readonly fits: boolean;
  /** The bytes that it takes or would need. It is absent if the program lacks variables. */
  readonly bytes: number | undefined;
  readonly ms: number;
}

/** Aims just past the size that would fill the memory, so that two good guesses end the search. */
function nextSize(last: Trial, low: number, high: number): number {
  const full = last.bytes && last.size * Math.min(MEMORY_BYTES / last.bytes, MAX_GROWTH);
  const guess =
    full &&
    Math.round(last.fits ? Math.max(0.99 * full, low * PRECISION - 0.5) : Math.min(full, high / PRECISION + 0.5));
  if (guess && guess > low && guess < high) return guess;
  return Number.isFinite(high) ? Math.floor(Math.sqrt(low * high) + 0.5) : low + 1;
}

/** The largest trial that fits and the smallest that does not. */
function boundary(attempt: (size: number) => Trial, start: number): { largest: Trial; refused: Trial } {
  let largest: Trial | undefined;
  let refused: Trial | undefined;
  for (let size = start; ; ) {
    const trial = attempt(size);
    if (trial.fits) largest = trial;
    else refused = trial;
    if (refused?.size === 1) throw new Error("Not even the smallest program of the family fits.");
    if (largest && refused && refused.size <= Math.max(largest.size + 1, largest.size * PRECISION))
      return { largest, refused };
    size = nextSize(trial, largest?.size ?? 1, refused?.size ?? Number.POSITIVE_INFINITY);
  }
}

note("Processor time, in one warm process.");
for (const [family, sourceOf] of Object.entries(FAMILIES)) {
  let start = FIRST_SIZE;
  for (const mode of ALL_MODES) {
    const attempt = (size: number): Trial => {
      const file = sourceFile(sourceOf(size));
      const before = process.cpuUsage();
      const { program, diagnostics } = compile(file, mode);
      const { user, system } = process.cpuUsage(before);
      const other = diagnostics.find(({ code }) => !NO_ROOM.includes(code));
      if (other) throw new Error(`${size} ${family}: ${other.message}`);
      const needed = diagnostics.at(0)?.message.match(/needs at least (\d+) bytes/)?.[1];
      const bytes = program?.chunks.reduce((sum, { code }) => sum + code.length, 0) ?? (Number(needed) || undefined);
      return { size, fits: program !== undefined, bytes, ms: Math.round((user + system) / 1000) };
    };
    const { largest, refused } = boundary(attempt, start);
    start = largest.size;
    const larger = EXCESSES.map((it) => attempt(Math.ceil(it * largest.size))).filter(({ fits }) => !fits);
    const slowest = larger.reduce((a, b) => (b.ms > a.ms ? b : a), refused);
    const ratio = slowest.ms / largest.ms;
    report(
      ratio <= GOAL,
      `${family} on ${nameOfMode(mode)}: ${largest.size} fit in ${largest.ms} ms, and ${slowest.size} are refused in ` +
        `${slowest.ms} ms, ${ratio.toFixed(2)} times that (goal: at most ${GOAL})`,
    );
  }
}
