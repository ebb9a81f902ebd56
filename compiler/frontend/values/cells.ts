// The fields of objects, the items of arrays, and `let` variables. A cell takes a variable only if it changes.

import type { ts } from "ts-morph";
import { GLOBAL_COUNT, LOCAL_COUNT } from "../../bytecode/machine.js";
import { NO_VALUE } from "../../bytecode/program.js";
import { errors } from "../../diagnostics/catalogue.js";
import { constant, type Operand, type TaskCode, use } from "../../ir/ir.js";
import { withThoseStarted } from "../../ir/tasks.js";
import type { FieldFacts } from "../analysis/mutability.js";
import { asStorable, noteUndefinedIsKept } from "../analysis/unchecked-undefined.js";
import { propertyOf } from "../constructs/members.js";
import type { Context } from "../context.js";
import { nameCell } from "../debug-info/naming.js";
import { branchOver } from "./choices.js";
import { newCopy, proposeCopy, readCopy, writeCopy } from "./copies.js";
import { makeOptional, needsFlag, noteDeclaredType, noteWrite, optionalValue, presentTypeOf } from "./optionals.js";
import { hasCode, isReference, newReference, noteReference, readReference, writeReference } from "./references.js";
import { storedOperand, textChoice, textsOf } from "./strings.js";
import {
  type Argument,
  type Cell,
  type Content,
  HOLE,
  identityOf,
  type List,
  type Owner,
  POISON,
  type Stored,
  type StoredType,
  type Structure,
  storedTypeOf,
  UNDEFINED,
  type Value,
} from "./values.js";

/** A value on its way into a cell. */
export interface Write extends Argument {
  /** The left side, if it is an assignment. */
  readonly target?: ts.Node;
}

export function newOwner(context: Context, kind: Owner["kind"], node: ts.Node): Owner {
  return { kind, node, site: context.siteOf(node), birth: context.now(), isUnderConstruction: false };
}

/** An array's items count as one, so that they lie side by side for a run-time index. */
export function factsOf(owner: Owner, field: string): FieldFacts {
  return owner.site.about(owner.kind === "array" ? "" : field);
}

export function newCell(context: Context, owner: Owner, field: string, value: Value): Cell {
  const cell: Cell = { kind: "cell", owner, field, content: UNDEFINED };
  fill(context, cell, owner, value);
  return cell;
}

export function newList(context: Context, node: ts.Node, items: readonly Value[]): List {
  context.handle(items.length);
  const owner = newOwner(context, "array", node);
  const { changes, referents } = factsOf(owner, "");
  if (changes || referents) requireRoom(context, items.length, node);
  const cells = items.map((item, index) => newCell(context, owner, String(index), item));
  return context.referents.add<List>({ kind: "list", owner, cells }, node);
}

/** Spares the later stages a table that cannot possibly fit. */
export function requireRoom(context: Context, items: number, at: ts.Node): void {
  const room = GLOBAL_COUNT + LOCAL_COUNT[context.options.target];
  if (items > room) context.fail(errors.tooManyVariables(`${room} variables`, [`${items} items that can change`]), at);
}

/** A field that is added while the program runs needs its variable from the start. */
export function addLaterFields(context: Context, { fields, prototype }: Structure, owner: Owner): void {
  for (const [field, { unsetType, referents }] of owner.site.fields) {
    if (!(unsetType || referents) || fields.has(field)) continue;
    // Until a method is replaced, the object has that of its class.
    const inherited = referents && propertyOf(prototype, field);
    if (inherited?.kind === "accessor") continue;
    const cell = newCell(context, owner, field, inherited?.content.kind === "closure" ? inherited.content : UNDEFINED);
    cell.isAddedLater = true;
    fields.set(field, cell);
  }
}

export function noteMayBeAbsent(context: Context, owner: Owner, field: string): void {
  const fieldFacts = factsOf(owner, field);
  if (!fieldFacts.mayBeAbsent) context.facts.isStale = true;
  fieldFacts.mayBeAbsent = true;
}

