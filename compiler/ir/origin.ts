// The debug information of a step. Only `printed`, `isLasting` and `call` have any bearing on the code.

import type { ValueType } from "../bytecode/value-type.js";
import type { Span } from "../diagnostics/diagnostic.js";
import type { Variable } from "./ir.js";
import type { PrintedValue } from "./printing.js";

export interface Origin extends Span {
  /** Counts the steps as lowering made them, so that it tells the inlined copies of a line apart. */
  readonly point?: number;
  /** The point of the assignment whose value the step stores. Absent if it stores none that the source knows. */
  readonly store?: number;
  readonly visible?: ScopeChain;
  /** The innermost call whose body the step is in. */
  readonly call?: InlinedCall;
  /** In a debug build, the step is a probe that stands where a statement or a loop's iteration begins. */
  readonly isStop?: boolean;
  /** What was passed to the datalog's `add`. */
  readonly logged?: string;
  /** What that value would be called as a channel of the datalog. */
  readonly channel?: string;
  /** The step logs this value of a `console.log` line. */
  readonly printed?: PrintedValue;
  /** The step sets a direction in a program that may switch the motor on without setting it again. */
  readonly isLasting?: boolean;
  /** The step starts, ends, stops or waits for a helper, and does none of its line's own work. */
  readonly isHandOver?: boolean;
  /** For a listing: why the step takes more than the brick's own instruction. */
  readonly note?: string;
}

export interface InlinedCall {
  /** The same for all the calls of one function. */
  readonly callee: object;
  /** The place of the call, with the names that are in scope there. */
  readonly site: Origin | undefined;
}

/** The innermost comes first. */
export function callsAround(origin: Origin | undefined): InlinedCall[] {
  const calls: InlinedCall[] = [];
  for (let call = origin?.call; call; call = call.site?.call) calls.push(call);
  return calls;
}

/** A name in the source, or a path from one, such as `robot.speed`. */
export interface Declaration {
  /** The same for all its inlined copies. */
  readonly key: string;
  readonly name: string;
  readonly span: Span;
  readonly isTopLevel: boolean;
  /** The lines on which the name means this. */
  scope(): { readonly first: number; readonly last: number };
  type(): ValueType;
}

/** The value of one inlined copy of a declaration. With no variable and no constant, it only hides the other copies. */
export interface Watch {
  readonly declaration: Declaration;
  /** The first point at which it has its value. */
  readonly point: number;
  readonly variable?: Variable;
  readonly constant?: number;
}

/** The chain of watches in scope, with those of the inlined callers. The innermost is first. */
export interface ScopeChain {
  readonly watch: Watch;
  readonly outer: ScopeChain | undefined;
}

export function watchesAt({ visible }: Origin): Watch[] {
  const innermost = new Map<string, Watch>();
  for (let link = visible; link; link = link.outer) {
    const { key } = link.watch.declaration;
    if (!innermost.has(key)) innermost.set(key, link.watch);
  }
  return [...innermost.values()];
}

/** For a pass that moves a step to another time, at which the variables are not as its line would find them. */
export function withoutScope<Kind extends { readonly origin?: Origin }>(step: Kind): Kind {
  return step.origin ? { ...step, origin: { ...step.origin, visible: undefined } } : step;
}

/** For a pass that makes a step store another value than the source does, or copies it into each iteration. */
export function withoutStore<Kind extends { readonly origin?: Origin }>(step: Kind): Kind {
  return step.origin ? { ...step, origin: { ...step.origin, store: undefined } } : step;
}
