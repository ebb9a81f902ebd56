// Turns the compiler's findings into a file's diagnostics, and joins them with TypeScript's own.
import type ts from "typescript6";
import { type Finding, type Place, type Stretch, stretchIn, withinSight } from "../../programs/findings.js";
import type { Result } from "./background-compiler.js";
import type { ImportGraph } from "./import-graph.js";

export interface Shown extends Stretch {
  readonly finding: Finding;
  readonly calls: readonly ts.DiagnosticRelatedInformation[];
  /** It was found in an earlier text of the program. */
  readonly isStale: boolean;
}

/** TypeScript's `DiagnosticCategory`. */
const WARNING = 0;
const ERROR = 1;
const MESSAGE = 3;

const NO_CODE = 0;

/** Where it lies after an edit. Nothing if the edit has touched it. */
function moved({ start, length }: Stretch, before: string, after: string): Stretch | undefined {
  if (after.startsWith(before.slice(0, start + length))) return { start, length };
  return after.endsWith(before.slice(start)) ? { start: start + after.length - before.length, length } : undefined;
}

/** What one program's result says of `file`. */
export function shownIn(file: ts.SourceFile, { job, findings }: Result, graph: ImportGraph): Shown[] {
  const { program } = graph;
  const isStale = [...job.texts].some(([name, text]) => program.getSourceFile(name)?.text !== text);
  const locate = (place: Place): (Stretch & { readonly file: ts.SourceFile }) | undefined => {
    const source = program.getSourceFile(place.file);
    const text = job.texts.get(place.file);
    if (!source || text === undefined) return undefined;
    const stretch = moved(stretchIn(text, place), text, source.text);
    return stretch && { ...stretch, file: source };
  };
  const isOwn = (place: Place): boolean => {
    const source = program.getSourceFile(place.file);
    return source !== undefined && graph.isOwn(source);
  };
  // An editor shows nothing in a package or a JSON file.
  const inSight = findings.map((finding) => withinSight(finding, job.main, isOwn));
  return inSight.flatMap((finding) => {
    const found = finding.file === file.fileName ? locate(finding) : undefined;
    if (!found) return [];
    const calls = (finding.calledFrom ?? [])
      .flatMap((call) => locate(call) ?? [])
      .map((call) => ({ ...call, category: MESSAGE, code: NO_CODE, messageText: "called from here" }));
    return [{ start: found.start, length: found.length, finding, calls, isStale }];
  });
}

const textOf = ({ message, hint }: Pick<Finding, "message" | "hint">): string =>
  hint === undefined ? message : `${message}\nhint: ${hint}`;

export function diagnosticOf(
  file: ts.SourceFile,
  finding: Pick<Finding, "isError" | "code" | "message" | "hint">,
  { start, length }: Stretch = stretchIn(file.text, { file: file.fileName, line: 1, column: 1 }),
): ts.Diagnostic {
  return {
    file,
    start,
    length,
    category: finding.isError ? ERROR : WARNING,
    code: finding.code ? Number(finding.code.replace(/\D/g, "")) : NO_CODE,
    source: finding.code?.startsWith("TS") ? undefined : "rcxc",
    messageText: textOf(finding),
  };
}

/** One fault gets one diagnostic, however many programs meet it, and whether or not TypeScript sees it too. */
export function joined(file: ts.SourceFile, own: readonly ts.Diagnostic[], shown: readonly Shown[]): ts.Diagnostic[] {
  const all = [...own];
  const seen = new Set<string>();
  for (const it of shown) {
    const { finding, start, length } = it;
    const key = `${start}:${finding.code ?? finding.message}`;
    if (seen.has(key)) continue;
    seen.add(key);
    const isTypeScripts = finding.code?.startsWith("TS") === true;
    const twin = own.findIndex((other) =>
      isTypeScripts
        ? other.start === start && `TS${other.code}` === finding.code
        : other.start === start && other.length === length && other.category === ERROR && finding.isError,
    );
    const diagnostic = { ...diagnosticOf(file, finding, it), relatedInformation: [...it.calls] };
    if (twin < 0) {
      // TypeScript is up to date, so an old error of its kind that it no longer reports has been mended.
      if (!(isTypeScripts && it.isStale)) all.push(diagnostic);
    } else if (!isTypeScripts) all[twin] = diagnostic;
    else all[twin] = { ...own[twin], messageText: diagnostic.messageText };
  }
  return all;
}
