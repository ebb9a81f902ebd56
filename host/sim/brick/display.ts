// The LCD. A number on it is a live view: the firmware goes on reading its source.
import { Source } from "../../../compiler/bytecode/machine.js";
import { VIEWS } from "../../../compiler/bytecode/settings.js";
import type { Machine } from "./machine.js";
import { readSource } from "./sources.js";

export const NUMBER_VIEW: number = VIEWS.length;

export function selectView(machine: Machine, view: number): void {
  if (view === machine.view || view < 0 || view > NUMBER_VIEW) return;
  machine.view = view;
  machine.shownNumber = undefined;
  if (view !== NUMBER_VIEW) machine.peripherals.report({ kind: "view", view: VIEWS[view] });
}

/** Reports the number on the LCD if it has changed. */
export function refreshDisplay(machine: Machine): void {
  const { displayed, shownNumber } = machine;
  // Looking must not use up the program's random numbers.
  if (machine.view !== NUMBER_VIEW || !displayed || displayed.source === Source.random) return;
  // Read with no task, since a local cannot be shown.
  const value = readSource(machine, undefined, displayed.source, displayed.argument);
  const { decimals } = displayed;
  if (value === undefined || (value === shownNumber?.value && decimals === shownNumber.decimals)) return;
  machine.shownNumber = { value, decimals };
  machine.peripherals.report({ kind: "display", value, decimals });
}
