// What a step remembers of the source. Passes hand an origin on as it is, so none of this can change the code.

import type { ValueType } from "../bytecode/value-type.js";
import type { Span } from "../diagnostics/diagnostic.js";
import type { Variable } from "./ir.js";

export interface Origin extends Span {
  /** Counts the steps as lowering made them, so that it tells the inlined copies of a line apart. */
  readonly point?: number;
  /** The point of the assignment whose value the step stores. Absent if it stores none that the source knows. */
  readonly store?: number;
  readonly visible?: Visible;
  /** In a debug build, the step is a probe that stands where a statement or a loop's turn begins. */
  readonly isStop?: boolean;
  /** What was passed to the datalog's `add`. */
  readonly logged?: string;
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

/** What one copy of a declaration stands for. With no variable and no constant, it only hides the other copies. */
export interface Watch {
  readonly declaration: Declaration;
  /** The first point at which it has its value. */
  readonly point: number;
  readonly variable?: Variable;
  readonly constant?: number;
}

/** The watches in scope, in the calls that have led here too. The latest is first. */
export interface Visible {
  readonly watch: Watch;
  readonly outer: Visible | undefined;
}

/** For a pass that moves a step to another time, at which the variables are not as its line would find them. */
export function displaced<Kind extends { readonly origin?: Origin }>(step: Kind): Kind {
  return step.origin ? { ...step, origin: { ...step.origin, visible: undefined } } : step;
}

/** For a pass that makes a step store another value than the source says, or stores it for several turns of a loop. */
export function disowned<Kind extends { readonly origin?: Origin }>(step: Kind): Kind {
  return step.origin ? { ...step, origin: { ...step.origin, store: undefined } } : step;
}
