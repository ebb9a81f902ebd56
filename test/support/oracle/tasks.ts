// Tasks in Node. One that is started runs to its end as soon as its starter waits, on top of the starter's stack.
// That is one of the orders that the brick may take, so it serves for programs whose outcome no order changes, as
// long as no task waits for one that started it.

const MAX_TURNS = 200_000;
/** A loop this long may be polling a flag, so the other tasks get their turn. */
const POLLING_TURNS = 1000;

export class Tasks {
  #ready = new Set();
  /** The runs that have begun and not ended. The last is executing. */
  #runs = [];
  #turns = 0;

  get current() {
    return this.#runs.at(-1);
  }

  start(task) {
    this.#abandon((run) => run.task === task);
    this.#ready.add(task);
    this.#resume();
  }

  stop(task) {
    this.#ready.delete(task);
    this.#abandon((run) => run.task === task);
    this.#resume();
  }

  stopAll() {
    this.#ready.clear();
    this.#abandon(() => true);
    this.#resume();
  }

  /** The `runUntil` and `hold` bodies that tasks are in. */
  regions() {
    return this.#runs.flatMap(({ region }) => region ?? []);
  }

  interrupt(regions) {
    for (const run of this.#runs.filter(({ region }) => regions.includes(region))) {
      run.unwindTo ??= run.region;
      run.region = undefined;
    }
    this.#resume();
  }

  waitUntil(condition) {
    while (!condition()) {
      this.turn();
      this.letOthersRun();
    }
  }

  turn() {
    if (++this.#turns > MAX_TURNS) throw new Error("the program does not end");
    if (this.#turns % POLLING_TURNS === 0) this.letOthersRun();
  }

  letOthersRun() {
    for (const task of this.#ready) {
      this.#ready.delete(task);
      const run = { task, region: undefined, unwindTo: undefined };
      this.#runs.push(run);
      this.until(run, task.body);
      this.#runs.pop();
    }
    this.#resume();
  }

  /** Runs `body`, and says whether it was cut short by setting its run's `unwindTo` to `mark`. */
  until(mark, body) {
    try {
      body();
      return false;
    } catch (thrown) {
      if (thrown !== mark) throw thrown;
      this.current.unwindTo = undefined;
      return true;
    }
  }

  #resume() {
    if (this.current?.unwindTo) throw this.current.unwindTo;
  }

  #abandon(isMeant) {
    for (const run of this.#runs.filter(isMeant)) Object.assign(run, { region: undefined, unwindTo: run });
  }
}
