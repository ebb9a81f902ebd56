import { type DisassembledLine, disassemble, hex } from "./disassemble.js";
import { fileNamer, filesOf } from "./file-names.js";
import type { Namer } from "./format.js";
import { type Chunk, type ImageSymbol, isSameChunk, storedName } from "./image.js";
import { type Duration, loopTimes } from "./loop-times.js";
import { MEMORY_BYTES } from "./machine.js";
import { type Program, type SourceMapEntry, sizeOfProgram } from "./program.js";

/** A variable may have many names in turn, and an image does not say where each holds. More than this are left out. */
const MAX_NAMES = 3;

/** The bytecode, with the time of each loop, and each source line above the instructions that it became. */
export function listing(program: Program): string {
  // Finding the loops of a larger image could take minutes.
  const fits = sizeOfProgram(program) <= MEMORY_BYTES;
  const sections = program.chunks.map((chunk) => section(program, chunk, fits ? loopTimes(program, chunk) : new Map()));
  if (!fits) sections.push([`; Loops are not timed, as a brick holds only ${MEMORY_BYTES} bytes.`]);
  return sections.map((lines) => lines.map(printable).join("\n")).join("\n\n");
}

export interface ListedChunk {
  readonly title: string;
  readonly instructions: readonly (DisassembledLine & { readonly entry?: SourceMapEntry })[];
}

/** A chunk's instructions, with the names that hold at each. */
export function listChunk({ sourceMap, symbols }: Program, { kind, number, code }: Chunk): ListedChunk {
  const fromSymbols = namerOf(symbols);
  const own = sourceMap.filter(({ chunk }) => isSameChunk(chunk, { kind, number }));
  const entries = new Map(own.map((entry) => [entry.address, entry]));
  const hasSource = sourceMap.length > 0;
  const namerAt =
    (address: number): Namer =>
    (kind, number) =>
      kind === "variable" && hasSource ? entries.get(address)?.variables[number] : fromSymbols(kind, number);
  return {
    title: `${kind} ${number} ${fromSymbols(kind, number) ?? ""}`.trimEnd(),
    instructions: disassemble(code, namerAt).map((line) => ({ ...line, entry: entries.get(line.address) })),
  };
}

function section(program: Program, chunk: Chunk, loops: ReadonlyMap<number, Duration>): string[] {
  const { title, instructions } = listChunk(program, chunk);
  const hasSource = program.sourceMap.length > 0;
  const nameOfFile = fileNamer(filesOf(program));
  const lines = [`${title}: ${chunk.code.length} bytes`];
  let shown = "";
  for (const { address, bytes, text, entry } of instructions) {
    const origin = entry?.origin;
    const heading = origin ? `${nameOfFile(origin.file)}:${origin.line}  ${origin.text}` : "set-up";
    if (hasSource && heading !== shown) lines.push(`  ; ${heading}`);
    shown = heading;
    // Another compiler's loop may begin inside what looks like an instruction.
    for (let start = address; start < address + bytes.length; start++) {
      const turn = loops.get(start);
      if (turn) lines.push(`  ; loop @${start}: ${describeTurn(turn)}`);
    }
    lines.push(
      `${String(address).padStart(6)}  ${hex(bytes).padEnd(24)} ${text}${entry?.note ? `  ; ${entry.note}` : ""}`,
    );
  }
  return lines;
}

function namerOf(symbols: readonly ImageSymbol[]): Namer {
  const names = new Map<string, Set<string>>();
  for (const { kind, number, name } of symbols) {
    if (name) names.set(kind + number, (names.get(kind + number) ?? new Set<string>()).add(name));
  }
  return (kind, number) => {
    const all = names.get(kind + number);
    return all && all.size <= MAX_NAMES ? [...all].join("/") : undefined;
  };
}

function describeTurn({ leastMs, mostMs, innerLoop, varyingWait }: Duration): string {
  const range = [...new Set([leastMs, mostMs].map((ms) => ms.toFixed(1)))].join(" to ");
  const extras = [innerLoop && "the turns of an inner loop", varyingWait && "a wait that varies"].filter(Boolean);
  return `${range} ms a turn${extras.length > 0 ? `, plus ${extras.join(" and ")}` : ""}`;
}

/** Names and source lines come from files, and must not steer the terminal or forge a line. */
export function printable(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, storedName);
}
