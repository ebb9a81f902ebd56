import { encode, sizeOf, tryEncode } from "./encoding.js";
import { type Instruction, OPS, type OpName, type OpsWith } from "./opcodes.js";

export type AssemblyLine =
  | { readonly kind: "label"; readonly label: number }
  | { readonly kind: "instruction"; readonly instruction: Instruction }
  /** `args` leaves out the offset. The assembler picks the near or the far form. */
  | {
      readonly kind: "branch";
      readonly op: OpsWith<{ far: OpName }>;
      readonly args: readonly number[];
      readonly label: number;
    };

export interface Assembled {
  readonly code: Uint8Array;
  /** The address of each line. */
  readonly addresses: readonly number[];
}

/**
 * Relaxation: every branch starts near, and those that do not reach grow until all do. A branch never shrinks
 * again, so this ends. For code that is longer than `maxBytes` it gives only the size, as its offsets may not fit.
 */
export function assemble(lines: readonly AssemblyLine[], maxBytes: number): Assembled | { readonly size: number } {
  const far = new Set<AssemblyLine>();
  const formOf = (line: AssemblyLine & { kind: "branch" }): OpName => (far.has(line) ? OPS[line.op].far : line.op);
  for (;;) {
    const labels = new Map<number, number>();
    const addresses: number[] = [];
    let size = 0;
    for (const line of lines) {
      addresses.push(size);
      if (line.kind === "label") labels.set(line.label, size);
      else size += sizeOf(line.kind === "branch" ? formOf(line) : line.instruction.op);
    }
    if (size > maxBytes) return { size };

    const encoded = lines.map((line, index): number[] | undefined => {
      if (line.kind !== "branch") return line.kind === "label" ? [] : encode(line.instruction, addresses[index]);
      const target = labels.get(line.label);
      if (target === undefined) throw new Error(`label ${line.label} is not defined`);
      const branch = { op: formOf(line), args: [...line.args, target] };
      return far.has(line) ? encode(branch, addresses[index]) : tryEncode(branch, addresses[index]);
    });
    if (encoded.every((bytes) => bytes !== undefined)) return { code: Uint8Array.from(encoded.flat()), addresses };
    for (const [index, line] of lines.entries()) if (!encoded[index]) far.add(line);
  }
}
