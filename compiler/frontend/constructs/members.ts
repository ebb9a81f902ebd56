// Reading and writing `subject.key` and `subject[key]`, where either may be chosen at run time.
import { ts } from "ts-morph";
import { MAX_INT, wrap16 } from "../../bytecode/machine.js";
import { errors } from "../../diagnostics/catalogue.js";
import { constant, use } from "../../ir/ir.js";
import { probeKeys, uncheckedUndefined } from "../analysis/unchecked-undefined.js";
import type { Context } from "../context.js";
import { arrayMethod } from "../library/arrays.js";
import { numberMethod } from "../library/numbers.js";
import { alternativesOf } from "../source/syntax.js";
import {
  contentOf,
  newCell,
  noteMayBeAbsent,
  operandFor,
  readCell,
  requireRoom,
  storageOf,
  type Write,
  writeCell,
} from "../values/cells.js";
import { branchOver, gather, keepOptions, mapOptions, narrow, possible, tableOf } from "../values/choices.js";
import { proposeCopy } from "../values/copies.js";
import { codeFor, isReference } from "../values/references.js";
import {
  type Argument,
  type Cell,
  type Dynamic,
  fixedCell,
  HOLE,
  isScalar,
  type Keyed,
  type List,
  numberValue,
  POISON,
  type Property,
  type Structure,
  storedTypeOf,
  UNDEFINED,
  uncheckedOf,
  type Value,
} from "../values/values.js";
import { invoke } from "./calls.js";
import { readName } from "./expressions.js";

export interface Access {
  readonly subject: Argument;
  readonly key: Argument;
  /** What `this` is for a getter or a setter, if not the subject. */
  readonly receiver?: Value;
  /** A pattern may look past the end of an array. */
  readonly mayOverrun?: boolean;
  /** It is assigned to. No key can be added at run time, so the key's type is trusted. */
  readonly isTarget?: boolean;
  /** What a key that the object lacks gives, if not the plain undefined. */
  readonly missing?: Value;
}

/** Something that can be read and assigned to. */
export interface Place {
  read(): Value;
  write(write: Write): void;
}

/** Stands for any number that is no key of the object. */
const OTHER_KEY: Value = { kind: "string", text: " any other" };

const withSubject = (access: Access, value: Value): Access => ({ ...access, subject: { ...access.subject, value } });
const withKey = (access: Access, value: Value): Access => ({ ...access, key: { ...access.key, value } });
const itself = (access: Access): Access => access;

export function memberPlace(context: Context, written: Access): Place {
  const subject = narrow(context, written.subject.value);
  const access = withKey(withSubject(written, subject), narrow(context, written.key.value));
  const { node } = access.key;
  const candidates = candidatesOf(context, access);
  if (!candidates) return { read: () => readFixed(context, access), write: (it) => writeFixed(context, access, it) };
  context.handle(candidates.options.size);

  const cellsFor = (isWrite: boolean): Keyed<Cell> | undefined => {
    const cells = mapOptions(possible(context, candidates), (it) => plainCell(it, isWrite));
    return isComplete(cells) ? cells : undefined;
  };
  const eachPath = (work: (place: Place) => Value): Value =>
    branchOver(context, candidates, node, (it) => work(memberPlace(context, it)), itself);
  return {
    read(): Value {
      const cells = cellsFor(false);
      if (!cells) return eachPath((place) => place.read());
      const contents = mapOptions(cells, (cell) => withoutHole(contentOf(context, cell)));
      return gather(context, contents, node);
    },
    write(write: Write): void {
      if (!storedTypeOf(write.value) && writesReferences(context, cellsFor(true), write)) return;
      const cells = storedTypeOf(write.value) && cellsFor(true);
      const table = cells && tableOf(context, cells);
      if (table) {
        requireRoom(context, new Set(table.cells).size, write.target ?? node);
        const places = table.cells.map((cell) => storageOf(context, cell, write));
        const variables = places.map(({ variable }) => variable);
        context.storeAt(variables, table.index, operandFor(context, places, write));
        if (places.every(({ flag }) => !flag)) return;
        // A cell that needs no flag gets one that nothing reads, so that the flags form a table.
        const flags = places.map(({ flag }) => flag ?? context.newVariable());
        context.storeAt(flags, table.index, constant(1));
        return;
      }
      eachPath((place) => {
        place.write(write);
        return UNDEFINED;
      });
    },
  };
}

