// Each run of lowering makes the program's objects, arrays, functions and devices anew. One is known again in the next
// run by its site, and by how many that site had made before it.
import type { ts } from "ts-morph";
import type { Variable } from "../../ir/ir.js";
import type { Context } from "../context.js";
import { identityOf, type ProgramPoint, type Value } from "../values/values.js";
import type { Identity } from "./mutability.js";

export const UNDEFINED_CODE = 0;

/** Whether the value is passed by reference. */
export function isReferent({ kind }: Value): boolean {
  return kind === "record" || kind === "list" || kind === "closure" || kind === "builtin" || kind === "module";
}

interface Referent {
  readonly identity: Identity;
  readonly birth: ProgramPoint;
}

/** What one run of lowering has made that a reference can hold. */
export class Referents {
  /** The variables that references have been read into. */
  readonly selectors: Set<Variable> = new Set();
  /** Those that some reference holds, by their codes. */
  readonly held: Map<number, Value> = new Map();
  private readonly all = new Map<unknown, Referent>();
  private readonly counts = new Map<object, number>();

  constructor(private readonly context: Context) {}

  /** How often this run has asked about the subject before. */
  count(subject: object): number {
    const count = this.counts.get(subject) ?? 0;
    this.counts.set(subject, count + 1);
    return count;
  }

  /** Notes that the node has just made the value. A program with no reference is spared the work. */
  add<Made extends Value>(value: Made, node: ts.Node): Made {
    if (this.context.facts.hasReferences && isReferent(value)) this.referentOf(value, node);
    return value;
  }

  withCode(code: number): Value | undefined {
    return this.held.get(code);
  }

  birthOf(value: Value): ProgramPoint | undefined {
    return this.all.get(identityOf(value))?.birth;
  }

  /** A value that was never added counts as made by this node. */
  codeOf(value: Value, node: ts.Node): number {
    const { identity } = this.referentOf(value, node);
    identity.code ??= ++this.context.facts.lastCode;
    if (!this.held.has(identity.code)) this.held.set(identity.code, value);
    return identity.code;
  }

  private referentOf(value: Value, node: ts.Node): Referent {
    const known = this.all.get(identityOf(value));
    if (known) return known;
    const site = this.context.siteOf(node);
    const identity = site.identity(this.count(site));
    const referent = { identity, birth: this.context.now() };
    this.all.set(identityOf(value), referent);
    if (identity.code !== undefined) this.held.set(identity.code, value);
    // The methods of a device, or of `Math`, are made with it.
    if (value.kind === "record" && !value.owner) {
      for (const it of value.fields.values())
        if (it.kind === "cell" && it.content.kind === "builtin") this.referentOf(it.content, node);
    }
    return referent;
  }
}
