// Which sources each instruction really takes. Firmware 0309 reports no error for the others: it does nothing.
import { Source, type Target } from "./machine.js";
import { LOGGED_SOURCES } from "./settings.js";

export type OperandRole = "set" | "arithmetic" | "test" | "power" | "wait" | "counter" | "message" | "view" | "log";

const VARIABLE_OR_CONSTANT: readonly number[] = [Source.variable, Source.constant];
const WITH_RANDOM: readonly number[] = [...VARIABLE_OR_CONSTANT, Source.random];
/** The variable must also be a global. */
const LOGGABLE: readonly number[] = Object.keys(LOGGED_SOURCES).map(Number);

const LIMITED: Readonly<Record<Target, Partial<Record<OperandRole, readonly number[]>>>> = {
  rcx1: {
    arithmetic: VARIABLE_OR_CONSTANT,
    power: WITH_RANDOM,
    wait: WITH_RANDOM,
    counter: WITH_RANDOM,
    message: VARIABLE_OR_CONSTANT,
    view: VARIABLE_OR_CONSTANT,
    log: LOGGABLE,
  },
  rcx2: { log: LOGGABLE },
};

/** A test has one more rule: a constant goes first, since the second argument is a byte, and garbage on rcx1. */
export function takesSource(target: Target, role: OperandRole, source: number): boolean {
  if (role === "test") return source !== Source.random && source !== Source.slot;
  return LIMITED[target][role]?.includes(source) ?? true;
}
