// Reads the main file and everything that it imports. Every load reads the disk afresh, and reuses what the last one
// made of the same text.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { ts } from "ts-morph";
import { decodeText } from "../decode-text.js";
import { errors } from "../diagnostics/catalogue.js";
import { type Diagnostics, linesOf, Refusal, type Span, startOf } from "../diagnostics/diagnostic.js";
import { packageFile, shortPath, sizeOfFile, TYPESCRIPT_FILE } from "../paths.js";
import { remembered } from "../remembered.js";
import { causeOf } from "../user-error.js";
import { isJson, JSON_FILE } from "./syntax.js";
import { type ImportGraph, isSameGraph, LIB, parseModule, typedProgram } from "./typed-program.js";

export const MAX_FILE_BYTES = 500_000;
const MAX_NESTING = 200;

/** These always mean the running compiler's own copies. */
const PACKAGED: ReadonlyMap<string, string> = new Map([
  ["rcxc/robot", "index.ts"],
  ["rcxc/robot/agv", "agv-protocol.ts"],
]);

const API_PATH = realpathSync(packageFile("robot", "index.ts"));

export interface Sources {
  readonly program: ts.Program;
  readonly checker: ts.TypeChecker;
  readonly lib: ts.SourceFile;
  /** The modules that run, each after those that it imports. The main file is the last. */
  readonly modules: readonly ts.SourceFile[];
  /** Every TypeScript file but the API's, including those imported only for their types. */
  readonly checked: readonly ts.SourceFile[];
  readonly api: ts.SourceFile | undefined;
  /** What TypeScript finds wrong with the `checked` files, beyond their syntax. */
  typeErrors(): readonly ts.Diagnostic[];
  spanAt(file: ts.SourceFile, start: number, length: number): Span;
  spanOf(node: ts.Node): Span;
}

interface Parsed {
  readonly file: ts.SourceFile;
  readonly lines: readonly string[];
}

interface Module extends Parsed {
  readonly shownPath: string;
  readonly imports: Map<string, ts.SourceFile>;
  /** The imports that are not just for types. */
  readonly dependencies: Module[];
}

/** Hears of a path just before it is read or looked for, so also of those that are missing or refused. */
export type OnInput = (path: string) => void;

/** Only the last load is kept, so memory does not grow. */
let last:
  | { readonly byPath: ReadonlyMap<string, Parsed>; readonly graph: ImportGraph; readonly program: ts.Program }
  | undefined;

export function load(mainPath: string, diagnostics: Diagnostics, onInput?: OnInput): Sources {
  const byPath = new Map<string, Module>();
  const byFile = new Map<ts.SourceFile, Module>();

  const spanAt = (file: ts.SourceFile, start: number, length: number): Span => {
    const { line, character } = file.getLineAndCharacterOfPosition(start);
    const { shownPath = file.fileName, lines = [] } = byFile.get(file) ?? {};
    return { file: shownPath, lines, line: line + 1, column: character + 1, length };
  };
  const spanOf = remembered((node: ts.Node): Span => {
    const file = node.getSourceFile();
    const start = node.getStart(file);
    return spanAt(file, start, node.end - start);
  });

  const add = (shownPath: string): Module => {
    const { path, text } = readSource(shownPath, byPath.size > 0);
    const known = last?.byPath.get(path);
    const { file, lines } = known?.file.text === text ? known : parse(path, shownPath, text);
    const module: Module = { file, lines, shownPath, imports: new Map(), dependencies: [] };
    byPath.set(path, module);
    byFile.set(file, module);
    for (const { specifier, typeOnly } of importsOf(file)) {
      const found = resolve(specifier.text, path, onInput);
      if (!found) {
        diagnostics.report(errors.unknownModule(specifier.text), spanOf(specifier));
        continue;
      }
      const imported = byPath.get(realpathSync(found)) ?? add(shortPath(found));
      module.imports.set(specifier.text, imported.file);
      if (!typeOnly) module.dependencies.push(imported);
    }
    return module;
  };

  onInput?.(mainPath);
  const main = add(mainPath);
  if (main.file.statements.length === 0) throw new Refusal(errors.unreadableFile("it is empty"), startOf(mainPath));
  const graph: ImportGraph = new Map([...byFile].map(([file, { imports }]) => [file, imports]));
  const program = last && isSameGraph(last.graph, graph) ? last.program : typedProgram(graph);
  const api = byPath.get(API_PATH)?.file;
  const checked = [...byFile.keys()].filter((file) => file !== api && !isJson(file));

  // A checker that throws, as when its stack overflows, leaves its work half done. Nothing of that is reused.
  const guarded = <Result>(work: () => Result): Result => {
    last = undefined;
    const result = work();
    last = { byPath, graph, program };
    return result;
  };
  const checker = guarded(() => program.getTypeChecker());
  const typeErrors = (): ts.Diagnostic[] =>
    guarded(() => checked.flatMap((file) => program.getSemanticDiagnostics(file)));
  return { program, checker, lib: LIB, modules: runOrder(main), checked, api, typeErrors, spanAt, spanOf };
}

