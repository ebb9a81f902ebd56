// Gives places to the variables of the tasks and of the functions that they call as subs.

import { GLOBAL_COUNT, LOCAL_COUNT } from "../../bytecode/machine.js";
import { FINGERPRINT_VARIABLE } from "../../bytecode/program.js";
import { errors } from "../../diagnostics/catalogue.js";
import { Refusal } from "../../diagnostics/diagnostic.js";
import { variablesOf } from "../../ir/def-use.js";
import {
  type Block,
  calleeOf,
  constant,
  copyOfTask,
  goto,
  newBlock,
  type Statement,
  type SubCode,
  set,
  successors,
  type TaskCode,
  type Unit,
  use,
  type Variable,
} from "../../ir/ir.js";
import { calleesOf } from "../../ir/tasks.js";
import type { Plan } from "../../plan.js";
import { type Allocation, allocate } from "../allocate.js";
import { type Group, groupsOf } from "../coalesce.js";

/**
 * A sub that one task calls is allocated as if it stood at each call, so it shares places with the task and most
 * passing takes no instruction. A sub that several call gets places that nothing else has.
 */
export function allocateUnit({ tasks, subs = [] }: Unit, plan: Plan): ReturnType<typeof allocate> {
  const own = subs.filter(({ callers }) => callers.length === 1);
  const shared = subs.filter(({ callers }) => callers.length > 1);
  const given = asPrivate(shared, () => placesOfShared(shared, tasks, plan));
  // A timer or a volatile variable may be in no task's own code.
  const others = shared.map((sub): TaskCode => {
    const statements = [...variablesOf(sub)].filter(({ volatile }) => volatile).map(probe);
    return { ...sub, blocks: [{ ...newBlock(), statements }] };
  });
  return asPrivate(own, () => allocate([...tasks.map((task) => withBodies(task, own)), ...others], plan, given));
}

const probe = (variable: Variable): Statement => ({ kind: "probe", operands: [use(variable)] });

/** While `work` runs, what these subs are passed and hand back is in ordinary variables. */
function asPrivate<Result>(subs: readonly SubCode[], work: () => Result): Result {
  const passed = subs.flatMap(({ inputs, outputs }) => [...inputs, ...outputs]);
  for (const variable of passed) variable.volatile = false;
  try {
    return work();
  } finally {
    for (const variable of passed) variable.volatile = true;
  }
}

/** A copy of the sub's blocks, with its own variables, that goes on to `next`. */
function bodyOf(sub: SubCode, next: Block): Block[] {
  const { blocks } = copyOfTask(sub);
  for (const block of blocks) {
    block.statements = block.statements.map((it) => ({ ...it }));
    block.exit = block.exit.kind === "stop" ? goto(next, undefined) : { ...block.exit };
  }
  return blocks;
}

function withBodies(task: TaskCode, subs: readonly SubCode[]): TaskCode {
  if (!subs.some((sub) => calleesOf(task).has(sub))) return task;
  const copy = copyOfTask(task);
  const calledBy = (statement: Statement): SubCode | undefined => subs.find((sub) => sub === calleeOf(statement));
  for (const block of copy.blocks) {
    const at = block.statements.findIndex(calledBy);
    const sub = at < 0 ? undefined : calledBy(block.statements[at]);
    if (!sub) continue;
    const rest: Block = { statements: block.statements.slice(at + 1), exit: block.exit };
    const body = bodyOf(sub, rest);
    // Within one block, copies of one value are seen to be equal.
    block.statements = [...block.statements.slice(0, at), ...body[0].statements.map((it) => ({ ...it }))];
    block.exit = { ...body[0].exit };
    copy.blocks.push(...body.slice(1), rest);
    if (body.some(({ exit }) => successors(exit).includes(body[0]))) copy.blocks.push(body[0]);
  }
  return copy;
}

/** Each task has its own locals. Globals will do only if no two tasks are ever in the sub at once. */
function placesOfShared(subs: readonly SubCode[], tasks: readonly TaskCode[], plan: Plan): Allocation {
  const places = new Map<Variable, number>();
  if (subs.length === 0) return places;
  const fixed = new Set([...tasks, ...subs].flatMap((task) => [...variablesOf(task)].map((it) => it.fixed)));
  const all = Array.from({ length: GLOBAL_COUNT + LOCAL_COUNT[plan.target] }, (_, place) => place).reverse();
  const free = new Set(all.filter((place) => !fixed.has(place) && place !== FINGERPRINT_VARIABLE));
  for (const sub of subs) {
    const refuse = (): Refusal => new Refusal(errors.tooManyVariables(`${all.length} variables`, []), sub.origin);
    const coloured = new Map<Group, number>();
    for (const group of groupsOf(standingAlone(sub), plan, refuse)) {
      const taken = [...group.conflicts].map((it) => coloured.get(it));
      const suits = (place: number): boolean => (place < GLOBAL_COUNT ? sub.isExclusive : !group.global);
      const place = [...free].find((it) => suits(it) && !taken.includes(it));
      if (place === undefined) throw refuse();
      coloured.set(group, place);
      for (const variable of group.members) places.set(variable, place);
    }
    for (const place of coloured.values()) free.delete(place);
  }
  return places;
}

/** The sub as a task that first sets what it is passed, and at last reads what it hands back. */
function standingAlone(sub: SubCode): TaskCode {
  const used = variablesOf(sub);
  const end: Block = { ...newBlock(), statements: sub.outputs.filter((it) => used.has(it)).map(probe) };
  const body = bodyOf(sub, end);
  const statements = sub.inputs.filter((it) => used.has(it)).map((input) => set(input, constant(0)));
  return { ...sub, blocks: [{ statements, exit: goto(body[0], undefined) }, ...body, end] };
}
