// The thread of a `Builder`. It keeps the compiler warm, and answers its requests in turn.
import type { MessagePort } from "node:worker_threads";
import type { WatchableProgram } from "../../../compiler/bytecode/program.js";
import type { Diagnostic } from "../../../compiler/diagnostics/diagnostic.js";
import { CompileFailure, compileFile } from "../../programs/load-program.js";
import { disk } from "../disk.js";
import type { Inputs } from "../input-states.js";
import { inputsOf } from "../program-inputs.js";
import { BuildCache, type BuildRequest, type CacheSettings } from "./build-cache.js";
import { RecordedFiles } from "./recorded-files.js";

export type ThreadRequest = BuildRequest | { readonly inputsOf: string };

export type BuildReply =
  { readonly program: WatchableProgram } | { readonly diagnostics: readonly Diagnostic[]; readonly message: string };

export function serveBuilds(port: MessagePort, settings: CacheSettings, onBuilt: () => void): void {
  const files = new RecordedFiles(disk);
  const cache = new BuildCache(disk, settings);

  async function answer(request: ThreadRequest): Promise<BuildReply | Inputs> {
    if ("inputsOf" in request) return inputsOf(files, request.inputsOf);
    const { file, isBare, ...options } = request;
    try {
      const { result, observations } = await files.record(() => compileFile(files, file, options));
      const program = isBare ? bare(result) : result;
      cache.keep(request, { observations, program });
      return { program };
    } catch (error) {
      if (!(error instanceof CompileFailure)) throw error;
      return { diagnostics: error.diagnostics, message: error.message };
    }
  }

  let queue = Promise.resolve();
  port.on("message", (request: ThreadRequest) => {
    queue = queue.then(async () => {
      const reply = await answer(request);
      // The thread may be ended as soon as it has replied.
      if ("program" in reply) onBuilt();
      port.postMessage(reply);
    });
  });
}

/** What is left out is worked out only when it is read. The checks stay, for their warnings. */
function bare({ variables: _, sourceMap, ...program }: WatchableProgram): WatchableProgram {
  return {
    ...program,
    sourceMap: sourceMap.map(({ chunk, address, origin, checks }) => ({
      chunk,
      address,
      origin,
      checks,
      variables: {},
    })),
  };
}
