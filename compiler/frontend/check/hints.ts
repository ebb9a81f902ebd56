// The hints beside TypeScript's own errors.
import { NO_PROMISES, NO_TEXT } from "../../diagnostics/catalogue.js";
import type { Problem } from "../../diagnostics/diagnostic.js";

const UNKNOWN_NAME = 'import it from "rcxc/robot" or declare it; the RCX has little of the standard library but Math';
const UNKNOWN_MEMBER = "check the spelling";
const UNKNOWN_OF_ARRAY = "check the spelling; docs/language.md lists what arrays have";
const ALLOCATES =
  "that would allocate memory at run time, which the RCX cannot; use an array of a fixed length, and count what it holds";
const NARROWED =
  "TypeScript overlooks changes made by a function or task; widen the value where you test it, as in `(state as State) === State.Done`; declaring `let state = State.Idle as State` helps only until it is next set or tested";
const NO_PARSING = "the RCX has no text to parse; to drop a fraction, use Math.trunc";
const NO_NAN = "the RCX has no NaN; for a missing value use undefined, as in `let last: number | undefined`";
const NO_IS_FINITE = "compare with Infinity, as in `best !== Infinity`";
/** These go on to suggest a `lib` setting or a types package, and neither would help. */
const UNKNOWN_NAME_CODES: readonly number[] = [2304, 2552, 2580, 2581, 2582, 2583, 2584, 2591, 2592, 2593];
export const UNKNOWN_MEMBER_CODES: readonly number[] = [2339, 2550, 2551];
const NO_OVERLAP_CODES: readonly number[] = [2367, 2678];

const NOT_EXPORTED_CODES: readonly number[] = [2305, 2724];
const NOT_EXPORTED = "check the spelling and the module; docs/api.md and docs/kit.md list what rcxc exports";
const MODULE_NAMES: Readonly<Record<string, string>> = {
  index: "rcxc/robot",
  kit: "rcxc/robot/kit",
  "agv-protocol": "rcxc/robot/agv",
};
const USED_BEFORE_SET = 2729;
const FIELD_ORDER =
  "fields get their first values from the top down, and before parameter properties do; assign this one in the constructor";
const missing = (names: string, type: string): RegExp =>
  new RegExp(`^ *Property '(${names})' does not exist on type '${type}'`, "m");
