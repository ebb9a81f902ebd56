// Hears the lines of `console.log` as a program logs them, and goes on when a real brick's datalog would be full.
import { type ConsoleFormat, HEADER_ENTRIES } from "../../../compiler/bytecode/console.js";
import { MAX_INT } from "../../../compiler/bytecode/machine.js";
import { type ConsoleHeader, LineReader, type StoredEntry } from "../../protocol/console-lines.js";
import type { Machine } from "./machine.js";

export interface ConsoleLine {
  readonly atMs: number;
  readonly text: string;
}

export class ConsoleTap {
  readonly lines: ConsoleLine[] = [];
  private reader: LineReader;
  private heard: number = 0;

  constructor(private readonly format: ConsoleFormat) {
    this.reader = new LineReader(format);
  }

  /** For a new datalog. */
  reset(): void {
    this.reader = new LineReader(this.format);
    this.heard = 0;
  }

  /** Takes one of the console's entries, and says whether the datalog may keep it. */
  hear(machine: Machine, header: ConsoleHeader, entry: StoredEntry): boolean {
    const { fingerprint, counter, capacity } = this.format;
    if (header.fingerprint !== fingerprint) return true;
    // With its room spent the program would skip its lines, so the tap keeps that count in its place.
    if (counter !== undefined) machine.variables[counter] = MAX_INT;
    const text = this.reader.take(entry);
    if (text !== undefined) {
      this.lines.push({ atMs: Math.round(machine.nowMs), text });
      machine.peripherals.report({ kind: "console", text });
    }
    return ++this.heard <= capacity - HEADER_ENTRIES - header.ownSize;
  }
}
