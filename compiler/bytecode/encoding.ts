// Instructions to bytes and back.
import { MAX_INT, MIN_INT, wrap16 } from "./machine.js";
import { type BranchField, type Field, type Instruction, type OpName, opNamed, specOf } from "./opcodes.js";

interface FieldFormat {
  readonly bytes: 1 | 2;
  readonly min: number;
  readonly max: number;
}

const BYTE: FieldFormat = { bytes: 1, min: 0, max: 255 };
const WORD: FieldFormat = { bytes: 2, min: 0, max: 65535 };
const SIGNED: FieldFormat = { bytes: 2, min: MIN_INT, max: MAX_INT };
const BRANCH_FORMATS: Readonly<Record<BranchField, FieldFormat>> = {
  near: { bytes: 1, min: -127, max: 127 },
  far: { bytes: 2, min: -MAX_INT, max: MAX_INT },
  forward8: BYTE,
  forward16: WORD,
  relative16: SIGNED,
};
const FORMATS: Readonly<Record<Field, FieldFormat>> = {
  byte: BYTE,
  bits: BYTE,
  variable: BYTE,
  source: BYTE,
  word: WORD,
  signed: SIGNED,
  ...BRANCH_FORMATS,
};

export function isBranch(field: Field): field is BranchField {
  return field in BRANCH_FORMATS;
}

/** The addresses that an instruction may branch to. */
export function branchTargets({ op, args }: Instruction): number[] {
  return args.filter((_, index) => isBranch(specOf(op).fields[index]));
}

export function sizeOf(op: OpName): number {
  return specOf(op).fields.reduce((size, field) => size + FORMATS[field].bytes, 1);
}

/** The length of any instruction. The firmware skips an unknown one by the count in its low three bits. */
export function lengthOf(code: number): number {
  const op = opNamed(code);
  return op ? sizeOf(op) : 1 + ((code & 7) % 6);
}

/** The bytes of an instruction that lies at `address`, or nothing if an argument does not fit its field. */
export function tryEncode({ op, args }: Instruction, address: number): number[] | undefined {
  const { code, fields } = specOf(op);
  const bytes = [code];
  for (const [index, field] of fields.entries()) {
    const { bytes: size, min, max } = FORMATS[field];
    let value = isBranch(field) ? args[index] - (address + bytes.length) : args[index];
    if (!Number.isInteger(value) || value < min || value > max) return undefined;
    if (field === "near" || field === "far") {
      const distance = Math.abs(value);
      value = (value < 0 ? 0x80 : 0) | (distance & 0x7f) | ((distance >> 7) << 8);
    }
    bytes.push(value & 0xff);
    if (size === 2) bytes.push((value >> 8) & 0xff);
  }
  return bytes;
}

export function encode(instruction: Instruction, address: number = 0): number[] {
  const bytes = tryEncode(instruction, address);
  if (!bytes) throw new Error(`cannot encode ${instruction.op} ${instruction.args.join(", ")}`);
  return bytes;
}

/** The instruction at `address`, or nothing if its opcode is unknown or it is cut short. */
export function decode(code: ArrayLike<number>, address: number): Instruction | undefined {
  const op = opNamed(code[address]);
  if (!op || address + sizeOf(op) > code.length) return undefined;
  const args: number[] = [];
  let position = address + 1;
  for (const field of specOf(op).fields) {
    const { bytes: size, min } = FORMATS[field];
    const low = code[position];
    const high = size === 2 ? code[position + 1] : 0;
    let value = low | (high << 8);
    if (field === "near" || field === "far") value = ((low & 0x7f) | (high << 7)) * (low & 0x80 ? -1 : 1);
    else if (min < 0) value = wrap16(value);
    args.push(isBranch(field) ? position + value : value);
    position += size;
  }
  return { op, args };
}
