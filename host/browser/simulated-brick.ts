// The page's end of the simulation's worker, which it replaces if a host controller hangs it.
import { proxy, type Remote, wrap } from "comlink";
import { sleep } from "../../common/timers.js";
import type { Simulated } from "../dashboard/page/studio/studio.js";
import type { RunAnswer } from "../dashboard/studio/simulations.js";
import type { Workspace } from "../dashboard/studio/workspace.js";
import { WorkerChannel } from "./worker-channel.js";
import type { Compiler } from "./workers/compiler.js";
import type { SimulationWorker } from "./workers/simulation.js";

const PING_MS = 1000;
/** Pings are counted, and not seconds, so that a computer that has slept is not taken for a hung one. */
const HUNG_AFTER_PINGS = 10;
const HUNG = "The simulation has stopped answering, and was ended. Look for an endless loop in a host controller.";

interface Thread {
  readonly worker: Worker;
  readonly remote: Promise<Remote<SimulationWorker>>;
  /** Each settles a call that will never be answered. */
  readonly waiting: Set<() => void>;
}

export function simulatedBrick(workspace: Workspace, compiler: Compiler): Simulated {
  const listeners = new Set<(reason: string) => void>();
  const call = <Result>(ask: (remote: Remote<SimulationWorker>) => Promise<Result>, ifEnded: Result): Promise<Result> =>
    new Promise((resolve, reject) => {
      const { remote, waiting } = thread;
      const giveUp = (): void => resolve(ifEnded);
      waiting.add(giveUp);
      void remote
        .then(ask)
        .then(resolve, reject)
        .finally(() => waiting.delete(giveUp));
    });
  const channel: WorkerChannel = new WorkerChannel(
    () => ({
      handle: (command, files) => call((it) => it.handle(command, files), undefined),
      frame: (camera) => call((it) => it.frame(camera), undefined),
      mazes: () => call((it) => it.mazes(), []),
    }),
    workspace,
    compiler,
  );
  let thread = start();

  function start(): Thread {
    const worker = new Worker("simulation.js", { type: "module" });
    const remote = new (wrap<typeof SimulationWorker>(worker))(proxy(channel.page));
    const started = { worker, remote, waiting: new Set<() => void>() };
    void remote.then((it) => watch(it));
    return started;
  }

  async function watch(remote: Remote<SimulationWorker>): Promise<void> {
    let unanswered = 0;
    while (unanswered < HUNG_AFTER_PINGS) {
      unanswered++;
      void remote.ping().then(() => {
        unanswered = 0;
      });
      await sleep(PING_MS);
    }
    thread.worker.terminate();
    for (const giveUp of thread.waiting) giveUp();
    thread = start();
    channel.setState(undefined);
    for (const listener of listeners) listener(HUNG);
  }

  return {
    channel,
    preview: (entry) => call((it) => it.preview(workspace.files, entry), undefined),
    run: (files, request) => call<RunAnswer>(async (it) => it.run(files, request), { kind: "refused", reason: HUNG }),
    setBreakpoints: (breakpoints) => call((it) => it.setBreakpoints(breakpoints), {}),
    end: () => call((it) => it.end(), undefined),
    onFailure(listener): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