/** Writes to the chosen one of several references with one store, if they form a table. */
function writesReferences(context: Context, cells: Keyed<Cell> | undefined, write: Write): boolean {
  const isWritable = ({ content, owner }: Cell): boolean => isReference(content) && !owner?.isFrozen;
  const table = cells && [...cells.options.values()].every(isWritable) && tableOf(context, cells);
  if (!table) return false;
  for (const cell of table.cells) proposeCopy(context, cell, write);
  const places = table.cells.map((cell) => contentOf(context, cell)).filter(isReference);
  const variables = places.map(({ variable }) => variable);
  context.storeAt(variables, table.index, codeFor(context, places, write));
  return true;
}

export function readMember(context: Context, access: Access): Value {
  return memberPlace(context, access).read();
}

function isComplete(cells: Keyed<Cell | undefined>): cells is Keyed<Cell> {
  return ![...cells.options.values()].includes(undefined);
}

function withoutHole<Other>(content: Other): Other | Value {
  return content === HOLE ? UNDEFINED : content;
}

/** The simpler accesses that this one may turn out to be. Nothing if both its subject and its key are known. */
function candidatesOf(context: Context, access: Access): Keyed<Access> | undefined {
  const subject = access.subject.value;
  const key = access.key.value;
  if (subject.kind === "choice") return inChosenSubject(context, access, subject);
  if (key.kind === "choice") return byChosenKey(context, access, key);
  if (key.kind !== "dynamic") return undefined;
  if (subject.kind === "record") return byNumber(context, access, subject, key);
  if (subject.kind !== "list") return context.reject(access.subject, (found) => errors.wrongKind("an array", found));
  context.probeIndex(use(key.variable), subject.cells.length);
  if (subject.cells.length === 0) return undefined;
  const options = subject.cells.map((_, index): [number, Access] => [index, withKey(access, numberValue(index))]);
  return { selector: key.variable, options: new Map(options) };
}

function inChosenSubject(context: Context, access: Access, subject: Keyed<Value>): Keyed<Access> {
  const key = access.key.value;
  const rows = [...subject.options].flatMap(([row, it]) => (it.kind === "list" ? [{ row, list: it }] : []));
  const lengths = rows.map(({ list }) => list.cells.length);
  const each = mapOptions(subject, (option) => withSubject(access, option));
  if (rows.length < subject.options.size) return each;
  const shortest = Math.min(...lengths);
  const width = Math.max(...lengths);
  if (key.kind === "constant" && key.value >= shortest && key.value < width && !access.mayOverrun) {
    // Whether the index is past the end shows only at run time.
    const index = context.read(context.operand(key));
    return mapOptions(each, (it) => withKey(it, index));
  }
  const fits = rows.every(({ row }) => row >= 0 && (row + 1) * width <= MAX_INT);
  if (key.kind !== "dynamic" || shortest !== width || width === 0 || !fits) return each;

  // Rows of one length are one table.
  context.probeIndex(use(key.variable), width);
  const start = context.compute("multiply", use(subject.selector), constant(width));
  const options = rows.flatMap(({ row, list }) =>
    list.cells.map((_, column): [number, Access] => [
      row * width + column,
      withKey(withSubject(access, list), numberValue(column)),
    ]),
  );
  return { selector: context.compute("add", use(start), use(key.variable)), options: new Map(options) };
}

/** The access that allows for a missing key, though the key's type rules one out. Nothing if the type is trusted. */
function allowingMissing(context: Context, access: Access): Access | undefined {
  const missing = access.isTarget ? undefined : uncheckedUndefined(context, access.key.node);
  return missing && { ...access, missing };
}

/** A variable may hold a string that the object lacks, where TypeScript has seen a test or a store rule it out. */
function byChosenKey(context: Context, access: Access, key: Keyed<Value>): Keyed<Access> {
  const subject = access.subject.value;
  const types = alternativesOf(context.sources.checker.getTypeAtLocation(access.key.node));
  const isRuledOut = (option: Value): boolean =>
    option.kind === "string" &&
    subject.kind === "record" &&
    !propertyOf(subject, option.text) &&
    types.every((type) => type.isStringLiteral() && type.value !== option.text);
  const expected = keepOptions(key, (option) => !isRuledOut(option));
  const lenient = expected === key ? access : allowingMissing(context, access);
  if (lenient) return mapOptions(key, (option) => withKey(isRuledOut(option) ? lenient : access, option));
  probeKeys(context, expected);
  return mapOptions(expected, (option) => withKey(access, option));
}

