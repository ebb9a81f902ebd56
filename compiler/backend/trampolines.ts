// The branches that count or open a region were only ever recorded going forward. If its target lies behind it,
// such a branch goes forward to a trampoline: a jump back to the target.

import { JUMP_BYTES } from "../ir/cost-model.js";
import type { Plan } from "../plan.js";
import type { Code, Line } from "./code.js";
import { countsDown } from "./short-forms.js";

const FORWARD_ONLY: ReadonlySet<string> = new Set(["monitor", "acquire", "countDown"]);

/** The extra bytes of a backward branch: a trampoline, or else the far form of a test. */
export function backwardBranchBytes(branch: Code, before: Code | undefined): number {
  const mayFuse = before?.saving !== undefined && before.op !== "set" && branch.values[0]?.argument === -1;
  return FORWARD_ONLY.has(branch.op) || mayFuse ? JUMP_BYTES : 1;
}

export function addTrampolines(original: readonly Line[], plan: Plan): readonly Line[] {
  let lines = original;
  for (let index = 0; index < lines.length; index++) {
    const branch = lines[index];
    const isNeeded = FORWARD_ONLY.has(branch.op);
    if (branch.to === undefined || branch.to > index) continue;
    if (!isNeeded && !(index > 0 && countsDown(lines[index - 1], branch, plan))) continue;
    // Nothing falls into the line after a jump. With no such place, one is made.
    const gap = lines.findIndex(({ op }, at) => at > index && (op === "jump" || op === "stopAllTasks")) + 1;
    if (gap === 0 && !isNeeded) continue;
    const at = gap || index + 1;
    const added = gap ? 1 : 2;
    const moved = (to: number | undefined): number | undefined => (to !== undefined && to >= at ? to + added : to);
    // A handler is reached from anywhere in its region, so the variables may not be as they were at the branch.
    const jump: Line = { ...branch, op: "jump", literals: [], values: [], locations: undefined };
    lines = lines
      .map((line): Line => ({ ...line, to: line === branch ? at + added - 1 : moved(line.to) }))
      .toSpliced(at, 0, ...(gap ? [] : [{ ...jump, to: at + added }]), jump);
  }
  return lines;
}
