// stopAllTasks() for firmware 0309, whose own instruction leaves the motors running. They can be braked only once
// the other tasks have stopped, one in each round, and meanwhile those may start and stop each other.
import { ALL_OUTPUTS, OutputMode, TASK_COUNT } from "../../bytecode/machine.js";
import {
  constant,
  type Effect,
  effect,
  newBlock,
  type Statement,
  set,
  type TaskCode,
  use,
  type Variable,
} from "../../ir/ir.js";
import type { Context } from "../context.js";

/** Gives the tasks, with one more if the halt needs its own. */
export function addBrakingHalt(context: Context, tasks: readonly TaskCode[]): readonly TaskCode[] {
  const exits = tasks.flatMap((task) =>
    task.blocks.filter(({ exit }) => exit.kind === "stopAll").map((block) => ({ task, block })),
  );
  if (exits.length === 0) return tasks;

  // A caller that another task can stop or restart halfway hands the work to a task that nothing knows of.
  const hasRoom = tasks.length < TASK_COUNT;
  const handsOver = (caller: TaskCode): boolean =>
    hasRoom &&
    tasks.some((task) => task !== caller && (does(task, "startTask", caller) || does(task, "stopTask", caller)));
  const delegating = new Set(exits.map(({ task }) => task).filter(handsOver));

  // A task that is restarted could undo the halt or begin it again, so a flag makes it end at once. For the others,
  // stopping their starters first is enough.
  const order = startersFirst(tasks);
  const revivable = order.filter(
    (task, index) => delegating.has(task) || order.slice(index + 1).some((later) => does(later, "startTask", task)),
  );
  const halting = revivable.length > 0 ? context.newVariable() : undefined;
  if (halting) {
    tasks[0].blocks[0].statements.unshift(set(halting, constant(0)));
    for (const task of revivable) endAtEntryIf(halting, task);
  }
  const haltFrom = (caller: TaskCode | undefined): Statement[] => [
    ...(halting ? [set(halting, constant(1))] : []),
    ...order.filter((task) => task !== caller).map(({ number }) => effect("stopTask", [number])),
    effect("setOutput", [OutputMode.brake | ALL_OUTPUTS]),
  ];

  for (const { task, block } of exits) {
    const { origin } = block.exit;
    const statements = delegating.has(task) ? [effect("startTask", [tasks.length])] : haltFrom(task);
    block.statements.push(...statements.map((statement) => ({ ...statement, origin })));
    if (delegating.has(task)) block.exit = { kind: "stop", operands: [], origin };
  }
  if (delegating.size === 0) return tasks;
  const blocks = [{ statements: haltFrom(undefined), exit: { kind: "stopAll", operands: [] } as const }];
  return [...tasks, { number: tasks.length, name: "stopAllTasks", origin: context.mainOrigin, blocks }];
}

function does({ blocks }: TaskCode, op: Effect["op"], { number }: TaskCode): boolean {
  return blocks.some(({ statements }) =>
    statements.some((it) => it.kind === "effect" && it.op === op && it.literals[0] === number),
  );
}

/** Each task comes after those that start it, except where they form a ring. */
function startersFirst(tasks: readonly TaskCode[]): TaskCode[] {
  const seen = new Set<TaskCode>();
  const visit = (task: TaskCode): TaskCode[] => {
    if (seen.has(task)) return [];
    seen.add(task);
    return [...tasks.filter((other) => does(task, "startTask", other)).flatMap(visit), task];
  };
  return tasks.flatMap(visit).reverse();
}

function endAtEntryIf(flag: Variable, { blocks }: TaskCode): void {
  const end = newBlock();
  const operands = [use(flag), constant(0)];
  const exit = { kind: "branch", relation: "!=", operands, ifTrue: end, ifFalse: blocks[0] } as const;
  blocks.unshift({ statements: [], exit });
  blocks.push(end);
}
