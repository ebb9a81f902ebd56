// Runs a slot's stamp, which answers through the variable that also holds a running program's fingerprint.
import { Source } from "../../compiler/bytecode/machine.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { FINGERPRINT_VARIABLE } from "../../compiler/bytecode/program.js";
import { questionFor, STAMP } from "../protocol/stamp.js";
import type { Cancellable, Link } from "./link.js";
import type { Peer } from "./memory-map.js";
import { stopAndBrake } from "./stop.js";

/** A robot that drives may face the tower only now and then, and a break would cost it its fingerprint. */
const PATIENCE = { timeoutMs: 15_000 } as const;

export interface AskOptions extends Cancellable {
  /** Whether the brick has been stopped, so that no variable is in use. */
  readonly isStopped?: boolean;
}

/** What the variable held before a question that broke off. */
const unrestored = new WeakMap<Link, number>();

/** Gives the stamp's words of these indexes, and puts the variable back. */
export async function askStamp(peer: Peer, indexes: readonly number[], options: AskOptions): Promise<number[]> {
  const { link, target } = peer;
  const { signal, isStopped } = options;
  const write = (value: number): Promise<number[]> =>
    link.request(instruction("set", FINGERPRINT_VARIABLE, Source.constant, value), PATIENCE);
  const before = isStopped
    ? 0
    : (unrestored.get(link) ?? (await link.poll(Source.variable, FINGERPRINT_VARIABLE, { signal })));
  if (!isStopped) unrestored.set(link, before);
  const answers: number[] = [];
  // The signal is ignored from here on, since an answer that stayed in the variable could pass for a fingerprint.
  for (const index of indexes) {
    await write(questionFor(index));
    await link.request(instruction("startTask", STAMP.number), PATIENCE);
    answers.push(await link.poll(Source.variable, FINGERPRINT_VARIABLE, PATIENCE));
    // What gives no answer may be another tool's task of the same length.
    if (isStopped && answers.some((answer) => answer < 0)) await stopAndBrake(link, { target });
  }
  await write(before);
  unrestored.delete(link);
  return answers;
}
