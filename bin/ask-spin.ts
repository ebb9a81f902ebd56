// Asks whoever has watched the robot calibrate which way it spun.
import { createInterface } from "node:readline";
import type { Spin } from "../host/navigator/wiring.js";
import { escapeControls } from "./terminal.js";

export const WATCH_THE_SPIN =
  "Watch it from above. After some short swings, it spins round on the spot at least twice. You will be asked which way.";
const QUESTION =
  "Which way did the robot spin, seen from above? Type right (clockwise) or left (anticlockwise), or nothing if you did not see: ";
const ANSWERS: Readonly<Record<Spin, RegExp>> = {
  left: /^(l|left|ccw|(anti|counter)[- ]?clockwise)$/,
  right: /^(r|right|cw|clockwise)$/,
};

/** Nothing if the user does not know. */
export async function askForSpin(signal: AbortSignal): Promise<Spin | undefined> {
  signal.throwIfAborted();
  // The terminal keeps its own line editing, so Ctrl-C stays a signal.
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  try {
    process.stderr.write(QUESTION);
    for await (const line of lines) {
      const answer = line.trim().toLowerCase();
      if (answer === "") return undefined;
      if (ANSWERS.left.test(answer)) return "left";
      if (ANSWERS.right.test(answer)) return "right";
      process.stderr.write(`"${escapeControls(line.trim())}" is neither. ${QUESTION}`);
    }
  } finally {
    lines.close();
  }
  signal.throwIfAborted();
  return undefined;
}