function readSource(shownPath: string, isImported: boolean): { readonly path: string; readonly text: string } {
  const refuse = (cause: string): Refusal => new Refusal(errors.unreadableFile(cause), startOf(shownPath));
  let bytes: Buffer;
  try {
    if (sizeOfFile(shownPath) > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES} bytes`);
    bytes = readFileSync(shownPath);
  } catch (error) {
    throw refuse(causeOf(error));
  }
  if (!TYPESCRIPT_FILE.test(shownPath) && !(isImported && JSON_FILE.test(shownPath)))
    throw refuse("its name does not end in .ts");
  const text = decodeText(bytes);
  if (text.includes("\0")) throw refuse("it is not text in UTF-8");
  return { path: realpathSync(shownPath), text };
}

/** Everything after the parser recurses over the tree, so depth is limited here, once. */
function parse(path: string, shownPath: string, text: string): Parsed {
  const lines = linesOf(text);
  const tooDeep = (line: number): Refusal =>
    new Refusal(errors.tooDeep(MAX_NESTING), { ...startOf(shownPath, lines), line });
  if (JSON_FILE.test(path)) checkJson(shownPath, text);
  let file: ts.SourceFile;
  try {
    file = parseModule(path, text);
  } catch (error) {
    throw error instanceof RangeError ? tooDeep(1) : error;
  }
  const visit = (node: ts.Node, depth: number): void => {
    if (depth > MAX_NESTING) throw tooDeep(file.getLineAndCharacterOfPosition(node.getStart()).line + 1);
    node.forEachChild((child) => visit(child, depth + 1));
  };
  visit(file, 0);
  return { file, lines };
}

/** TypeScript's own parser lets comments and trailing commas through, which Node refuses. */
function checkJson(shownPath: string, text: string): void {
  try {
    JSON.parse(text);
  } catch (error) {
    const message = causeOf(error);
    const before = linesOf(text.slice(0, Number(/at position (\d+)/.exec(message)?.[1] ?? 0)));
    const span = {
      ...startOf(shownPath, linesOf(text)),
      line: before.length,
      column: (before.at(-1)?.length ?? 0) + 1,
    };
    throw new Refusal(
      errors.badJson(message.replace(/( in JSON)? at position .*| is not valid JSON$/, "").replace(/\s+/g, " ")),
      span,
    );
  }
}

function importsOf(file: ts.SourceFile): { readonly specifier: ts.StringLiteral; readonly typeOnly: boolean }[] {
  return file.statements.flatMap((node) => {
    if (!ts.isImportDeclaration(node) && !ts.isExportDeclaration(node)) return [];
    const specifier = node.moduleSpecifier;
    const typeOnly = ts.isImportDeclaration(node) ? node.importClause?.isTypeOnly === true : node.isTypeOnly;
    return specifier && ts.isStringLiteral(specifier) ? [{ specifier, typeOnly }] : [];
  });
}

function resolve(specifier: string, from: string, onInput: OnInput | undefined): string | undefined {
  return candidatesFor(specifier, from).find((path) => {
    onInput?.(path);
    return existsSync(path);
  });
}

function candidatesFor(specifier: string, from: string): string[] {
  const packaged = PACKAGED.get(specifier);
  if (packaged) return [packageFile("robot", packaged)];
  if (!/^\.\.?(\/|$)/.test(specifier) && !isAbsolute(specifier)) return [];
  const base = isAbsolute(specifier) ? specifier : join(dirname(from), specifier);
  if (JSON_FILE.test(base)) return [base, `${base}.ts`];
  const paths = [base.replace(/\.(m?)js$/, ".$1ts"), `${base}.ts`, join(base, "index.ts")];
  return paths.filter((path) => TYPESCRIPT_FILE.test(path));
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
