// A `require` that spares V8 from parsing and compiling what it has before. That is most of a cold build's time.
import { isAscii } from "node:buffer";
import { readFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { type EntryStore, entryName } from "../../host/node/entry-store.js";

/** Has native parts, which are left to Node. */
const UNCACHED_PACKAGE = "serialport";
const HEAD = "(function (exports, require, module, __filename, __dirname) {";
const TAIL = "\n})";

export class CachedLoader {
  private readonly modules = new Map<string, { exports: unknown }>();
  private readonly missing = new Map<string, () => Buffer>();
  private readonly names = new Map<string, string>();
  private readonly specifiers = new Set<string>();

  constructor(private readonly caches: readonly EntryStore[]) {}

  /** The exports of a CommonJS file. */
  load(path: string): unknown {
    const known = this.modules.get(path);
    if (known) return known.exports;
    const nodeRequire = createRequire(path);
    const script = this.compile(path);
    if (!script) return nodeRequire(path);
    const require = (specifier: string): unknown => {
      this.specifiers.add(specifier);
      if (isBuiltin(specifier) || specifier.split("/")[0] === UNCACHED_PACKAGE) return nodeRequire(specifier);
      return this.load(nodeRequire.resolve(specifier));
    };
    const module = { exports: {} };
    this.modules.set(path, module);
    const body = script.runInThisContext() as (...args: readonly unknown[]) => void;
    body.call(module.exports, module.exports, Object.assign(require, nodeRequire), module, path, dirname(path));
    return module.exports;
  }

  /** A hash of a file as it was loaded, whatever has become of it since. */
  versionOf(path: string): string | undefined {
    return this.names.get(path);
  }

  hasLoaded(specifier: string): boolean {
    return this.specifiers.has(specifier);
  }

  /** V8 compiles a function when it is first called, so this is best done after some typical work. */
  saveMissing(cache: EntryStore): void {
    if (this.missing.size > 0) cache.write(this.missing);
    this.missing.clear();
  }

  /** Nothing for a file that is not a CommonJS script. */
  private compile(filename: string): Script | undefined {
    if (!/\.c?js$/.test(filename)) return undefined;
    const source = readFileSync(filename);
    const name = entryName(source);
    this.names.set(filename, name);
    const text = HEAD + source.toString(isAscii(source) ? "latin1" : "utf8") + TAIL;
    try {
      for (const cache of this.caches) {
        const cachedData = cache.read(name);
        const script = cachedData && new Script(text, { filename, cachedData });
        // V8 rejects code that was made under other flags, and compiles the text instead.
        if (script && !script.cachedDataRejected) return script;
      }
      const script = new Script(text, { filename });
      this.missing.set(name, () => script.createCachedData());
      return script;
    } catch {
      return undefined;
    }
  }
}
