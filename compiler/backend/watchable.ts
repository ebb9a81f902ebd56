// Which of a program's variables a host can watch, and where.
import { GLOBAL_COUNT } from "../bytecode/machine.js";
import type { Variable } from "../ir/ir.js";
import { FINGERPRINT_VARIABLE, type NamedVariable } from "../program.js";
import { type Group, isNamed } from "./coalesce.js";

/** The variables that inlining has made of one declaration, or one site's logged values. */
function siteOf({ members }: Group): string {
  const { name, origin } = members.find((it) => it.name) ?? members[0];
  return `${name} ${origin.file}:${origin.line}`;
}

/**
 * For a debug build, after all of a task's groups have places: moves the named and the logged ones to globals of their
 * own, while there are some. Gives those that have one.
 */
export function separate(places: Map<Group, number>, free: Set<number>): Group[] {
  const wanted = [...places.keys()].filter(({ global }) => global);
  const sites = new Map<string, Group[]>();
  for (const group of wanted.toSorted((a, b) => Number(isNamed(b)) - Number(isNamed(a)))) {
    const copies = sites.get(siteOf(group)) ?? [];
    if (!copies.some((copy) => group.rivals.has(copy))) sites.set(siteOf(group), [...copies, group]);
  }
  const hasOwnPlace = (copies: readonly Group[]): boolean =>
    [...places].every(([group, place]) => copies.includes(group) === (place === places.get(copies[0])));
  for (const copies of sites.values()) {
    const place = [...free].find((it) => it !== FINGERPRINT_VARIABLE);
    if (place === undefined) break;
    if (hasOwnPlace(copies) || copies.some(({ fixed }) => fixed !== undefined)) continue;
    free.delete(place);
    for (const group of copies) places.set(group, place);
  }
  return [...sites.values()].filter(hasOwnPlace).flat();
}

/** The optimiser may reuse, delay or drop any other variable than a volatile one. */
export function namedVariables(
  declared: readonly Variable[],
  places: ReadonlyMap<Variable, number>,
  separated: readonly Variable[],
): NamedVariable[] {
  const watchable = new Map<number, string>();
  for (const variable of [...[...places.keys()].filter(({ volatile }) => volatile), ...separated]) {
    const place = places.get(variable) ?? GLOBAL_COUNT;
    if (variable.name && variable.storage === "variable" && place < GLOBAL_COUNT) watchable.set(place, variable.name);
  }
  const shown = new Set(watchable.values());
  const hidden = new Set(declared.flatMap(({ name }) => (name && !shown.has(name) ? [name] : [])));
  return [
    ...[...watchable].sort(([a], [b]) => a - b).map(([place, name]) => ({ name, place })),
    ...[...hidden].map((name) => ({ name })),
  ];
}
