// From checked TypeScript to IR: the modules' top levels become task 0, and each task() becomes another.
import { ts } from "ts-morph";
import type { Diagnostics } from "../diagnostics/diagnostic.js";
import type { TaskCode, Unit } from "../ir/ir.js";
import { deviceFunctions } from "./api/devices.js";
import { Resources } from "./api/resources.js";
import { signalFunctions } from "./api/signals.js";
import { stateFunctions } from "./api/state.js";
import { timeFunctions } from "./api/time.js";
import { checkBlanks } from "./blanks.js";
import { invoke } from "./calls.js";
import { Context, type LoweringOptions } from "./context.js";
import { addBrakingHalt } from "./halt.js";
import type { Sources } from "./load.js";
import { createMath } from "./math.js";
import { addSetUp } from "./set-up.js";
import { hoistFunctions, lowerStatement } from "./statements.js";
import { declareEnum } from "./structures.js";
import type { Builtin, Value } from "./values.js";

export function lower(sources: Sources, options: LoweringOptions, diagnostics: Diagnostics): Unit {
  const context = new Context(sources, options, diagnostics);
  const resources = new Resources();
  try {
    provide(context, sources.lib, { Math: createMath(context) });
    if (sources.api) provide(context, sources.api, apiFunctions(context, resources));
    const written = [lowerMain(context), ...lowerTasks(context, resources)];
    checkBlanks(context, written, resources.variablesAtFirstStart);
    const tasks = options.target === "rcx1" ? addBrakingHalt(context, written) : written;
    return {
      tasks,
      shared: addSetUp(context, resources, tasks),
      datalogSize: resources.datalogSize ?? 0,
    };
  } catch (error) {
    // Deep calls of deeply nested functions can exhaust Node's stack within both of their limits.
    throw error instanceof RangeError ? context.tooLarge("the compiler's stack can hold") : error;
  }
}

function apiFunctions(context: Context, resources: Resources): Record<string, Value> {
  const functions: Record<string, Builtin> = {
    ...deviceFunctions(context, resources),
    ...timeFunctions(context),
    ...stateFunctions(context, resources),
    ...signalFunctions(context, resources),
  };
  return Object.fromEntries(Object.entries(functions).map(([name, call]) => [name, { kind: "builtin", call }]));
}

/** Binds a file's constants to the compiler's own implementations, and its enums to what it says. */
function provide(context: Context, file: ts.SourceFile, values: Readonly<Record<string, Value>>): void {
  for (const statement of file.statements) {
    if (ts.isEnumDeclaration(statement)) declareEnum(context, statement);
    if (!ts.isVariableStatement(statement)) continue;
    for (const declaration of statement.declarationList.declarations) {
      context.globals.bind(declaration, values[declaration.name.getText()]);
    }
  }
}

function lowerMain(context: Context): TaskCode {
  const { modules, api } = context.sources;
  const statements = modules.flatMap((file) => (file === api ? [] : file.statements));
  hoistFunctions(context, statements);
  for (const statement of statements) lowerStatement(context, statement);
  return { number: 0, name: "main", origin: context.mainOrigin, blocks: context.builder.blocks };
}

/** After the main task, so that a task can use what is declared below it, such as another task. */
function lowerTasks(context: Context, { tasks }: Resources): TaskCode[] {
  return tasks.map(({ name, body, site }, index) => {
    context.builder = context.newBuilder();
    context.repeating(() => context.attempt(site, undefined, () => void invoke(context, body, [], site, true)));
    const number = index + 1;
    return {
      number,
      name: name ?? `task${number}`,
      origin: context.sources.spanOf(site),
      blocks: context.builder.blocks,
    };
  });
}
