// The program of each seed.
import { TARGETS } from "../../compiler/bytecode/machine.js";
import { wholeProgram } from "../support/oracle/prelude.js";
import { randomNumberProgram } from "../support/random-numbers.js";
import { randomProgram, unlikeTypeArguments } from "../support/random-program.js";

/** One program in this many is arithmetic alone. It is odd, so that these meet every mode. */
const ARITHMETIC_PERIOD = 11;

/** As a snippet for the oracle, whose own logs take the place of the program's. */
function arithmeticProgram(seed) {
  const { source, tolerances } = randomNumberProgram(seed);
  let logs = 0;
  const snippet = unlikeTypeArguments(source)
    .replace(/^const log = .*/, "")
    // TypeScript refuses to compare two different literals.
    .replace(/ [!=]== /g, " + 0$&")
    .replaceAll("log.add(", () => (tolerances[logs++] > 0 ? "logNear(" : "log("));
  return { source: snippet, files: {}, targets: TARGETS, hasInexactVariables: true };
}

/** Gives what `randomProgram` does, and the `text` of the main file. */
export function programOf(seed) {
  const program = (seed + 1) % ARITHMETIC_PERIOD === 0 ? arithmeticProgram(seed) : randomProgram(seed);
  return { ...program, text: wholeProgram(program.source) };
}
