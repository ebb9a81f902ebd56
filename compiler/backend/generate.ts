// The back end after instruction selection, in order.

import type { WatchableProgram } from "../bytecode/program.js";
import type { Unit } from "../ir/ir.js";
import type { Plan } from "../plan.js";
import { allocate } from "./allocate.js";
import { bestBlockOrder } from "./block-order.js";
import { emit } from "./emit.js";
import { link } from "./link.js";
import { namedVariables } from "./named-variables.js";
import { outline } from "./subs/outline.js";
import { shareTails } from "./tails.js";
import { addRelays } from "./trampolines.js";
import { wipeWatchedPlaces } from "./watchable.js";
import { Whereabouts } from "./whereabouts.js";

export function generate(unit: Unit, plan: Plan): WatchableProgram {
  const { allocation, separated } = allocate(unit.tasks, plan);
  if (plan.isDebug) wipeWatchedPlaces(unit.tasks[0], allocation, separated);
  const whereabouts = new Whereabouts(unit, allocation, plan);
  const tasks = unit.tasks.map((task) => {
    const entry = emit(task, allocation, whereabouts, plan);
    if (plan.optimises) shareTails(entry);
    return addRelays(bestBlockOrder(entry).lines(), plan);
  });
  const code = plan.usesSubs ? outline(unit.tasks, tasks, allocation, plan) : { tasks, subs: [] };
  const { program, located } = link(unit, code, allocation, plan);
  return { ...program, isDebug: plan.isDebug, variables: namedVariables(unit.watches, allocation, separated, located) };
}