function byNumber(context: Context, access: Access, subject: Structure, key: Dynamic): Keyed<Access> {
  if (!subject.owner) return context.fail(errors.varyingIndex(), access.key.node);
  const numbers = [...subject.fields.keys()].filter((field) => String(wrap16(Number(field))) === field).map(Number);
  const at = (number: number): Access => withKey(access, numberValue(number));
  const type = context.sources.checker.getTypeAtLocation(access.key.node);
  const isSurelyKey = (it: ts.Type): boolean =>
    it.isNumberLiteral() ? numbers.includes(it.value) : (it.flags & ts.TypeFlags.Instantiable) !== 0;
  const present = { selector: key.variable, options: new Map(numbers.map((number) => [number, at(number)])) };
  const isPresent = (option: Value): boolean => option.kind === "constant" && present.options.has(option.value);
  const isTypedAsKey = numbers.length > 0 && alternativesOf(type).every(isSurelyKey);
  if (isTypedAsKey && key.source && [...key.source.options.values()].every(isPresent)) return present;
  const lenient = isTypedAsKey ? allowingMissing(context, access) : access;
  if (!lenient) {
    probeKeys(context, present);
    return present;
  }
  if (key.source) return mapOptions(key.source, (option) => withKey(lenient, option));
  return orOtherKey(context, present, withKey(lenient, OTHER_KEY));
}

/** Adds an option for every number that is not among the keys. */
function orOtherKey(context: Context, { selector: key, options }: Keyed<Access>, other: Access): Keyed<Access> {
  const { builder } = context;
  const numbers = [...options.keys()];
  const first = Math.min(...numbers);
  const last = Math.max(...numbers);
  if (numbers.length > 2 && last - first < numbers.length && last < MAX_INT) {
    const selector = context.compute("set", use(key));
    const miss = (): void => context.store(selector, constant(last + 1));
    builder.when(use(key), "<", constant(first), miss);
    builder.when(use(key), ">", constant(last), miss);
    return { selector, options: new Map(options).set(last + 1, other) };
  }
  const selector = context.compute("set", constant(numbers.length));
  for (const [position, number] of numbers.entries()) {
    builder.when(use(key), "==", constant(number), () => context.store(selector, constant(position)));
  }
  return { selector, options: new Map([...options.values(), other].entries()) };
}

export function propertyOf(structure: Structure | undefined, key: string): Property | undefined {
  return structure && (structure.fields.get(key) ?? propertyOf(structure.prototype, key));
}

/** The cell, if that is all there is to the access. */
function plainCell(
  { subject: { value }, key: { value: key }, mayOverrun, missing = UNDEFINED }: Access,
  isWrite: boolean,
): Cell | undefined {
  // A key that is itself missing finds nothing.
  if (uncheckedOf(key) && value.kind === "record" && !isWrite) return fixedCell(key);
  if (key.kind !== "string" && (key.kind !== "constant" || key.flaw)) return undefined;
  const field = key.kind === "string" ? key.text : String(key.value);
  if (value.kind === "list") {
    if (field === "length") return fixedCell(numberValue(value.cells.length));
    const cell = key.kind === "constant" ? value.cells[key.value] : undefined;
    return cell ?? (mayOverrun ? fixedCell(UNDEFINED) : undefined);
  }
  if (value.kind !== "record" || (value.definition && field === "prototype")) return undefined;
  const property = isWrite ? value.fields.get(field) : (propertyOf(value, field) ?? fixedCell(missing));
  return property?.kind === "cell" ? property : undefined;
}

/** The text of a key that must be known. */
export function textOfKey(context: Context, key: Argument): string {
  if (key.value.kind === "string") return key.value.text;
  const operand = key.value.kind === "choice" ? undefined : context.operand(context.scalar(key));
  return operand?.kind === "constant" ? String(operand.value) : context.fail(errors.varyingIndex(), key.node);
}

function itemCell(context: Context, { cells }: List, field: string, at: ts.Node): Cell | undefined {
  if (Number.isNaN(Number(field))) return undefined;
  if (!Number.isInteger(Number(field))) return context.fail(errors.notWhole("an index"), at);
  return cells[Number(field)] ?? context.fail(errors.outOfRange("the index", Number(field), 0, cells.length - 1), at);
}

