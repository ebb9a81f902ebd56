// The compiler in two workers, so that a build of some seconds holds up neither completion nor type errors.
import { wrap } from "comlink";
import type { Language } from "../dashboard/studio/language.js";
import type { Compiler } from "./workers/compiler.js";

type Questions = Compiler & Language;

const WARM_UP = 'import { motor } from "rcxc/robot";\nmotor("A").forward();';
const NOT_LOADED = "The compiler could not be loaded. Check the connection, and reload the page.";

function startWorker(name: string): <Name extends keyof Questions>(question: Name) => Questions[Name] {
  const worker = new Worker("compiler.js", { type: "module", name });
  const remote = wrap<Record<string, (...args: unknown[]) => unknown>>(worker);
  const waiting = new Set<(error: Error) => void>();
  let hasFailed = false;
  // A worker that has not loaded would never answer. An error from running code is an `ErrorEvent`.
  worker.onerror = (event: Event) => {
    hasFailed ||= !(event instanceof ErrorEvent);
    if (hasFailed) for (const reject of waiting) reject(new Error(NOT_LOADED));
  };
  const ask = (question: string, args: readonly unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      if (hasFailed) throw new Error(NOT_LOADED);
      waiting.add(reject);
      const answer = remote[question](...args);
      void answer.then(resolve, reject).finally(() => waiting.delete(reject));
    });
  return (question) => ((...args: unknown[]) => ask(question, args)) as never;
}

export function startCompiler(): Questions {
  const [assistant, builder] = ["assistant", "builder"].map(startWorker);
  const compiler: Questions = {
    compile: builder("compile"),
    build: builder("build"),
    entryOf: assistant("entryOf"),
    check: assistant("check"),
    suggest: assistant("suggest"),
    describe: assistant("describe"),
    hover: assistant("hover"),
    signature: assistant("signature"),
  };
  // The first question of each kind is the slow one, so it is not left to the first key.
  const files = new Map([["warm-up.ts", new TextEncoder().encode(WARM_UP)]]);
  void Promise.allSettled([
    compiler.suggest(files, "warm-up.ts", WARM_UP.length),
    compiler.compile(files, "warm-up.ts", { debug: true }),
  ]);
  return compiler;
}
