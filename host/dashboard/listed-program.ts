// A program as the page shows it: its source files, and its instructions in one list.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { decodeText } from "../../common/decode-text.js";
import { hex } from "../../compiler/bytecode/disassemble.js";
import { fileNamer, filesOf } from "../../compiler/bytecode/file-names.js";
import type { Chunk } from "../../compiler/bytecode/image.js";
import { listChunk } from "../../compiler/bytecode/listing.js";
import { originsOf } from "../../compiler/bytecode/origins.js";
import { type SourceMapEntry, sizeOfProgram, type WatchableProgram } from "../../compiler/bytecode/program.js";
import type { ProgramView } from "./protocol.js";

export interface ListedProgram {
  readonly program: WatchableProgram;
  readonly view: ProgramView;
  /** In the order of the view's instructions. */
  readonly places: readonly { readonly chunk: Chunk; readonly address: number; readonly entry?: SourceMapEntry }[];
}

/** Call it right after the build, while the files are as they were compiled. */
export function listProgram(program: WatchableProgram, file: string, isDebug: boolean): ListedProgram {
  const paths = filesOf(program).sort((a, b) => Number(b === file) - Number(a === file) || a.localeCompare(b));
  const listed = program.chunks.flatMap((chunk) => {
    const { title, instructions } = listChunk(program, chunk);
    return instructions.map((it, index) => ({ ...it, chunk, title: index === 0 ? title : undefined }));
  });
  const instructions = listed.map(({ title, address, bytes, text, entry = {} }) => ({
    title,
    address,
    bytes: hex(bytes),
    text,
    lines: originsOf<{ readonly file: string; readonly line: number }>(entry).map(
      (origin) => `${paths.indexOf(origin.file)}:${origin.line}`,
    ),
  }));
  const [files, { debugWarning }] = [readAll(paths), program];
  const view = { name: basename(file), bytes: sizeOfProgram(program), isDebug, debugWarning, files, instructions };
  return { program, view, places: listed };
}

/** A host controller has source, and no bytecode. */
export function listController(entry: string, modules: readonly string[]): ListedProgram {
  const files = readAll(modules);
  return {
    program: { target: "rcx2", chunks: [], symbols: [], shared: [], sourceMap: [] },
    view: { name: basename(entry), bytes: 0, isDebug: false, isOnHost: true, files, instructions: [] },
    places: [],
  };
}

function readAll(paths: readonly string[]): ProgramView["files"] {
  const nameOf = fileNamer(paths);
  return paths.map((path) => ({ name: nameOf(path), lines: linesOf(path) }));
}

function linesOf(path: string): string[] {
  try {
    return decodeText(readFileSync(path))
      .trimEnd()
      .split(/\r\n|[\r\n\u2028\u2029]/);
  } catch {
    return ["// This file can no longer be read."];
  }
}
