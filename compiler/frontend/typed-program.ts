// Hands parsed files to TypeScript's checker.
import { ts } from "ts-morph";
import { LIB_SOURCE } from "./lib.js";
import { isJson, JSON_FILE } from "./syntax.js";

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
  resolveJsonModule: true,
};

const PARSING = { languageVersion: ts.ScriptTarget.ES2022, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };

/** Each file of a program, with the file that each of its import specifiers means. */
export type ImportGraph = ReadonlyMap<ts.SourceFile, ReadonlyMap<string, ts.SourceFile>>;

export const LIB: ts.SourceFile = ts.createSourceFile("/rcx-lib.d.ts", LIB_SOURCE, PARSING, true);

/** Unless it is JSON, the file is an ordinary module, with or without an import or export. */
export function parseModule(path: string, text: string): ts.SourceFile {
  const name = path.replaceAll("\\", "/");
  if (JSON_FILE.test(path)) return ts.createSourceFile(name, text, PARSING, true, ts.ScriptKind.JSON);
  const setExternalModuleIndicator = (file: ts.SourceFile): void => {
    Object.assign(file, { externalModuleIndicator: true });
  };
  return ts.createSourceFile(`${name}.ts`, text, { ...PARSING, setExternalModuleIndicator }, true);
}

/** The host sees only the graph, never the disk. */
export function typedProgram(graph: ImportGraph): ts.Program {
  const files = new Map([LIB, ...graph.keys()].map((file) => [file.fileName, file]));
  return ts.createProgram([...files.keys()], COMPILER_OPTIONS, {
    getSourceFile: (name) => files.get(name),
    fileExists: (name) => files.has(name),
    readFile: () => undefined,
    writeFile: () => undefined,
    getDefaultLibFileName: () => LIB.fileName,
    getCurrentDirectory: () => "/",
    getCanonicalFileName: (name) => name,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => "\n",
    resolveModuleNameLiterals: (specifiers, _name, _reference, _options, from) =>
      specifiers.map(({ text }) => {
        const file = graph.get(from)?.get(text);
        const extension = file && isJson(file) ? ts.Extension.Json : ts.Extension.Ts;
        return { resolvedModule: file && { resolvedFileName: file.fileName, extension } };
      }),
  });
}

export function isSameGraph(a: ImportGraph, b: ImportGraph): boolean {
  const flatten = (graph: ImportGraph): unknown[] => [...graph].flatMap(([file, imports]) => [file, ...imports].flat());
  const [first, second] = [flatten(a), flatten(b)];
  return first.length === second.length && first.every((item, index) => item === second[index]);
}
