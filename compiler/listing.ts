import { basename } from "node:path";
import { disassemble, hex } from "./bytecode/disassemble.js";
import type { Program } from "./program.js";

/** The bytecode, with each source line above the instructions that it became. */
export function listing(program: Program): string {
  const sections = program.chunks.map(({ kind, number, code }) => {
    const name = program.symbols.find((symbol) => symbol.kind === kind && symbol.number === number)?.name ?? "";
    const own = program.sourceMap.filter(({ chunk }) => chunk.kind === kind && chunk.number === number);
    const entries = new Map(own.map((entry) => [entry.address, entry]));
    const lines = [`${kind} ${number} ${name}: ${code.length} bytes`];
    let shown = "";
    for (const { address, bytes, text } of disassemble(code, (variable, at) => entries.get(at)?.variables[variable])) {
      const origin = entries.get(address)?.origin;
      const heading = origin ? `${basename(origin.file)}:${origin.line}  ${origin.text}` : "set-up";
      if (heading !== shown) lines.push(`  ; ${heading}`);
      shown = heading;
      lines.push(`${String(address).padStart(6)}  ${hex(bytes).padEnd(24)} ${text}`);
    }
    return lines.join("\n");
  });
  return sections.join("\n\n");
}
