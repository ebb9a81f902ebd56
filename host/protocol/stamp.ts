// A stamp says which build a slot holds. It is a task that a download adds last, and that no program starts. Firmware
// 2.0 lets the host read its bytes. Firmware 0309 does not, so a stamp is code that answers when the host runs it: it
// replaces the question in one variable with the word that was asked for. A numbered AGV's stamp can also start its
// program, so that one broadcast starts a whole fleet, and no other program.
import { fnv1a, littleEndian } from "../../common/bytes.js";
import { instructionsIn } from "../../compiler/bytecode/disassemble.js";
import { encode, sizeOf } from "../../compiler/bytecode/encoding.js";
import type { Chunk, ChunkId } from "../../compiler/bytecode/image.js";
import { ALL_OUTPUTS, MAX_INT, OutputMode, Source, TASK_COUNT, TestRelation } from "../../compiler/bytecode/machine.js";
import { instruction, specOf } from "../../compiler/bytecode/opcodes.js";
import { FINGERPRINT_VARIABLE, fingerprintOf, type Program } from "../../compiler/bytecode/program.js";
import { robotNumberOf } from "./numbering.js";
import { mapIndexOf } from "./ram.js";

export const STAMP: ChunkId = { kind: "task", number: TASK_COUNT - 1 };
/** The first words are a hash of the code. A program with shared variables has one more, the fingerprint of their names. */
export const NAMES_WORD = 2;
const WORD_BYTES = sizeOf("test") + sizeOf("set");
const NAMED_STAMP_BYTES = (NAMES_WORD + 1) * WORD_BYTES;
/** In place of a question, this asks a numbered AGV to start afresh. */
export const WAKE = -100;
const WAKING: readonly number[] = waking();
export const NUMBERED_STAMP_BYTES: number = NAMED_STAMP_BYTES + WAKING.length;
/** Those of the stamps that have the names' word. */
export const NAMED_STAMP_LENGTHS: readonly number[] = [NAMED_STAMP_BYTES, NUMBERED_STAMP_BYTES];

/** What identifies a build. */
export type Code = Pick<Program, "chunks" | "shared">;

export interface Stamp extends Chunk {
  readonly words: readonly number[];
  /** Whether the program keeps a value of its own in the stamp's variable, so that it must not be running. */
  readonly disturbs: boolean;
}

/** No word is negative, so a stamp that does not run gives no answer. */
export const questionFor = (index: number): number => -1 - index;

/** The code that answers one question. */
export function answering(index: number, word: number): number[] {
  const relation = TestRelation["!="] | Source.constant;
  const skip = instruction("test", relation, Source.variable, questionFor(index), FINGERPRINT_VARIABLE, WORD_BYTES);
  return [...encode(skip), ...encode(instruction("set", FINGERPRINT_VARIABLE, Source.constant, word))];
}

/** The program may be running. Its last tasks are those that start others, so they are stopped first. */
function waking(): number[] {
  const stops = Array.from({ length: STAMP.number }, (_, index) => instruction("stopTask", STAMP.number - 1 - index));
  const brake = instruction("setOutput", OutputMode.brake | ALL_OUTPUTS);
  const body = [...stops, brake, instruction("startTask", 0)].flatMap((it) => [...encode(it)]);
  const relation = TestRelation["!="] | Source.constant;
  const skip = instruction("test", relation, Source.variable, WAKE, FINGERPRINT_VARIABLE, sizeOf("test") + body.length);
  return [...encode(skip), ...body];
}

/** All that a download leaves in the slot. */
export function withStamp(program: Code): Chunk[] {
  const stamp = stampOf(program);
  return stamp ? [...program.chunks, stamp] : [...program.chunks];
}

/** None for a program that has all ten tasks. */
export function stampOf({ chunks, shared }: Code): Stamp | undefined {
  if (chunks.some(({ kind, number }) => kind === STAMP.kind && number === STAMP.number)) return undefined;
  const hash = hashOf(chunks);
  const words = [hash & MAX_INT, hash >>> 17, ...(shared.length > 0 ? [fingerprintOf(shared)] : [])];
  const disturbs = shared.length === 0 && chunks.some(writesFingerprintVariable);
  const code = words.flatMap((word, index) => answering(index, word));
  if (robotNumberOf(chunks)) code.push(...WAKING);
  // This only makes it longer, so that the memory map tells a host not to run it.
  if (disturbs) code.push(...encode(instruction("stopTask", STAMP.number)));
  return { ...STAMP, code: Uint8Array.from(code), words, disturbs };
}

function writesFingerprintVariable({ code }: Chunk): boolean {
  return instructionsIn(code).some(
    ({ op, args }) => specOf(op).fields[0] === "variable" && args[0] === FINGERPRINT_VARIABLE,
  );
}

/** Stamps on bricks depend on it, so it cannot change. */
function hashOf(chunks: readonly Chunk[]): number {
  const placeOf = ({ kind, number }: Chunk): number => mapIndexOf(0, kind, number);
  const inOrder = chunks.toSorted((a, b) => placeOf(a) - placeOf(b));
  return fnv1a(inOrder.flatMap((chunk) => [placeOf(chunk), ...littleEndian(chunk.code.length), ...chunk.code]));
}
