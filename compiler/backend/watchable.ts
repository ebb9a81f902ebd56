// Which of a program's variables a host can watch, and where.
import { addTo } from "../add-to.js";
import { GLOBAL_COUNT } from "../bytecode/machine.js";
import { fileNamer } from "../file-names.js";
import type { Unit, Variable } from "../ir/ir.js";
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
    let site = siteOf(group);
    // Copies that live at the same time, as in two closures, cannot share.
    while (sites.get(site)?.some((copy) => group.rivals.has(copy))) site += "'";
    addTo(sites, site, group);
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
  declared: Unit["named"],
  places: ReadonlyMap<Variable, number>,
  separated: readonly Variable[],
): NamedVariable[] {
  const watchable = new Map<number, Variable>();
  for (const variable of [...[...places.keys()].filter(({ volatile }) => volatile), ...separated]) {
    const place = places.get(variable) ?? GLOBAL_COUNT;
    if (variable.name && variable.storage === "variable" && place < GLOBAL_COUNT) watchable.set(place, variable);
  }
  const labels = new Map<string, number>();
  const nameOfFile = fileNamer([...watchable.values()].map(({ origin }) => origin.file));
  for (const [place, { name, origin }] of [...watchable].sort(([a], [b]) => a - b)) {
    const spansFiles = [...watchable.values()].some((it) => it.name === name && it.origin.file !== origin.file);
    const site = spansFiles ? `${nameOfFile(origin.file)}:${origin.line}` : `line ${origin.line}`;
    const candidates = [`${name}`, `${name} (${site})`, `${name} (${site}, variable ${place})`];
    labels.set(candidates.find((it) => !labels.has(it)) ?? "", place);
  }
  const hidden = new Set(declared.flatMap(({ name }) => (name && !labels.has(name) ? [name] : [])));
  return [...[...labels].map(([name, place]) => ({ name, place })), ...[...hidden].map((name) => ({ name }))];
}
