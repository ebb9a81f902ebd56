// The ways to compile a program. The first that fits the brick is taken.
import type { Target } from "./bytecode/machine.js";

export interface Plan {
  readonly target: Target;
  /** Otherwise every line keeps its work, and every named variable its place. */
  readonly optimises: boolean;
  /** Everything is kept where a debugger can see it. */
  readonly isDebug: boolean;
  /** Whether a debug build spends instructions on places to hold at, and on copies that serve only a name. */
  readonly isLavish: boolean;
  /** The bytes that it is worth to halve the time of a loop's turn, roughly. */
  readonly speed: number;
  /** Whether arrays may have places of their own, and results and tables be kept in variables, to save instructions. */
  readonly spendsVariables: boolean;
  readonly usesSubs: boolean;
}

const BALANCED_SPEED = 100;

/** If no optimised plan fits, this one's shortage is the one to report. */
export const SMALLEST_PLAN = 1;

export function plansFor(target: Target, debug: boolean): Plan[] {
  const first = {
    target,
    optimises: !debug,
    isDebug: debug,
    isLavish: false,
    speed: BALANCED_SPEED,
    spendsVariables: true,
    usesSubs: !debug,
  };
  const small = { ...first, speed: 0, usesSubs: true };
  const frugal = { ...small, spendsVariables: false };
  const thrifty = [{ ...first, spendsVariables: false }, frugal];
  if (debug) return [{ ...first, isLavish: true }, first, small, ...thrifty];
  // No pass is sure never to keep one value more than the program does.
  return [first, small, ...thrifty, { ...frugal, optimises: false }];
}
