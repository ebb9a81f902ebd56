import { basename } from "node:path";
import { printable } from "../compiler/bytecode/listing.js";
import { OUTPUT_NAMES } from "../compiler/bytecode/machine.js";
import type { InputReading, Snapshot } from "../host/link/inspect/snapshot.js";
import type { TaskLine } from "../host/link/inspect/task-lines.js";

const COLUMN_GAP = "    ";

function aligned(rows: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...rows.map(([label]) => label.length));
  return rows.map(([label, text]) => `${label.padEnd(width)}  ${text}`);
}

/** Side by side, as far as the width allows, so that a long list fits a screen. */
function inColumns(cells: readonly string[], width: number): string[] {
  const cellWidth = Math.max(...cells.map(({ length }) => length));
  const perLine = Math.max(1, Math.floor((width + COLUMN_GAP.length) / (cellWidth + COLUMN_GAP.length)));
  return Array.from({ length: Math.ceil(cells.length / perLine) }, (_, line) =>
    cells
      .slice(line * perLine, (line + 1) * perLine)
      .map((cell) => cell.padEnd(cellWidth))
      .join(COLUMN_GAP)
      .trimEnd(),
  );
}

/** `isDebug` says that the program on the brick is a debug build already. With no `width`, each variable has a line. */
export function describeSnapshot(snapshot: Snapshot, isDebug: boolean, width: number = 0): string[] {
  const { slot, inputs, outputs, started, variables, optimisedAway, tasks } = snapshot;
  const lines = [
    ...aligned([
      ["slot", String(slot)],
      ...inputs.map((reading) => [`input ${reading.input}`, describeInput(reading)] as const),
      ["outputs", outputs.map((state, output) => `${OUTPUT_NAMES[output]} ${state}`).join(", ")],
      ...tasks.map((task) => [`task ${task.name}`, describeTask(task)] as const),
    ]),
    ...inColumns(
      aligned(Object.entries(variables).map(([name, value]) => [name, String(value ?? "–").padStart(6)])),
      width,
    ),
  ];
  if (started === false)
    lines.push('This program is not the one last started. Start it with "rcxc run", or download it.');
  const names = optimisedAway.join(", ");
  if (names && isDebug) lines.push(`With no variable of their own, even with --debug: ${names}`);
  else if (names) lines.push(`Optimised away: ${names}`, "Download the program with --debug to watch those.");
  return lines.map(printable);
}

function describeInput({ type, mode, raw, value }: InputReading): string {
  const reading = mode === "raw" ? "" : `  ${mode} ${value}`;
  return `raw ${String(raw).padStart(4)}${type === "none" ? "" : `  ${type}`}${reading}`;
}

function describeTask({ file, line, text, orLines = [], orElsewhere = [] }: TaskLine): string {
  if (file === undefined) return "not running";
  const elsewhere = orElsewhere.map((it) => `${basename(it.file)}:${it.line}`);
  return `${basename(file)}:${[line, ...orLines, ...elsewhere].join(" or ")}  ${text}`;
}

export function fitScreen(lines: readonly string[], columns: number, rows: number): string[] {
  const wrapped = lines.flatMap(
    (line) => line.replaceAll("\t", " ").match(new RegExp(`.{1,${columns}}`, "gu")) ?? [""],
  );
  if (wrapped.length <= rows) return wrapped;
  return [...wrapped.slice(0, rows - 1), `${wrapped.length - rows + 1} more lines: use --once`.slice(0, columns)];
}
