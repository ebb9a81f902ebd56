// Debian's NQC, as an outside check.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readImage, writeImage } from "../../compiler/index.js";
import { folderWith } from "./files.js";

export const NQC_TARGETS = { rcx1: "-TRCX", rcx2: "-TRCX2" };

export function buildWithNqc(source, target) {
  const cwd = folderWith({ "main.nqc": source });
  execFileSync("nqc", [NQC_TARGETS[target], "-Omain.rcx", "main.nqc"], { cwd });
  return readImage(readFileSync(join(cwd, "main.rcx")));
}

export function listWithNqc(program) {
  const cwd = folderWith({ "main.rcx": writeImage(program) });
  return execFileSync("nqc", [NQC_TARGETS[program.target], "-L", "main.rcx"], { cwd, encoding: "utf8" });
}
