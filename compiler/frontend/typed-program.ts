// Hands parsed files to TypeScript's checker.
import { ts } from "ts-morph";
import { LIB_SOURCE } from "./lib.js";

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

const PARSING = { languageVersion: ts.ScriptTarget.ES2022, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };

/** Each file of a program, with the file that each of its import specifiers means. */
export type ImportGraph = ReadonlyMap<ts.SourceFile, ReadonlyMap<string, ts.SourceFile>>;

export const LIB: ts.SourceFile = ts.createSourceFile("/rcx-lib.d.ts", LIB_SOURCE, PARSING, true);

/** Whatever its ending, the file is an ordinary module, with or without an import or export. */
export function parseModule(path: string, text: string): ts.SourceFile {
  const setExternalModuleIndicator = (file: ts.SourceFile): void => {
    Object.assign(file, { externalModuleIndicator: true });
  };
  const fileName = `${path.replaceAll("\\", "/")}.ts`;
  return ts.createSourceFile(fileName, text, { ...PARSING, setExternalModuleIndicator }, true);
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
        return { resolvedModule: file && { resolvedFileName: file.fileName, extension: ts.Extension.Ts } };
      }),
  });
}

export function isSameGraph(a: ImportGraph, b: ImportGraph): boolean {
  const flatten = (graph: ImportGraph): unknown[] => [...graph].flatMap(([file, imports]) => [file, ...imports].flat());
  const [first, second] = [flatten(a), flatten(b)];
  return first.length === second.length && first.every((item, index) => item === second[index]);
}
