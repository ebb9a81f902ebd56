// What lowering has learnt about which cells change. It first takes every cell for fixed, and runs again for as long
// as it finds out otherwise.
import type { ts } from "ts-morph";
import type { Span } from "../../diagnostics/diagnostic.js";
import type { StoredType } from "../values/values.js";

export interface Finding {
  changes: boolean;
  /** It may still be undefined when it first gets a value of this type. */
  blank?: StoredType;
  /** The program may add it at run time as undefined, which leaves no trace of whether it has. */
  mayBeAbsent?: boolean;
  /** Every string that it may hold. */
  readonly texts: Set<string>;
}

/** About an undefined that the types rule out. */
export interface Doubt {
  isTrusted: boolean;
  /** The expressions whose use cannot take it. */
  readonly refusedAt: Set<ts.Node>;
}

/** Where objects are made or doubts arise: an expression, and the calls that lead to it. Every run shares it. */
export class Site {
  readonly fields: Map<string, Finding> = new Map();
  doubt: Doubt | undefined;
  private readonly inner = new Map<ts.Node, Site>();

  within(node: ts.Node): Site {
    const site = this.inner.get(node) ?? new Site();
    this.inner.set(node, site);
    return site;
  }

  about(field: string): Finding {
    const finding = this.fields.get(field) ?? { changes: false, texts: new Set() };
    this.fields.set(field, finding);
    return finding;
  }
}

export class Findings {
  readonly root: Site = new Site();
  /** The declarations of the names that are assigned to anywhere. */
  assigned: ReadonlySet<ts.Node | undefined> | undefined;
  readonly spans: Map<ts.Node, Span> = new Map();
  /** The present run has found something that it should have known from its start. */
  isStale: boolean = false;
  /** The work of all runs together. */
  steps: number = 0;
}
