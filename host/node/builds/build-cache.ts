// Compiled programs on disk. Each is used only while all that its compile saw of the files is still so.
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { Files } from "../../../common/files.js";
import { TARGETS, type Target } from "../../../compiler/bytecode/machine.js";
import type { WatchableProgram } from "../../../compiler/bytecode/program.js";
import type { CompileOptions } from "../../../compiler/compile.js";
import type { Numbering } from "../../programs/load-program.js";
import { EntryStore, entryName } from "../entry-store.js";
import { type Observation, stillHold } from "./recorded-files.js";

/** A build quotes its source, so only its owner may read it. */
const POLICY = { mode: 0o600, maxEntries: 100, maxBytes: 50_000_000 } as const;
const LAST_TARGET = entryName("last target");

export interface BuildRequest extends Required<CompileOptions>, Numbering {
  readonly file: string;
  /** Leaves out the variables' names and places, which add a quarter to a large compile and which no download needs. */
  readonly isBare: boolean;
}

export interface CacheSettings {
  /** With none, nothing is kept. */
  readonly folder: string | undefined;
  /** Differs between any two compilers. */
  readonly compiler: string;
}

interface Entry {
  readonly observations: readonly Observation[];
  readonly program: WatchableProgram;
}

export class BuildCache {
  private readonly store: EntryStore | undefined;

  constructor(
    private readonly files: Files,
    private readonly settings: CacheSettings,
  ) {
    const { folder } = settings;
    this.store = folder === undefined ? undefined : new EntryStore(join(folder, "builds"), process.getuid?.(), POLICY);
  }

  find(request: BuildRequest): WatchableProgram | undefined {
    const bytes = this.store?.read(this.nameOf(request));
    const entry = bytes && (deserialize(bytes) as Entry);
    return entry && stillHold(this.files, entry.observations) ? entry.program : undefined;
  }

  keep(request: BuildRequest, entry: Entry): void {
    this.store?.write(new Map([[this.nameOf(request), () => serialize(entry)]]));
  }

  /** That of the brick which last answered a download. It is only a guess at the next one's. */
  lastTarget(): Target | undefined {
    const kept = this.store?.read(LAST_TARGET)?.toString();
    return TARGETS.find((target) => target === kept);
  }

  keepTarget(target: Target): void {
    this.store?.write(new Map([[LAST_TARGET, () => Buffer.from(target)]]));
  }

  /** A build names its files as they were given, or from the working folder. */
  private nameOf({ file, target, debug, isBare, isNumbered = false }: BuildRequest): string {
    const { workingFolder, packageFolder } = this.files;
    return entryName(
      JSON.stringify([this.settings.compiler, packageFolder, workingFolder, file, target, debug, isBare, isNumbered]),
    );
  }
}
