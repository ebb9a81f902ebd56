import { sizeOf } from "../../compiler/bytecode/encoding.js";
import { undoingAtStart } from "../../compiler/bytecode/overrides.js";

/** How many of a program's bytes undo overrides at its start. */
export function bytesUndoingOverrides(program) {
  return undoingAtStart(program).reduce((bytes, { op }) => bytes + sizeOf(op), 0);
}
