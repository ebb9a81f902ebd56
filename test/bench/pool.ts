// One process for each core. A worker answers each job that it is sent with one message.
import { fork } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";

export function startPool(workerFile) {
  const workers = Array.from({ length: availableParallelism() }, () => fork(workerFile).setMaxListeners(0));

  async function run(jobs) {
    const answers = [];
    let next = 0;
    const work = async (worker) => {
      const died = once(worker, "exit").then(() => Promise.reject(new Error("a worker has ended")));
      died.catch(() => undefined);
      for (let index = next++; index < jobs.length; index = next++) {
        worker.send(jobs[index]);
        [answers[index]] = await Promise.race([once(worker, "message"), died]);
      }
    };
    await Promise.all(workers.map(work));
    return answers;
  }

  function close() {
    for (const worker of workers) worker.kill();
  }
  return { run, close };
}
