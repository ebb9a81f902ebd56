// A variable or field that is given a new plain object or tuple in each turn of a loop. The brick holds its fields: a
// write copies them in, and a read copies them out, so that what was read earlier stays as it was.
import type { ts } from "ts-morph";
import { constant, use } from "../../ir/ir.js";
import { type FieldFacts, type Shape, Site } from "../analysis/mutability.js";
import { noteUndefinedIsKept } from "../analysis/unchecked-undefined.js";
import type { Context } from "../context.js";
import { factsOf, operandFor, readCell, readContent, type Write } from "./cells.js";
import { branchOver } from "./choices.js";
import { optionalValue } from "./optionals.js";
import { textsOf } from "./strings.js";
import {
  type Cell,
  type Content,
  type Copy,
  identityOf,
  leavesOf,
  type Owner,
  type Stored,
  storedTypeOf,
  UNDEFINED,
  type Value,
} from "./values.js";

/** An object literal or an array that has nothing but its cells. */
interface Plain {
  readonly owner: Owner;
  readonly cells: readonly Cell[];
}

function asPlain(value: Value): Plain | undefined {
  if (value.kind === "list") return value.isEntries ? undefined : value;
  if (value.kind !== "record" || !value.owner || value.prototype || value.definition) return undefined;
  const { owner, fields } = value;
  const isSure = ({ field, isAddedLater }: Cell): boolean => !isAddedLater && !factsOf(owner, field).mayBeAbsent;
  const cells = [...fields.values()].filter((it) => it.kind === "cell").filter(isSure);
  return cells.length === fields.size ? { owner, cells } : undefined;
}

function shapeOf({ owner, cells }: Plain, node: ts.Node): Shape | undefined {
  const fields = cells.flatMap(({ field, content }) => {
    const type = storedTypeOf(content);
    return type ? [{ field, type, texts: new Set(textsOf(content)) }] : [];
  });
  if (fields.length < cells.length) return undefined;
  return { kind: owner.kind, node, site: new Site(), fields, isOptional: false };
}

/** The order of the fields counts too, since a program can list them. */
function fits({ owner, cells }: Plain, { kind, fields }: Shape): boolean {
  const matches = ({ field, content }: Cell, index: number): boolean =>
    field === fields[index].field && (content.kind === "poison" || storedTypeOf(content) === fields[index].type);
  return owner.kind === kind && cells.length === fields.length && cells.every(matches);
}

/** Where a reference is about to refuse an object that would outlive its turn, a later run may copy it instead. */
export function proposeCopy(context: Context, { owner, field, content }: Cell, write: Write): void {
  if (!owner || owner.kind === "array" || content.kind !== "reference") return;
  for (const leaf of leavesOf(write.value)) {
    const plain = asPlain(leaf);
    const outlivesItsTurn = plain && context.repeatsBetween(content.birth, plain.owner.birth);
    const shape = outlivesItsTurn && shapeOf(plain, write.target ?? write.node);
    if (shape) context.copying.propose(factsOf(owner, field), shape);
  }
}

function objectOf(context: Context, shape: Shape, contents: readonly Content[]): Value & { readonly owner: Owner } {
  const { kind, node, site, fields } = shape;
  const owner: Owner = { kind, node, site, birth: context.now(), isUnderConstruction: false };
  const cells = fields.map(({ field }, index): Cell => ({ kind: "cell", owner, field, content: contents[index] }));
  if (kind === "array") return { kind: "list", owner, cells };
  return { kind: "record", owner, fields: new Map(cells.map((cell) => [cell.field, cell])) };
}

export function newCopy(context: Context, facts: FieldFacts, shape: Shape, first: Write): Copy {
  const parts = shape.fields.map(
    ({ type, texts }): Stored => ({ kind: "stored", type, texts, variable: context.newVariable() }),
  );
  const copy: Copy = {
    kind: "copy",
    facts,
    shape,
    parts,
    flag: shape.isOptional ? context.newVariable() : undefined,
    shown: objectOf(context, shape, parts),
    builder: context.builder,
    region: context.region,
  };
  // No path may leave the fields without values, since they are read along with the flag.
  if (copy.flag) for (const { variable } of parts) context.store(variable, constant(0));
  writeCopy(context, copy, first);
  return copy;
}

export function readCopy(context: Context, copy: Copy): Value {
  const { facts, shape, parts, flag } = copy;
  const mayBeHalfDone = context.builder !== copy.builder || (copy.region && copy.region !== context.region);
  if (mayBeHalfDone) context.copying.ruleOut(facts);
  const values = parts.map((part) => readContent(context, part));
  for (const value of values) {
    if (value.kind === "dynamic") context.optionalReads.add(value.variable);
    if (value.kind === "choice") context.optionalReads.add(value.selector);
  }
  const snapshot = context.referents.add(objectOf(context, shape, values), shape.node);
  context.copying.noteCopied(snapshot.owner, facts);
  context.copying.noteSnapshot(snapshot, facts);
  return flag ? optionalValue(context, context.compute("set", use(flag)), snapshot) : snapshot;
}

export function writeCopy(context: Context, copy: Copy, { value, node }: Write): void {
  // Another task can be stopped between two fields, and a region can be abandoned there.
  if (context.builder !== copy.builder || context.region !== copy.region) context.copying.ruleOut(copy.facts);
  noteUndefinedIsKept(context, value);
  const writeOne = (option: Value): Value => {
    if (option.kind === "choice") return branchOver(context, option, node, writeOne, identityOf);
    if (option.kind === "undefined") clear(context, copy);
    else if (option.kind !== "poison") copyFields(context, copy, option, node);
    return UNDEFINED;
  };
  writeOne(value);
}

function clear(context: Context, { shape, flag }: Copy): void {
  shape.isOptional = true;
  if (flag) context.store(flag, constant(0));
  else context.facts.isStale = true;
}

function copyFields(context: Context, { facts, shape, parts, flag }: Copy, source: Value, node: ts.Node): void {
  const plain = asPlain(source);
  if (!plain || !fits(plain, shape)) {
    context.copying.ruleOut(facts);
    return;
  }
  context.copying.noteCopied(plain.owner, facts);
  for (const [index, part] of parts.entries()) {
    const value = readCell(context, plain.cells[index]);
    context.store(part.variable, operandFor(context, [part], { value, node }));
  }
  if (flag) context.store(flag, constant(1));
}
