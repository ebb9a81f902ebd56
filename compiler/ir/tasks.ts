// Which task starts which, and how often.
import { stepsOf } from "./def-use.js";
import { loopsOf } from "./graph.js";
import { type Block, calleeOf, isSub, type Statement, type SubCode, type TaskCode } from "./ir.js";

export const starts = (statement: Statement, { number }: TaskCode): boolean =>
  statement.kind === "effect" && statement.op === "startTask" && statement.literals[0] === number;

export const calleesOf = (task: TaskCode): Set<SubCode> => new Set(stepsOf(task).flatMap((it) => calleeOf(it) ?? []));

interface Start {
  readonly starter: TaskCode;
  readonly block: Block;
}

/** The only place that starts it, unless that is in a loop. */
function soleSite(tasks: readonly TaskCode[], task: TaskCode): Start | undefined {
  const sites = tasks.flatMap((starter) =>
    starter.blocks.flatMap((block) =>
      block.statements.filter((it) => starts(it, task)).map(() => ({ starter, block })),
    ),
  );
  if (sites.length !== 1) return undefined;
  const [{ starter, block }] = sites;
  return loopsOf(starter).some(({ nodes }) => nodes.has(block) || nodes.has(starter.blocks[0])) ? undefined : sites[0];
}

/** The block of the main task that starts it, if it is started there once and nowhere else. */
export function soleStart(tasks: readonly TaskCode[], task: TaskCode): Block | undefined {
  const site = soleSite(tasks, task);
  return site?.starter === tasks[0] ? site.block : undefined;
}

/** Whether the program may start it again after it has been cut short. */
export function isRestartable(task: TaskCode, tasks: readonly TaskCode[]): boolean {
  if (isSub(task)) return task.callers.some((caller) => isRestartable(tasks[caller], tasks));
  const chain = new Set([task]);
  for (const started of chain) {
    if (started === tasks[0]) return false;
    const site = soleSite(tasks, started);
    if (site && !isSub(site.starter)) chain.add(site.starter);
  }
  return true;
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
