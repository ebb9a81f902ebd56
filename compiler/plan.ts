// The ways to compile a program. The first that fits the brick is taken.
import type { Target } from "./bytecode/machine.js";

export interface Plan {
  readonly target: Target;
  /** If false, every line keeps its instructions and every named variable its place. */
  readonly optimises: boolean;
  /** Everything is kept where a debugger can see it. */
  readonly isDebug: boolean;
  /** Whether a debug build spends instructions on breakpoint sites, and on copies that only keep a name visible. */
  readonly hasFullDebugInfo: boolean;
  /** Roughly how many bytes it is worth to halve the time of a loop's iteration. */
  readonly speed: number;
  /** Whether arrays may have places of their own, and results and tables be kept in variables, to save instructions. */
  readonly spendsVariables: boolean;
  readonly usesSubs: boolean;
}

const BALANCED_SPEED = 100;

export function plansFor(target: Target, debug: boolean): Plan[] {
  const first = {
    target,
    optimises: !debug,
    isDebug: debug,
    hasFullDebugInfo: false,
    speed: BALANCED_SPEED,
    spendsVariables: true,
    usesSubs: !debug,
  };
  const small = { ...first, speed: 0, usesSubs: true };
  const smallest = { ...small, spendsVariables: false };
  const savingVariables = [{ ...first, spendsVariables: false }, smallest];
  if (debug) return [{ ...first, hasFullDebugInfo: true }, first, small, ...savingVariables];
  // The last plan does not optimise, because a pass may keep more values live than the source does.
  return [first, small, ...savingVariables, { ...smallest, optimises: false }];
}
