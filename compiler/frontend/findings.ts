// What lowering has learnt about which cells change. It first takes every cell for fixed, and runs again for as long
// as it finds out otherwise.
import type { ts } from "ts-morph";
import type { Span } from "../diagnostics/diagnostic.js";
import type { StoredType } from "./values.js";

export interface Finding {
  changes: boolean;
  /** It may still be undefined when it first gets a value of this type. */
  blank?: StoredType;
  /** Every string that it may hold. */
  readonly texts: Set<string>;
}

/** Where objects are made: an expression, and the calls that lead to it. It is the same in every run of lowering. */
export class Site {
  readonly fields: Map<string, Finding> = new Map();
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
