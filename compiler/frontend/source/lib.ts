/** These are declared only so that they can be refused for the right reason. */
export const COLLECTIONS: readonly string[] = ["Map", "Set", "WeakMap", "WeakSet"];

export const MATH_CONSTANTS = ["E", "LN10", "LN2", "LOG10E", "LOG2E", "PI", "SQRT1_2", "SQRT2"] as const;
/** These take only constants. */
// biome-ignore format: a plain list of names
export const MATH_FUNCTIONS = [
  "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "clz32", "cos", "cosh", "exp", "expm1",
  "fround", "hypot", "imul", "log", "log10", "log1p", "log2", "sin", "sinh", "sqrt", "tan", "tanh",
] as const;
const WITH_ONE_ARGUMENT = MATH_FUNCTIONS.filter((name) => Math[name].length === 1);

const REFUSED_RESIZING = "/** Refused: an array on the RCX has a fixed length. */";

const declareLoosely = (name: string): string => `interface ${name}<Key, Value = Key> { [member: string]: any }
declare const ${name}: new <Key, Value = Key>(items?: unknown) => any;`;

/** The standard library that programs see. It is small so that checking is quick and the rest is refused by name. */
export const LIB_SOURCE: string = `
interface ReadonlyArray<T> {
  readonly length: number;
  readonly [index: number]: T;
  forEach(visit: (item: T, index: number, array: readonly T[]) => void): void;
  map<U>(convert: (item: T, index: number, array: readonly T[]) => U): U[];
  some(test: (item: T, index: number, array: readonly T[]) => unknown): boolean;
  every(test: (item: T, index: number, array: readonly T[]) => unknown): boolean;
  findIndex(test: (item: T, index: number, array: readonly T[]) => unknown): number;
  findLastIndex(test: (item: T, index: number, array: readonly T[]) => unknown): number;
  find<S extends T>(test: (item: T, index: number, array: readonly T[]) => item is S): S | undefined;
  find(test: (item: T, index: number, array: readonly T[]) => unknown): T | undefined;
  findLast<S extends T>(test: (item: T, index: number, array: readonly T[]) => item is S): S | undefined;
  findLast(test: (item: T, index: number, array: readonly T[]) => unknown): T | undefined;
  /** Only to count, as in filter(test).length: the RCX cannot allocate the result. */
  filter(test: (item: T, index: number, array: readonly T[]) => unknown): T[];
  reduce(add: (total: T, item: T, index: number, array: readonly T[]) => T, first?: T): T;
  reduce<U>(add: (total: U, item: T, index: number, array: readonly T[]) => U, first: U): U;
  indexOf(item: T): number;
  lastIndexOf(item: T): number;
  includes(item: T): boolean;
  /** A negative index counts from the end. */
  at(index: number): T | undefined;
  /** The ends must be constants. */
  slice(start?: number, end?: number): T[];
  concat(...items: (T | readonly T[])[]): T[];
  toReversed(): T[];
  /** Takes code for each pair of items, so keep the array short. */
  toSorted(compare?: (a: T, b: T) => number): T[];
  /** Only for for...of, a spread or Array.from. */
  entries(): readonly [number, T][];
  /** Only for for...of, a spread or Array.from. */
  keys(): readonly number[];
  /** Only for for...of, a spread or Array.from. */
  values(): readonly T[];
}
interface Array<T> extends ReadonlyArray<T> {
  length: number;
  [index: number]: T;
  forEach(visit: (item: T, index: number, array: T[]) => void): void;
  fill(value: T): this;
  reverse(): this;
  /** Takes code for each pair of items, so keep the array short. */
  sort(compare?: (a: T, b: T) => number): this;
  ${REFUSED_RESIZING}
  push(...items: T[]): number;
  ${REFUSED_RESIZING}
  unshift(...items: T[]): number;
  ${REFUSED_RESIZING}
  pop(): T | undefined;
  ${REFUSED_RESIZING}
  shift(): T | undefined;
  ${REFUSED_RESIZING}
  splice(start: number, count?: number, ...items: T[]): T[];
}
interface ArrayConstructor {
  new <T = any>(length: number): T[];
  <T = any>(length: number): T[];
  from<T>(items: ArrayLike<T>): T[];
  from<T, U>(items: ArrayLike<T>, make: (item: T, index: number) => U): U[];
}
interface ArrayLike<T> { readonly length: number; readonly [index: number]: T }
declare const Array: ArrayConstructor;
${COLLECTIONS.map(declareLoosely).join("\n")}

interface ObjectConstructor {
  keys(object: object): string[];
  values<T>(object: { readonly [key: string]: T } | ArrayLike<T>): T[];
  values<Of extends object>(object: Of): Of[keyof Of][];
  entries<T>(object: { readonly [key: string]: T } | ArrayLike<T>): [string, T][];
  entries<Of extends object>(object: Of): [string, Of[keyof Of]][];
  freeze<Of extends { [key: string]: Field | object }, Field extends string | number | boolean>(object: Of): Readonly<Of>;
  freeze<Of>(object: Of): Readonly<Of>;
}
declare const Object: ObjectConstructor;

/** What an async function gives. Await it at once: only task() runs work in parallel. */
interface Promise<T> {
  /** Refused: use await. */
  then<Result>(next: (value: T) => Result): Promise<Awaited<Result>>;
}
interface PromiseConstructor {
  /** Refused: sleep() and waitUntil() wait by themselves. */
  new <T = void>(start: (resolve: (value: T) => void, reject: (reason?: unknown) => void) => void): Promise<T>;
}
declare const Promise: PromiseConstructor;

interface Boolean {}
interface Number {
  /** Text for console.log, with this many decimals. */
  toFixed(digits?: number): string;
  /** Text for console.log. */
  toString(): string;
}
interface String {}
interface Object {}
interface Function {}
interface CallableFunction extends Function {}
interface NewableFunction extends Function {}
interface IArguments {}
interface RegExp {}

interface Math {
  ${MATH_CONSTANTS.map((name) => `readonly ${name}: number;`).join(" ")}
  ${WITH_ONE_ARGUMENT.map((name) => `${name}(x: number): number;`).join(" ")}
  abs(x: number): number;
  sign(x: number): number;
  trunc(x: number): number;
  floor(x: number): number;
  ceil(x: number): number;
  round(x: number): number;
  min(...values: number[]): number;
  max(...values: number[]): number;
  hypot(...values: number[]): number;
  pow(base: number, exponent: number): number;
  atan2(y: number, x: number): number;
  imul(a: number, b: number): number;
  random(): number;
}
declare const Infinity: number;
declare const Math: Math;

interface Console {
  log(...values: unknown[]): void;
}
declare const console: Console;

type Readonly<Of> = { readonly [Key in keyof Of]: Of[Key] };
type Partial<Of> = { [Key in keyof Of]?: Of[Key] };
type Required<Of> = { [Key in keyof Of]-?: Of[Key] };
type Record<Keys extends string | number | symbol, Value> = { [Key in Keys]: Value };
type Pick<Of, Keys extends keyof Of> = { [Key in Keys]: Of[Key] };
type Exclude<Union, Removed> = Union extends Removed ? never : Union;
type Extract<Union, Kept> = Union extends Kept ? Union : never;
type Omit<Of, Keys extends string | number | symbol> = Pick<Of, Exclude<keyof Of, Keys>>;
type NonNullable<Of> = Of & {};
type Awaited<Of> = Of extends Promise<infer Result> ? Awaited<Result> : Of;
type InstanceType<Of> = Of extends abstract new (...args: never) => infer Instance ? Instance : never;
type Parameters<Of> = Of extends (...args: infer Args) => unknown ? Args : never;
type ReturnType<Of> = Of extends (...args: never) => infer Result ? Result : never;
`;
