// What each call takes in a build that has inlined them all.

import { addTo } from "../../common/add-to.js";
import { bytesIn, type Line } from "../backend/code.js";
import { originsOf } from "../bytecode/origins.js";
import { type CostModel, costModelOf } from "../ir/cost-model.js";
import { blocksInOrder, innermostLoopsOf, nextBlocks, stepsIn } from "../ir/graph.js";
import type { Block, Step, TaskCode } from "../ir/ir.js";
import { callsAround, type InlinedCall } from "../ir/origin.js";

/** Shorter code is left to the outliner. */
const LEAST_BYTES = 12;

export interface CallProfile {
  /** The bytes that it runs through. */
  bytes: number;
  /** Its part of those, since it may share some with other code. */
  share: number;
  /** The weight of one instruction as it begins. */
  weight?: number;
}

export type Profile = ReadonlyMap<InlinedCall, Readonly<CallProfile>>;

/** Covers the functions that take room at several calls. `tasks` are the optimised ones, and `lines` the finished code. */
export function profileOf(tasks: readonly TaskCode[], lines: readonly Line[], speed: number): Profile {
  const profile = new Map<InlinedCall, CallProfile>();
  for (const line of lines) {
    const origins = originsOf(line);
    const calls = origins.flatMap(callsAround);
    const bytes = bytesIn([line]);
    for (const call of new Set(calls)) {
      const known = profile.get(call) ?? { bytes: 0, share: 0 };
      if (!line.isCalling) known.bytes += bytes;
      profile.set(call, known);
    }
    for (const known of calls.flatMap((call) => profile.get(call) ?? [])) known.share += bytes / origins.length;
  }
  const repeated = repeatedCallees(profile);
  for (const task of repeated.size > 0 ? tasks : []) {
    const costs = costModelOf(task, speed);
    for (const block of blocksInOrder(task)) {
      for (const call of [...block.statements, block.exit].flatMap(originsOf).flatMap(callsAround)) {
        const known = repeated.has(call.callee) ? profile.get(call) : undefined;
        if (known) known.weight ??= weightOfCall(call, block, task, costs);
      }
    }
  }
  return new Map([...profile].filter(([{ callee }]) => repeated.has(callee)));
}

function repeatedCallees(profile: Profile): Set<object> {
  const large = new Map<object, InlinedCall[]>();
  for (const [call, { bytes }] of profile) if (bytes >= LEAST_BYTES) addTo(large, call.callee, call);
  return new Set([...large].flatMap(([callee, calls]) => (calls.length > 1 ? [callee] : [])));
}

/** A call that begins in a loop of its own is made as seldom as that loop is left. */
function weightOfCall(call: InlinedCall, first: Block, task: TaskCode, costs: CostModel): number {
  const isInside = (step: Step): boolean =>
    step.kind === "goto" || originsOf(step).some((origin) => callsAround(origin).includes(call));
  let weight = costs.at(first);
  for (let loop = innermostLoopsOf(task).get(first); loop && stepsIn(loop).every(isInside); loop = loop.parent) {
    const { nodes } = loop;
    const exits = [...nodes].flatMap((block) =>
      nextBlocks(block).flatMap((next, position) => (nodes.has(next) ? [] : [costs.along(block, position)])),
    );
    if (exits.length > 0) weight = exits.reduce((sum, it) => sum + it);
  }
  return weight;
}
