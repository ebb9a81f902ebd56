import { codeFrameColumns } from "@babel/code-frame";

/** A stretch of a source file. Lines and columns count from 1. */
export interface Span {
  readonly file: string;
  /** The whole file. */
  readonly lines: readonly string[];
  readonly line: number;
  readonly column: number;
  readonly length: number;
}

export interface Problem {
  /** `RCX` and four digits, or TypeScript's own `TS` code. Codes are never reused. */
  readonly code: string;
  readonly message: string;
  readonly hint: string;
}

type Position = Pick<Span, "file" | "line" | "column">;

export interface Diagnostic extends Problem {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** How many characters are at fault. They may run on over several lines. */
  readonly length: number;
  /** The source around the error, with the place marked. Empty if the file could not be read. */
  readonly frame: string;
  /** For an error inside a function, the calls that first led to it, innermost first. */
  readonly calledFrom?: readonly Position[];
}

/** Thrown to abandon what is being compiled. */
export class Refusal extends Error {
  constructor(
    readonly problem: Problem,
    readonly span: Span,
  ) {
    super(problem.message);
  }
}

const FRAME_WIDTH = 120;
const MAX_DIAGNOSTICS = 100;

export function startOf(file: string, lines: readonly string[] = []): Span {
  return { file, lines, line: 1, column: 1, length: 1 };
}

/** Collects one run's errors. */
export class Diagnostics {
  private readonly found: Diagnostic[] = [];
  private readonly settledLines = new Set<string>();

  get any(): boolean {
    return this.found.length > 0;
  }

  /** A function that is inlined many times meets the same error many times, and reports it once for each cause. */
  report(problem: Problem, span: Span, calls: readonly Span[] = []): void {
    const { file, line, column } = span;
    if (this.settledLines.has(`${file}:${line}`) || this.found.length >= MAX_DIAGNOSTICS) return;
    const route = (positions: readonly Position[] = []): string => positions.map(positionText).join();
    const isRepeated = (it: Diagnostic): boolean =>
      it.code === problem.code &&
      positionText(it) === positionText(span) &&
      (it.message === problem.message || route(it.calledFrom) === route(calls));
    if (this.found.some(isRepeated)) return;
    const calledFrom = calls.map((call) => ({ file: call.file, line: call.line, column: call.column }));
    this.found.push({
      ...problem,
      file,
      line,
      column,
      length: span.length,
      frame: frameOf(span),
      ...(calls.length > 0 && { calledFrom }),
    });
  }

  /** What a later stage finds on a line that has an error already is an echo of it. */
  finishStage(): void {
    for (const { file, line } of this.found) this.settledLines.add(`${file}:${line}`);
  }

  sorted(): Diagnostic[] {
    return this.found.toSorted((a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column);
  }
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n|[\n\r\u2028\u2029]/);
}

export function lineText({ lines, line }: Span): string {
  return lines[line - 1].trim();
}

function frameOf({ lines: whole, line, column, length }: Span): string {
  if (whole.length === 0) return "";
  const skipped = column > FRAME_WIDTH ? column - FRAME_WIDTH / 2 : 0;
  const lines = whole.map((source) => source.slice(skipped, skipped + FRAME_WIDTH));
  const start = column - skipped;
  const end = Math.min(start + length, lines[line - 1].length + 1);
  const location = { start: { line, column: start }, end: { line, column: end } };
  return codeFrameColumns(lines.join("\n"), location, { linesAbove: 1, linesBelow: 0 });
}

const positionText = ({ file, line, column }: Position): string => `${file}:${line}:${column}`;

/** The text that `rcxc build` prints for an error. */
export function formatDiagnostic(diagnostic: Diagnostic): string {
  const { code, message, frame, calledFrom = [], hint } = diagnostic;
  const calls = calledFrom.map((call) => `  called from ${positionText(call)}`);
  return [`${positionText(diagnostic)}: error ${code}: ${message}`, frame, ...calls, `  hint: ${hint}`]
    .filter(Boolean)
    .join("\n");
}
