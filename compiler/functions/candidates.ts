// The sets of copies that could each become a sub, and what a choice among them is likely to save.

import { addTo } from "../../common/add-to.js";
import { memoised } from "../../common/memoise.js";
import { sizeOf } from "../bytecode/encoding.js";
import { LOCAL_COUNT, SUB_COUNT } from "../bytecode/machine.js";
import { ASSIGN_BYTES, CALL_ROUNDS } from "../ir/cost-model.js";
import type { Unit, Variable } from "../ir/ir.js";
import { callsAround, type InlinedCall } from "../ir/origin.js";
import type { Plan } from "../plan.js";
import { type Copy, copiesIn } from "./copies.js";
import { areExclusive } from "./exclusion.js";
import type { CallProfile, Profile } from "./profile.js";
import { argumentsOf, signatureOf } from "./signature.js";

/** Copies of one shape, in the order of the program. */
export interface Candidate {
  readonly copies: readonly Copy[];
  readonly isExclusive: boolean;
}

export interface Choice {
  readonly wanted: ReadonlySet<Candidate>;
  /** Those of them that are worth a sub, with only the copies that are worth a call. */
  readonly subs: readonly Candidate[];
  /** An estimate of the bytes saved, less the cost of the time that the calls take. */
  readonly gain: number;
}

/** A function comes before those that it calls. The tasks have been split at their calls. */
export function candidatesIn(
  { tasks, printing }: Unit,
  callees: ReadonlySet<object>,
  { target, speed }: Plan,
): Candidate[] {
  let count = 0;
  const numberOf = memoised((_: object | Variable): number => count++);
  const logs = ({ nodes }: Copy): boolean => nodes.some(({ step }) => step.kind === "effect" && step.op === "log");
  const byShape = new Map<string, Copy[]>();
  for (const copy of tasks.flatMap((task) => copiesIn(task, ({ callee }) => callees.has(callee), target, numberOf))) {
    // Inlined arithmetic is specialised and may be forked, which saves time that no size shows.
    if (speed > 0 && onlyComputes(copy)) continue;
    // A printed line is known by the variables that carry its values, and each task has its own.
    if (!(printing && logs(copy))) addTo(byShape, `${numberOf(copy.call.callee)} ${copy.shape}`, copy);
  }
  return [...byShape.values()]
    .flatMap((copies): Candidate[] => {
      const isExclusive = areExclusive(copies, tasks);
      // Only a global can be logged.
      const fitsLocals = LOCAL_COUNT[target] > 0 && !logs(copies[0]) && !copies[0].written.some((it) => it.global);
      if (isExclusive || fitsLocals || keepsNoValues(copies)) return [{ copies, isExclusive }];
      return tasks.map((task) => ({ copies: copies.filter((it) => it.task === task), isExclusive: true }));
    })
    .filter(({ copies }) => copies.length > 1)
    .sort((a, b) => b.copies[0].nodes.length - a.copies[0].nodes.length);
}

/** Its only variables hold a reading or a truth on the way to a test, and so will vanish. */
function keepsNoValues(copies: readonly Copy[]): boolean {
  const { parameters, readFirst, readLater } = signatureOf(copies);
  const [{ nodes, written }] = copies;
  const onlyCopies = nodes.every(({ step }) =>
    step.kind === "assign" ? step.op === "set" : !("op" in step) || step.op !== "log",
  );
  return parameters.length + readFirst.length + readLater.length === 0 && onlyCopies && !written.some((it) => it.name);
}

const onlyComputes = ({ nodes }: Copy): boolean =>
  nodes.every(({ step }) => step.kind !== "effect" && step.operands.every(({ kind }) => kind !== "reading"));

/** `weigh` gives the cost of a round of a call. */
export function estimator(
  candidates: readonly Candidate[],
  profile: Profile,
  weigh: (weight: number) => number,
): (wanted: ReadonlySet<Candidate>) => Choice {
  const takenBy = ({ call }: Copy): Readonly<CallProfile> => profile.get(call) ?? { bytes: 0, share: 0 };

  const worthCalling = (copies: readonly Copy[]): { copies: readonly Copy[]; gain: number } => {
    if (copies.length < 2) return { copies: [], gain: 0 };
    const signature = signatureOf(copies);
    const isShared = copies.some(({ task }) => task !== copies[0].task);
    const costs = copies.map((copy, index) => {
      const passed = argumentsOf(signature, copies, index);
      // Within one task, a variable usually stays where it is.
      const moves = isShared
        ? passed.length + signature.readLater.length
        : passed.filter((it) => it.kind === "constant").length;
      return sizeOf("call") + moves * ASSIGN_BYTES + weigh(takenBy(copy).weight ?? 0) * (CALL_ROUNDS + moves);
    });
    const paying = copies.filter((copy, index) => takenBy(copy).bytes > costs[index]);
    if (paying.length < copies.length) return worthCalling(paying);
    const sizes = copies.map((copy) => takenBy(copy).bytes).sort((a, b) => a - b);
    const saved = copies.reduce((sum, copy, index) => sum + takenBy(copy).share - costs[index], 0);
    return { copies, gain: saved - sizes[Math.floor((sizes.length - 1) / 2)] };
  };

  return (wanted) => {
    const called = new Set<InlinedCall>();
    const subs: Candidate[] = [];
    let gain = 0;
    for (const candidate of candidates.filter((it) => wanted.has(it))) {
      // A sub cannot call a sub.
      const isApart = (copy: Copy): boolean =>
        !callsAround(copy.call.site).some((it) => called.has(it)) &&
        !subs.some(({ copies }) => copies.some(({ entry }) => copy.blocks.has(entry)));
      const worth = worthCalling(candidate.copies.filter(isApart));
      if (worth.copies.length === 0 || subs.length === SUB_COUNT) continue;
      subs.push({ ...candidate, copies: worth.copies });
      for (const { call } of worth.copies) called.add(call);
      gain += worth.gain;
    }
    return { wanted, subs, gain };
  };
}
