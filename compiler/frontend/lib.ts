/** The standard library that programs see. It is small so that checking is quick and the rest is refused by name. */
export const LIB_SOURCE: string = `
interface Array<T> { readonly length: number; [index: number]: T }
interface ReadonlyArray<T> { readonly length: number; readonly [index: number]: T }
interface Boolean {}
interface Number {}
interface String {}
interface Object {}
interface Function {}
interface CallableFunction extends Function {}
interface NewableFunction extends Function {}
interface IArguments {}
interface RegExp {}

interface Math {
  abs(x: number): number;
  sign(x: number): number;
  trunc(x: number): number;
  floor(x: number): number;
  min(...values: number[]): number;
  max(...values: number[]): number;
}
declare const Math: Math;

type Readonly<Of> = { readonly [Key in keyof Of]: Of[Key] };
type Partial<Of> = { [Key in keyof Of]?: Of[Key] };
type Required<Of> = { [Key in keyof Of]-?: Of[Key] };
type Record<Keys extends string | number | symbol, Value> = { [Key in Keys]: Value };
type Pick<Of, Keys extends keyof Of> = { [Key in Keys]: Of[Key] };
type Exclude<Union, Removed> = Union extends Removed ? never : Union;
type Extract<Union, Kept> = Union extends Kept ? Union : never;
type Omit<Of, Keys extends string | number | symbol> = Pick<Of, Exclude<keyof Of, Keys>>;
type NonNullable<Of> = Of & {};
type Parameters<Of> = Of extends (...args: infer Args) => unknown ? Args : never;
type ReturnType<Of> = Of extends (...args: never) => infer Result ? Result : never;
`;
