// TypeScript that runs on the host, not on a brick: its types are dropped and not checked.
import { ts } from "ts-morph";
import { UserError } from "../../../common/user-error.js";

export interface Transpiled {
  /** CommonJS. */
  readonly code: string;
  readonly sourceMap: string;
  /** What it still requires, now that the imports of types are gone. */
  readonly imports: readonly string[];
}

export function transpile(source: string, shownPath: string): Transpiled {
  const {
    outputText: code,
    sourceMapText = "",
    diagnostics = [],
  } = ts.transpileModule(source, {
    // An .mts file would stay an ES module.
    fileName: "module.ts",
    reportDiagnostics: true,
    compilerOptions: { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022, sourceMap: true },
  });
  const [flaw] = diagnostics;
  if (flaw) {
    const line = source.slice(0, flaw.start).split("\n").length;
    throw new UserError(`${shownPath}:${line}: ${ts.flattenDiagnosticMessageText(flaw.messageText, " ")}`);
  }
  const imports = ts.preProcessFile(code, true, true).importedFiles.map(({ fileName }) => fileName);
  return { code, sourceMap: sourceMapText, imports };
}
