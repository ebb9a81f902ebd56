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

const USED_BEFORE_SET = 2729;
const FIELD_ORDER =
  "fields get their first values from the top down, and before parameter properties do; assign this one in the constructor";
/** What stands in for the parts of JavaScript's library that are missed most, by how the message names them. */
const REPLACEMENTS: readonly (readonly [RegExp, string])[] = [
  [/^Property 'random' does not exist on type 'Math'/, 'use random() from "rcxc/robot", which gives a whole number'],
  [/^Cannot find name 'console'/, "the RCX has no console; record numbers with datalog(), or show one with display()"],
  [
    /^Cannot find name 'set(Timeout|Interval)'/,
    "use sleep(ms) to wait, in a task() if other work must go on meanwhile",
  ],
  [/^Cannot find name '(Date|performance)'/, 'measure time with timer() from "rcxc/robot"'],
  [
    /^'Object' only refers to a type/,
    "Object has no functions here; for Object.freeze write `as const`, for Object.assign a spread, and keep keys to loop over in an array",
  ],
];

function hintFor(code: number, message: string): string {
  const replacement = REPLACEMENTS.find(([pattern]) => pattern.test(message));
  if (replacement) return replacement[1];
  if (code === USED_BEFORE_SET) return FIELD_ORDER;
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
