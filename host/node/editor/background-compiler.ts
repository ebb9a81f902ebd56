// Compiles in another thread, so that no program, however slow or large, can hold up or bring down the server.
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { causeOf } from "../../../common/user-error.js";
import type { Finding } from "../../programs/findings.js";
import { packageFile } from "../disk.js";
import { type Job, type Reply, Signal } from "./messages.js";

/** How long the server waits for a result. One that comes later makes the editor ask again. */
const PATIENCE_MS = { starting: 3000, checking: 500, optimising: 100 };
const CANCELLATION_POLL_MS = 10;
/** A new thread is slow at first, so an abandoned job gets this long to end by itself. */
const ABANDONED_MS = 5000;
const MAX_JOB_SECONDS = 60;
const MAX_HEAP_MB = 1024;

export interface Result {
  readonly job: Job;
  readonly findings: readonly Finding[];
}

interface Thread {
  readonly worker: Worker;
  readonly port: MessagePort;
  readonly signals: Int32Array;
}

interface Running {
  readonly job: Job;
  timeout: NodeJS.Timeout;
  waitUntilMs: number;
  isAbandoned: boolean;
}

function isSameJob(a: Job, b: Job | undefined): boolean {
  if (a.main !== b?.main || a.target !== b.target || a.texts.size !== b.texts.size) return false;
  return [...a.texts].every(([name, text]) => b.texts.get(name) === text);
}

export class BackgroundCompiler {
  /** The last for each main file. */
  private readonly results = new Map<string, Result>();
  /** Only the newest text of each main file waits its turn. */
  private readonly queue = new Map<string, Job>();
  private running: Running | undefined;
  private thread: Thread | undefined;
  /** Only the first job gets the time to start a thread, since nobody is typing yet. */
  private patienceMs = PATIENCE_MS.starting;

  constructor(private readonly onLateResult: () => void) {}

  /** Waits briefly. For a job that takes longer it gives the result of an earlier text, if there is one. */
  resultsOf(jobs: readonly Job[], isCancelled: () => boolean): Result[] {
    const isDone = (job: Job): boolean => isSameJob(job, this.results.get(job.main)?.job);
    const limitMs = performance.now() + this.patienceMs;
    for (const job of jobs) this.request(job, isDone(job));
    while (this.thread && this.running && !jobs.every(isDone) && !isCancelled()) {
      const { port, signals } = this.thread;
      const replies = Atomics.load(signals, Signal.Replies);
      const received = receiveMessageOnPort(port);
      if (received) this.receive(received.message as Reply, jobs);
      else if (performance.now() >= Math.min(limitMs, this.running.waitUntilMs)) break;
      else Atomics.wait(signals, Signal.Replies, replies, CANCELLATION_POLL_MS);
    }
    return jobs.flatMap(({ main }) => this.results.get(main) ?? []);
  }

  dispose(): void {
    this.queue.clear();
    clearTimeout(this.running?.timeout);
    this.running = undefined;
    this.endThread();
  }

  private request(job: Job, isDone: boolean): void {
    const { running } = this;
    if (running?.job.main === job.main && !running.isAbandoned) {
      if (isSameJob(job, running.job)) return;
      this.abandon(running);
    }
    if (isDone) this.queue.delete(job.main);
    else this.queue.set(job.main, job);
    this.startNext();
  }

  private abandon(running: Running): void {
    running.isAbandoned = true;
    if (this.thread) Atomics.store(this.thread.signals, Signal.Abandoned, 1);
    clearTimeout(running.timeout);
    running.timeout = setTimeout(() => this.fail("the text has changed"), ABANDONED_MS).unref();
  }

  private startNext(): void {
    const [job] = this.queue.values();
    if (this.running || !job) return;
    this.queue.delete(job.main);
    this.thread ??= this.startThread();
    this.running = {
      job,
      timeout: setTimeout(() => this.fail(`it took over ${MAX_JOB_SECONDS} s`), 1000 * MAX_JOB_SECONDS).unref(),
      waitUntilMs: performance.now() + this.patienceMs,
      isAbandoned: false,
    };
    this.patienceMs = PATIENCE_MS.checking;
    Atomics.store(this.thread.signals, Signal.Abandoned, 0);
    this.thread.port.postMessage(job);
  }

  private startThread(): Thread {
    const { port1: port, port2: theirs } = new MessageChannel();
    const signals = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
    const worker = new Worker(packageFile("dist", "editor", "worker.cjs"), {
      workerData: { port: theirs, signals },
      transferList: [theirs],
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
    });
    const thread = { worker, port, signals };
    worker.on("error", (error) => this.thread === thread && this.fail(causeOf(error)));
    port.on("message", (reply: Reply) => this.thread === thread && this.receive(reply));
    worker.unref();
    port.unref();
    return thread;
  }

  private endThread(): void {
    this.thread?.port.close();
    void this.thread?.worker.terminate();
    this.thread = undefined;
  }

  /** The results of the `awaited` jobs are about to be returned, so the editor need not ask again for them. */
  private receive(reply: Reply, awaited: readonly Job[] = []): void {
    const { running } = this;
    if (!running) return;
    if (reply.kind === "done") this.finish(running, reply.findings, awaited);
    else running.waitUntilMs = Math.min(running.waitUntilMs, performance.now() + PATIENCE_MS.optimising);
  }

  /** The failure is kept as the job's result, so that the same text is not tried over and over. */
  private fail(cause: string): void {
    this.endThread();
    if (!this.running) return;
    const message = `rcxc could not check this program: ${cause}`;
    const hint = 'run "rcxc check" on it';
    this.finish(this.running, [{ isError: false, file: this.running.job.main, line: 1, column: 1, message, hint }], []);
  }

  private finish({ job, timeout, isAbandoned }: Running, findings: readonly Finding[], awaited: readonly Job[]): void {
    clearTimeout(timeout);
    this.running = undefined;
    if (!isAbandoned) {
      this.results.set(job.main, { job, findings });
      if (!awaited.some(({ main }) => main === job.main)) setImmediate(this.onLateResult);
    }
    this.startNext();
  }
}
