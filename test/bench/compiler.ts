// The size and speed of our code beside NQC's, with both run on the virtual brick.
import { isDeepStrictEqual } from "node:util";
import { sizeOfProgram } from "../../compiler/bytecode/program.js";
import { bytesUndoingOverrides } from "../support/overrides.js";
import { buildNqcVersion, buildOurVersion, observe, pairsFor } from "../support/pairs.js";
import { TARGETS } from "../support/programs.js";
import { isInstalled } from "../support/tools.js";
import { note, report } from "./report.js";

/** As ratios to NQC. A reaction time scatters by a tenth, with where in its loop each change falls. */
const MEAN_GOALS = { size: 0.7, time: 0.75 };
const WORST_TIME = { finish: 1, reaction: 1.1 };

function measure(program, pair) {
  const observed = observe(program, pair);
  // NQC's programs do not undo an earlier one's output limits and muting, so the bytes for that are counted apart.
  const apart = bytesUndoingOverrides(program);
  return { bytes: sizeOfProgram(program) - apart, apart, ms: observed[pair.speed], behaviour: observed.behaviour };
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

function benchmark(target) {
  note(row(target, "bytes", "apart", "NQC's", "ratio", "ms", "NQC's", "ratio"));
  const results = pairsFor(target).map((pair) => compare(pair, target));
  for (const [quantity, goal] of Object.entries(MEAN_GOALS)) {
    const ratios = results.map((result) => result?.[quantity]).filter((ratio) => ratio !== undefined);
    const mean = ratios.reduce((product, ratio) => product * ratio, 1) ** (1 / ratios.length);
    report(
      mean <= goal && results.every(Boolean),
      `${quantity} on ${target}: ${mean.toFixed(3)} of NQC's, the geometric mean of ${ratios.length} (goal: at most ${goal})`,
    );
  }
}

if (isInstalled("nqc")) for (const target of TARGETS) benchmark(target);
else report(false, "nqc is not installed, so there is nothing to compare with. On Debian: apt install nqc");
