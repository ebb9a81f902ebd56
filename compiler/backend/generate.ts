// The back end, in order.
import type { Unit } from "../ir/ir.js";
import type { Plan } from "../plan.js";
import type { WatchableProgram } from "../program.js";
import { allocate } from "./allocate.js";
import { emit } from "./emit.js";
import { bestLayout } from "./lay-out.js";
import { link } from "./link.js";
import { addRelays } from "./relays.js";
import { select } from "./select.js";
import { outline } from "./subs/outline.js";
import { shareTails } from "./tails.js";
import { namedVariables } from "./watchable.js";

export function generate(unit: Unit, plan: Plan): WatchableProgram {
  for (const task of unit.tasks) select(task, plan);
  const { allocation, separated } = allocate(unit.tasks, plan);
  const tasks = unit.tasks.map((task) => {
    const entry = emit(task, allocation, plan);
    if (plan.optimises) shareTails(entry);
    return addRelays(bestLayout(entry).lines(), plan);
  });
  const code = plan.usesSubs ? outline(unit.tasks, tasks, allocation, plan) : { tasks, subs: [] };
  return { ...link(unit, code, allocation, plan), variables: namedVariables(unit.named, allocation, separated) };
}
