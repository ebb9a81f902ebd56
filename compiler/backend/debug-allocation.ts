// Gives the variables of a debug build places in which a host can watch them at any moment.
import { addTo } from "../../common/add-to.js";
import { FINGERPRINT_VARIABLE, NO_VALUE } from "../bytecode/program.js";
import { stepsOf, writesOf } from "../ir/def-use.js";
import { constant, goto, set, type TaskCode, type Variable } from "../ir/ir.js";
import type { Plan } from "../plan.js";
import type { Allocation } from "./allocate.js";
import { type Group, isNamed } from "./coalesce.js";

/** A key that is equal for the inlined copies of one declaration, or for one call's logged values. */
function siteOf({ members }: Group, { isDebug }: Plan): string {
  const { name, origin, declaration } = members.find((it) => it.name) ?? members[0];
  const line = `${name} ${origin.file}:${origin.line}`;
  return isDebug ? (declaration ?? `${line}:${origin.column}`) : line;
}

/** The groups that should not share a place, since one is written while the other's name is in scope. */
export function scopeConflictsIn(task: TaskCode, groups: readonly Group[]): Map<Group, Set<Group>> {
  const groupOf = new Map(groups.flatMap((group) => group.members.map((member) => [member, group])));
  const neighbours = new Map(groups.map((group) => [group, new Set<Group>()]));
  for (const step of stepsOf(task)) {
    for (const written of writesOf(step).flatMap((it) => groupOf.get(it) ?? [])) {
      for (let link = step.origin?.visible; link; link = link.outer) {
        const named = link.watch.variable && groupOf.get(link.watch.variable);
        if (!named) continue;
        neighbours.get(written)?.add(named);
        neighbours.get(named)?.add(written);
      }
    }
  }
  return neighbours;
}

/**
 * For a debug build, after all of a task's groups have places: moves the named and the logged ones to globals of their
 * own, as long as some are free. Returns the groups that have their own.
 */
export function separate(places: Map<Group, number>, free: Set<number>, plan: Plan): Group[] {
  const wanted = [...places.keys()].filter(({ global }) => global);
  const sites = new Map<string, Group[]>();
  for (const group of wanted.toSorted((a, b) => Number(isNamed(b)) - Number(isNamed(a)))) {
    let site = siteOf(group, plan);
    // Copies that live at the same time, as in two closures, cannot share.
    while (sites.get(site)?.some((copy) => group.conflicts.has(copy))) site += "'";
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

/** Clears the watched places at start-up, so that another program's leftovers are not shown as values. */
export function clearWatchedPlaces(main: TaskCode, allocation: Allocation, separated: readonly Variable[]): void {
  const lasting = [...allocation.keys()].filter(({ volatile, external }) => volatile && !external);
  const watched = [...lasting, ...separated].filter(({ declaration }) => declaration);
  const byPlace = new Map(watched.map((variable) => [allocation.get(variable), variable]));
  const statements = [...byPlace.values()].map((variable) => set(variable, constant(NO_VALUE)));
  main.blocks.unshift({ statements, exit: goto(main.blocks[0], undefined) });
}
