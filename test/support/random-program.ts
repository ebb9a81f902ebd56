// Seeded programs over the whole language, aimed at the optimiser. Each ends, and keeps its indexes and arguments in range.
import { TARGETS } from "../../compiler/bytecode/machine.js";
import { ARRAYS, observeArrays } from "./random-program/arrays.js";
import { Dice } from "./random-program/dice.js";
import { number, numberIn, test } from "./random-program/expressions.js";
import { FUNCTIONS } from "./random-program/functions.js";
import { OBJECTS } from "./random-program/objects.js";
import { braces, Scope } from "./random-program/scope.js";
import { declare, observe, observeSince, statement, unknownIn } from "./random-program/statements.js";
import { TASKS } from "./random-program/tasks.js";
import { bare, constantIn } from "./random-program/values.js";

/** In instructions, roughly. Most programs are small, since a fault shows as well in those, and sooner. */
const SIZES = [10, 15, 15, 15, 25, 25, 25, 25, 40, 40, 60, 100];
const NUMBER_KINDS = [[], [], ["wide"], ["wide"], ["fraction"], ["wide", "fraction"]];
const MAX_TASK_GROUPS = 2;

function unknownVariable(scope) {
  const bounds = scope.anyRange();
  return declare(scope, unknownIn(scope, bounds), bounds);
}

/** Many values that are needed at once. */
function crowd(scope) {
  if (scope.numbers.length > 6) return undefined;
  const inner = scope.inner();
  const most = scope.program.target === "rcx1" ? 14 : 18;
  const lines = scope.dice.some(8, most, () => unknownVariable(inner));
  scope.program.limit = scope.program.size + 15;
  lines.push(statement(inner, 1), statement(inner, 1), ...observeSince(inner, scope.numbers.length));
  return braces(lines);
}

/** The host can watch it, so the trace has each value that it takes. */
function exportedVariable(scope) {
  const [name, bounds] = [scope.name("seen"), scope.narrowRange()];
  const first = constantIn(scope.dice, bounds);
  scope.numbers.push({ ...bounds, text: `${name}.get()`, dynamic: true, changing: true });
  scope.functions.push({ name: `${name}.set`, parameters: [bounds], size: 1, turns: 1 });
  return `export const ${name} = shared(${first.text} as number);\n${name}.set(${bare(numberIn(scope, bounds, 2))});`;
}

function tasks(scope) {
  scope.program.taskGroups = (scope.program.taskGroups ?? 0) + 1;
  return scope.program.taskGroups > MAX_TASK_GROUPS ? undefined : scope.dice.form(TASKS, scope);
}

const TOP_LEVEL = {
  statement: [12, (scope) => statement(scope, 3)],
  moreStatements: [12, (scope) => statement(scope, 2)],
  function: [4, (scope) => scope.dice.form(FUNCTIONS, scope)],
  array: [2, (scope) => scope.dice.form(ARRAYS, scope)],
  object: [1, (scope) => scope.dice.form(OBJECTS, scope)],
  variable: [1, unknownVariable],
  exportedVariable: [0.4, exportedVariable],
  tasks: [1, tasks],
  crowd: [0.2, crowd],
  halt: [0.1, (scope) => `if ${test(scope)} stopAllTasks();`],
};

/** TypeScript takes `a < (b > (c))` and `a << (f<T>(b))` for calls with type arguments, but not with a sign. */
export const unlikeTypeArguments = (source) => source.replace(/< (?=\(.*[^=]> ?\()/g, "$&+");

/** Gives the `source`, the `files` that it imports, and the `targets` that can run it: most programs keep to what both have. */
export function randomProgram(seed) {
  const dice = new Dice(seed);
  const scope = new Scope(dice, dice.chance(0.25) ? "rcx2" : "rcx1", dice.pick(NUMBER_KINDS));
  const { program } = scope;
  const lines = dice.some(1, 3, () => unknownVariable(scope));
  if (dice.chance(0.25)) lines.push(dice.form(ARRAYS, scope));
  program.limit = program.size + dice.pick(SIZES);
  for (let count = 0; scope.room > 0 && count < 20; count++) lines.push(dice.form(TOP_LEVEL, scope));
  lines.push(observe(scope, number(scope)), ...observeSince(scope, 0), ...observeArrays(scope), "log(sum);");
  const source = unlikeTypeArguments(["", ...program.preamble.values(), "let sum = 0;", ...lines].join("\n"));
  return { source, files: program.files, targets: program.target === "rcx2" ? ["rcx2"] : TARGETS };
}
