// The brick does one thing at a time. Between jobs it is only watched, and watching gives way at once.
import { causeOf, UserError } from "../../common/user-error.js";
import type { Progress } from "../link/blocks.js";
import { STOPPING, type Status } from "./protocol.js";

export interface JobContext {
  readonly signal: AbortSignal;
  onProgress(progress: Progress): void;
}

/** Gives a notice of how it went, if any. */
export type Job = (context: JobContext) => Promise<string | undefined>;

export class Jobs {
  activity: string | undefined;
  progress: number | undefined;
  notice: Status["notice"];
  private controller = new AbortController();
  private last: Promise<void> = Promise.resolve();
  private isClosed: boolean = false;

  constructor(private readonly watch: Job) {
    void this.enqueue(undefined, watch);
  }

  /** Refuses if another is running, and does not wait for the end. */
  start(activity: string, job: Job): void {
    this.checkIdle();
    void this.replace(activity, job);
  }

  /** It stands in the status line until the next job or command. */
  notify(text: string): void {
    this.notice = { text, isError: false };
  }

  checkIdle(): void {
    if (this.activity) throw new UserError(`The robot is busy: ${this.activity.toLowerCase()}. Press Stop first.`);
  }

  /** Settles once no job runs. */
  async idle(): Promise<void> {
    while (this.activity && !this.isClosed) await this.last;
  }

  /** Begins the watching afresh, unless a job runs, whose end will. */
  rewatch(): void {
    if (!this.activity) void this.enqueue(undefined, this.watch);
  }

  /** Cancels whatever runs, and settles when this job has ended. */
  replace(activity: string, job: Job): Promise<void> {
    if (this.isClosed) return this.last;
    this.notice = undefined;
    return this.enqueue(activity, job);
  }

  /** Runs `job`, and accepts none after it. */
  async close(job: Job): Promise<void> {
    const ended = this.replace(STOPPING, job);
    this.isClosed = true;
    await ended;
  }

  private enqueue(activity: string | undefined, job: Job): Promise<void> {
    this.controller.abort();
    const controller = new AbortController();
    const { signal } = controller;
    this.controller = controller;
    this.activity = activity;
    this.progress = undefined;
    const onProgress = ({ sentBytes, totalBytes }: Progress): void => {
      if (!signal.aborted) this.progress = sentBytes / totalBytes;
    };
    this.last = this.last.then(async () => {
      try {
        signal.throwIfAborted();
        const text = await job({ signal, onProgress });
        if (text) this.notify(text);
      } catch (error) {
        if (error !== signal.reason) this.notice = { text: causeOf(error), isError: true };
      }
      if (!activity || signal.aborted || this.isClosed) return;
      void this.enqueue(undefined, this.watch);
    });
    return this.last;
  }
}
