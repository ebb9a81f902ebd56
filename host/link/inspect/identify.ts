// Finds out which build of a program the brick holds, since only that one's names and lines can be trusted.
import { Source } from "../../../compiler/bytecode/machine.js";
import {
  FINGERPRINT_VARIABLE,
  fingerprintOf,
  type NamedVariable,
  type WatchableProgram,
} from "../../../compiler/program.js";
import type { ConnectedBrick } from "../connected-brick.js";
import type { Cancellable } from "../link.js";
import { hasShapeOf, readMemoryMap, type StoredSlot } from "../memory-map.js";
import { ignoreNoReply } from "../problems.js";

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
  const selected = (await brick.selectedSlot({ signal })) - 1;
  const map = await readMemoryMap(brick.link, { signal }).catch(ignoreNoReply);
  for (const stored of map ? [map.slots[selected], ...(inAnySlot ? map.slots : [])] : []) {
    const program = builds.find(({ chunks }) => hasShapeOf(stored, chunks));
    if (program) return { program, stored };
  }
  const [program] = builds;
  const published = await brick.link.poll(Source.variable, FINGERPRINT_VARIABLE, { signal });
  return program.shared.length > 0 && published === fingerprintOf(program.shared) ? { program } : undefined;
}

export function variablesOf({ program, stored }: Identified): readonly NamedVariable[] {
  const shared = program.shared.map((name, place) => ({ name, place }));
  if (!stored) return shared;
  if (program.variables) return program.variables;
  if (shared.length > 0) return shared;
  // An image does not say when a name holds, so a place that has several cannot be told apart.
  const symbols = program.symbols.filter(({ kind }) => kind === "variable");
  return symbols.map(({ name, number }) => {
    const isAlone = symbols.every((other) => other.number !== number || other.name === name);
    return isAlone && number < FINGERPRINT_VARIABLE ? { name, place: number } : { name };
  });
}
