import { Source } from "../../../compiler/bytecode/machine.js";
import { EventInput } from "../../../compiler/bytecode/settings.js";
import type { Machine } from "./machine.js";
import { anyOperand } from "./sources.js";

/** Fires the events that are due: all of them once a round, or those of one input when an instruction changes it. */
export function checkEvents(machine: Machine, onlyInput?: number): void {
  const { events, inputs } = machine;
  if (!events.some((event) => event.active)) return;
  const valueAt = (input: number): number => {
    if (input < EventInput.timers) return inputs[input].value();
    if (input < EventInput.message) return machine.timers.tenths(input - EventInput.timers);
    if (input === EventInput.message) return machine.message;
    return anyOperand(machine, undefined, Source.counter, input - EventInput.counters);
  };
  let mask = 0;
  for (const [bit, event] of events.entries()) {
    if (event.active && event.input === (onlyInput ?? event.input) && event.check(machine, valueAt)) mask |= 1 << bit;
  }
  machine.fireEvents(mask);
}
