// What an expression is, as far as the compiler knows. Only a `dynamic` value costs the brick anything.
import type { ts } from "ts-morph";
import { wrap16 } from "../bytecode/machine.js";
import type { Problem } from "../diagnostics/diagnostic.js";
import type { Check, Variable } from "../ir/ir.js";
import type { FunctionNode } from "./syntax.js";

export type ScalarType = "number" | "boolean";

/** Why a constant is no 16-bit integer. It is an error anywhere but in a duration, or as a bit mask. */
export interface Flaw {
  readonly problem: Problem;
  readonly node: ts.Node;
  /** A literal from 32768 to 65535. */
  readonly isMask: boolean;
}

export interface Constant {
  readonly kind: "constant";
  readonly type: ScalarType;
  /** The result with each step wrapped to 16 bits. */
  readonly value: number;
  /** The result at full precision, which is what a duration uses. */
  readonly exact: number;
  readonly flaw?: Flaw;
  /** An overflow or a division by zero on the way to it, for the simulator to report where it is used. */
  readonly mishap?: Check;
}

/** Held in a variable that keeps it for as long as anything can refer to this value. */
export interface Dynamic {
  readonly kind: "dynamic";
  readonly type: ScalarType;
  readonly variable: Variable;
}

export type Scalar = Constant | Dynamic;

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
}

export interface Builtin {
  /** Gives the call's value, if it has one. */
  (args: Arguments): Value | undefined;
  /** How a division that is written as its argument is rounded. Anywhere else a fraction is an error. */
  readonly rounding?: "trunc" | "floor";
}

/** An object, an enum or a device. */
export interface Structure {
  readonly kind: "record";
  readonly fields: ReadonlyMap<string, Value>;
  readonly description?: string;
  /** The task, timer or shared variable behind it, which takes the first name that the program gives it. */
  readonly resource?: { name?: string };
}

export type Value =
  | Scalar
  | Closure
  | { readonly kind: "builtin"; readonly call: Builtin }
  | { readonly kind: "string"; readonly text: string }
  | { readonly kind: "undefined" }
  | { readonly kind: "list"; readonly items: readonly Value[] }
  | Structure
  | { readonly kind: "module"; readonly symbol: ts.Symbol }
  /** The value of an expression that had an error or is never reached. It causes no further error. */
  | { readonly kind: "poison" };

/** What a name stands for: a value, or a variable that the program assigns to. */
export type Binding = Value | { readonly kind: "mutable"; readonly type: ScalarType; readonly variable: Variable };

/** Names are resolved by the type checker, so a scope maps declarations, and only a call or a for...of opens one. */
export class Scope {
  private readonly bindings = new Map<ts.Node, Binding>();

  constructor(readonly parent?: Scope) {}

  bind(declaration: ts.Node, binding: Binding): void {
    this.bindings.set(declaration, binding);
  }

  find(declaration: ts.Node): Binding | undefined {
    return this.bindings.get(declaration) ?? this.parent?.find(declaration);
  }
}

export const UNDEFINED: Value = { kind: "undefined" };
export const POISON: Value = { kind: "poison" };

export function numberValue(value: number): Constant {
  return { kind: "constant", type: "number", value: wrap16(value), exact: value };
}

export function booleanValue(value: boolean): Constant {
  return { kind: "constant", type: "boolean", value: Number(value), exact: Number(value) };
}

export function isScalar(value: Value): value is Scalar {
  return value.kind === "constant" || value.kind === "dynamic";
}

export function methods(
  description: string,
  table: Readonly<Record<string, Builtin>>,
  resource?: Structure["resource"],
): Value {
  const fields = Object.entries(table).map(([name, call]): [string, Value] => [name, { kind: "builtin", call }]);
  return { kind: "record", fields: new Map(fields), description, resource };
}

/** JavaScript's `===`, where neither value is dynamic. */
export function areIdentical(a: Value, b: Value): boolean {
  if (a.kind === "constant" && b.kind === "constant") return a.type === b.type && a.value === b.value;
  if (a.kind === "string" && b.kind === "string") return a.text === b.text;
  if (a.kind === "module" && b.kind === "module") return a.symbol === b.symbol;
  return a === b;
}

const DESCRIPTIONS: Readonly<Record<Exclude<Value["kind"], Scalar["kind"]>, string>> = {
  closure: "a function",
  builtin: "a function",
  string: "a string",
  undefined: "undefined",
  list: "an array",
  record: "an object",
  module: "a module",
  poison: "an unknown value",
};

export function describe(value: Value): string {
  if (isScalar(value)) return `a ${value.type}`;
  return (value.kind === "record" && value.description) || DESCRIPTIONS[value.kind];
}
