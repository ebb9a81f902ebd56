// The variables of a virtual brick's program. Each is read only where the compiler says that its place is valid.
import {
  FINGERPRINT_VARIABLE,
  fingerprintOf,
  type NamedVariable,
  type SourceLine,
} from "../../../compiler/bytecode/program.js";
import { variablesIn } from "../../link/inspect/identify.js";
import { type CodeLocation, isUnset, isWithin, shownValueOf } from "../../link/inspect/variable-values.js";
import type { Debugger } from "../../setup/debugger/debugger.js";
import type { Machine } from "../../sim/brick/machine.js";
import { readVariable } from "../../sim/brick/sources.js";
import type { Task } from "../../sim/brick/task.js";
import type { VariableView } from "../protocol.js";

interface Running extends CodeLocation {
  readonly task: Task;
  readonly origin: SourceLine | undefined;
}

export function variableViews(debug: Debugger): VariableView[] {
  const { machine } = debug;
  const { program, places } = debug.listed;
  const running = machine.tasks.flatMap((task): Running[] => {
    const index = debug.positionOf(task);
    return index === undefined ? [] : [{ ...places[index], task, origin: places[index].entry?.origin }];
  });
  const held = running.find(({ task }) => task === debug.held);
  const { shared } = program;
  // Until the program has set them up, the variables hold what another has left.
  const hasBegun = running.length > 0 || debug.hasRun;
  const isStale = shared.length > 0 ? machine.variables[FINGERPRINT_VARIABLE] !== fingerprintOf(shared) : !hasBegun;
  // The library's own variables would bury the user's, so they show only while the program is held in their file.
  const isHidden = ({ name, scope }: NamedVariable): boolean =>
    !!scope && debug.listed.isLibrary(scope.file) && scope.file !== held?.origin?.file && !shared.includes(name);
  const variables = variablesIn(program).filter((variable) => !isHidden(variable));
  const values = variables.map((variable) => {
    const number = isStale ? undefined : numberOf(variable, machine, running, held);
    return number === undefined ? undefined : shownValueOf(program, variable, number);
  });
  const known = new Set(variables.filter((_, index) => values[index] !== undefined));
  const names = namesAt(variables, known, shared, held?.origin);
  return variables.map(({ name }, index) => ({
    name: names[index],
    value: values[index],
    isShared: shared.includes(name),
  }));
}

function numberOf(
  variable: NamedVariable,
  machine: Machine,
  running: readonly Running[],
  held: Running | undefined,
): number | undefined {
  const { constant, place, isStatic, ranges = [] } = variable;
  if (constant !== undefined && !variable.scope?.isLocal) return constant;
  const readIn = (position: Running): number | undefined => {
    const range = ranges.find((it) => isWithin(position, it));
    return range?.place === undefined ? range?.constant : readVariable(machine, position.task, range.place);
  };
  if (isStatic && place !== undefined) return isUnset(variable, running) ? undefined : machine.variables[place];
  // Several tasks may be in one function. On its lines, only the held task's value is the one meant.
  if (held && isInScope(variable, held.origin) && (variable.scope?.isLocal || readIn(held) !== undefined))
    return readIn(held);
  const values = new Set(running.flatMap((it) => readIn(it) ?? []));
  return values.size === 1 ? [...values][0] : undefined;
}

function isInScope({ scope }: NamedVariable, at: SourceLine | undefined): boolean {
  return scope !== undefined && at?.file === scope.file && at.line >= scope.first && at.line <= scope.last;
}

/** Of variables with one name, the one in scope on the held line gets the bare name. A shared variable keeps its own. */
function namesAt(
  variables: readonly NamedVariable[],
  known: ReadonlySet<NamedVariable>,
  shared: readonly string[],
  at: SourceLine | undefined,
): string[] {
  const names = variables.map(({ name }) => name);
  const spanOf = ({ scope }: NamedVariable): number => (scope ? scope.last - scope.first : 0);
  for (const [index, first] of variables.entries()) {
    if (!at || shared.includes(first.name) || first.name !== first.scope?.name) continue;
    const namesakes = variables.filter((it) => it.scope?.name === first.name && isInScope(it, at));
    // The innermost comes first, and of its copies the one that is in use.
    namesakes.sort((a, b) => spanOf(a) - spanOf(b) || Number(known.has(b)) - Number(known.has(a)));
    const meant = namesakes.at(0) ?? first;
    if (meant === first) continue;
    names[index] = first.longName ?? first.name;
    names[variables.indexOf(meant)] = first.name;
  }
  return names;
}
