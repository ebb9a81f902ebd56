// The hints beside TypeScript's own errors.
import { NO_TEXT } from "../../diagnostics/catalogue.js";
import type { Problem } from "../../diagnostics/diagnostic.js";

const UNKNOWN_NAME = 'import it from "rcxc/robot" or declare it; the RCX has little of the standard library but Math';
const UNKNOWN_MEMBER = "check the spelling; docs/language.md lists what arrays have";
const ALLOCATES =
  "that would allocate memory at run time, which the RCX cannot; use an array of a fixed length, and count what it holds";
const NARROWED =
  "TypeScript overlooks changes made by a function or task; widen the value where you test it, as in `(state as State) === State.Done`; declaring `let state = State.Idle as State` helps only until it is next set or tested";
const NO_CONVERSIONS = "a type has no functions here; for Number(flag) write +flag, and for Boolean(n) write n !== 0";
/** These go on to suggest a `lib` setting or a types package, and neither would help. */
const UNKNOWN_NAME_CODES: readonly number[] = [2304, 2552, 2580, 2581, 2582, 2583, 2584, 2591, 2592, 2593];
export const UNKNOWN_MEMBER_CODES: readonly number[] = [2339, 2550, 2551];
const NO_OVERLAP_CODES: readonly number[] = [2367, 2678];
const TYPE_AS_VALUE = 2693;

const USED_BEFORE_SET = 2729;
const FIELD_ORDER =
  "fields get their first values from the top down, and before parameter properties do; assign this one in the constructor";
const missing = (names: string, type: string): RegExp =>
  new RegExp(`^ *Property '(${names})' does not exist on type '${type}'`, "m");
const ARRAY = ".*\\]";
/** What stands in for the parts of JavaScript's library that are missed most, by how the message names them. */
const REPLACEMENTS: readonly (readonly [RegExp, string])[] = [
  [
    missing("push|pop|shift|unshift|splice|concat|slice|flat|flatMap|toSpliced|toSorted|toReversed|with", ARRAY),
    ALLOCATES,
  ],
  [missing("find|findLast|findLastIndex|lastIndexOf", ARRAY), "use findIndex or indexOf and then the index, or a loop"],
  [missing("entries|keys|values", ARRAY), "use for...of for the items, or `forEach((item, index) => ...)` for both"],
  [
    missing("forward|reverse|brake|coast|flip|setPower", ".*Motor.*\\]"),
    'one motor("A", "C") drives both; or use for...of',
  ],
  [missing("sort|reverse|copyWithin", ARRAY), "move the items in a loop; `[a[i], a[j]] = [a[j], a[i]]` swaps two"],
  [missing("at", ARRAY), "use an index, as in `items[items.length - 1]`"],
  [missing("join", "Task"), "let the task set a variable as it ends, and wait for that with waitUntil"],
  [missing("join", ARRAY), NO_TEXT],
  [missing("toString|toFixed", ".*"), NO_TEXT],
  [/can't be used to index type '(String|".*")'|^Type '(string|".*")' is not an array type/, NO_TEXT],
  [missing("\\w+", '(string|".*")'), NO_TEXT],
  [missing("bind|call|apply", ".*=>.*"), "use an arrow function, as in `() => robot.stop()`"],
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

export function explain(code: number, text: string): Problem {
  const message = text.replace(/ Do you need to .*/, "");
  const replacement = REPLACEMENTS.find(([pattern]) => pattern.test(message));
  return replacement
    ? { code: `TS${code}`, message: message.replace(/ Did you mean .*/, ""), hint: replacement[1] }
    : { code: `TS${code}`, message, hint: generalHint(code) };
}

function generalHint(code: number): string {
  if (code === USED_BEFORE_SET) return FIELD_ORDER;
  if (NO_OVERLAP_CODES.includes(code)) return NARROWED;
  if (UNKNOWN_NAME_CODES.includes(code)) return UNKNOWN_NAME;
  if (UNKNOWN_MEMBER_CODES.includes(code)) return UNKNOWN_MEMBER;
  return code === TYPE_AS_VALUE ? NO_CONVERSIONS : "a program must be valid TypeScript under `strict`";
}
