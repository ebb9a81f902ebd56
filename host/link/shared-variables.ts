// The exported shared variables of the program that should be running. Their names are trusted only once that program
// has published their fingerprint, since the brick's variables outlive every program.
import { UserError } from "../../common/user-error.js";
import { MAX_INT, MIN_INT, Source } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { FINGERPRINT_VARIABLE, fingerprintOf, type Program } from "../../compiler/bytecode/program.js";
import type { Cancellable, Link, RequestOptions } from "./link.js";

/** A poll takes 100 ms, and a program needs up to about 150 ms to set its variables and publish them. */
const FINGERPRINT_POLLS = 4;
/** No other program can have been put on the brick and started so soon. */
const IN_USE_MS = 2000;

export function checkExportsShared({ shared }: Pick<Program, "shared">): void {
  if (shared?.length > 0) return;
  throw new UserError("The program exports no shared variable. Declare one, as in `export const speed = shared(3)`.");
}

export function variableOf(names: readonly string[], name: string): number {
  if (names.includes(name)) return names.indexOf(name);
  const known = names.length > 0 ? `Use one of: ${names.join(", ")}.` : "Download or start a program that exports it.";
  throw new UserError(`No shared variable is named "${name}". ${known}`);
}

export class SharedVariables {
  private names: readonly string[] = [];
  private isTrusted: boolean = false;
  private lastReadMs: number = Number.NEGATIVE_INFINITY;

  constructor(private readonly link: Link) {}

  expect(names: readonly string[]): void {
    this.names = names;
    this.isTrusted = false;
  }

  /** Whether a program with these names has been read from a moment ago. */
  isInUse(names: readonly string[]): boolean {
    const isRecent = this.link.transport.now() - this.lastReadMs < IN_USE_MS;
    return this.isTrusted && isRecent && fingerprintOf(names) === fingerprintOf(this.names);
  }

  /** So that the next program is not taken for the last. */
  async withdrawFingerprint(options?: RequestOptions): Promise<void> {
    await this.link.request(instruction("set", FINGERPRINT_VARIABLE, Source.constant, 0), options);
  }

  /** Whether the expected names have been published. */
  async confirm({ signal }: Cancellable = {}): Promise<boolean> {
    for (let polls = 0; polls < FINGERPRINT_POLLS && !this.isTrusted; polls++) {
      const published = await this.link.poll(Source.variable, FINGERPRINT_VARIABLE, { signal });
      this.isTrusted = published === fingerprintOf(this.names);
    }
    return this.isTrusted;
  }

  async attach(names: readonly string[], options: Cancellable): Promise<void> {
    this.expect(names);
    await this.require(names.join(", "), options);
  }

  async read(name: string, { signal }: Cancellable): Promise<number> {
    const value = await this.link.poll(Source.variable, await this.variableNamed(name, { signal }), { signal });
    this.lastReadMs = this.link.transport.now();
    return value;
  }

  async write(name: string, value: number | boolean, { signal }: Cancellable): Promise<void> {
    const number = typeof value === "boolean" ? Number(value) : value;
    if (!Number.isInteger(number) || number < MIN_INT || number > MAX_INT)
      throw new UserError(`${name} cannot hold ${value}. Use a whole number from ${MIN_INT} to ${MAX_INT}.`);
    const variable = await this.variableNamed(name, { signal });
    await this.link.request(instruction("set", variable, Source.constant, number), { signal });
  }

  private async require(wanted: string, options: Cancellable): Promise<void> {
    if (await this.confirm(options)) return;
    throw new UserError(`The brick is not running the program that has ${wanted}. Start it first.`);
  }

  private async variableNamed(name: string, options: Cancellable): Promise<number> {
    const variable = variableOf(this.names, name);
    await this.require(`"${name}"`, options);
    return variable;
  }
}
