// The one rule for every file that a command writes: it replaces only an earlier output of its kind, and never an input.
import {
  accessSync,
  type BigIntStats,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { TYPESCRIPT_FILE } from "../../common/files.js";
import { causeOf, UserError } from "../../common/user-error.js";
import { startOf } from "./disk.js";
import { replaceFile } from "./write-atomically.js";

/** This is more than the largest table or network, which are known only by the whole of their text. */
const MAX_EXAMINED_BYTES = 32_000_000;

export interface OutputKind {
  /** For messages, such as "a saved datalog". */
  readonly name: string;
  readonly extension: string;
  /** Whether a file must have that extension, since other programs go by it. */
  readonly needsExtension?: boolean;
  /** Whether rcxc wrote this as such an output. Of a huge file, it gets only the start. */
  recognises(content: Buffer, path: string): boolean;
}

export interface OutputStream {
  write(bytes: Uint8Array): void;
  close(): void;
}

type Paths = readonly (string | undefined)[];

export class OutputFile {
  /**
   * Refuses at once, before the work is done. An input of another kind is safe anyway, so `inputs` need not hold
   * all that a program or a world refers to.
   */
  constructor(
    readonly path: string,
    private readonly kind: OutputKind,
    private readonly flag: string,
    private readonly inputs: Paths = [],
  ) {
    this.check();
  }

  /** Whether writing this would replace an earlier output that differs from it. */
  holdsOtherThan(bytes: Uint8Array): boolean {
    const stats = statsOf(this.path);
    if (!stats?.isFile() || stats.size === 0n || ownStreamAt(this.path)) return false;
    return stats.size !== BigInt(bytes.length) || !this.attempt(() => startOf(this.path, bytes.length)).equals(bytes);
  }

  save(bytes: Uint8Array): void {
    // Something else may have been put there while the work was done.
    this.check();
    const stream = ownStreamAt(this.path);
    if (stream) stream.write(bytes);
    else this.attempt(() => replaceFile(this.path, bytes));
  }

  /** For an output that is written as it happens. */
  open(): OutputStream {
    this.check();
    const stream = ownStreamAt(this.path);
    if (stream) return { write: (bytes) => stream.write(bytes), close: () => undefined };
    const descriptor = this.attempt(() => openSync(this.path, "w"));
    return {
      write: (bytes) => this.attempt(() => writeFileSync(descriptor, bytes)),
      close: () => closeSync(descriptor),
    };
  }

  private check(): void {
    const { path, kind, flag } = this;
    if (ownStreamAt(path)) return;
    const stats = statsOf(path);
    if (stats?.isFIFO() || stats?.isCharacterDevice()) return;
    if (stats?.isDirectory()) throw new UserError(`${path} is a folder. Give ${flag} the name of a file.`);
    if (TYPESCRIPT_FILE.test(path) || (stats && TYPESCRIPT_FILE.test(realpathSync(path))))
      throw new UserError(`Writing to ${path} could destroy source code. Use a name that ends in ${kind.extension}.`);
    if (kind.needsExtension && !path.toLowerCase().endsWith(kind.extension))
      throw new UserError(`${path} would be ${kind.name}. Use a name that ends in ${kind.extension}.`);
    if (!stats) {
      if (!existsSync(dirname(path)))
        throw new UserError(`Cannot write ${path}: there is no such folder. Choose another place with ${flag}.`);
      if (this.attempt(() => lstatSync(path, { throwIfNoEntry: false })))
        throw new UserError(`${path} is a link that leads to no file. Give ${flag} another name, or remove the link.`);
      return;
    }
    if (isAmong(path, this.inputs))
      throw new UserError(`${path} is an input of this command, so it is kept. Give ${flag} another name.`);
    if (!stats.isFile() || !this.isReplaceable(Number(stats.size)))
      throw new UserError(
        `${path} is there already and is not ${kind.name}, so it is kept. Give ${flag} another name, or remove the file.`,
      );
    this.attempt(() => accessSync(path, constants.W_OK));
  }

  /** An empty file, such as `mktemp` makes, has nothing to lose. */
  private isReplaceable(size: number): boolean {
    if (size === 0) return true;
    const content = this.attempt(() => startOf(this.path, Math.min(size, MAX_EXAMINED_BYTES)));
    return this.kind.recognises(content, this.path);
  }

  private attempt<Result>(act: () => Result): Result {
    try {
      return act();
    } catch (error) {
      throw new UserError(`Cannot write ${this.path}: ${causeOf(error)}. Choose another place with ${this.flag}.`);
    }
  }
}

/** Whether `path` is one of these files, under whatever name. */
export function isAmong(path: string, files: Paths): boolean {
  const stats = statsOf(path);
  return files.some((file) => file !== undefined && isSameFile(stats, statsOf(file)));
}

/** Opening `/dev/stdout` afresh would empty a file that the shell appends to, and fails for a socket. */
function ownStreamAt(path: string): NodeJS.WriteStream | undefined {
  const stats = statsOf(path);
  if (isSameFile(stats, fstatSync(1, { bigint: true }))) return process.stdout;
  return isSameFile(stats, fstatSync(2, { bigint: true })) ? process.stderr : undefined;
}

/** Windows gives devices and pipes no number. */
function isSameFile(a: BigIntStats | undefined, b: BigIntStats | undefined): boolean {
  return a !== undefined && a.ino !== 0n && a.ino === b?.ino && a.dev === b.dev;
}

function statsOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}
