// NQC's `.rcx` container: a header, the chunks of one program, then names.
import { UserError } from "../../common/user-error.js";
import { littleEndian, SUB_COUNT, TARGETS, TASK_COUNT, type Target } from "./machine.js";

export interface Chunk {
  readonly kind: "task" | "sub";
  readonly number: number;
  readonly code: Uint8Array;
}

/** The one that a start runs. */
export function isMainTask({ kind, number }: Pick<Chunk, "kind" | "number">): boolean {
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
  const header = [
    ...littleEndian(VERSION),
    ...littleEndian(chunks.length),
    ...littleEndian(symbols.length),
    TARGET_CODES[target],
    0,
  ];
  const chunkBytes = chunks.flatMap(({ kind, number, code }) => [
    ...[KINDS.indexOf(kind), number, ...littleEndian(code.length)],
    ...code,
    ...new Uint8Array(paddingAfter(code.length)),
  ]);
  const symbolBytes = symbols.flatMap(({ kind, number, name }) => {
    const text = Buffer.from(`${storedName(name)}\0`, "latin1");
    return [KINDS.indexOf(kind), number, text.length, 0, ...text];
  });
  return Uint8Array.from([...Buffer.from(SIGNATURE), ...header, ...chunkBytes, ...symbolBytes]);
}

export function parseImage(bytes: Uint8Array): Image {
  const refuse = (cause: string): UserError => new UserError(`${cause}. Build it again with rcxc or NQC.`);
  let position = 0;
  const take = (count: number): Buffer => {
    if (position + count > bytes.length) throw refuse("The image is cut short");
    position += count;
    return Buffer.from(bytes.subarray(position - count, position));
  };

  if (bytes.length < 4 || take(4).toString("latin1") !== SIGNATURE) throw refuse("This is not an .rcx image");
  const header = take(8);
  if (header.readUInt16LE(0) > VERSION) throw refuse("The image is in a newer format than rcxc reads");
  const target = TARGETS.find((name) => TARGET_CODES[name] === header[6]);
  if (!target) throw refuse("The image is for another brick or firmware than the RCX with LEGO's");

  const chunks: Chunk[] = [];
  while (chunks.length < header.readUInt16LE(2)) {
    const head = take(4);
    const [kind, number, length] = [KINDS[head[0]], head[1], head.readUInt16LE(2)];
    if (kind !== "task" && kind !== "sub") throw refuse("The image holds something other than tasks and subs");
    if (number >= (kind === "task" ? TASK_COUNT : SUB_COUNT)) throw refuse(`The RCX has no ${kind} ${number}`);
    if (chunks.some((chunk) => chunk.kind === kind && chunk.number === number)) {
      throw refuse(`The image holds ${kind} ${number} twice`);
    }
    chunks.push({ kind, number, code: Uint8Array.from(take(length)) });
    take(paddingAfter(length));
  }

  const symbols: ImageSymbol[] = [];
  for (let left = header.readUInt16LE(4); left > 0; left--) {
    const [type, number, length] = take(4);
    const name = originalName(take(length).toString("latin1").split("\0")[0]);
    if (type < KINDS.length) symbols.push({ kind: KINDS[type], number, name });
  }
  return { target, chunks, symbols };
}
