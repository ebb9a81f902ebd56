// TypeScript's own checks, and the syntax that is refused wherever it stands.
import { ts } from "ts-morph";
import type { Diagnostics } from "../../diagnostics/diagnostic.js";
import type { Sources } from "../source/load.js";
import { forEachNode } from "../source/syntax.js";
import { explain, UNKNOWN_MEMBER_CODES } from "./hints.js";
import { refusedSyntax } from "./subset.js";

const UNTYPED_PARAMETER_CODES: readonly number[] = [7006, 7031];

/** A method that does not exist leaves its callback's parameters without types, which is no second error. */
function withoutCascades(found: readonly ts.Diagnostic[]): readonly ts.Diagnostic[] {
  const unknown = found.filter(({ code }) => UNKNOWN_MEMBER_CODES.includes(code));
  const isCascade = ({ file, start = 0, code }: ts.Diagnostic): boolean => {
    if (!file || unknown.length === 0 || !UNTYPED_PARAMETER_CODES.includes(code)) return false;
    const callees: ts.Node[] = [];
    forEachNode(file, (node) => {
      if (!ts.isParameter(node) || start < node.pos || start >= node.end) return;
      if (ts.isCallExpression(node.parent.parent)) callees.push(node.parent.parent.expression);
    });
    return unknown.some(
      ({ file: its, start: at = 0 }) => its === file && callees.some(({ pos, end }) => pos <= at && at < end),
    );
  };
  return found.filter((it) => !isCascade(it));
}

/** Reports what it finds, and says whether the files parsed well enough to be lowered. */
export function check({ program, checked, typeErrors, spanAt, spanOf }: Sources, diagnostics: Diagnostics): boolean {
  const report = (found: readonly ts.Diagnostic[]): void => {
    for (const { file, start = 0, length = 1, code, messageText } of withoutCascades(found)) {
      const problem = explain(code, ts.flattenDiagnosticMessageText(messageText, "\n"), file?.text.slice(start) ?? "");
      if (file) diagnostics.report(problem, spanAt(file, start, length));
    }
    diagnostics.finishStage();
  };

  const unparsed = checked.flatMap((file) => program.getSyntacticDiagnostics(file));
  report(unparsed);
  if (unparsed.length > 0) return false;

  for (const file of checked) {
    forEachNode(file, (node) => {
      const problem = refusedSyntax(node);
      if (problem) diagnostics.report(problem, spanOf(node));
    });
  }
  diagnostics.finishStage();
  report(typeErrors());
  return true;
}
