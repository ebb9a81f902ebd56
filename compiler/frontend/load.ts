// Reads the main file and everything that it imports into a ts-morph project.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { Project, ts } from "ts-morph";
import { errors } from "../diagnostics/catalogue.js";
import { type Diagnostics, linesOf, Refusal, type Span, startOf } from "../diagnostics/diagnostic.js";
import { packageFile, shortPath, sizeOfFile, TYPESCRIPT_FILE } from "../paths.js";
import { causeOf } from "../user-error.js";
import { LIB_SOURCE } from "./lib.js";

const MAX_FILE_BYTES = 500_000;
const MAX_NESTING = 200;

/** These always mean the running compiler's own copies. */
const PACKAGED: ReadonlyMap<string, string> = new Map([
  ["rcxc/robot", "index.ts"],
  ["rcxc/robot/agv", "agv-protocol.ts"],
]);

const COMPILER_OPTIONS: ts.CompilerOptions = {
  strict: true,
  noLib: true,
  noEmit: true,
  types: [],
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  moduleDetection: ts.ModuleDetectionKind.Force,
  allowImportingTsExtensions: true,
};

export interface Sources {
  readonly program: ts.Program;
  readonly checker: ts.TypeChecker;
  readonly lib: ts.SourceFile;
  /** The modules that run, each after those that it imports. The main file is the last. */
  readonly modules: readonly ts.SourceFile[];
  /** Every file but the API's, including those imported only for their types. */
  readonly checked: readonly ts.SourceFile[];
  readonly api: ts.SourceFile | undefined;
  spanAt(file: ts.SourceFile, start: number, length: number): Span;
  spanOf(node: ts.Node): Span;
}

interface Module {
  readonly file: ts.SourceFile;
  readonly shownPath: string;
  readonly lines: readonly string[];
  readonly imports: Map<string, Module>;
  /** The imports that are not just for types. */
  readonly dependencies: Module[];
}

export function load(mainPath: string, diagnostics: Diagnostics): Sources {
  const byPath = new Map<string, Module>();
  const byFileName = new Map<string, Module>();
  const project = new Project({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    compilerOptions: COMPILER_OPTIONS,
    resolutionHost: () => ({
      resolveModuleNames: (names, from) =>
        names.map((name) => {
          const module = byFileName.get(from)?.imports.get(name);
          return module && { resolvedFileName: module.file.fileName, extension: ts.Extension.Ts };
        }),
    }),
  });

  const spanAt = (file: ts.SourceFile, start: number, length: number): Span => {
    const { line, character } = file.getLineAndCharacterOfPosition(start);
    const { shownPath = file.fileName, lines = [] } = byFileName.get(file.fileName) ?? {};
    return { file: shownPath, lines, line: line + 1, column: character + 1, length };
  };
  const spanOf = (node: ts.Node): Span => spanAt(node.getSourceFile(), node.getStart(), node.getWidth());

  const add = (shownPath: string): Module => {
    const { path, text } = readSource(shownPath);
    const module: Module = {
      file: parse(project, path, shownPath, text),
      shownPath,
      lines: linesOf(text),
      imports: new Map(),
      dependencies: [],
    };
    byPath.set(path, module);
    byFileName.set(module.file.fileName, module);
    for (const { specifier, typeOnly } of importsOf(module.file)) {
      const found = resolve(specifier.text, path);
      if (!found) {
        diagnostics.report(errors.unknownModule(specifier.text), spanOf(specifier));
        continue;
      }
      const imported = byPath.get(realpathSync(found)) ?? add(shortPath(found));
      module.imports.set(specifier.text, imported);
      if (!typeOnly) module.dependencies.push(imported);
    }
    return module;
  };

  const main = add(mainPath);
  if (main.file.statements.length === 0) throw new Refusal(errors.unreadableFile("it is empty"), startOf(mainPath));
  const lib = project.createSourceFile("/rcx-lib.d.ts", LIB_SOURCE).compilerNode;
  const api = byPath.get(realpathSync(packageFile("robot", "index.ts")))?.file;
  const program = project.getProgram().compilerObject;
  const checked = [...byPath.values()].map(({ file }) => file).filter((file) => file !== api);
  return { program, checker: program.getTypeChecker(), lib, modules: runOrder(main), checked, api, spanAt, spanOf };
}

function readSource(shownPath: string): { readonly path: string; readonly text: string } {
  const refuse = (cause: string): Refusal => new Refusal(errors.unreadableFile(cause), startOf(shownPath));
  let bytes: Buffer;
  try {
    if (sizeOfFile(shownPath) > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES} bytes`);
    bytes = readFileSync(shownPath);
  } catch (error) {
    throw refuse(causeOf(error));
  }
  if (!TYPESCRIPT_FILE.test(shownPath)) throw refuse("its name does not end in .ts");
  // Windows tools write UTF-16 with a byte-order mark. The decoder drops the mark.
  const utf16 = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  const text = new TextDecoder(utf16 ?? "utf-8").decode(bytes);
  if (text.includes("\0")) throw refuse("it is not text");
  return { path: realpathSync(shownPath), text };
}

/** Everything after the parser recurses over the tree, so depth is limited here, once. */
function parse(project: Project, path: string, shownPath: string, text: string): ts.SourceFile {
  const tooDeep = (line: number): Refusal =>
    new Refusal(errors.tooDeep(MAX_NESTING), { ...startOf(shownPath, linesOf(text)), line });
  let file: ts.SourceFile;
  try {
    file = project.createSourceFile(
      path.replace(TYPESCRIPT_FILE, (ending) => `${ending}.ts`),
      text,
    ).compilerNode;
  } catch (error) {
    throw error instanceof RangeError ? tooDeep(1) : error;
  }
  const visit = (node: ts.Node, depth: number): void => {
    if (depth > MAX_NESTING) throw tooDeep(file.getLineAndCharacterOfPosition(node.getStart()).line + 1);
    node.forEachChild((child) => visit(child, depth + 1));
  };
  visit(file, 0);
  return file;
}

function importsOf(file: ts.SourceFile): { readonly specifier: ts.StringLiteral; readonly typeOnly: boolean }[] {
  return file.statements.flatMap((node) => {
    if (!ts.isImportDeclaration(node) && !ts.isExportDeclaration(node)) return [];
    const specifier = node.moduleSpecifier;
    const typeOnly = ts.isImportDeclaration(node) ? node.importClause?.isTypeOnly === true : node.isTypeOnly;
    return specifier && ts.isStringLiteral(specifier) ? [{ specifier, typeOnly }] : [];
  });
}

function resolve(specifier: string, from: string): string | undefined {
  const packaged = PACKAGED.get(specifier);
  if (packaged) return packageFile("robot", packaged);
  if (!/^\.\.?(\/|$)/.test(specifier) && !isAbsolute(specifier)) return undefined;
  const base = isAbsolute(specifier) ? specifier : join(dirname(from), specifier);
  return [base.replace(/\.(m?)js$/, ".$1ts"), `${base}.ts`, join(base, "index.ts")].find(
    (path) => TYPESCRIPT_FILE.test(path) && existsSync(path),
  );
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
