// Finds out which build of a program the brick holds, since only that one's names and lines can be trusted.

import { GLOBAL_COUNT, Source } from "../../../compiler/bytecode/machine.js";
import {
  FINGERPRINT_VARIABLE,
  fingerprintOf,
  type NamedVariable,
  type WatchableProgram,
} from "../../../compiler/bytecode/program.js";
import type { ConnectedBrick } from "../connected-brick.js";
import type { Cancellable } from "../link.js";
import { readMemoryMap, readSlot, type StoredSlot } from "../memory-map.js";
import { ignoreNoReply } from "../problems.js";
import { findStored, hasShapeOf } from "../stored-build.js";
import { typeOfShared } from "./variable-values.js";

/** A program, and as much of it as is known to hold on the brick. */
export interface Identified {
  readonly program: WatchableProgram;
  /** Where its code lies. If that is not known, only its shared variables are. */
  readonly stored?: StoredSlot;
}

/** `builds` are tried in turn against the selected slot, and then against the others if `inAnySlot`. */
export async function identify(
  brick: ConnectedBrick,
  builds: readonly WatchableProgram[],
  { signal, inAnySlot }: Cancellable & { readonly inAnySlot?: boolean } = {},
): Promise<Identified | undefined> {
  const stored = await readSlot(brick, await brick.slots.selected({ signal }), { signal }).catch(ignoreNoReply);
  const found = stored && (await findStored(brick, stored, builds, { signal }));
  if (found) return { program: found, stored };
  const map = inAnySlot ? await readMemoryMap(brick.link, { signal }).catch(ignoreNoReply) : undefined;
  for (const other of map?.slots.filter(({ chunks }) => chunks[0]?.address !== stored?.chunks[0]?.address) ?? []) {
    // Firmware 0309 can run a stamp only in the selected slot, so the lengths are all that it tells of the others.
    const program =
      brick.target === "rcx2"
        ? await findStored(brick, other, builds, { signal })
        : builds.find((build) => hasShapeOf(other, build));
    if (program) return { program, stored: other };
  }
  const [program] = builds;
  return program.shared.length > 0 && (await hasStarted(brick, program, { signal })) ? { program } : undefined;
}

/** Until it has, the variables hold what another program left. With no shared variables, it is assumed to have. */
export async function hasStarted(
  brick: ConnectedBrick,
  { shared }: WatchableProgram,
  options: Cancellable,
): Promise<boolean> {
  if (shared.length === 0) return true;
  return (await brick.link.poll(Source.variable, FINGERPRINT_VARIABLE, options)) === fingerprintOf(shared);
}

export function variablesOf({ program, stored }: Identified): readonly NamedVariable[] {
  return stored ? variablesIn(program) : sharedVariablesIn(program);
}

function sharedVariablesIn(program: WatchableProgram): NamedVariable[] {
  return program.shared.map((name, place) => ({ name, place, isStatic: true, type: typeOfShared(program, name) }));
}

export function variablesIn(program: WatchableProgram): readonly NamedVariable[] {
  if (program.variables) return program.variables;
  if (program.shared.length > 0) return sharedVariablesIn(program);
  // An image does not say when a name holds, so only one that has a place to itself is safe.
  const symbols = program.symbols.filter(({ kind }) => kind === "variable");
  const named = symbols.map(({ name, number }): NamedVariable => {
    const isAlone = symbols.every((other) => (other.number === number) === (other.name === name));
    return isAlone && number < GLOBAL_COUNT ? { name, place: number, isStatic: true } : { name };
  });
  return [...new Map(named.map((it) => [it.name, it])).values()];
}
