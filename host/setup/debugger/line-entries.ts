// Detects when a task enters a source line: from another line, or by a turn of a loop that lies all on this one.

import type { ListedProgram } from "../../programs/listed-program.js";
import type { Task } from "../../sim/brick/task.js";

interface Visit {
  readonly lines: readonly string[];
  /** The marks of the instructions that the task has executed since it entered. */
  readonly passed: Set<number>;
}

export class LineEntries {
  /** By instruction, the lines that a task can enter there. */
  private readonly lines: readonly (readonly string[])[];
  /** By instruction, an id that repeats on each turn. A for...of is unrolled, so its turns share only their column. */
  private readonly marks: readonly number[];
  private readonly visits = new Map<Task, Visit>();

  constructor({ listing, places }: ListedProgram) {
    const columns = places.map(({ entry }) => entry?.stopColumn);
    const isStop = (index: number): boolean => columns[index] !== undefined;
    const withStops = new Set(listing.instructions.flatMap(({ lines }, index) => (isStop(index) ? lines : [])));
    // Where a debug build says that a line's statements begin, the return from a call enters no line.
    this.lines = listing.instructions.map(({ lines }, index) =>
      places[index].entry?.isHandOver ? [] : lines.filter((it) => isStop(index) || !withStops.has(it)),
    );
    this.marks = columns.map((column, index) => (column === undefined ? index : -column - 1));
  }

  /** The lines that the task enters with this instruction. */
  at(task: Task, index: number): readonly string[] {
    const visit = this.visits.get(task);
    if (!visit || visit.passed.has(this.marks[index])) return this.lines[index];
    return this.lines[index].filter((line) => !visit.lines.includes(line));
  }

  /** Notes that the task executes it. */
  pass(task: Task, index: number): void {
    const lines = this.lines[index];
    if (lines.length === 0) return;
    const kept = this.at(task, index).length === 0 ? this.visits.get(task)?.passed : undefined;
    const passed = kept ?? new Set<number>();
    passed.add(this.marks[index]);
    this.visits.set(task, { lines, passed });
  }
}
