// NQC's `.rcx` container: a header, the chunks of one program, then names.
import { latin1fromString, latin1toString } from "@exodus/bytes/single-byte.js";
import { littleEndian, viewOf } from "../../common/bytes.js";
import { UserError } from "../../common/user-error.js";
import { CHUNK_COUNTS, TARGETS, type Target } from "./machine.js";

export interface Chunk {
  readonly kind: "task" | "sub";
  readonly number: number;
  readonly code: Uint8Array;
}

export type ChunkId = Pick<Chunk, "kind" | "number">;

export function isSameChunk(a: ChunkId, b: ChunkId): boolean {
  return a.kind === b.kind && a.number === b.number;
}

/** Whether it is the task that a start runs: the main task, or its launcher. */
export function isMainTask({ kind, number }: ChunkId): boolean {
  return kind === "task" && number === 0;
}

export interface ImageSymbol {
  readonly kind: "task" | "sub" | "variable";
  readonly number: number;
  readonly name: string;
}

export interface Image {
  readonly target: Target;
  readonly chunks: readonly Chunk[];
  readonly symbols: readonly ImageSymbol[];
}

const SIGNATURE = "RCXI";
const VERSION = 0x0102;
const TARGET_CODES: Readonly<Record<Target, number>> = { rcx1: 0, rcx2: 3 };
const KINDS = ["task", "sub", "variable"] as const;
const MAX_NAME_LENGTH = 254;

const paddingAfter = (length: number): number => (4 - (length % 4)) % 4;

/** Names are ASCII in the file, so other characters are written as `\u00e9`. */
export function storedName(name: string): string {
  const escaped = name.replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return escaped.slice(0, MAX_NAME_LENGTH);
}

function originalName(stored: string): string {
  return stored.replace(/\\u([0-9a-f]{4})/g, (_, digits: string) => String.fromCharCode(Number.parseInt(digits, 16)));
}

/** The bytes of an `.rcx` file. */
export function writeImage({ target, chunks, symbols }: Image): Uint8Array {
  const header = [...[VERSION, chunks.length, symbols.length].flatMap(littleEndian), TARGET_CODES[target], 0];
  const chunkBytes = chunks.flatMap(({ kind, number, code }) => [
    ...[KINDS.indexOf(kind), number, ...littleEndian(code.length)],
    ...code,
    ...new Uint8Array(paddingAfter(code.length)),
  ]);
  const symbolBytes = symbols.flatMap(({ kind, number, name }) => {
    const text = latin1fromString(`${storedName(name)}\0`);
    return [KINDS.indexOf(kind), number, text.length, 0, ...text];
  });
  return Uint8Array.from([...latin1fromString(SIGNATURE), ...header, ...chunkBytes, ...symbolBytes]);
}

export function parseImage(bytes: Uint8Array): Image {
  const refuse = (cause: string): UserError => new UserError(`${cause}. Build it again with rcxc or NQC.`);
  let position = 0;
  const take = (count: number): Uint8Array => {
    if (position + count > bytes.length) throw refuse("The image is cut short");
    position += count;
    return bytes.subarray(position - count, position);
  };

  if (bytes.length < 4 || latin1toString(take(4)) !== SIGNATURE) throw refuse("This is not an .rcx image");
  const header = viewOf(take(8));
  if (header.getUint16(0, true) > VERSION) throw refuse("The image is in a newer format than rcxc reads");
  const target = TARGETS.find((name) => TARGET_CODES[name] === header.getUint8(6));
  if (!target) throw refuse("The image is for another brick or firmware than the RCX with LEGO's");

  const chunks: Chunk[] = [];
  while (chunks.length < header.getUint16(2, true)) {
    const [type, number] = take(2);
    const length = viewOf(take(2)).getUint16(0, true);
    const kind = KINDS[type];
    if (kind !== "task" && kind !== "sub") throw refuse("The image holds something other than tasks and subs");
    if (number >= CHUNK_COUNTS[kind]) throw refuse(`The RCX has no ${kind} ${number}`);
    if (chunks.some((it) => isSameChunk(it, { kind, number }))) throw refuse(`The image holds ${kind} ${number} twice`);
    chunks.push({ kind, number, code: Uint8Array.from(take(length)) });
    take(paddingAfter(length));
  }

  const symbols: ImageSymbol[] = [];
  for (let left = header.getUint16(4, true); left > 0; left--) {
    const [type, number, length] = take(4);
    const name = originalName(latin1toString(take(length)).split("\0")[0]);
    if (type < KINDS.length) symbols.push({ kind: KINDS[type], number, name });
  }
  return { target, chunks, symbols };
}
