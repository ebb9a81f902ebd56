// What stands before a snippet. It has no line break, so that the snippet keeps its line numbers.
import * as api from "../../../robot/index.js";

const importOf = (names) => `import { ${names.join(", ")} } from "rcxc/robot"; `;

export const IMPORTS = importOf(Object.keys(api));

/** `opaque(n)` is `n`, in a way that the compiler cannot see through. Two tasks must not be in it at once. */
const PRELUDE = [
  "const theLog = datalog(50); const cell = shared(0);",
  "function log(value: number | boolean): void { theLog.add(+value); }",
  "function opaque(value: number): number { cell.set(value); return cell.get(); } ",
].join(" ");

/** For a fraction that JavaScript does not hold exactly: the brick may log 1 more or less than Node. */
const LOG_NEAR = "function logNear(value: number): void { theLog.add(value); } ";

/** Imports only what the snippet mentions, which is quicker to check. */
export function wholeProgram(source) {
  const words = new Set((PRELUDE + source).match(/\w+/g));
  return (
    importOf(Object.keys(api).filter((name) => words.has(name))) +
    PRELUDE +
    (words.has("logNear") ? LOG_NEAR : "") +
    source
  );
}
