// The size and speed of our code beside NQC's, with both run on the virtual brick.
import { isDeepStrictEqual } from "node:util";
import { seededRandom } from "../../common/random.js";
import { sizeOfProgram } from "../../compiler/bytecode/program.js";
import { bytesUndoingOverrides } from "../support/overrides.js";
import { buildNqcVersion, buildOurVersion, meanOf, observe, pairsFor } from "../support/pairs.js";
import { TARGETS } from "../support/programs.js";
import { isInstalled } from "../support/tools.js";
import { note, report } from "./report.js";

/** As ratios to NQC, for the geometric mean of each group of pairs. */
const MEAN_GOALS = { routines: { size: 0.7, time: 0.75 }, robots: { size: 0.85 } };
/** A robot's response is only a few rounds, so a call and its parameters show in it. It has no goal. */
const WORST_TIME = { finish: 1, reaction: 1, response: Number.POSITIVE_INFINITY };
/** A reaction depends on where in its loop a change falls, so each change comes at this many moments. */
const PHASES = 200;
const MAX_DELAY_MS = 100;

function timeOf(program, pair) {
  if (!pair.changes) return observe(program, pair)[pair.speed];
  const random = seededRandom(1);
  const delayed = () => pair.changes.map((change) => ({ ...change, atMs: change.atMs + random() * MAX_DELAY_MS }));
  return meanOf(Array.from({ length: PHASES }, () => observe(program, { ...pair, changes: delayed() })[pair.speed]));
}

function measure(program, pair) {
  // NQC's programs do not undo an earlier one's output limits and muting, so the bytes for that are counted apart.
  const apart = bytesUndoingOverrides(program);
  const { behaviour } = observe(program, pair);
  return { bytes: sizeOfProgram(program) - apart, apart, ms: pair.speed && timeOf(program, pair), behaviour };
}

const row = (name, ...cells) => name.padEnd(13) + cells.map((cell) => String(cell).padStart(9)).join("");

/** Prints the pair's row, and gives its ratios. Nothing if the two versions cannot be compared. */
function compare(pair, target) {
  const theirs = measure(buildNqcVersion(pair, target), pair);
  let program: ReturnType<typeof buildOurVersion>;
  try {
    program = buildOurVersion(pair, target);
  } catch (error) {
    return report(false, `${row(pair.name)}does not compile: ${error.message.split("\n")[0]}`);
  }
  const ours = measure(program, pair);
  const differing = Object.keys(ours.behaviour).filter(
    (part) => !isDeepStrictEqual(ours.behaviour[part], theirs.behaviour[part]),
  );
  if (differing.length > 0) return report(false, `${row(pair.name)}differs from NQC's in its ${differing.join(", ")}`);

  const size = ours.bytes / theirs.bytes;
  const time = pair.speed ? ours.ms / theirs.ms : undefined;
  const timeCells = pair.speed ? [ours.ms.toFixed(1), theirs.ms.toFixed(1), time.toFixed(3), pair.speed] : [];
  const met = size <= 1 && (!pair.speed || time <= WORST_TIME[pair.speed]);
  report(met, row(pair.name, ours.bytes, ours.apart, theirs.bytes, size.toFixed(3), ...timeCells));
  return { size, time };
}

function summarise(results, quantity, what, goal) {
  const ratios = results.map((result) => result?.[quantity]).filter((ratio) => ratio !== undefined);
  const mean = Math.exp(meanOf(ratios.map(Math.log)));
  const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
  const text = `${quantity} of ${what}: ${mean.toFixed(3)} of NQC's, the geometric mean of ${ratios.length} from ${range}`;
  if (goal) report(mean <= goal && results.every(Boolean), `${text} (goal: at most ${goal})`);
  else note(text);
}

function benchmark(target) {
  note(row(target, "bytes", "apart", "NQC's", "ratio", "ms", "NQC's", "ratio"));
  const pairs = pairsFor(target);
  const results = pairs.map((pair) => compare(pair, target));
  for (const quantity of ["size", "time"]) {
    for (const [name, goals] of Object.entries(MEAN_GOALS)) {
      const members = results.filter((_, index) => (pairs[index].group ?? "routines") === name);
      summarise(members, quantity, `the ${name} on ${target}`, goals[quantity]);
    }
    summarise(results, quantity, `all on ${target}`);
  }
}

if (isInstalled("nqc")) for (const target of TARGETS) benchmark(target);
else report(false, "nqc is not installed, so there is nothing to compare with. On Debian: apt install nqc");
