// Errors and warnings as an editor shows them.

/** A file that imports one of these runs on the host, so a robot's rules do not apply to it. */
export const HOST_PACKAGE: RegExp = /^(rcxc\/(host|compiler)$|node:)/;

/** Lines and columns count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface Finding extends Place {
  readonly isError: boolean;
  /** A warning has none. */
  readonly code?: string;
  /** Absent for all that the line holds. */
  readonly length?: number;
  readonly message: string;
  readonly hint?: string;
  readonly calledFrom?: readonly Place[];
}

export interface Stretch {
  readonly start: number;
  readonly length: number;
}

/** From a message that may begin with `file:line: `. Without that, it goes to the top of `otherwise`. */
export function findingOfText(text: string, otherwise: string, isError: boolean): Finding {
  const [, file = otherwise, line = 1, message = text] = /^(.*?):(\d+): (.*)$/s.exec(text) ?? [];
  return { isError, file, line: Number(line), column: 1, message };
}

/** Like the frame that `rcxc build` prints, it ends with its first line. */
export function stretchIn(text: string, { line, column, length }: Place & { readonly length?: number }): Stretch {
  const lines = text.split(/(?<=\r\n|\r(?!\n)|[\n\u2028\u2029])/);
  const lineStart = lines.slice(0, line - 1).join("").length;
  const content = (lines[line - 1] ?? "").trimEnd();
  const offset = length === undefined ? Math.max(column - 1, content.search(/\S/)) : column - 1;
  return { start: lineStart + offset, length: Math.max(0, Math.min(length ?? Infinity, content.length - offset)) };
}

/** An error in a file that the editor does not show goes to the call that led there, or to the top of `main`. */
export function withinSight(finding: Finding, main: string, isShown: (place: Place) => boolean): Finding {
  if (isShown(finding)) return finding;
  const place = finding.calledFrom?.find(isShown) ?? { file: main, line: 1, column: 1 };
  const message = `${finding.file.split(/[\\/]/).at(-1)}:${finding.line}: ${finding.message}`;
  return { ...finding, ...place, message, length: undefined, calledFrom: [] };
}
