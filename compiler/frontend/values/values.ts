// What an expression is, as far as the compiler knows. Only a `dynamic` value, the selector of a `choice` and a
// `stored` cell cost the brick anything.

import type { ts } from "ts-morph";
import type { Problem } from "../../diagnostics/diagnostic.js";
import type { Variable } from "../../ir/ir.js";
import type { Watch } from "../../ir/origin.js";
import type { FieldFacts, Shape, Site, UncheckedUndefined } from "../analysis/mutability.js";
import type { Builder } from "../builder.js";
import type { FunctionNode } from "../source/syntax.js";

export type ScalarType = "number" | "boolean";
/** What a variable can hold. */
export type StoredType = ScalarType | "string";

/** Why a constant is not a number. That is an error wherever it is used. */
export interface Flaw {
  readonly problem: Problem;
  readonly node: ts.Node;
}

export interface Constant {
  readonly kind: "constant";
  readonly type: ScalarType;
  /** As JavaScript has it. */
  readonly value: number;
  readonly flaw?: Flaw;
}

/** Held in a variable that keeps it for as long as anything can refer to this value. */
export interface Dynamic {
  readonly kind: "dynamic";
  readonly type: ScalarType;
  readonly variable: Variable;
  /** The constants that it was picked from, for a function of the API that takes only a constant. */
  readonly source?: Keyed<Value>;
  /** If it is a quotient, its two sides. Rounding or comparing those needs no fraction. */
  readonly ratio?: readonly [dividend: Scalar, divisor: Scalar];
}

export type Scalar = Constant | Dynamic;

/** One of the options: that whose key the selector holds. Like a dynamic value's variable, it does not change. */
export interface Keyed<Option> {
  readonly selector: Variable;
  readonly options: ReadonlyMap<number, Option>;
}

export interface Choice extends Keyed<Value> {
  readonly kind: "choice";
  /** The options are strings and their keys are their codes, so the selector can be stored and compared. */
  readonly isText?: boolean;
  /** The table that such a string was read from. */
  readonly source?: Keyed<Value>;
}

/** A value, and the syntax to blame if it is wrong. */
export interface Argument {
  readonly value: Value;
  readonly node: ts.Node;
}

export class Arguments {
  constructor(
    readonly all: readonly Argument[],
    readonly site: ts.Node,
  ) {}

  /** One that was not given is `undefined`, as in JavaScript. */
  at(index: number): Argument {
    return this.all[index] ?? { value: UNDEFINED, node: this.site };
  }
}

export interface Closure {
  readonly kind: "closure";
  readonly node: FunctionNode;
  readonly scope: Scope;
  /** What a method belongs to. `super` is its prototype. */
  readonly home?: Structure;
}

/** Gives the call's value, if it has one. */
export type Builtin = (args: Arguments) => Value | undefined;

/** A place in the lowering of a task. */
export interface ProgramPoint {
  /** Identifies the task, or the loop's body, that it lies in. */
  readonly body: symbol;
  readonly clock: number;
  /** How many tasks had been started. */
  readonly starts: number;
  /** How many bodies of loops and tasks had been begun. */
  readonly bodies: number;
}

export interface Name {
  readonly text: string;
  /** How many calls deep it was given. */
  readonly depth: number;
  readonly isTopLevel: boolean;
  /** The identifier that the text begins with. */
  readonly node: ts.Node;
  type(): ts.Type | undefined;
}

/** What the cells of one object, array or `let` have in common. */
export interface Owner {
  readonly kind: "object" | "array" | "variable";
  readonly node: ts.Node;
  readonly site: Site;
  readonly birth: ProgramPoint;
  isUnderConstruction: boolean;
  isFrozen?: boolean;
  name?: Name;
}

/** The variable of a cell that changes. */
export interface Stored {
  readonly kind: "stored";
  readonly type: StoredType;
  readonly variable: Variable;
  /** If the cell may be undefined, this holds 1 while it has a value and 0 while it has none. */
  readonly flag?: Variable;
  readonly texts: Set<string>;
}

