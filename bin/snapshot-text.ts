import { basename } from "node:path";
import { OUTPUT_NAMES } from "../compiler/bytecode/machine.js";
import { printable } from "../compiler/listing.js";
import type { InputReading, Snapshot } from "../host/link/inspect/snapshot.js";
import type { TaskLine } from "../host/link/inspect/task-lines.js";

/** `isDebug` says that the program on the brick is a debug build already. */
export function describeSnapshot(
  { slot, inputs, outputs, variables, optimisedAway, tasks }: Snapshot,
  isDebug: boolean,
): string[] {
  const rows: (readonly [string, string])[] = [
    ["slot", String(slot)],
    ...inputs.map((reading) => [`input ${reading.input}`, describeInput(reading)] as const),
    ...outputs.map((state, output) => [`output ${OUTPUT_NAMES[output]}`, state] as const),
    ...Object.entries(variables).map(([name, value]) => [name, String(value)] as const),
    ...tasks.map((task) => [`task ${task.name}`, describeTask(task)] as const),
  ];
  const width = Math.max(...rows.map(([label]) => label.length));
  const lines = rows.map(([label, text]) => `${label.padEnd(width)}  ${text}`);
  if (optimisedAway.length > 0) {
    const names = optimisedAway.join(", ");
    lines.push(
      ...(isDebug
        ? [`With no variable of their own, even with --debug: ${names}`]
        : [`Optimised away: ${names}`, "Download the program with --debug to watch those."]),
    );
  }
  return lines.map(printable);
}

function describeInput({ type, mode, raw, value }: InputReading): string {
  const reading = mode === "raw" ? "" : `  ${mode} ${value}`;
  return `raw ${String(raw).padStart(4)}${type === "none" ? "" : `  ${type}`}${reading}`;
}

function describeTask({ file, line, text, orAsleepOn }: TaskLine): string {
  if (file === undefined) return "not running";
  return `${basename(file)}:${line}${orAsleepOn === undefined ? "" : ` (or asleep on line ${orAsleepOn})`}  ${text}`;
}
