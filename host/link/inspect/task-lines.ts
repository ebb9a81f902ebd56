// From the address of a task's next instruction to its line in the source.

import { branchTargets, decode } from "../../../compiler/bytecode/encoding.js";
import { isSameChunk } from "../../../compiler/bytecode/image.js";
import { isLauncher } from "../../../compiler/bytecode/launcher.js";
import { originsOf } from "../../../compiler/bytecode/origins.js";
import type { Program, SourceLine } from "../../../compiler/bytecode/program.js";
import type { StoredSlot } from "../memory-map.js";
import type { CodeLocation } from "./variable-values.js";

export interface TaskLine {
  readonly task: number;
  readonly name: string;
  /** Absent for a task that is not in the program's code, or is in its set-up. */
  readonly file?: string;
  readonly line?: number;
  readonly text?: string;
  /** The other lines of that file that it may be on instead. */
  readonly orLines?: readonly number[];
  /** The same for the program's other files. */
  readonly orElsewhere?: readonly Pick<SourceLine, "file" | "line">[];
}

/** Nothing if the task is not in the program's code. */
export function positionIn({ chunks }: StoredSlot, task: number, address: number): CodeLocation | undefined {
  // Past a task's last instruction lies the next task's first, and past a sub's its return.
  const chunk = chunks.find(
    (it) => (it.kind === "sub" || it.number === task) && address >= it.address && address <= it.address + it.length,
  );
  return chunk && { chunk, address: address - chunk.address };
}

/** `positions` are by task. */
export function taskLines(program: Program, positions: readonly (CodeLocation | undefined)[]): TaskLine[] {
  return program.symbols
    .filter(({ kind, number }) => kind === "task" && !isLauncher(program, { kind, number }))
    .map(({ number: task, name }) => {
      const position = positions.at(task);
      return { task, name, ...(position && lineAt(program, position)) };
    });
}

function lineAt(program: Program, { chunk, address }: CodeLocation): Omit<TaskLine, "task" | "name"> {
  const code = program.chunks.find((it) => isSameChunk(it, chunk))?.code ?? [];
  const entries = program.sourceMap.filter((entry) => isSameChunk(entry.chunk, chunk));
  const next = entries.find((entry) => entry.address === address);
  const previous = entries.findLast((entry) => entry.address < address);
  const isJumpedTo = entries.some((entry) => {
    const decoded = decode(code, entry.address);
    return decoded && branchTargets(decoded).includes(address);
  });
  // A waiting task already points at the next instruction. So a task found there is in the wait, unless it jumped there.
  const followsWait = previous !== undefined && decode(code, previous.address)?.op === "wait";
  const possible = followsWait ? [previous, isJumpedTo ? next : undefined] : [next ?? previous];
  const origins = possible.flatMap((entry) => (entry ? originsOf(entry) : []));
  const [first, ...others] = new Map(origins.map((it) => [`${it.file}:${it.line}`, it])).values();
  const orLines = others.filter(({ file }) => file === first.file).map(({ line }) => line);
  const orElsewhere = others.filter(({ file }) => file !== first.file).map(({ file, line }) => ({ file, line }));
  return { ...first, ...(orLines.length > 0 && { orLines }), ...(orElsewhere.length > 0 && { orElsewhere }) };
}
