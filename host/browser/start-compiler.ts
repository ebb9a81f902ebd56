// The compiler in two workers, so that a build of some seconds holds up neither completion nor type errors.
import { wrap } from "comlink";
import type { Language } from "../dashboard/studio/language.js";
import type { Compiler } from "./workers/compiler.js";

const WARM_UP = 'import { motor } from "rcxc/robot";\nmotor("A").forward();';

export function startCompiler(): Compiler & Language {
  const [assistant, builder] = ["assistant", "builder"].map((name) => {
    const worker = new Worker("compiler.js", { type: "module", name });
    const failure = new Promise<never>((_, reject) => {
      worker.onerror = () =>
        reject(new Error("The compiler could not be loaded. Check the connection, and reload the page."));
    });
    failure.catch(() => undefined);
    return { remote: wrap<Compiler & Language>(worker), failure };
  });
  function from<Name extends keyof (Compiler & Language)>(
    worker: typeof builder,
    name: Name,
  ): (Compiler & Language)[Name] {
    const call = worker.remote[name] as (...args: unknown[]) => Promise<unknown>;
    // A worker that has not loaded would never answer.
    const asking = (...args: unknown[]): Promise<unknown> =>
      new Promise((resolve, reject) => {
        call(...args).then(resolve, reject);
        worker.failure.catch(reject);
      });
    return asking as (Compiler & Language)[Name];
  }
  // The first use of the language service is the slow one, so it is not left to the first key.
  void assistant.remote.suggest(new Map([["a.ts", new TextEncoder().encode(WARM_UP)]]), "a.ts", WARM_UP.length);
  return {
    compile: from(builder, "compile"),
    build: from(builder, "build"),
    entryOf: from(assistant, "entryOf"),
    check: from(assistant, "check"),
    suggest: from(assistant, "suggest"),
    describe: from(assistant, "describe"),
    hover: from(assistant, "hover"),
    signature: from(assistant, "signature"),
  };
}
