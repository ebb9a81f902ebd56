// Builds that are given again for as long as the files that they read stay the same.
import { MemoryFiles } from "../../../common/memory-files.js";
import type { WatchableProgram } from "../../../compiler/bytecode/program.js";
import { type CompileOptions, compileProgram } from "../../../compiler/compile.js";
import type { Diagnostic } from "../../../compiler/diagnostics/diagnostic.js";
import { isSameBytes } from "../../dashboard/studio/text-file.js";
import type { Numbering } from "../../programs/load-program.js";
import { numberedFiles } from "../../programs/numbered-files.js";

const KEPT_BUILDS = 8;

export interface Compiled {
  readonly program?: WatchableProgram;
  readonly diagnostics: readonly Diagnostic[];
}

/** By path. A file that was looked for and is missing has no bytes. */
type Inputs = Map<string, Uint8Array | undefined>;

export class KeptBuilds extends MemoryFiles {
  /** The one that was used last comes last. */
  private readonly builds = new Map<string, { readonly inputs: Inputs; readonly compiled: Compiled }>();
  private inputs: Inputs | undefined;

  compile(file: string, { target = "rcx2", debug = false, isNumbered = false }: CompileOptions & Numbering): Compiled {
    const key = JSON.stringify([file, target, debug, isNumbered]);
    let build = this.builds.get(key);
    if (!build || ![...build.inputs].every(([path, bytes]) => isSameBytes(bytes, this.bytesAt(path)))) {
      this.inputs = new Map();
      build = {
        inputs: this.inputs,
        compiled: compileProgram(isNumbered ? numberedFiles(this) : this, file, { target, debug }),
      };
      this.inputs = undefined;
    }
    this.builds.delete(key);
    this.builds.set(key, build);
    if (this.builds.size > KEPT_BUILDS) this.builds.delete([...this.builds.keys()][0]);
    return build.compiled;
  }

  /** Asking for a file's status comes here too. */
  override read(path: string): Uint8Array {
    this.inputs?.set(path, this.bytesAt(path));
    return super.read(path);
  }

  private bytesAt(path: string): Uint8Array | undefined {
    try {
      return super.read(path);
    } catch {
      return undefined;
    }
  }
}
