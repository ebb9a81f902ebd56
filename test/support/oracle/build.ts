// Compiles a snippet in memory. One set of files serves all, so that the API is parsed once.
import { readFileSync } from "node:fs";
import { MemoryFiles } from "../../../common/memory-files.js";
import { compileProgram } from "../../../compiler/compile.js";
import { packageFile } from "../../../host/node/disk.js";
import { MAIN } from "./in-node.js";

export const memory = new MemoryFiles();
memory.write("/rcxc/robot/index.ts", readFileSync(packageFile("robot", "index.ts")));

/** `files` has the text of the main file and of those that it imports, by name. */
export function compileFiles(files, mode) {
  for (const [name, text] of Object.entries(files)) memory.write(name, text);
  return compileProgram(memory, MAIN, mode);
}