const unknown = (names: string): RegExp => new RegExp(`^Cannot find name '(${names})'`);
const ARRAY = ".*\\]";
/** What stands in for the parts of JavaScript's library that are missed most, by how the message names them. */
const REPLACEMENTS: readonly (readonly [RegExp, string])[] = [
  [missing("push|pop|shift|unshift|splice|flat|flatMap|toSpliced", ARRAY), ALLOCATES],
  [
    missing("forward|reverse|brake|coast|flip|setPower", ".*Motor.*\\]"),
    'one motor("A", "C") drives both; or use for...of',
  ],
  [missing("sort|reverse", ARRAY), "this array is readonly; use toSorted or toReversed for a copy"],
  [missing("copyWithin|with", ARRAY), "move the items in a loop; `[a[i], a[j]] = [a[j], a[i]]` swaps two"],
  [missing("reduceRight", ARRAY), "use `toReversed().reduce(...)`"],
  [missing("join", "Task"), "let the task set a variable as it ends, and wait for that with waitUntil"],
  [missing("join", ARRAY), "spread the items into console.log, as in `console.log(...items)`"],
  [missing("toPrecision|toExponential|toLocaleString", ".*"), "use toFixed"],
  [missing("toString", ".*"), "put it in a template, and give that to console.log"],
  [/can't be used to index type '(String|".*")'|^Type '(string|".*")' is not an array type/, NO_TEXT],
  [missing("\\w+", '(string|".*")'), NO_TEXT],
  [missing("bind|call|apply", ".*=>.*"), "use an arrow function, as in `() => robot.stop()`"],
  [
    /[Tt]ype 'Promise<.*>' is not assignable/,
    "await the call first; a callback cannot be async, unless it is a task's body",
  ],
  [
    /is possibly 'undefined'|^ *Type 'undefined' is not assignable/m,
    "test it with `!== undefined` first, or give it a default with `??`",
  ],
  [missing("\\w+", "Console"), "use console.log, which is all that the console has"],
  [
    missing("catch|finally", "Promise<.*"),
    "nothing throws on the RCX; await the call, and put what must follow after it",
  ],
  [missing("\\w+", "PromiseConstructor"), NO_PROMISES],
  [missing("assign", "ObjectConstructor"), "use a spread, as in `{ ...defaults, ...options }`, or assign the fields"],
  [missing("\\w+", "ObjectConstructor"), "Object has only keys, values, entries and freeze"],
  [missing("\\w+", "ArrayConstructor"), "Array has only from; write a literal, or `new Array<number>(8).fill(0)`"],
  [unknown("setTimeout"), "use sleep(ms) to wait, in a task() if other work must go on meanwhile"],
  [
    unknown("setInterval|requestAnimationFrame"),
    "loop with sleep(ms), as in `task(() => { while (true) { work(); sleep(100); } }).start()`",
  ],
  [unknown("clearTimeout|clearInterval"), "run the work in a task(), and call its stop()"],
  [
    unknown("Date|performance"),
    "measure time with `const clock = timer()` and `clock.tenths()`, or with fastTimer() for hundredths",
  ],
  [unknown("parseInt|parseFloat"), NO_PARSING],
  [unknown("NaN|isNaN"), NO_NAN],
  [unknown("isFinite"), NO_IS_FINITE],
  [unknown("JSON"), 'give console.log the values themselves; to read a file, write `import table from "./table.json"`'],
  [unknown("process"), "stopAllTasks() ends the program, and console.log prints"],
  [
    unknown("(Range|Type)?Error"),
    "nothing throws on the RCX; return a result that says what went wrong, or call stopAllTasks()",
  ],
  [unknown("(Uint|Int|Float)\\d+(Clamped)?Array"), "use a plain array, as in `new Array<number>(8).fill(0)`"],
  [unknown("structuredClone"), "copy with a spread, as in `{ ...point }` or `[...items]`"],
  [unknown("Symbol"), 'use an enum, or a union such as "left" | "right"'],
  [unknown("require"), 'use an import, as in `import { motor } from "rcxc/robot"`'],
  [/^'String' only refers to a type/, "put the value in a template, and give that to console.log"],
  [/^'Boolean' only refers to a type/, "for Boolean(n) write `n !== 0` or `!!n`"],
];

/** By the source from the word `Number` on. */
const FOR_NUMBER: readonly (readonly [RegExp, string])[] = [
  [/^Number\.(MAX_|POSITIVE_|NEGATIVE_|MIN_SAFE)/, "start a minimum at Infinity, and a maximum at -Infinity"],
  [/^Number\.(MIN_VALUE|EPSILON)/, "write a tolerance as a number, such as 0.01, and start a maximum at -Infinity"],
  [/^Number\.is(Safe)?Integer/, "write `x === Math.trunc(x)`"],
  [/^Number\.isFinite/, NO_IS_FINITE],
  [/^Number\.(NaN|isNaN)/, NO_NAN],
  [/^Number\.parse/, NO_PARSING],
  [/^Number/, "for Number(flag) write +flag; to round to tenths, write `Math.round(x * 10) / 10`"],
];

/** `source` begins where the error does. */
export function explain(code: number, text: string, source: string): Problem {
  const message = withModuleNames(text).replace(/ Do you need to .*/, "");
  const forNumber = message.startsWith("'Number' only refers") && FOR_NUMBER.find(([pattern]) => pattern.test(source));
  if (forNumber) return { code: `TS${code}`, message, hint: forNumber[1] };
  const replacement = REPLACEMENTS.find(([pattern]) => pattern.test(message));
  return replacement
    ? { code: `TS${code}`, message: message.replace(/ Did you mean .*/, ""), hint: replacement[1] }
    : { code: `TS${code}`, message, hint: generalHint(code, message) };
}

/** TypeScript names rcxc's modules by their paths, which the user has never written. */
function withModuleNames(text: string): string {
  return text.replace(
    /"[^"]*\/robot\/(index|kit|agv-protocol)(?:\.ts)?"/g,
    (_, file: string) => `"${MODULE_NAMES[file]}"`,
  );
}

function generalHint(code: number, message: string): string {
  if (NOT_EXPORTED_CODES.includes(code)) return NOT_EXPORTED;
  if (code === USED_BEFORE_SET) return FIELD_ORDER;
  if (NO_OVERLAP_CODES.includes(code)) return NARROWED;
  if (UNKNOWN_NAME_CODES.includes(code)) return UNKNOWN_NAME;
  if (UNKNOWN_MEMBER_CODES.includes(code))
    return missing("\\w+", ARRAY).test(message) ? UNKNOWN_OF_ARRAY : UNKNOWN_MEMBER;
  return "a program must be valid TypeScript under `strict`";
}
