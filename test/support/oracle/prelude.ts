// What stands before a snippet. It has no line break, so that the snippet keeps its line numbers.
import * as api from "../../../robot/index.js";

export const IMPORTS = `import { ${Object.keys(api).join(", ")} } from "rcxc/robot"; `;

/** `opaque(n)` is `n`, in a way that the compiler cannot see through. Two tasks must not be in it at once. */
const PRELUDE = [
  "const theLog = datalog(50); const cell = shared(0);",
  "function log(value: number | boolean): void { theLog.add(+value); }",
  "function opaque(value: number): number { cell.set(value); return cell.get(); } ",
].join(" ");

export const wholeProgram = (source) => IMPORTS + PRELUDE + source;