function readFixed(context: Context, access: Access): Value {
  const plain = plainCell(access, false);
  if (plain) return withoutHole(readCell(context, plain));
  const { subject, key } = access;
  const { value } = subject;
  if (value.kind === "list" && key.value.kind === "dynamic") {
    // No index is inside an empty array, so a sound program never gets here.
    context.builder.leave({ kind: "stop", operands: [], origin: context.builder.origin });
    return POISON;
  }
  const field = textOfKey(context, key);
  if (value.kind === "module") {
    const symbol = context.sources.checker.getExportsOfModule(value.symbol).find(({ name }) => name === field);
    return readName(context, symbol, key.node);
  }
  if (value.kind === "builtin" && value.statics && Object.hasOwn(value.statics, field)) {
    return { kind: "builtin", call: value.statics[field] };
  }
  if (isScalar(value) && value.type === "number") return numberMethod(context, value, field, subject.node);
  if (value.kind === "list") {
    const cell = itemCell(context, value, field, key.node);
    return cell ? withoutHole(readCell(context, cell)) : arrayMethod(context, value, field, key.node);
  }
  const property = propertyOf(structureOf(context, subject), field);
  if (property?.kind !== "accessor")
    return context.fail(errors.unsupported("a prototype", "use an instance"), key.node);
  if (!property.get) return UNDEFINED;
  return invoke(context, { value: property.get, node: key.node }, [], key.node, false, access.receiver ?? value);
}

function writeFixed(context: Context, { subject, key, receiver }: Access, write: Write): void {
  const { value } = subject;
  const at = write.target ?? key.node;
  if (value.kind === "list") {
    const grows = (): never => context.fail(errors.allocation("an array that changes its length"), at);
    if (key.value.kind === "dynamic") grows();
    const field = textOfKey(context, key);
    if (value.cells.length === 0 || field === String(value.cells.length)) grows();
    writeCell(context, itemCell(context, value, field, key.node) ?? grows(), write);
    return;
  }
  if (key.value === OTHER_KEY) context.fail(errors.allocation("a key that the object may lack"), at);
  const field = textOfKey(context, key);
  const structure = structureOf(context, subject);
  const property = propertyOf(structure, field);
  if (receiver && property?.kind !== "accessor")
    context.fail(errors.unsupported("assigning through `super`", "use `this`"), at);
  const { owner, fields } = structure;
  if (owner && write.value.kind === "undefined" && !fields.has(field) && !context.followsOnce(owner.birth))
    noteMayBeAbsent(context, owner, field);
  if (property?.kind !== "accessor") writeCell(context, ownCell(context, structure, field, at), write);
  else if (property.set) invoke(context, { value: property.set, node: at }, [write], key.node, true, receiver ?? value);
  else context.fail(errors.readOnly(), at);
}

export function structureOf(context: Context, argument: Argument): Structure {
  if (argument.value.kind === "record") return argument.value;
  return context.reject(argument, (found) => errors.wrongKind("an object", found));
}

/** Assigning to a field that an object lacks or inherits gives it one of its own. */
function ownCell(context: Context, structure: Structure, field: string, at: ts.Node): Cell {
  const { fields, owner, prototype } = structure;
  const own = fields.get(field);
  if (own?.kind === "cell") return own;
  if (!owner) return context.fail(errors.readOnly(), at);
  const inherited = propertyOf(prototype, field);
  const content = inherited?.kind === "cell" ? inherited.content : UNDEFINED;
  if (content.kind === "stored" || (inherited?.kind === "cell" && inherited.owner)) {
    return context.fail(errors.unsupported("changing an inherited static", "name the class that declares it"), at);
  }
  // It gets no variable here, where the program may pass more than once.
  const cell: Cell = { kind: "cell", owner, field, content };
  fields.set(field, cell);
  return cell;
}

/** A field of a class, which no setter hears of. */
export function defineField(context: Context, structure: Structure, field: string, write: Write): void {
  const { fields, owner } = structure;
  const own = fields.get(field);
  const cell = own?.kind === "cell" || !owner ? own : newCell(context, owner, field, UNDEFINED);
  if (cell?.kind !== "cell") return;
  fields.set(field, cell);
  writeCell(context, cell, write);
}