/** The variable of a cell that changes between objects, arrays, functions, devices and undefined. It holds a code. */
export interface Reference {
  readonly kind: "reference";
  readonly variable: Variable;
  readonly birth: ProgramPoint;
  /** Every code that it may hold. */
  readonly codes: Set<number>;
  /** Those whose store has been lowered in this run. */
  readonly written: Set<number>;
}

/** The variables of a cell that holds the fields of its object or tuple. */
export interface Copy {
  readonly kind: "copy";
  readonly facts: FieldFacts;
  readonly shape: Shape;
  readonly parts: readonly Stored[];
  /** If the cell may be undefined, this holds 1 while it has an object and 0 while it has none. */
  readonly flag?: Variable;
  /** The parts as one object, for a debugger. */
  readonly shown: Value;
  /** The task and the region that made the cell. */
  readonly builder: Builder;
  readonly region?: symbol;
}

export type Content = Value | Stored | Reference | Copy;

/** A write that the compiler did itself, though tasks were running. */
export interface LateWrite {
  readonly builder: Builder;
  readonly started: readonly number[];
  readonly node: ts.Node;
  /** Takes it for a change at run time after all. */
  readonly redo: () => void;
}

export interface Cell {
  readonly kind: "cell";
  /** Absent if it cannot be changed. */
  readonly owner?: Owner;
  readonly field: string;
  content: Content;
  /** Its variable stands in for undefined, and no store to it has been lowered. */
  isUnset?: boolean;
  /** It was made ahead of the assignment that adds it to its object. */
  isAddedLater?: boolean;
  lateWrite?: LateWrite;
}

export interface Accessor {
  readonly kind: "accessor";
  readonly get?: Closure;
  readonly set?: Closure;
}

export type Property = Cell | Accessor;

export interface List {
  readonly kind: "list";
  readonly owner: Owner;
  readonly cells: readonly Cell[];
  /** It stands for the array's `entries()`, so each item comes paired with its index. */
  readonly isEntries?: boolean;
}

/** How a class makes its instances. */
export interface ClassDefinition {
  readonly node: ts.ClassLikeDeclaration;
  readonly scope: Scope;
  readonly methods: Structure;
  readonly keys: ReadonlyMap<ts.PropertyDeclaration, string>;
  readonly parent?: ClassDefinition;
}

/** An object, a class, an enum or a device. */
export interface Structure {
  readonly kind: "record";
  readonly fields: Map<string, Property>;
  /** Absent if it cannot be changed. */
  readonly owner?: Owner;
  readonly prototype?: Structure;
  readonly definition?: ClassDefinition;
  /** The fields that an instance's classes have declared, in JavaScript's order. */
  readonly declared?: Set<string>;
  readonly description?: string;
  /** The task, timer or shared variable behind it, which takes the first name that the program gives it. */
  readonly resource?: { name?: string };
}

export type Value =
  | Scalar
  | Closure
  | { readonly kind: "builtin"; readonly call: Builtin; readonly statics?: Readonly<Record<string, Builtin>> }
  | { readonly kind: "string"; readonly text: string }
  /** Text with values in it that are not known until the program runs. Only `console.log` takes it. */
  | {
      readonly kind: "template";
      readonly parts: readonly Value[];
      /** Its one part is a number, shown with this many decimals. */
      readonly digits?: number;
    }
  | { readonly kind: "undefined"; readonly unchecked?: UncheckedUndefined }
  | List
  | Choice
  | Structure
  | { readonly kind: "module"; readonly symbol: ts.Symbol }
  /** The value of an expression that had an error or is never reached. It causes no further error. */
  | { readonly kind: "poison" };

/** What a name stands for: a value, or a variable that the program assigns to. */
export type Binding = Value | Cell;

/** What `this` and `super` mean in a function. */
export interface Receiver {
  readonly value: Value;
  readonly home?: Structure;
  readonly callSuper?: (args: Arguments) => void;
}

