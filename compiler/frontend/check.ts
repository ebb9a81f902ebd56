// TypeScript's own checks, and the syntax that is refused wherever it stands.
import { ts } from "ts-morph";
import type { Diagnostics } from "../diagnostics/diagnostic.js";
import type { Sources } from "./load.js";
import { refusedSyntax } from "./subset.js";
import { forEachNode } from "./syntax.js";

const UNKNOWN_NAME = 'import it from "rcxc/robot" or declare it; the RCX has little of the standard library but Math';
const UNKNOWN_MEMBER =
  "check the spelling; Math has abs, sign, trunc, floor, min and max, and docs/language.md lists what arrays have";
const ALLOCATES =
  "that would allocate memory at run time, which the RCX cannot; use an array of a fixed length, and count what it holds";
const NARROWED =
  "TypeScript overlooks changes made by a function or task; widen the value where you test it, as in `(state as State) === State.Done`; declaring `let state = State.Idle as State` helps only until it is next set or tested";
const NO_CONVERSIONS = "a type has no functions here; for Number(flag) write +flag, and for Boolean(n) write n !== 0";
/** These go on to suggest a `lib` setting or a types package, and neither would help. */
const UNKNOWN_NAME_CODES: readonly number[] = [2304, 2552, 2580, 2581, 2582, 2583, 2584, 2591, 2592, 2593];
const UNKNOWN_MEMBER_CODES: readonly number[] = [2339, 2550, 2551];
const NO_OVERLAP_CODES: readonly number[] = [2367, 2678];
const TYPE_AS_VALUE = 2693;
/** The methods that make an array or change its length, where an array or tuple type lacks them. */
const ALLOCATING_METHOD =
  /^Property '(push|pop|shift|unshift|splice|concat|slice|flat|flatMap|toSpliced|toSorted|toReversed|with)' does not exist on type '.*\]'/;

function hintFor(code: number, message: string): string {
  if (ALLOCATING_METHOD.test(message)) return ALLOCATES;
  if (NO_OVERLAP_CODES.includes(code)) return NARROWED;
  if (UNKNOWN_NAME_CODES.includes(code)) return UNKNOWN_NAME;
  if (UNKNOWN_MEMBER_CODES.includes(code)) return UNKNOWN_MEMBER;
  return code === TYPE_AS_VALUE ? NO_CONVERSIONS : "a program must be valid TypeScript under `strict`";
}

/** Reports what it finds, and says whether the files parsed well enough to be lowered. */
export function check({ program, checked, typeErrors, spanAt, spanOf }: Sources, diagnostics: Diagnostics): boolean {
  const report = (found: readonly ts.Diagnostic[]): void => {
    for (const { file, start = 0, length = 1, code, messageText } of found) {
      const text = ts.flattenDiagnosticMessageText(messageText, "\n").replace(/ Do you need to .*/, "");
      if (file)
        diagnostics.report(
          { code: `TS${code}`, message: text, hint: hintFor(code, text) },
          spanAt(file, start, length),
        );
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
