import { resolve } from "node:path";
import type { Files } from "../../common/files.js";
import { Diagnostics } from "../../compiler/diagnostics/diagnostic.js";
import { load } from "../../compiler/frontend/source/load.js";
import { type Inputs, stateOf } from "./input-states.js";

/** A compile that follows, from the same `files`, reuses this load's work. */
export function inputsOf(files: Files, file: string): Inputs {
  const inputs = new Map<string, string>();
  try {
    load(files, file, new Diagnostics(), (path) =>
      inputs.set(resolve(path), inputs.get(resolve(path)) ?? stateOf(path)),
    );
  } catch {
    // The compile meets the same error, and reports it.
  }
  return inputs;
}
