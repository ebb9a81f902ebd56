import { decode, isBranch, lengthOf } from "./encoding.js";
import type { Chunk } from "./image.js";
import { GLOBAL_COUNT, nameOf, Source, TestRelation } from "./machine.js";
import { type Instruction, specOf } from "./opcodes.js";

export interface DisassembledLine {
  readonly address: number;
  readonly bytes: Uint8Array;
  readonly text: string;
}

type VariableNamer = (variable: number, address: number) => string | undefined;

export function hex(bytes: Iterable<number>): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
}

export function disassemble(code: Uint8Array, nameVariable?: VariableNamer): DisassembledLine[] {
  const lines: DisassembledLine[] = [];
  for (let address = 0; address < code.length; address += lengthOf(code[address])) {
    const decoded = decode(code, address);
    const text = decoded ? formatInstruction(decoded, (variable) => nameVariable?.(variable, address)) : "unknown";
    lines.push({ address, bytes: code.slice(address, address + lengthOf(code[address])), text });
  }
  return lines;
}

/** How many of the 32 global variables the code mentions. */
export function globalsUsed(chunks: readonly Chunk[]): number {
  const mentioned = new Set<number>();
  for (const { code } of chunks) disassemble(code, (variable) => void mentioned.add(variable));
  return [...mentioned].filter((variable) => variable < GLOBAL_COUNT).length;
}

function formatInstruction({ op, args }: Instruction, nameVariable?: (variable: number) => string | undefined): string {
  const value = (source: number, argument: number): string => {
    if (source === Source.constant) return String(argument);
    if (source === Source.variable) return `${nameVariable?.(argument) ?? "var"}[${argument}]`;
    return `${nameOf(Source, source)}(${argument})`;
  };
  if (op === "test" || op === "testFar") {
    const [first, secondSource, firstArgument, secondArgument, target] = args;
    const relation = nameOf(TestRelation, first & 0xc0);
    return `${op} ${value(first & 0x3f, firstArgument)} ${relation} ${value(secondSource, secondArgument)}, @${target}`;
  }
  const { fields } = specOf(op);
  const operands = fields.flatMap((field, index): string[] => {
    if (fields[index - 1] === "source") return [];
    if (field === "source") return [value(args[index], args[index + 1])];
    if (field === "variable") return [value(Source.variable, args[index])];
    if (field === "bits") return [`0x${hex([args[index]])}`];
    return [isBranch(field) ? `@${args[index]}` : String(args[index])];
  });
  return `${op} ${operands.join(", ")}`.trimEnd();
}
