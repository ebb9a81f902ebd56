// A compiled program, as the host sees it. Nothing here needs the compiler proper.
import { fnv1a } from "../../common/bytes.js";
import type { ConsoleFormat } from "./console.js";
import { type ChunkId, type Image, type ImageSymbol, parseImage, storedName } from "./image.js";
import { GLOBAL_COUNT, MAX_INT, MIN_INT } from "./machine.js";
import type { Cue, Replay, SourceValue } from "./replay.js";
import type { ValueType } from "./value-type.js";

export interface Wording {
  /** What the simulator says of a failure, in place of its usual words. */
  readonly message?: string;
  /** What a build says of the risk. */
  readonly warning?: string;
}

/** A run-time check that the simulator makes before an instruction, and the line to report if it fails. */
export type SourceCheck = { readonly file: string; readonly line: number } & Wording &
  (
    | {
        readonly kind: "range";
        readonly what: string;
        readonly min: number;
        readonly max: number;
        readonly value: SourceValue;
        readonly offset?: number;
      }
    /** `operation` is absent if the fault was in arithmetic among constants. */
    | {
        readonly kind: "overflow" | "zeroDivisor";
        readonly operation?: { readonly op: string; readonly variable: number; readonly value: SourceValue };
      }
  );

export interface SourceLine {
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

/** One instruction's place in the source. */
export interface SourceMapEntry {
  readonly chunk: ChunkId;
  readonly address: number;
  /** Absent for set-up code that the compiler added. */
  readonly origin?: SourceLine;
  /** Where the optimiser has made one instruction serve several lines, the others. */
  readonly otherOrigins?: readonly SourceLine[];
  /** For a listing: the names of the brick's variables that are live here or get a value, which may be half computed. */
  readonly variables: Readonly<Record<number, string>>;
  /** In a debug build, the column of the statement, or of the loop's turn, that begins with it. */
  readonly stopColumn?: number;
  /** The source of the value that it puts in the datalog: of each, if it serves several calls. */
  readonly logged?: readonly string[];
  /** What those values would be called as channels of the datalog. */
  readonly channels?: readonly string[];
  /** Says that it works on a wide value, or on a fraction and at which scale. */
  readonly note?: string;
  /** For the simulator's warnings. */
  readonly checks?: readonly SourceCheck[];
  /** For the simulator's reports of wraps. The program's first instruction has the replay, if anything can wrap. */
  readonly replay?: Replay;
  readonly cue?: Cue;
  /** It starts, ends, stops or waits for a helper task, so a breakpoint on its line does not hold there. */
  readonly isHandOver?: boolean;
  /** The first instruction of a helper has the number of the task whose arithmetic it does. */
  readonly helps?: number;
}

/** The instructions from `start` up to `end`, which is left out. */
export interface AddressRange {
  readonly chunk: ChunkId;
  readonly start: number;
  readonly end: number;
}

/** A task that is about to execute one of these has the variable's value in `place`, or else it is `constant`. */
export interface LocationRange extends AddressRange {
  readonly place?: number;
  readonly constant?: number;
}

export interface NamedVariable {
  /** Where several have one name, each but the first has its long name. */
  readonly name: string;
  /** With its line after it, and its file if those of its namesakes differ. */
  readonly longName?: string;
  /** Its bare name, the line that declares it, and those on which the name means this variable. */
  readonly scope?: {
    readonly name: string;
    readonly file: string;
    readonly line: number;
    readonly first: number;
    readonly last: number;
    readonly isLocal: boolean;
  };
  /** An image has no types. */
  readonly type?: ValueType;
  /** The global that holds it and nothing else. Absent if it has none. */
  readonly place?: number;
  /** Whether it outlives any call. Then `place` holds it unless a task is in one of `unsetRanges`. */
  readonly isStatic?: boolean;
  readonly unsetRanges?: readonly AddressRange[];
  readonly ranges?: readonly LocationRange[];
  /** In a debug build, its value if that is known and is the same in every call. */
  readonly constant?: number;
}

/** What a debug build keeps in a variable that has no value yet. */
export const NO_VALUE = MIN_INT;

export interface Program extends Image {
  /** The names of the exported `shared` variables. The first is variable 0, and so on. */
  readonly shared: readonly string[];
  /** Empty for a program that was read from an image. */
  readonly sourceMap: readonly SourceMapEntry[];
  /** The text of its `console.log` lines, and how they are logged. Absent if it has none, or was read from an image. */
  readonly console?: ConsoleFormat;
  /** The names of the values that it adds to its datalog in turn. Absent unless every run keeps to that turn. */
  readonly channels?: readonly string[];
  /** Says why this is an optimised build, if a debug build was asked for and does not fit the brick. */
  readonly debugWarning?: string;
}

/** What the commands know of a program, beyond what the library gives. */
export interface WatchableProgram extends Program {
  /** Every variable that has a name in the source. Absent for a program that was read from an image. */
  readonly variables?: readonly NamedVariable[];
  /** Whether it really is a debug build. */
  readonly isDebug?: boolean;
}

/** Where a program with exported `shared` variables publishes their fingerprint, once they have their first values. */
export const FINGERPRINT_VARIABLE = GLOBAL_COUNT - 1;

export function fingerprintOf(sharedNames: readonly string[]): number {
  return fingerprintOfText(sharedNames.map(storedName).join(","));
}

/** FNV-1a, folded to 1-32767: 0 means none. Programs stored on bricks depend on it, so it cannot change. */
export function fingerprintOfText(text: string): number {
  return (fnv1a(Array.from(text, (char) => char.charCodeAt(0))) % MAX_INT) + 1;
}

const FINGERPRINT_PREFIX = "__fingerprint_of_";

/** The image format cannot mark a variable as shared, so the fingerprint's symbol says how many are. */
export function fingerprintSymbol(sharedCount: number): ImageSymbol {
  return { kind: "variable", number: FINGERPRINT_VARIABLE, name: `${FINGERPRINT_PREFIX}${sharedCount}` };
}

/** Reads an `.rcx` file's bytes, from rcxc or from NQC. */
export function readImage(bytes: Uint8Array): Program {
  const image = parseImage(bytes);
  const variables = image.symbols.filter(({ kind }) => kind === "variable");
  const marker = variables.find(({ name }) => name.startsWith(FINGERPRINT_PREFIX));
  const sharedCount = marker ? Number(marker.name.slice(FINGERPRINT_PREFIX.length)) : 0;
  const shared = variables.filter(({ number }) => number < sharedCount).map(({ name }) => name);
  return { ...image, shared, sourceMap: [] };
}

/** The bytes of the program's tasks and subs together. */
export function sizeOfProgram({ chunks }: Pick<Image, "chunks">): number {
  return chunks.reduce((size, { code }) => size + code.length, 0);
}
