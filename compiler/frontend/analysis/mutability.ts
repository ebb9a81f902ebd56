// An optimistic analysis of which cells change. Lowering assumes that every cell is constant, and runs again whenever it
// finds a write that shows otherwise.
import type { ts } from "ts-morph";
import type { Span } from "../../diagnostics/diagnostic.js";
import type { Owner, StoredType } from "../values/values.js";

export interface FieldFacts {
  changes: boolean;
  /** It may still be undefined when it first gets a value of this type. */
  unsetType?: StoredType;
  /** Its type in the source includes undefined. */
  admitsUndefined?: boolean;
  /** It may be read while it is undefined, so it has a flag beside its value. */
  isOptional?: boolean;
  /** The program may add it at run time as undefined, which leaves no trace of whether it has. */
  mayBeAbsent?: boolean;
  /** Every string that it may hold. */
  readonly texts: Set<string>;
  /** If it is a reference, the codes that it may hold: one set for each time that a run makes the cell. */
  referents?: Set<number>[];
  /** If it holds the fields of its objects in place of a code, what they are. */
  shape?: Shape;
  /** The program could tell a copy from the object. */
  cannotBeCopied?: boolean;
}

/** What all the objects or tuples that are copied into one cell have in common. */
export interface Shape {
  readonly kind: Owner["kind"];
  /** The assignment that called for copying. */
  readonly node: ts.Node;
  /** That of the objects that reading the cell makes. */
  readonly site: Site;
  readonly fields: readonly { readonly field: string; readonly type: StoredType; readonly texts: Set<string> }[];
  /** The cell may also be undefined. */
  isOptional: boolean;
}

/** Stands for one object, array, function or device in every run. It gets a code once a reference holds it. */
export interface Identity {
  code?: number;
}

/** An undefined that the types rule out. */
export interface UncheckedUndefined {
  isTrusted: boolean;
  /** It comes from an optional value, where a test or a `!` has narrowed the type. */
  isNarrowed?: boolean;
  /** The expressions whose use cannot take it. */
  readonly refusedAt: Set<ts.Node>;
}

/** An allocation or lookup site: an expression, and the calls that lead to it. Every run of lowering shares it. */
export class Site {
  readonly fields: Map<string, FieldFacts> = new Map();
  unchecked: UncheckedUndefined | undefined;
  private readonly inner = new Map<ts.Node, Site>();
  private readonly identities: Identity[] = [];

  identity(ordinal: number): Identity {
    this.identities[ordinal] ??= {};
    return this.identities[ordinal];
  }

  within(node: ts.Node): Site {
    const site = this.inner.get(node) ?? new Site();
    this.inner.set(node, site);
    return site;
  }

  about(field: string): FieldFacts {
    const fieldFacts = this.fields.get(field) ?? { changes: false, texts: new Set() };
    this.fields.set(field, fieldFacts);
    return fieldFacts;
  }
}

export class LoweringFacts {
  readonly root: Site = new Site();
  /** The declarations of the names that are assigned to anywhere. */
  assigned: ReadonlySet<ts.Node | undefined> | undefined;
  readonly spans: Map<ts.Node, Span> = new Map();
  /** The present run has found something that it should have known from its start. */
  isStale: boolean = false;
  hasReferences: boolean = false;
  /** The highest code that an identity has. */
  lastCode: number = 0;
  /** The work of all runs together. */
  steps: number = 0;
}
