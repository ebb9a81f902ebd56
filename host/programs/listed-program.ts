// A program as a debugger shows it: its source files, and its instructions in one list.

import { basename } from "pathe";
import { decodeText } from "../../common/decode-text.js";
import type { Files } from "../../common/files.js";
import { memoised } from "../../common/memoise.js";
import { hex } from "../../compiler/bytecode/disassemble.js";
import { fileNamer, filesOf } from "../../compiler/bytecode/file-names.js";
import type { Chunk } from "../../compiler/bytecode/image.js";
import { listChunk } from "../../compiler/bytecode/listing.js";
import { originsOf } from "../../compiler/bytecode/origins.js";
import { type SourceMapEntry, sizeOfProgram, type WatchableProgram } from "../../compiler/bytecode/program.js";

const LIBRARY: readonly string[] = ["kit/", "kit.ts", "agv-protocol.ts"];

interface ListedInstruction {
  /** Of the task or sub that it begins. */
  readonly title?: string;
  readonly address: number;
  readonly bytes: string;
  readonly text: string;
  /** Each as `file:line`, with the file's index. */
  readonly lines: readonly string[];
}

export interface ProgramListing {
  readonly name: string;
  readonly bytes: number;
  readonly isDebug: boolean;
  /** Why the debug build shows less than usual. */
  readonly debugWarning?: string;
  /** It is a host controller, and the robot has no brick. */
  readonly isOnHost?: boolean;
  readonly files: readonly { readonly path: string; readonly name: string; readonly lines: readonly string[] }[];
  readonly instructions: readonly ListedInstruction[];
}

export interface ListedProgram {
  readonly program: WatchableProgram;
  readonly listing: ProgramListing;
  /** Whether a source file is part of what programs import from rcxc, such as the kit. */
  isLibrary(path: string): boolean;
  /** In the order of the listing's instructions. */
  readonly places: readonly { readonly chunk: Chunk; readonly address: number; readonly entry?: SourceMapEntry }[];
}

/** Call it right after the build, while the files are as they were compiled. */
export function listProgram(files: Files, program: WatchableProgram, file: string, isDebug: boolean): ListedProgram {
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
  const { debugWarning } = program;
  const summary = { name: basename(file), bytes: sizeOfProgram(program), isDebug, debugWarning };
  const library = LIBRARY.map((name) => files.packageFile("robot", name));
  const isLibrary = memoised((path: string) => library.some((start) => files.absolute(path).startsWith(start)));
  return {
    program,
    listing: { ...summary, files: readSources(files, paths), instructions },
    isLibrary,
    places: listed,
  };
}

/** For what has source and no bytecode: a host controller, or a program that does not compile. */
export function listSource(
  name: string,
  files: ProgramListing["files"],
  isOnHost: boolean | undefined,
  isDebug: boolean = false,
): ListedProgram {
  return {
    program: { target: "rcx2", chunks: [], symbols: [], shared: [], sourceMap: [] },
    listing: { name: basename(name), bytes: 0, isDebug, isOnHost, files, instructions: [] },
    isLibrary: () => false,
    places: [],
  };
}

export function readSources(files: Files, paths: readonly string[]): ProgramListing["files"] {
  const nameOf = fileNamer(paths);
  return paths.map((path) => ({ path: files.shortPath(path), name: nameOf(path), lines: linesOf(files, path) }));
}

function linesOf(files: Files, path: string): string[] {
  try {
    return decodeText(files.read(path))
      .trimEnd()
      .split(/\r\n|[\r\n\u2028\u2029]/);
  } catch {
    return ["// This file can no longer be read."];
  }
}
