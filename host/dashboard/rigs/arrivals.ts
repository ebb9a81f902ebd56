// Tells when a task comes to a line: from another one, or round a loop that lies all on this one.
import type { Task } from "../../sim/brick/task.js";
import type { ListedProgram } from "../listed-program.js";

interface Stay {
  readonly lines: readonly string[];
  /** What the task has passed since it came. */
  readonly passed: Set<number>;
}

export class Arrivals {
  /** By instruction, the lines that a task can come to there. */
  private readonly lines: readonly (readonly string[])[];
  /** By instruction, what is the same on each turn. The turns of a for...of are copies, alike only in their column. */
  private readonly marks: readonly number[];
  private readonly stays = new Map<Task, Stay>();

  constructor({ view, places }: ListedProgram) {
    const columns = places.map(({ entry }) => entry?.stopColumn);
    const isStop = (index: number): boolean => columns[index] !== undefined;
    const withStops = new Set(view.instructions.flatMap(({ lines }, index) => (isStop(index) ? lines : [])));
    // Where a debug build says that a line's statements begin, the return from a call is no arrival.
    this.lines = view.instructions.map(({ lines }, index) => lines.filter((it) => isStop(index) || !withStops.has(it)));
    this.marks = columns.map((column, index) => (column === undefined ? index : -column - 1));
  }

  /** The lines that the task comes to with this instruction. */
  at(task: Task, index: number): readonly string[] {
    const stay = this.stays.get(task);
    if (!stay || stay.passed.has(this.marks[index])) return this.lines[index];
    return this.lines[index].filter((line) => !stay.lines.includes(line));
  }

  /** Notes that the task executes it. */
  pass(task: Task, index: number): void {
    const lines = this.lines[index];
    if (lines.length === 0) return;
    const kept = this.at(task, index).length === 0 ? this.stays.get(task)?.passed : undefined;
    const passed = kept ?? new Set<number>();
    passed.add(this.marks[index]);
    this.stays.set(task, { lines, passed });
  }
}
