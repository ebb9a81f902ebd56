// A variable or field that holds one of several objects, arrays, functions or devices. The brick holds a code for it.
import type { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import { constant, type Operand, use, type Variable } from "../../ir/ir.js";
import type { FieldFacts } from "../analysis/mutability.js";
import { isReferent, UNDEFINED_CODE } from "../analysis/referents.js";
import { noteUndefinedIsKept } from "../analysis/unchecked-undefined.js";
import type { Context } from "../context.js";
import type { Write } from "./cells.js";
import { branchOver, gather, mapOptions, possible, tableOf } from "./choices.js";
import {
  type Content,
  describe,
  identityOf,
  type Keyed,
  leavesOf,
  numberValue,
  type Owner,
  type Reference,
  UNDEFINED,
  UNSET,
  type Value,
} from "./values.js";

export const isReference = (content: Content): content is Reference => content.kind === "reference";

/** Whether a code can stand for whatever the value turns out to be. */
export function hasCode(value: Value): boolean {
  return leavesOf(value).every((leaf) => leaf.kind === "undefined" || isReferent(leaf));
}

/** Learns from a change at run time whether the cell needs a code, which the next run of lowering will give it. */
export function noteReference({ facts }: Context, fieldFacts: FieldFacts, before: Value, after: Value): boolean {
  const values = [before, after];
  if (!values.every(hasCode) || !values.flatMap(leavesOf).some(isReferent)) return false;
  if (fieldFacts.referents) return facts.isStale;
  fieldFacts.referents = [];
  facts.hasReferences = true;
  facts.isStale = true;
  return true;
}

export function newReference(context: Context, owner: Owner, referents: Set<number>[], first: Value): Reference {
  const ordinal = context.referents.count(referents);
  referents[ordinal] ??= new Set();
  const reference: Reference = {
    kind: "reference",
    variable: context.newVariable(),
    birth: owner.birth,
    codes: referents[ordinal],
    written: new Set(),
  };
  writeReference(context, reference, { value: first, node: owner.node });
  return reference;
}

/** Only a loop or another task can bring a value here from a write that is lowered later. */
function codesNow(context: Context, { birth, codes, written }: Reference): ReadonlySet<number> {
  const isOrdered = context.builder.started.length === 0 && !context.repeatsBetween(birth, context.now());
  return isOrdered ? written : codes;
}

/** What one of these references holds. `read` emits the reading of its code. */
function chosenAmong(context: Context, references: readonly Reference[], read: () => Variable): Value {
  const codes = new Set(references.flatMap((it) => [...codesNow(context, it)]));
  const options = new Map<number, Value>();
  for (const code of [...codes].sort((a, b) => a - b)) {
    // What has not been made yet cannot be held here, since no reference outlives the turn that made its value.
    const option = code === UNDEFINED_CODE ? UNSET : context.referents.withCode(code);
    if (option) options.set(code, option);
  }
  context.handle(codes.size);
  const [first = UNSET] = options.values();
  if (options.size <= 1) return first === UNSET ? UNDEFINED : first;
  const selector = read();
  context.optionalReads.add(selector);
  context.referents.selectors.add(selector);
  return { kind: "choice", selector, options };
}

export function readReference(context: Context, reference: Reference): Value {
  return chosenAmong(context, [reference], () => context.compute("set", use(reference.variable)));
}

/** Reads the chosen one of several references with one load. Nothing if they do not form a table. */
export function gatherReferences(context: Context, keyed: Keyed<Content>): Value | undefined {
  const contents = [...keyed.options.values()];
  const table = contents.every(isReference) ? tableOf(context, keyed) : undefined;
  if (!table) return undefined;
  const references = table.cells.filter(isReference);
  const variables = references.map(({ variable }) => use(variable));
  return chosenAmong(context, references, () => context.load(variables, table.index));
}

export function writeReference(context: Context, reference: Reference, write: Write): void {
  context.store(reference.variable, codeFor(context, [reference], write));
}

/** The value as any one of these references will hold it. */
export function codeFor(context: Context, places: readonly Reference[], write: Write): Operand {
  const { value, node } = write;
  const at = write.target ?? node;
  for (const leaf of leavesOf(value)) {
    if (leaf.kind !== "undefined" && !isReferent(leaf))
      context.reject({ value: leaf, node: at }, errors.changesAtRunTime);
    const code = codeOfLeaf(context, leaf, node);
    const made = context.referents.birthOf(leaf);
    for (const { birth, codes, written } of places) {
      if (made && context.repeatsBetween(birth, made)) context.fail(errors.changesAtRunTime(describe(leaf), true), at);
      if (!codes.has(code)) context.facts.isStale = true;
      codes.add(code);
      written.add(code);
    }
  }
  noteUndefinedIsKept(context, value);
  return context.operand(context.scalar({ value: encoded(context, value, node), node }));
}

function codeOfLeaf(context: Context, leaf: Value, node: ts.Node): number {
  return leaf.kind === "undefined" ? UNDEFINED_CODE : context.referents.codeOf(leaf, node);
}

function encoded(context: Context, value: Value, node: ts.Node): Value {
  if (value.kind !== "choice") return numberValue(codeOfLeaf(context, value, node));
  const left = possible(context, value);
  if ([...left.options.values()].some(({ kind }) => kind === "choice"))
    return branchOver(context, left, node, (option) => encoded(context, option, node), identityOf);
  const codes = mapOptions(left, (option) => codeOfLeaf(context, option, node));
  const offsets = new Set([...codes.options].map(([key, code]) => code - key));
  if (offsets.size > 1 || codes.options.size === 1) return gather(context, mapOptions(codes, numberValue), node);
  const [offset] = offsets;
  const variable = offset === 0 ? left.selector : context.compute("add", use(left.selector), constant(offset));
  return { kind: "dynamic", type: "number", variable };
}

/** The codes of two values that were both read from references, so that one comparison tells if they are identical. */
export function codesToCompare(context: Context, a: Value, b: Value): readonly [Operand, Operand] | undefined {
  if (a.kind !== "choice" || b.kind !== "choice") return undefined;
  const { referents } = context;
  // A field of the chosen object has the same selector as the object, but other options.
  const isKeyedByCode = ({ selector, options }: Keyed<Value>): boolean =>
    referents.selectors.has(selector) &&
    [...options].every(([key, it]) =>
      key === UNDEFINED_CODE ? it.kind === "undefined" : referents.withCode(key) === it,
    );
  return isKeyedByCode(a) && isKeyedByCode(b) ? [use(a.selector), use(b.selector)] : undefined;
}
