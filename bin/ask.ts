// Questions on the terminal.
import { createInterface } from "node:readline";
import { Option } from "commander";
import { UserError } from "../common/user-error.js";
import type { Spin } from "../host/navigator/wiring.js";
import { interruptSignal } from "./interrupt.js";
import { escapeControls } from "./terminal.js";

const SPIN_QUESTION =
  "Which way did the robot spin, seen from above? Type right (clockwise) or left (anticlockwise), or nothing if you did not see: ";

export const yesOption = (): Option => new Option("-y, --yes", "do not ask first");

export function canAsk(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** Gives each line that is typed, until the input ends or Ctrl-C is pressed. */
async function* answersTo(question: string): AsyncGenerator<string> {
  const signal = interruptSignal();
  signal.throwIfAborted();
  // The terminal keeps its own line editing, so Ctrl-C stays a signal.
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  try {
    process.stderr.write(question);
    for await (const line of lines) yield line.trim();
  } finally {
    lines.close();
  }
}

/** Returns only if the user agrees to what `loss` says. */
export async function confirm(loss: string): Promise<void> {
  if (!canAsk()) throw new UserError(`${loss} There is no terminal to ask on, so add --yes to go on.`);
  for await (const answer of answersTo(`${loss} Go on? [y/N] `)) {
    if (/^y(es)?$/i.test(answer)) return;
    break;
  }
  throw new UserError("Nothing was erased.");
}

/** Asks which way the robot spun as it calibrated. Nothing if the user does not know. */
export async function askForSpin(): Promise<Spin | undefined> {
  for await (const answer of answersTo(SPIN_QUESTION)) {
    if (answer === "") return undefined;
    if (/^(l|left|ccw|(anti|counter)[- ]?clockwise)$/i.test(answer)) return "left";
    if (/^(r|right|cw|clockwise)$/i.test(answer)) return "right";
    process.stderr.write(`"${escapeControls(answer)}" is neither. ${SPIN_QUESTION}`);
  }
  interruptSignal().throwIfAborted();
  return undefined;
}
