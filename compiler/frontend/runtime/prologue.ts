// The code that runs first. The brick keeps everything from the last program, so this sets all that ours can see.
import { MAX_POWER, OutputDirection, OutputMode, SensorType } from "../../bytecode/machine.js";
import { FINGERPRINT_VARIABLE, fingerprintOf } from "../../bytecode/program.js";
import { DEFAULT_MODES, SensorMode, VIEWS } from "../../bytecode/settings.js";
import { errors } from "../../diagnostics/catalogue.js";
import { firstStore, variablesOf } from "../../ir/def-use.js";
import { constant, effect, type Statement, set, type TaskCode, type Variable } from "../../ir/ir.js";
import type { DeclaredShared, InputSetting, Resources } from "../api/resources.js";
import type { Context } from "../context.js";

/** Puts the prologue at the start of the main task, and gives the names of the exported shared variables. */
export function addPrologue(context: Context, resources: Resources, tasks: readonly TaskCode[]): string[] {
  const [main] = tasks;
  const exported = exportedShared(context, resources);
  const names = [...exported.values()];
  const statements = [...exported].map(([shared, name], place) => publish(main, shared, name, place));

  if (resources.keepsDirections) markDirections(tasks);
  const seenBySeveral = markVolatile(tasks);
  // A task that is started above a declaration may look at the variable before that has run.
  const declaredLate = ({ id, fixed }: Variable): boolean =>
    fixed === undefined && id >= resources.variablesAtFirstStart;
  const displayed = new Set(resources.displayed.values());
  for (const variable of seenBySeveral.filter((it) => declaredLate(it) && !displayed.has(it))) {
    const first = firstStore(main, variable)?.statement;
    const value = first?.kind === "assign" && first.op === "set" ? first.operands[0] : undefined;
    statements.push(set(variable, value?.kind === "constant" ? value : constant(0)));
  }

  if (context.options.target === "rcx2") statements.push(...overrideSetUp(resources));
  statements.push(...deviceSetUp(resources));
  if (names.length > 0) {
    const fingerprint: Variable = { ...context.newVariable(), volatile: true, fixed: FINGERPRINT_VARIABLE };
    statements.push(set(fingerprint, constant(fingerprintOf(names))));
  }
  main.blocks[0].statements.unshift(...statements);
  return names;
}

/** In the order of their declarations. One that is exported under several names has the main file's. */
function exportedShared(context: Context, resources: Resources): Map<DeclaredShared, string> {
  const { checker, modules } = context.sources;
  const names = new Map<DeclaredShared, string>();
  for (const file of modules) {
    const module = checker.getSymbolAtLocation(file);
    for (const symbol of module ? checker.getExportsOfModule(module) : []) {
      const key = context.keyOf(symbol);
      const binding = key && context.globals.find(key);
      const shared = binding?.kind === "record" && resources.shared.get(binding);
      if (shared) names.set(shared, symbol.name);
    }
  }
  const ordered = new Map([...names].sort(([a], [b]) => a.variable.id - b.variable.id));
  for (const [index, [{ variable }, name]] of [...ordered].entries()) {
    if ([...ordered.values()].indexOf(name) < index)
      context.diagnostics.report(errors.sharedNameClash(name), variable.origin);
  }
  return ordered;
}

/** Once the host has seen the fingerprint it may write, so a constant first value is stored before, and only then. */
function publish(main: TaskCode, { variable, initial }: DeclaredShared, name: string, place: number): Statement {
  variable.name = name;
  variable.fixed = place;
  const declaration = firstStore(main, variable);
  if (!declaration || initial.kind !== "constant") return set(variable, constant(0));
  declaration.block.statements.splice(declaration.index, 1);
  return declaration.statement;
}

function markDirections(tasks: readonly TaskCode[]): void {
  for (const block of tasks.flatMap(({ blocks }) => blocks)) {
    block.statements = block.statements.map((it) =>
      it.kind === "effect" && it.op === "setDirection" && it.origin
        ? { ...it, origin: { ...it.origin, isLasting: true } }
        : it,
    );
  }
}

/** Marks and gives the variables that more than one task uses. */
function markVolatile(tasks: readonly TaskCode[]): Variable[] {
  const seen = new Set<Variable>();
  const again = new Set<Variable>();
  for (const variable of tasks.flatMap((task) => [...variablesOf(task)]))
    (seen.has(variable) ? again : seen).add(variable);
  for (const variable of again) variable.volatile = true;
  return [...again];
}

/** Only what the program uses costs it anything. */
function deviceSetUp(resources: Resources): Statement[] {
  const { sensors, datalogSize, events, eventSetUp } = resources;
  const statements = [...outputSetUp(resources), ...[...sensors].flatMap(inputSetUp)];
  if (datalogSize !== undefined && !resources.prints) statements.push(effect("createDatalog", [datalogSize]));
  if (resources.readsMessages) statements.push(effect("clearMessage", []));
  // An earlier program's display would go on showing a variable that is now ours.
  if (resources.usesDisplay) statements.push(effect("selectView", [], [constant(VIEWS.indexOf("watch"))]));
  if (events.size > 0) statements.push(effect("clearEvents", []), ...eventSetUp);
  return statements;
}

/** An earlier program's limits and muting outlive even the Run button. Enabling an output does not switch it on. */
function overrideSetUp({ outputs, limitedOutputs, usesSound }: Resources): Statement[] {
  const statements: Statement[] = [];
  const used = outputs | limitedOutputs;
  if (used !== 0) {
    statements.push(effect("setMaxPower", [used], [constant(MAX_POWER)]));
    statements.push(effect("setGlobalDirection", [OutputDirection.forward | used]));
    statements.push(effect("setGlobalOutput", [OutputMode.on | used]));
  }
  if (usesSound) statements.push(effect("unmute", []));
  return statements;
}

/** None of this switches a motor on or off. */
function outputSetUp({ outputs }: Resources): Statement[] {
  if (outputs === 0) return [];
  return [
    effect("setPower", [outputs], [constant(MAX_POWER)]),
    effect("setDirection", [OutputDirection.forward | outputs]),
  ];
}

function inputSetUp([input, { type, mode, slope, counts }]: readonly [number, InputSetting]): Statement[] {
  const statements = [effect("setSensorType", [input, SensorType[type]])];
  // Setting the type has also set its usual mode.
  if (mode !== DEFAULT_MODES[SensorType[type]] || slope > 0) {
    statements.push(effect("setSensorMode", [input, SensorMode[mode] | slope]));
  }
  if (counts) statements.push(effect("clearSensor", [input]));
  return statements;
}
