// Puts the main file and everything that it imports into the workspace. Every load reads the files afresh.
import { ts } from "ts-morph";
import { type Files, TYPESCRIPT_FILE } from "../../../common/files.js";
import { memoised } from "../../../common/memoise.js";
import { errors } from "../../diagnostics/catalogue.js";
import { type Diagnostics, linesOf, Refusal, type Span, startOf } from "../../diagnostics/diagnostic.js";
import { checkDepth, readSource, tooDeep } from "./read-source.js";
import { API_MODULE, JAVASCRIPT_FILE, type Resolution, resolveImport } from "./resolve.js";
import { importsOf, isJson } from "./syntax.js";
import { Workspace } from "./workspace.js";

export interface Sources {
  readonly program: ts.Program;
  readonly checker: ts.TypeChecker;
  readonly lib: ts.SourceFile;
  /** The modules that run, each after those that it imports. The main file is the last. */
  readonly modules: readonly ts.SourceFile[];
  /** Every file of code but the API's, including those imported only for their types. */
  readonly checked: readonly ts.SourceFile[];
  readonly api: ts.SourceFile | undefined;
  /** For what a package declares, the same in its JavaScript. */
  readonly implementations: ReadonlyMap<ts.Symbol, ts.Symbol>;
  /** What TypeScript finds wrong with the `checked` files, beyond their syntax. JavaScript is taken on trust. */
  typeErrors(): readonly ts.Diagnostic[];
  /** It sees these files until the next load. */
  languageService(): ts.LanguageService;
  spanAt(file: ts.SourceFile, start: number, length: number): Span;
  spanOf(node: ts.Node): Span;
}

interface Module {
  readonly file: ts.SourceFile;
  readonly lines: readonly string[];
  readonly shownPath: string;
  /** The imports that are not just for types. */
  readonly dependencies: Module[];
}

/** A workspace holds only its last program, so memory does not grow. */
const workspaces = new WeakMap<Files, Workspace>();

export function load(
  files: Files,
  mainPath: string,
  diagnostics: Diagnostics,
  onInput?: (path: string) => void,
): Sources {
  const workspace = workspaces.get(files) ?? new Workspace(files);
  workspaces.set(files, workspace);
  workspace.fileSystem.onInput = onInput;
  onInput?.(mainPath);
  const graph = new ModuleGraph(workspace, diagnostics);
  const main = graph.add(mainPath);
  if (main.file.statements.length === 0 || main.file.isDeclarationFile)
    throw new Refusal(
      errors.unreadableFile(main.file.isDeclarationFile ? "it holds only types" : "it is empty"),
      startOf(mainPath),
    );
  workspace.keepOnly((path) => graph.modules.has(path));

  // A checker that throws, as when its stack overflows, leaves its work half done. Nothing of that is reused.
  const guarded = <Result>(work: () => Result): Result => {
    workspaces.delete(files);
    const result = work();
    workspaces.set(files, workspace);
    return result;
  };
  const program = guarded(() => workspace.project.getProgram().compilerObject);
  const checker = guarded(() => program.getTypeChecker());
  const api = graph.modules.get(resolveImport(workspace.fileSystem, API_MODULE, mainPath)?.types ?? "")?.file;
  const all = [...graph.modules.values()].map(({ file }) => file);
  const checked = all.filter((file) => file !== api && !isJson(file) && !file.isDeclarationFile);
  const typed = checked.filter(({ fileName }) => !JAVASCRIPT_FILE.test(fileName));
  return {
    program,
    checker,
    lib: workspace.lib,
    modules: runOrder(main),
    checked,
    api,
    implementations: implementationsIn(checker, graph.builtPackages),
    typeErrors: () => guarded(() => typed.flatMap((file) => program.getSemanticDiagnostics(file))),
    languageService: () => workspace.languageService(),
    spanAt: (file, start, length) => graph.spanAt(file, start, length),
    spanOf: memoised((node: ts.Node) => graph.spanOf(node)),
  };
}

