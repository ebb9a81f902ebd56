// Adds rcxc's errors to those of one project of tsserver.
import type ts from "typescript6";
import { TARGETS, type Target } from "../../../compiler/bytecode/machine.js";
import { BackgroundCompiler } from "./background-compiler.js";
import { diagnosticOf, joined, shownIn } from "./diagnostics.js";
import { ImportGraph } from "./import-graph.js";
import type { Job } from "./messages.js";

/** TypeScript's errors for a name or a member that its library lacks. */
const MISSING_CODES: readonly number[] = [2304, 2339, 2550, 2551, 2552, 2580, 2583, 2584, 2591, 2693, 2697, 2705];
const MISPLACED =
  "this file runs on the host, and its tsconfig.json has the RCX's small library; move it to host/, whose tsconfig.json has the ordinary one";

export class ProjectChecker {
  private readonly compiler: BackgroundCompiler;
  private graph: ImportGraph | undefined;

  constructor(
    private readonly typescript: typeof ts,
    private readonly info: ts.server.PluginCreateInfo,
  ) {
    this.compiler = new BackgroundCompiler(() => info.project.refreshDiagnostics());
  }

  /** `own` are TypeScript's diagnostics of the file. */
  diagnosticsOf(fileName: string, own: ts.Diagnostic[]): ts.Diagnostic[] {
    const program = this.info.languageService.getProgram();
    const file = program?.getSourceFile(fileName);
    const entry = this.entry();
    if (!program || !file || !entry) return own;
    if (this.graph?.program !== program) this.graph = new ImportGraph(this.typescript, program);
    const { graph } = this;
    if (!graph.isOwn(file)) return own;
    const mains = graph.mainsOf(file);
    if (mains.length === 0)
      return graph.isForHost(file) && program.getCompilerOptions().noLib ? own.map((it) => this.asMisplaced(it)) : own;

    const target = TARGETS.find((name) => name === entry.target);
    if (entry.target !== undefined && !target) {
      const message = `there is no target ${JSON.stringify(entry.target)}`;
      const hint = 'write "rcx1" or "rcx2" in the entry for rcxc under "plugins" in tsconfig.json';
      return [...own, diagnosticOf(file, { isError: true, message, hint })];
    }
    // A half-typed line would only be refused for its syntax, which TypeScript has marked already.
    const parses = (it: ts.SourceFile): boolean => !graph.isOwn(it) || program.getSyntacticDiagnostics(it).length === 0;
    const jobs = mains.filter((main) => [...graph.filesOf(main)].every(parses)).map((it) => jobOf(it, target, graph));
    const token = this.info.languageServiceHost.getCancellationToken?.();
    const results = this.compiler.resultsOf(jobs, () => token?.isCancellationRequested() === true);
    const shown = results.flatMap((result) => shownIn(file, result, graph));
    return joined(file, own, shown);
  }

  dispose(): void {
    this.compiler.dispose();
  }

  /** It is read afresh, since tsconfig.json may have been edited. */
  private entry(): { readonly target?: unknown } | undefined {
    const plugins = this.info.project.getCompilerOptions().plugins as (ts.PluginImport | undefined)[] | undefined;
    return plugins?.find((plugin) => plugin?.name === "rcxc") as { readonly target?: unknown } | undefined;
  }

  private asMisplaced(diagnostic: ts.Diagnostic): ts.Diagnostic {
    if (!MISSING_CODES.includes(diagnostic.code)) return diagnostic;
    const message = this.typescript.flattenDiagnosticMessageText(diagnostic.messageText, "\n");
    return { ...diagnostic, messageText: `${message}\nhint: ${MISPLACED}` };
  }
}

function jobOf(main: ts.SourceFile, target: Target | undefined, graph: ImportGraph): Job {
  const texts = new Map([...graph.filesOf(main)].map(({ fileName, text }) => [fileName, text]));
  return { main: main.fileName, target, texts };
}