function fill(context: Context, cell: Cell, owner: Owner, given: Value): void {
  const fieldFacts = factsOf(owner, cell.field);
  const { changes, unsetType, referents, shape } = fieldFacts;
  if (shape) {
    cell.content = newCopy(context, fieldFacts, shape, { value: given, node: owner.node });
    nameCell(context, cell);
    return;
  }
  if (referents && given !== HOLE && hasCode(given)) {
    cell.content = newReference(context, owner, referents, given);
    nameCell(context, cell);
    return;
  }
  if (changes && given.kind === "choice" && needsFlag(given, fieldFacts)) makeOptional(context, fieldFacts);
  const value = changes && !fieldFacts.isOptional ? asStorable(context, given, owner.node) : given;
  const isUnset = value.kind === "undefined" && value !== HOLE;
  const type = isUnset ? unsetType : changes && (fieldFacts.isOptional ? presentTypeOf(value) : storedTypeOf(value));
  cell.content = value;
  if (type && fieldFacts.isOptional) {
    const stored = newStored(context, type, fieldFacts);
    // No path may leave the variable without a value, since it is read along with its flag.
    if (!storedTypeOf(value)) context.store(stored.variable, constant(0));
    store(context, stored, { value, node: owner.node });
    cell.content = stored;
    cell.isUnset = isUnset;
  } else if (type) {
    const stored = newStored(context, type, fieldFacts);
    const standIn = constant(context.options.debug ? NO_VALUE : 0);
    context.store(stored.variable, isUnset ? standIn : operandFor(context, [stored], { value, node: owner.node }));
    if (isUnset) {
      context.builder.disownLast();
      context.unsetVariables.set(stored.variable, { owner, field: cell.field, started: [...context.builder.started] });
    }
    cell.content = stored;
    cell.isUnset = isUnset;
  }
  nameCell(context, cell);
}

function newStored(context: Context, type: StoredType, { texts, isOptional }: FieldFacts): Stored {
  const variable = context.newVariable();
  if (!isOptional) return { kind: "stored", type, texts, variable };
  context.uncheckedUses.flagged.add(variable);
  return { kind: "stored", type, texts, variable, flag: context.newVariable() };
}

export function contentOf(context: Context, cell: Cell): Content {
  const { lateWrite } = cell;
  if (lateWrite && context.builder !== lateWrite.builder) {
    context.lateUses.set(lateWrite, (context.lateUses.get(lateWrite) ?? new Set()).add(context.builder.blocks));
  }
  return cell.content;
}

/** A variable is read once, here: a later assignment does not change the value given. */
export function readContent(context: Context, content: Content): Value {
  if (isReference(content)) return readReference(context, content);
  if (content.kind === "copy") return readCopy(context, content);
  if (content.kind !== "stored") return content;
  if (content.flag) {
    // The flag is read first and written last, so a task that finds it set also finds a value.
    const flag = context.compute("set", use(content.flag));
    return optionalValue(context, flag, readContent(context, { ...content, flag: undefined }));
  }
  if (content.type !== "string") return context.read(use(content.variable), content.type);
  const selector = context.compute("set", use(content.variable));
  return content.texts.size > 0 ? textChoice(context, selector, content.texts) : UNDEFINED;
}

export function readCell(context: Context, cell: Cell): Value {
  return readContent(context, contentOf(context, cell));
}

export function writeCell(context: Context, cell: Cell, write: Write): void {
  context.copying.noteWrite(cell.owner);
  if (!cell.owner?.isFrozen && replaces(context, cell, write)) return;
  const content = contentOf(context, cell);
  if (cell.owner?.isFrozen) context.fail(errors.frozen(), write.target ?? write.node);
  proposeCopy(context, cell, write);
  if (isReference(content)) writeReference(context, content, write);
  else if (content.kind === "copy") writeCopy(context, content, write);
  else if (content.kind === "stored" || !becomesReference(context, cell, content, write))
    store(context, storageOf(context, cell, write), write);
}

/** If so, this run of lowering will not be the last. */
function becomesReference(context: Context, { owner, field }: Cell, before: Value, { value }: Write): boolean {
  return owner !== undefined && before !== HOLE && noteReference(context, factsOf(owner, field), before, value);
}

function store(context: Context, stored: Stored, write: Write): void {
  const { variable, flag } = stored;
  const { value, node } = write;
  if (flag) noteUndefinedIsKept(context, value);
  // After an error in the value, the variable still counts as set.
  if (value.kind === "poison") context.store(variable, constant(0));
  else if (flag && value.kind === "undefined") context.store(flag, constant(0));
  else if (flag && value.kind === "choice" && !value.isText) {
    const storeOne = (option: Value): Value => {
      store(context, stored, { ...write, value: option });
      return UNDEFINED;
    };
    branchOver(context, value, node, storeOne, identityOf);
  } else {
    context.store(variable, operandFor(context, [stored], write));
    if (flag) context.store(flag, constant(1));
  }
}

/** A write that is sure to run once, before any code that is lowered after it, can be done by the compiler. */
function replaces(context: Context, cell: Cell, write: Write): boolean {
  const { owner } = cell;
  const before = contentOf(context, cell);
  if (isReference(before) || before.kind === "copy") return false;
  if (!owner || !context.followsOnce(owner.birth)) return changesNothing(before, write.value);
  const { builder } = context;
  // Until its constructor has ended, only a task that was started meanwhile can know of an object.
  const started = builder.started.slice(owner.isUnderConstruction ? owner.birth.starts : 0);
  if (before.kind === "stored")
    return cell.isUnset === true && write.value.kind === "undefined" && started.length === 0;
  if (storedTypeOf(write.value) && before.kind !== "undefined" && !owner.isUnderConstruction) return false;
  if (started.length > 0 && before !== write.value) {
    const earlier = cell.lateWrite;
    const redo = (): void => {
      earlier?.redo();
      if (!becomesReference(context, cell, before, write)) noteChange(context, cell, before, write);
    };
    cell.lateWrite = { builder, started, node: write.node, redo };
  }
  fill(context, cell, owner, write.value);
  return true;
}

