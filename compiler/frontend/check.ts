// TypeScript's own checks, and the syntax that is refused wherever it stands.
import { ts } from "ts-morph";
import type { Diagnostics } from "../diagnostics/diagnostic.js";
import type { Sources } from "./load.js";
import { refusedSyntax } from "./subset.js";
import { forEachNode } from "./syntax.js";

const UNKNOWN_NAME = 'import it from "rcxc/robot" or declare it; of the standard library, the RCX has only Math';
const UNKNOWN_MEMBER = "check the spelling; arrays have only length, and Math has abs, sign, trunc, floor, min and max";
const NARROWED =
  "TypeScript overlooks changes made by a function or task; declare the variable as in `let state = State.Idle as State`, or make it shared()";
const NO_CONVERSIONS = "a type has no functions here; for Number(flag) write +flag, and for Boolean(n) write n !== 0";
/** These go on to suggest a `lib` setting or a types package, and neither would help. */
const UNKNOWN_NAME_CODES: readonly number[] = [2304, 2552, 2580, 2581, 2582, 2583, 2584, 2591, 2592, 2593];
const UNKNOWN_MEMBER_CODES: readonly number[] = [2339, 2550, 2551];
const NO_OVERLAP_CODES: readonly number[] = [2367, 2678];
const TYPE_AS_VALUE = 2693;

function hintFor(code: number): string {
  if (UNKNOWN_NAME_CODES.includes(code)) return UNKNOWN_NAME;
  if (UNKNOWN_MEMBER_CODES.includes(code)) return UNKNOWN_MEMBER;
  if (code === TYPE_AS_VALUE) return NO_CONVERSIONS;
  return NO_OVERLAP_CODES.includes(code) ? NARROWED : "a program must be valid TypeScript under `strict`";
}

/** Reports what it finds, and says whether the files parsed well enough to be lowered. */
export function check({ program, checked, typeErrors, spanAt, spanOf }: Sources, diagnostics: Diagnostics): boolean {
  const report = (found: readonly ts.Diagnostic[]): void => {
    for (const { file, start = 0, length = 1, code, messageText } of found) {
      const text = ts.flattenDiagnosticMessageText(messageText, "\n").replace(/ Do you need to .*/, "");
      if (file)
        diagnostics.report({ code: `TS${code}`, message: text, hint: hintFor(code) }, spanAt(file, start, length));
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