/** Names are resolved by the type checker, so a scope maps declarations, and only a call or a for...of opens one. */
export class Scope {
  /** What has been named in it, for the closures that outlive it. */
  readonly watches: { readonly watch: Watch; readonly node: ts.Node }[] = [];
  private readonly bindings = new Map<ts.Node, Binding>();

  constructor(
    readonly parent?: Scope,
    readonly receiver: Receiver | undefined = parent?.receiver,
  ) {}

  bind(declaration: ts.Node, binding: Binding): void {
    this.bindings.set(declaration, binding);
  }

  find(declaration: ts.Node): Binding | undefined {
    return this.bindings.get(declaration) ?? this.parent?.find(declaration);
  }
}

export const UNDEFINED: Value = { kind: "undefined" };
/** An item of `new Array(n)` that has not been set. */
export const HOLE: Value = { kind: "undefined" };
/** What an optional variable or field gives while its flag is 0. */
export const UNSET: Value = { kind: "undefined" };
export const POISON: Value = { kind: "poison" };

export function numberValue(value: number): Constant {
  return { kind: "constant", type: "number", value };
}

export function booleanValue(value: boolean): Constant {
  return { kind: "constant", type: "boolean", value: Number(value) };
}

export function isScalar(value: Content): value is Scalar {
  return value.kind === "constant" || value.kind === "dynamic";
}

export function isKnown({ kind }: Content): boolean {
  return kind === "constant" || kind === "string";
}

/** Nothing if no one variable can hold it. */
export function storedTypeOf(content: Content): StoredType | undefined {
  if (content.kind === "stored") return content.flag ? undefined : content.type;
  if (isScalar(content)) return content.type;
  return content.kind === "string" || (content.kind === "choice" && content.isText) ? "string" : undefined;
}

/** All that a value may turn out to be. */
export function leavesOf(value: Value): Value[] {
  const all = new Set([value]);
  for (const it of all) if (it.kind === "choice") for (const option of it.options.values()) all.add(option);
  return [...all].filter(({ kind }) => kind !== "choice");
}

export function uncheckedOf(value: Value): UncheckedUndefined | undefined {
  return value.kind === "undefined" ? value.unchecked : undefined;
}

export function uncheckedIn(value: Value): UncheckedUndefined[] {
  return leavesOf(value).flatMap((leaf) => uncheckedOf(leaf) ?? []);
}

export function fixedCell(content: Value): Cell {
  return { kind: "cell", field: "", content };
}

export function methods(
  description: string,
  table: Readonly<Record<string, Builtin>>,
  resource?: Structure["resource"],
): Structure {
  const fields = Object.entries(table).map(([name, call]): [string, Property] => [
    name,
    fixedCell({ kind: "builtin", call }),
  ]);
  return { kind: "record", fields: new Map(fields), description, resource };
}

/** JavaScript's `===`, where neither value is dynamic. */
export function areIdentical(a: Value, b: Value): boolean {
  if (a.kind === "constant" && b.kind === "constant") return a.type === b.type && a.value === b.value;
  if (a.kind === "string" && b.kind === "string") return a.text === b.text;
  if (a.kind === "module" && b.kind === "module") return a.symbol === b.symbol;
  return a === b || (a.kind === "undefined" && b.kind === "undefined");
}

/** Equal for two values if either can stand for the other. */
export function identityOf(content: Content): unknown {
  if (content.kind === "constant") return `${content.type} ${content.value}`;
  if (content.kind === "string") return `"${content.text}`;
  return content.kind === "module" ? content.symbol : content;
}

const DESCRIPTIONS: Readonly<Record<Exclude<Value["kind"], Scalar["kind"] | "choice">, string>> = {
  closure: "a function",
  builtin: "a function",
  string: "a string",
  template: "a string",
  undefined: "undefined",
  list: "an array",
  record: "an object",
  module: "a module",
  poison: "an unknown value",
};

export function describe(value: Value): string {
  if (isScalar(value)) return `a ${value.type}`;
  if (value.kind === "choice") return [...new Set(leavesOf(value).map(describe))].join(" or ");
  return (value.kind === "record" && value.description) || DESCRIPTIONS[value.kind];
}
