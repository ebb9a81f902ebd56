// From checked TypeScript to IR: the modules' top levels become task 0, and each task() becomes another.

import { ts } from "ts-morph";
import { errors, NO_PROMISES } from "../diagnostics/catalogue.js";
import type { Diagnostics } from "../diagnostics/diagnostic.js";
import type { TaskCode, Unit } from "../ir/ir.js";
import { channelsIn } from "./analysis/datalog-channels.js";
import { checkDefiniteAssignment } from "./analysis/definite-assignment.js";
import { LoweringFacts } from "./analysis/mutability.js";
import { checkDropped, testedVariables } from "./analysis/unchecked-undefined.js";
import { deviceFunctions } from "./api/devices.js";
import { Resources } from "./api/resources.js";
import { signalFunctions } from "./api/signals.js";
import { stateFunctions } from "./api/state.js";
import { timeFunctions } from "./api/time.js";
import { AS_TASK } from "./constructs/async.js";
import { invoke } from "./constructs/calls.js";
import { declareJson } from "./constructs/json.js";
import { hoistFunctions, lowerStatement } from "./constructs/statements.js";
import { declareEnum } from "./constructs/structures.js";
import { Context, type LoweringOptions } from "./context.js";
import { createArray } from "./library/arrays.js";
import { createConsole } from "./library/console.js";
import { createMath, int16 } from "./library/math.js";
import { createObject } from "./library/objects.js";
import { addChannels } from "./runtime/channels.js";
import { addBrakingHalt } from "./runtime/halt.js";
import { addPrologue } from "./runtime/prologue.js";
import { COLLECTIONS } from "./source/lib.js";
import type { Sources } from "./source/load.js";
import { isJson } from "./source/syntax.js";
import { checkLateWrites } from "./values/cells.js";
import { dropUnusedReads } from "./values/optionals.js";
import { type Builtin, numberValue, UNDEFINED, type Value } from "./values/values.js";

/** The errors of one run of lowering, which count only if it is the last. */
class Reports {
  readonly all: Parameters<Diagnostics["report"]>[] = [];

  constructor(private readonly earlier: Diagnostics) {}

  get any(): boolean {
    return this.all.length > 0 || this.earlier.any;
  }

  report(...report: Parameters<Diagnostics["report"]>): void {
    this.all.push(report);
  }
}

export function lower(sources: Sources, options: LoweringOptions, diagnostics: Diagnostics): Unit {
  const facts = new LoweringFacts();
  for (;;) {
    const reports = new Reports(diagnostics);
    const context = new Context(sources, options, reports, facts);
    facts.isStale = false;
    let outcome: Unit | Error;
    try {
      outcome = lowerOnce(context);
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      outcome = error;
    }
    const hasErrors = outcome instanceof Error || reports.all.length > 0;
    if (!facts.isStale && !context.isSpent)
      facts.isStale = context.uncheckedUses.settle(hasErrors) || context.copying.settle(hasErrors);
    if (facts.isStale && !context.isSpent) continue;
    if (!facts.isStale) for (const report of reports.all) diagnostics.report(...report);
    if (outcome instanceof Error) throw outcome;
    return outcome;
  }
}

function lowerOnce(context: Context): Unit {
  const { sources, options } = context;
  const resources = new Resources();
  try {
    provide(context, sources.lib, library(context, resources));
    if (sources.api) provide(context, sources.api, apiFunctions(context, resources));
    const written = [lowerMain(context), ...lowerTasks(context, resources)];
    checkLateWrites(context, written);
    const tested = testedVariables(context, written);
    checkDefiniteAssignment(context, written, tested);
    checkDropped(context, tested);
    dropUnusedReads(context, written);
    const channels = channelsIn(written, resources);
    const tasks = options.target === "rcx1" ? addBrakingHalt(context, written) : written;
    return {
      tasks,
      printing: addChannels(context, resources, tasks),
      shared: addPrologue(context, resources, tasks),
      datalogSize: resources.datalogSize ?? 0,
      channels,
      watches: context.watches,
    };
  } catch (error) {
    // Deep calls of deeply nested functions can exhaust Node's stack within both of their limits.
    throw error instanceof RangeError ? context.tooLarge("the compiler's stack can hold") : error;
  }
}

function library(context: Context, resources: Resources): Record<string, Value> {
  const refused = COLLECTIONS.map((name): [string, Value] => [
    name,
    { kind: "builtin", call: ({ site }) => context.fail(errors.allocation(`a ${name}`), site) },
  ]);
  return {
    ...Object.fromEntries(refused),
    console: createConsole(context, resources),
    Infinity: numberValue(Infinity),
    Math: createMath(context),
    Array: createArray(context),
    Object: createObject(context),
    Promise: {
      kind: "builtin",
      call: ({ site }) => context.fail(errors.unsupported("a promise of your own", NO_PROMISES), site),
    },
  };
}

function apiFunctions(context: Context, resources: Resources): Record<string, Value> {
  const functions: Record<string, Builtin> = {
    ...deviceFunctions(context, resources),
    ...timeFunctions(context),
    ...stateFunctions(context, resources),
    ...signalFunctions(context, resources),
    int16: (args) => int16(context, args),
  };
  return Object.fromEntries(Object.entries(functions).map(([name, call]) => [name, { kind: "builtin", call }]));
}

/** Binds a file's constants to the compiler's own implementations, and its enums to what it says. */
function provide(context: Context, file: ts.SourceFile, values: Readonly<Record<string, Value>>): void {
  for (const statement of file.statements) {
    if (ts.isEnumDeclaration(statement)) declareEnum(context, statement);
    if (!ts.isVariableStatement(statement)) continue;
    for (const declaration of statement.declarationList.declarations) {
      const value = values[declaration.name.getText()];
      context.globals.bind(declaration, value && context.referents.add(value, declaration));
    }
  }
}

function lowerMain(context: Context): TaskCode {
  const { modules, api } = context.sources;
  const statements = modules.flatMap((file) => (file === api || isJson(file) ? [] : file.statements));
  for (const file of context.facts.hasReferences ? modules : []) {
    const symbol = context.sources.checker.getSymbolAtLocation(file);
    if (symbol) context.referents.add({ kind: "module", symbol: context.resolve(symbol) }, file);
  }
  for (const file of modules.filter(isJson)) declareJson(context, file);
  hoistFunctions(context, statements);
  for (const statement of statements) lowerStatement(context, statement);
  return { number: 0, name: "main", origin: context.mainOrigin, blocks: context.builder.blocks };
}

/** After the main task, so that a task can use what is declared below it, such as another task. */
function lowerTasks(context: Context, { tasks }: Resources): TaskCode[] {
  return tasks.map(({ name, body, site }, index) => {
    context.builder = context.newBuilder();
    context.repeating(() =>
      context.attempt(site, undefined, () => void invoke(context, body, [], site, true, UNDEFINED, AS_TASK)),
    );
    const number = index + 1;
    return {
      number,
      name: name ?? `task${number}`,
      origin: context.sources.spanOf(site),
      blocks: context.builder.blocks,
    };
  });
}
