// Compiling a program while the link finds out which brick it is for.
import { memoised } from "../common/memoise.js";
import type { Target } from "../compiler/bytecode/machine.js";
import type { WatchableProgram } from "../compiler/bytecode/program.js";
import type { ConnectedBrick } from "../host/link/connected-brick.js";
import type { Builder } from "../host/node/builds/builder.js";
import { disk } from "../host/node/disk.js";
import { forAnyTarget } from "../host/programs/load-for-brick.js";
import { checkIsSource, checkNumberable, numbered } from "../host/programs/load-numbered.js";
import { checkReadable, IMAGE_FILE, loadProgram } from "../host/programs/load-program.js";
import { type Connection, withBrick } from "./connection.js";
import { interruptSignal } from "./interrupt.js";
import type { SharedFlags } from "./options.js";

type Job = (brick: ConnectedBrick, program: WatchableProgram, signal: AbortSignal) => Promise<void>;

/** A compile error is reported before its connection has let go of the port, so the next one waits for that. */
let portIsFree: Promise<unknown> = Promise.resolve();

/** `job` gets the build for the brick that answers. A file that suits no target is refused, whatever the link does. */
export async function withBrickAndProgram(
  builder: Builder | undefined,
  file: string,
  flags: Connection & Pick<SharedFlags, "debug" | "slot" | "robot">,
  job: Job,
): Promise<void> {
  const { debug, robot } = flags;
  const isNumbered = robot !== undefined;
  const withNumber = (program: WatchableProgram): WatchableProgram =>
    isNumbered ? numbered(checkNumberable(file, program), robot) : program;
  checkReadable(disk, file);
  if (isNumbered) checkIsSource(file);
  if (!builder || IMAGE_FILE.test(file)) {
    const forTarget = memoised((target: Target) =>
      loadProgram(disk, file, { target, debug, isNumbered }).then(withNumber),
    );
    await forAnyTarget(forTarget);
    return withBrick(flags, async (brick, signal) => job(brick, await forTarget(brick.target), signal));
  }
  const interrupt = interruptSignal();
  const needless = { rcx1: new AbortController(), rcx2: new AbortController() };
  const forTarget = memoised((target: Target) =>
    builder
      .compile(file, { target, debug, isBare: true, isNumbered }, AbortSignal.any([interrupt, needless[target].signal]))
      .then(withNumber),
  );
  let hasAnswered = false;
  const refusal = new AbortController();
  const checked = forAnyTarget(forTarget, builder.likelyTarget).catch((error: unknown) => {
    // Once a brick has answered, only its own target's errors matter.
    if (hasAnswered || interrupt.aborted) return;
    refusal.abort();
    throw error;
  });
  const connection = { ...flags, signal: refusal.signal };
  const done = portIsFree.then(() =>
    withBrick(connection, async (brick, signal) => {
      refusal.signal.throwIfAborted();
      hasAnswered = true;
      builder.likelyTarget = brick.target;
      needless[brick.target === "rcx1" ? "rcx2" : "rcx1"].abort();
      const compiling = forTarget(brick.target);
      const needsSlot = flags.slot === undefined && !flags.isHurried;
      const [program] = await Promise.all([compiling, needsSlot && brick.slots.lookAhead({ signal })]);
      await job(brick, program, signal);
    }),
  );
  portIsFree = done.catch(() => undefined);
  await checked;
  await done;
}
