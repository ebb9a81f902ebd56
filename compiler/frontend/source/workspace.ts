// The ts-morph project that holds one program's files. It lasts from one compile to the next, so that a file which has
// not changed is neither parsed nor checked again.
import { Project, type SourceFile, ts } from "ts-morph";
import { type Files, TYPESCRIPT_FILE } from "../../../common/files.js";
import { SourceFileSystem } from "./file-system.js";
import { LIB_SOURCE } from "./lib.js";
import { COMPILER_OPTIONS } from "./resolve.js";
import { JSON_FILE } from "./syntax.js";

interface Entry {
  readonly source: SourceFile;
  /** The path of the file that each of its imports means to the checker. It is empty if there is none. */
  imports?: ReadonlyMap<string, string>;
}

export class Workspace {
  readonly fileSystem: SourceFileSystem;
  readonly project: Project;
  readonly lib: ts.SourceFile;
  private readonly entries = new Map<string, Entry>();
  /** Since the language service was last asked for. */
  private hasChanged: boolean = false;

  constructor(files: Files) {
    this.fileSystem = new SourceFileSystem(files);
    this.project = new Project({
      fileSystem: this.fileSystem,
      compilerOptions: COMPILER_OPTIONS,
      skipLoadingLibFiles: true,
      resolutionHost: () => ({
        resolveModuleNames: (specifiers, from) => specifiers.map((specifier) => this.moduleFor(specifier, from)),
      }),
    });
    this.lib = this.project.createSourceFile("/rcx-lib.d.ts", LIB_SOURCE).compilerNode;
  }

  /** Adds a file, or brings it up to date. `importsOf` says what the imports of the parsed file mean now. */
  open(path: string, text: string, importsOf: (file: ts.SourceFile) => ReadonlyMap<string, string>): ts.SourceFile {
    let entry = this.entries.get(path);
    if (entry?.source.compilerNode.text !== text) entry = this.parse(path);
    const imports = importsOf(entry.source.compilerNode);
    // TypeScript resolves a file's imports again only if it is given a new tree.
    if (entry.imports && [...entry.imports].join() !== [...imports].join()) entry = this.parse(path);
    entry.imports = imports;
    return entry.source.compilerNode;
  }

  /** It sees what the last load saw. */
  languageService(): ts.LanguageService {
    const service = this.project.getLanguageService().compilerObject;
    // A file that is parsed anew has the version that it had before, so the service would keep its old program.
    if (this.hasChanged) service.cleanupSemanticCache();
    this.hasChanged = false;
    return service;
  }

  keepOnly(isKept: (path: string) => boolean): void {
    for (const path of this.entries.keys()) if (!isKept(path)) this.remove(path);
  }

  private parse(path: string): Entry {
    this.remove(path);
    const source = this.project.addSourceFileAtPath(path);
    // A file with no import or export is a module all the same, but ts-morph does not pass on `moduleDetection`.
    if (TYPESCRIPT_FILE.test(path) && !source.isDeclarationFile() && !ts.isExternalModule(source.compilerNode))
      Object.assign(source.compilerNode, { externalModuleIndicator: true });
    const entry = { source };
    this.entries.set(path, entry);
    return entry;
  }

  private remove(path: string): void {
    this.entries.get(path)?.source.forget();
    this.entries.delete(path);
    this.hasChanged = true;
  }

  private moduleFor(specifier: string, from: string): ts.ResolvedModuleFull | undefined {
    const resolvedFileName = this.entries.get(from)?.imports?.get(specifier);
    if (!resolvedFileName) return undefined;
    return { resolvedFileName, extension: JSON_FILE.test(resolvedFileName) ? ts.Extension.Json : ts.Extension.Ts };
  }
}
