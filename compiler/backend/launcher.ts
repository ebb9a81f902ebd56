// Puts a launcher before a large main task. Every task moves up by one, so their order in a round stays as it is.
import type { AssemblyLine } from "../bytecode/assemble.js";
import { sizeOf } from "../bytecode/encoding.js";
import type { ChunkId } from "../bytecode/image.js";
import { LAUNCHER } from "../bytecode/launcher.js";
import { TASK_COUNT } from "../bytecode/machine.js";
import type { Line } from "./code.js";
import type { Assembly } from "./short-forms.js";

/** A task or a sub, ready to be assembled. */
export interface Part extends ChunkId {
  readonly name: string;
  readonly assembly: readonly Assembly[];
}

/** A launcher is one more chunk in every download, which a main task that fits in one block does not repay. */
const LARGE_MAIN_BYTES = 200;
/** With less code than this outside the main task, nearly every edit is inside it. */
const MIN_OTHER_BYTES = 40;
/** The host keeps the last task for itself. */
const LAST_TASK = TASK_COUNT - 2;

/** The main task comes first. */
export function needsLauncher(parts: readonly (ChunkId & { readonly bytes: number })[], freeBytes: number): boolean {
  const [main, ...others] = parts;
  const otherBytes = others.reduce((sum, { bytes }) => sum + bytes, 0);
  const hasRoom =
    freeBytes >= sizeOf("startTask") && parts.every(({ kind, number }) => kind === "sub" || number < LAST_TASK);
  return hasRoom && main.bytes > LARGE_MAIN_BYTES && otherBytes >= MIN_OTHER_BYTES;
}

export function withLauncher(parts: readonly Part[]): Part[] {
  const from: Line = { op: "startTask", literals: [1], values: [], weight: 0 };
  const line: AssemblyLine = { kind: "instruction", instruction: { op: "startTask", args: from.literals } };
  const moved = parts.map((part) => ({
    ...part,
    number: part.kind === "task" ? part.number + 1 : part.number,
    assembly: part.assembly.map((it) => ({ ...it, line: renumbered(it.line) })),
  }));
  // An instruction ends at the address of the line after it.
  const end: Assembly = { line: { kind: "label", label: 1 } };
  return [{ ...LAUNCHER, assembly: [{ line, from }, end] }, ...moved];
}

function renumbered(line: AssemblyLine): AssemblyLine {
  if (line.kind !== "instruction") return line;
  const { op, args } = line.instruction;
  return op === "startTask" || op === "stopTask" ? { ...line, instruction: { op, args: [args[0] + 1] } } : line;
}
