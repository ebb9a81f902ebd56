// Tasks, shared variables and the datalog: what is made once and lasts for the whole run.

import type { ts } from "ts-morph";
import { TASK_COUNT } from "../../bytecode/machine.js";
import { errors } from "../../diagnostics/catalogue.js";
import type { Problem } from "../../diagnostics/diagnostic.js";
import { effect, use } from "../../ir/ir.js";
import type { Context } from "../context.js";
import { typeOfShared } from "../debug-info/shown-types.js";
import { declarationOf } from "../debug-info/watches.js";
import { type Arguments, type Builtin, methods, storedTypeOf, type Value } from "../values/values.js";
import { numberOperand, wordOperand } from "./arguments.js";
import { requireOnce } from "./command.js";
import { createDatalog } from "./datalog.js";
import { closeRegion } from "./regions.js";
import type { DeclaredTask, Resources } from "./resources.js";

const SHARED_STRING: Problem = errors.notStorable(
  "a string",
  "the host sees only numbers, so share a numeric enum, such as `enum Mode { Idle, Run }`",
);

export function stateFunctions(context: Context, resources: Resources): Record<string, Builtin> {
  return {
    task(args): Value {
      requireOnce(context, "a task", args);
      const declared: DeclaredTask = { body: args.at(0), site: args.site };
      const number = resources.tasks.push(declared);
      if (number >= TASK_COUNT) {
        const earlier = resources.tasks.slice(0, TASK_COUNT - 1);
        const names = earlier.map(({ name, site }) => name ?? `one on line ${context.sources.spanOf(site).line}`);
        context.fail(errors.tooManyTasks(earlier.length, names), args.site);
      }
      const start = (): undefined => {
        resources.variablesAtFirstStart = Math.min(resources.variablesAtFirstStart, context.variableCount);
        declared.mayBeRestarted ||= declared.isStarted || context.repeatDepth > 0;
        declared.mayBeCut ||= declared.mayBeRestarted;
        declared.isStarted = true;
        context.builder.emit(effect("startTask", [number]));
      };
      const stop = (): undefined => {
        declared.mayBeCut = true;
        context.builder.emit(effect("stopTask", [number]));
      };
      return methods("a task", { start, stop }, declared);
    },

    stopAllTasks(): undefined {
      closeRegion(context, resources);
      context.builder.leave({ kind: "stopAll", operands: [], origin: context.builder.origin });
    },

    shared(args): Value {
      requireOnce(context, "a shared variable", args);
      if (storedTypeOf(args.at(0).value) === "string") context.fail(SHARED_STRING, args.at(0).node);
      const { type } = context.scalar(args.at(0));
      const variable = context.newVariable();
      variable.volatile = variable.external = true;
      const set = (given: Arguments): undefined => {
        const value = context.scalar(given.at(0));
        if (value.type !== type) context.fail(errors.mixedTypes(), given.at(0).node);
        if (value.kind === "constant" && value.value % 1)
          context.fail(errors.notWhole("a shared variable"), given.at(0).node);
        context.store(variable, wordOperand(context, given.at(0), "a shared value"));
      };
      set(args);
      const typeInSource = (): ts.Type | undefined => typeOfShared(context, args.site);
      const name = { text: "", node: args.site, depth: 0, isTopLevel: true, type: typeInSource };
      const declaration = declarationOf(context, name, type);
      variable.declaration = declaration.key;
      context.watches.push({ declaration, variable, point: context.pointCount });
      const value = methods("a shared variable", { get: () => context.read(use(variable), type), set }, variable);
      resources.shared.set(value, { variable, initial: numberOperand(context, args.at(0)) });
      return value;
    },

    datalog: (args) => createDatalog(context, resources, args),
  };
}