function changesNothing(before: Content, value: Value): boolean {
  if (before.kind === "undefined" && before !== HOLE) return value.kind === "undefined";
  return before === value && !storedTypeOf(before);
}

/** Tasks are lowered last and see a cell's last value, which is wrong for one that was running before it was put in. */
export function checkLateWrites(context: Context, tasks: readonly TaskCode[]): void {
  for (const [write, users] of context.lateUses) {
    const running = withThoseStarted(tasks, write.started);
    if ([...running].some((number) => users.has(tasks[number]?.blocks)))
      context.attempt(write.node, undefined, write.redo);
  }
}

/** The variable of a cell that is about to change. If it has none yet, this run of lowering will not be the last. */
export function storageOf(context: Context, cell: Cell, write: Write): Stored {
  const content = contentOf(context, cell);
  if (cell.owner?.isFrozen) context.fail(errors.frozen(), write.target ?? write.node);
  context.copying.noteWrite(cell.owner);
  if (isReference(content) || content.kind === "copy")
    return context.reject({ ...write, node: write.target ?? write.node }, errors.changesAtRunTime);
  cell.isUnset = false;
  const fieldFacts = cell.owner && factsOf(cell.owner, cell.field);
  if (fieldFacts) noteWrite(context, fieldFacts, write);
  if (content.kind === "stored") {
    if (content.flag || !fieldFacts?.isOptional) return content;
    cell.content = newStored(context, content.type, fieldFacts);
    return cell.content;
  }
  // If the assignment is refused, reading what it should have put there is no second error.
  if (write.target && content.kind === "undefined") cell.content = POISON;
  const { type, facts } = noteChange(context, cell, content, write);
  cell.content = newStored(context, type, facts);
  return cell.content;
}

function noteChange(
  context: Context,
  cell: Cell,
  before: Value,
  write: Write,
): { type: StoredType; facts: FieldFacts } {
  const at = write.target ?? write.node;
  if (!cell.owner) return context.fail(errors.readOnly(), at);
  const fieldFacts = factsOf(cell.owner, cell.field);
  noteWrite(context, fieldFacts, write);
  if (before === HOLE && hasCode(write.value)) return context.fail(errors.emptyItems(true), at);
  if (before.kind === "choice" && needsFlag(before, fieldFacts)) makeOptional(context, fieldFacts);
  const typeOf = (value: Value): StoredType | undefined =>
    fieldFacts.isOptional ? presentTypeOf(value) : storedTypeOf(value);
  const isCleared = write.value.kind === "undefined" && fieldFacts.isOptional;
  const given =
    typeOf(isCleared ? before : write.value) ??
    context.rejectUnstorable(isCleared ? { value: before, node: at } : write, errors.changesAtRunTime);
  if (before === HOLE) return context.fail(errors.emptyItems(), at);
  const isUnset = before.kind === "undefined";
  const type = isUnset
    ? given
    : (typeOf(asStorable(context, before, at)) ??
      context.rejectUnstorable({ value: before, node: at }, errors.changesAtRunTime));
  if (!fieldFacts.changes || (isUnset && !fieldFacts.unsetType)) context.facts.isStale = true;
  fieldFacts.changes = true;
  if (isUnset) fieldFacts.unsetType ??= type;
  for (const text of textsOf(before)) fieldFacts.texts.add(text);
  return { type, facts: fieldFacts };
}

/** The value as any one of these variables will hold it. */
export function operandFor(context: Context, places: readonly Stored[], write: Write): Operand {
  const given = storedTypeOf(write.value) ?? context.rejectUnstorable(write, errors.notStorable);
  const written = textsOf(write.value);
  for (const { type, texts } of places) {
    if (type !== given) context.fail(errors.mixedTypes(type, given), write.node);
    const { size } = texts;
    for (const text of written) texts.add(text);
    if (texts.size > size) context.facts.isStale = true;
  }
  return storedOperand(context, write.value);
}

/** A `let` or a parameter that is assigned to somewhere. `unsetType` is its type if it has no first value. */
export function newVariableCell(context: Context, name: ts.Identifier, value: Value, unsetType?: StoredType): Cell {
  const owner = newOwner(context, "variable", name);
  const fieldFacts = factsOf(owner, "");
  fieldFacts.changes = true;
  fieldFacts.unsetType ??= unsetType;
  if (value.kind === "choice") noteDeclaredType(context, fieldFacts, name);
  return newCell(context, owner, "", value);
}
