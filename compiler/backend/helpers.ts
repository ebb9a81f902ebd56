// Makes tasks of the helpers, once their variables have been given places together with their parents'.

import { mainTaskNumber } from "../bytecode/launcher.js";
import type { Program } from "../bytecode/program.js";
import { costModelOf } from "../ir/cost-model.js";
import { stepsOf } from "../ir/def-use.js";
import { blocksInOrder } from "../ir/graph.js";
import { type Helper, handedOverIn, writtenBy } from "../ir/helpers.js";
import { type Block, copyOfTask, forget, redirect, type Step, type TaskCode, temporary } from "../ir/ir.js";
import type { Plan } from "../plan.js";
import type { Allocation } from "./allocate.js";
import type { Line } from "./code.js";
import type { Located } from "./link.js";
import type { LocationLists } from "./location-lists.js";

/** One of the brick's tasks, and what emitting it takes. */
export interface Part {
  readonly task: TaskCode;
  readonly plan: Plan;
  readonly locationLists: Pick<LocationLists, "before">;
}

/** In the order of their numbers. */
export function partsOf(tasks: readonly TaskCode[], plan: Plan, locationLists: LocationLists): Part[] {
  return tasks
    .flatMap((task) => (task.helpers ? split(task, task.helpers, plan, locationLists) : { task, plan, locationLists }))
    .sort((a, b) => a.task.number - b.task.number);
}

function split(whole: TaskCode, helpers: readonly Helper[], plan: Plan, lists: LocationLists): Part[] {
  const copy = copyOfTask(whole);
  const copyOf = (block: Block): Block => copy.blocks[whole.blocks.indexOf(block)];
  const wholeSteps = stepsOf(whole);
  const originals = new Map(stepsOf(copy).map((step, at): [Step, Step] => [step, wholeSteps[at]]));
  // Only the whole task shows which stores reach a step.
  const locationLists: Part["locationLists"] = {
    before: (_, step) => lists.before(whole, originals.get(step) ?? step),
  };
  const costs = costModelOf(whole, plan.speed);
  const parts = helpers.map(({ number, origin, blocks }): Part => {
    const own = blocks.map(copyOf);
    const last = own[own.length - 1];
    // A listing names what is live, and the helper's results are not until it has been started.
    const inPlace: Block = { statements: [...writtenBy(own)].map(forget), exit: last.exit };
    last.exit = { kind: "stop", operands: [] };
    for (const block of copy.blocks) block.exit = redirect(block.exit, (next) => (next === own[0] ? inPlace : next));
    const task = { number, name: `helper of line ${origin.line}`, origin, blocks: own };
    // The parent waits for it, so its time weighs as much as the parent's, though it has no loop of its own.
    const speed = costs.at(blocks[0]) / costModelOf(task, 1).at(own[0]);
    return { task, plan: { ...plan, speed }, locationLists };
  });
  const parent = { ...copy, blocks: [...blocksInOrder(copy)], helpers: undefined };
  return [{ task: parent, plan, locationLists }, ...parts];
}

/** A join is laid out as a plain statement, since the cost model would take a loop for the place where time goes. */
export function closeJoins(lines: readonly Line[]): Line[] {
  return lines.map((line, index) => (line.op === "test" && line.to === undefined ? { ...line, to: index } : line));
}

/** A sub must not hold a value in a parameter while another task looks for it in its place. */
export function withHandOversPinned(tasks: readonly TaskCode[], allocation: Allocation): Allocation {
  const pinned = new Map(allocation);
  for (const task of tasks) {
    for (const variable of handedOverIn(task)) {
      const place = allocation.get(variable);
      if (place !== undefined) pinned.set({ ...temporary(task.origin), volatile: true }, place);
    }
  }
  return pinned;
}

/** The source map and `located` list the same instructions. */
export function markHelpers(program: Program, located: readonly Located[], tasks: readonly TaskCode[]): void {
  const entries = program.sourceMap;
  // A launcher moves every task up.
  const shift = mainTaskNumber(program);
  for (const [index, { line }] of located.entries())
    if (line.origin?.isHandOver) Object.assign(entries[index], { isHandOver: true });
  for (const { number: parent, helpers = [] } of tasks) {
    for (const { number } of helpers) {
      const first = entries.find(({ chunk }) => chunk.kind === "task" && chunk.number === number + shift);
      if (first) Object.assign(first, { helps: parent + shift });
    }
  }
}
