// Programs from the build cache, or else from a thread, where a compile cannot upset the link's timing.
import type { Worker } from "node:worker_threads";
import type { Target } from "../../../compiler/bytecode/machine.js";
import type { WatchableProgram } from "../../../compiler/bytecode/program.js";
import { CompileFailure } from "../../programs/load-program.js";
import type { Inputs } from "../input-states.js";
import type { BuildCache, BuildRequest } from "./build-cache.js";
import type { BuildReply, ThreadRequest } from "./compiler-thread.js";

interface Waiting {
  resolve(reply: unknown): void;
  reject(error: unknown): void;
}

export class Builder {
  private thread: Worker | undefined;
  private readonly waiting: Waiting[] = [];
  private findingInputs: Promise<unknown> | undefined;
  private target: Target | undefined;

  /** The thread is to run `serveBuilds`. It is started only when it is needed. */
  constructor(
    private readonly cache: BuildCache,
    private readonly startThread: () => Worker,
  ) {}

  /** The target to compile for until a brick has answered. */
  get likelyTarget(): Target {
    this.target ??= this.cache.lastTarget() ?? "rcx2";
    return this.target;
  }

  set likelyTarget(target: Target) {
    if (target !== this.likelyTarget) this.cache.keepTarget(target);
    this.target = target;
  }

  /** `signal` gives up a compile that is under way, with any others that wait for the thread. */
  async compile(
    file: string,
    options: Partial<Omit<BuildRequest, "file">>,
    signal?: AbortSignal,
  ): Promise<WatchableProgram> {
    // A watcher would miss a save that came between this build and its own look at the files.
    if (this.findingInputs) await this.findingInputs;
    const { target = "rcx2", debug = false, isBare = false, isNumbered = false } = options;
    const request = { file, target, debug, isBare, isNumbered };
    const cached = this.cache.find(request);
    if (cached) return cached;
    const reply = await this.ask<BuildReply>(request, signal);
    if ("program" in reply) return reply.program;
    throw Object.assign(new CompileFailure(reply.diagnostics), { message: reply.message });
  }

  inputsOf(file: string, signal: AbortSignal): Promise<Inputs> {
    const inputs = this.ask<Inputs>({ inputsOf: file }, signal);
    this.findingInputs = inputs.catch(() => undefined);
    return inputs;
  }

  /** Ends the thread now, which would otherwise hold up the exit. What still waits for it fails with `reason`. */
  stop(reason: unknown = new DOMException("The compile was given up.", "AbortError")): void {
    void this.thread?.removeAllListeners("message").terminate();
    this.thread = undefined;
    for (const { reject } of this.waiting.splice(0)) reject(reason);
  }

  private async ask<Reply>(request: ThreadRequest, signal: AbortSignal | undefined): Promise<Reply> {
    signal?.throwIfAborted();
    this.thread ??= this.newThread();
    this.thread.ref();
    this.thread.postMessage(request);
    const giveUp = (): void => this.stop();
    signal?.addEventListener("abort", giveUp);
    try {
      return (await new Promise((resolve, reject) => this.waiting.push({ resolve, reject }))) as Reply;
    } finally {
      signal?.removeEventListener("abort", giveUp);
    }
  }

  private newThread(): Worker {
    const thread = this.startThread();
    thread.on("message", (reply: unknown) => {
      this.waiting.shift()?.resolve(reply);
      if (this.waiting.length === 0) thread.unref();
    });
    return thread.on("error", (error) => thread === this.thread && this.stop(error));
  }
}
