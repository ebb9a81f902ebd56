// Which task starts which, and how often.
import { stepsOf } from "./def-use.js";
import { loopsOf } from "./graph.js";
import type { Block, Statement, TaskCode } from "./ir.js";

export const starts = (statement: Statement, { number }: TaskCode): boolean =>
  statement.kind === "effect" && statement.op === "startTask" && statement.literals[0] === number;

/** The block of the main task that starts it, if it is started there once and nowhere else. */
export function soleStart(tasks: readonly TaskCode[], task: TaskCode): Block | undefined {
  const sites = tasks.flatMap(({ blocks }) =>
    blocks.flatMap((block) => block.statements.filter((it) => starts(it, task)).map(() => block)),
  );
  const [main] = tasks;
  if (sites.length !== 1 || !main.blocks.includes(sites[0])) return undefined;
  return loopsOf(main).some(({ nodes }) => nodes.has(sites[0]) || nodes.has(main.blocks[0])) ? undefined : sites[0];
}

/** Whether the program may start it again after it has been cut short. */
export function isRestartable(task: TaskCode, tasks: readonly TaskCode[]): boolean {
  return task !== tasks[0] && soleStart(tasks, task) === undefined;
}

/** The numbers of these tasks, and of all that they may start in turn. */
export function withThoseStarted(tasks: readonly TaskCode[], numbers: readonly number[]): Set<number> {
  const running = new Set(numbers);
  for (const number of running) {
    for (const step of number < tasks.length ? stepsOf(tasks[number]) : []) {
      if (step.kind === "effect" && step.op === "startTask") running.add(step.literals[0]);
    }
  }
  return running;
}
