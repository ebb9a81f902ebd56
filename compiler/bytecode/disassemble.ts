import { decode, lengthOf } from "./encoding.js";
import { formatInstruction, type Namer } from "./format.js";
import type { Chunk, ImageSymbol } from "./image.js";
import { GLOBAL_COUNT } from "./machine.js";
import { type Instruction, opNamed } from "./opcodes.js";

export interface DisassembledLine {
  readonly address: number;
  readonly bytes: Uint8Array;
  readonly text: string;
}

export function hex(bytes: Iterable<number>): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
}

/** `namerAt` gives the names that hold at an address. */
export function disassemble(code: Uint8Array, namerAt?: (address: number) => Namer): DisassembledLine[] {
  const lines: DisassembledLine[] = [];
  for (let address = 0; address < code.length; address += lengthOf(code[address])) {
    const end = address + lengthOf(code[address]);
    const decoded = decode(code, address);
    const text = decoded
      ? formatInstruction(decoded, namerAt?.(address) ?? (() => undefined))
      : `${opNamed(code[address]) ?? "unknown"}${end > code.length ? " (cut short)" : ""}`;
    lines.push({ address, bytes: code.slice(address, end), text });
  }
  return lines;
}

/** Those that are known and whole. */
export function instructionsIn(code: Uint8Array): Instruction[] {
  const instructions: (Instruction | undefined)[] = [];
  for (let address = 0; address < code.length; address += lengthOf(code[address]))
    instructions.push(decode(code, address));
  return instructions.filter((it) => it !== undefined);
}

/** How many of the 32 global variables the code mentions, or the symbols: an array may be reached only indirectly. */
export function globalsUsed(chunks: readonly Chunk[], symbols: readonly ImageSymbol[] = []): number {
  const used = new Set<number>();
  const note: Namer = (kind, number) => {
    if (kind === "variable" && number < GLOBAL_COUNT) used.add(number);
    return undefined;
  };
  for (const { code } of chunks) disassemble(code, () => note);
  for (const { kind, number } of symbols) note(kind, number);
  return used.size;
}