class ModuleGraph {
  /** By real path. */
  readonly modules: Map<string, Module> = new Map();
  /** For each file of declarations that is imported to be run, its JavaScript. */
  readonly builtPackages: Map<ts.SourceFile, ts.SourceFile> = new Map();

  constructor(
    private readonly workspace: Workspace,
    private readonly diagnostics: Diagnostics,
  ) {}

  add(shownPath: string): Module {
    const { fileSystem } = this.workspace;
    if (this.modules.size === 0 && fileSystem.fileExistsSync(shownPath) && !TYPESCRIPT_FILE.test(shownPath))
      throw new Refusal(errors.unreadableFile("its name does not end in .ts"), startOf(shownPath));
    const text = readSource(fileSystem, shownPath);
    const path = fileSystem.realpathSync(shownPath);
    const resolve = memoised((specifier: string) => resolveImport(fileSystem, specifier, path));
    const typesOfImports = (parsed: ts.SourceFile): Map<string, string> => {
      checkDepth(parsed, shownPath);
      return new Map(importsOf(parsed).map(({ specifier: { text } }) => [text, resolve(text)?.types ?? ""]));
    };
    let file: ts.SourceFile;
    try {
      file = this.workspace.open(path, text, typesOfImports);
    } catch (error) {
      throw error instanceof RangeError ? tooDeep(shownPath, text, 1) : error;
    }
    const module: Module = { file, lines: linesOf(file.text), shownPath, dependencies: [] };
    this.modules.set(path, module);
    for (const { specifier, typeOnly } of importsOf(file))
      this.addImport(module, specifier, resolve(specifier.text), typeOnly || file.isDeclarationFile);
    return module;
  }

  spanAt(file: ts.SourceFile, start: number, length: number): Span {
    const { line, character } = file.getLineAndCharacterOfPosition(start);
    const { shownPath = file.fileName, lines = [] } = this.modules.get(file.fileName) ?? {};
    return { file: shownPath, lines, line: line + 1, column: character + 1, length };
  }

  spanOf(node: ts.Node): Span {
    const file = node.getSourceFile();
    const start = node.getStart(file);
    return this.spanAt(file, start, node.end - start);
  }

  private addImport(from: Module, specifier: ts.StringLiteral, found: Resolution | undefined, typeOnly: boolean): void {
    if (!found) {
      // What a package's declarations lack only makes their types less exact.
      if (!from.file.isDeclarationFile)
        this.diagnostics.report(errors.unknownModule(specifier.text), this.spanOf(specifier));
      return;
    }
    const types = this.moduleAt(found.types);
    if (typeOnly) return;
    const code = found.code === undefined ? undefined : this.moduleAt(found.code);
    if (!code || !(isJson(code.file) || ts.isExternalModule(code.file)))
      throw new Refusal(errors.noModuleCode(specifier.text), this.spanOf(specifier));
    from.dependencies.push(code);
    if (code !== types) this.builtPackages.set(types.file, code.file);
  }

  private moduleAt(path: string): Module {
    return this.modules.get(path) ?? this.add(this.workspace.fileSystem.files.shortPath(path));
  }
}

function implementationsIn(
  checker: ts.TypeChecker,
  builtPackages: ReadonlyMap<ts.SourceFile, ts.SourceFile>,
): Map<ts.Symbol, ts.Symbol> {
  const implementations = new Map<ts.Symbol, ts.Symbol>();
  for (const files of builtPackages) {
    const [declared, implemented] = files.map((file) => checker.getSymbolAtLocation(file));
    if (!declared || !implemented) continue;
    implementations.set(declared, implemented);
    for (const exported of checker.getExportsOfModule(declared)) {
      const twin = checker.tryGetMemberInModuleExports(exported.name, implemented);
      const original = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      if (twin && original.valueDeclaration?.getSourceFile().isDeclarationFile) implementations.set(original, twin);
    }
  }
  return implementations;
}

function runOrder(main: Module): ts.SourceFile[] {
  const seen = new Set<Module>();
  const visit = (module: Module): ts.SourceFile[] => {
    if (seen.has(module)) return [];
    seen.add(module);
    return [...module.dependencies.flatMap(visit), module.file];
  };
  return visit(main);
}
