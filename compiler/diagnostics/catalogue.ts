// Every error of the compiler's own. A code keeps its meaning for good; docs/errors.md lists them.
import { addTo } from "../../common/add-to.js";
import type { Problem } from "./diagnostic.js";

const problem = (number: number, message: string, hint: string): Problem => ({ code: `RCX${number}`, message, hint });

const sizeText = (value: number): string => (Math.abs(value) < 2 ** 53 ? String(Math.round(value)) : "any size");

const MAX_LISTED = 12;

/** Names an array once for all its items, and anything that is repeated once with its count. */
function grouped(names: readonly string[]): string[] {
  const groups = new Map<string, string[]>();
  for (const name of names) {
    const key = name.replace(/\[\d+\]/g, "[]");
    addTo(groups, key, name);
  }
  return [...groups].map(([key, members]) => (members.length > 1 ? `${key} (${members.length})` : members[0]));
}

function listed(all: readonly string[]): string {
  const names = grouped(all);
  const more = names.length - MAX_LISTED;
  return names.slice(0, MAX_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

const INSTEAD: Readonly<Record<string, string>> = {
  "a string":
    'only console.log takes text that is joined while the program runs; a literal such as "left" can be kept and compared, but for a number use an enum',
  "an outcome": "keep its answer instead, as in `done = outcome.finished()`",
  undefined:
    "test it with `!== undefined` first, add `?? 0`, or give it a default if it is a parameter; to keep it, add `| undefined` to the type",
};
export const NO_TEXT =
  "the RCX has no text: a string can only be kept, compared and given to console.log; for a series of letters, use an array";
export const NO_PROMISES =
  "await one call at a time; sleep(ms) and waitUntil(() => ...) wait by themselves, and task(() => ...).start() runs work in parallel";
const FIXED_LENGTH =
  "use an array of fixed length, as in `new Array<number>(8).fill(0)`, and keep a count of the items in use";
const ONE_KIND =
  "what changes holds only numbers, only booleans, only strings, or only objects, arrays, functions and devices; use a variable for each kind, and undefined for none";
const MAKE_ONCE =
  "make it once, before the loop or outside the task, in a const or with `Array.from({ length: 3 }, (_, i) => ...)`, and assign that";
const COPY_INSTEAD: Readonly<Record<string, string>> = {
  "an object": "; or copy its numbers field by field",
  "an array": "; or copy its numbers item by item",
};
const ONLY_NUMBERS = "only numbers, booleans and enums exist while the program runs; keep anything else in a const";

export const errors = {
  unreadableFile: (cause: string): Problem =>
    problem(1001, `cannot compile this file: ${cause}`, "give the path of a TypeScript program, saved as UTF-8"),
  unknownModule: (specifier: string): Problem =>
    problem(
      1002,
      `cannot find the module "${specifier}"`,
      'a program can import "rcxc/robot", "rcxc/robot/kit", "rcxc/robot/agv", its own .ts and .json files by path or by a tsconfig.json alias, and installed packages',
    ),
  tooDeep: (limit: number): Problem =>
    problem(
      1003,
      `the code is nested more than ${limit} levels deep`,
      "move the inner parts into constants or functions",
    ),
  internal: (cause: string): Problem =>
    problem(1004, `the compiler failed: ${cause}`, "this is a fault in rcxc; please report it with this program"),
  badJson: (cause: string): Problem =>
    problem(
      1005,
      `this is not valid JSON: ${cause}`,
      "put keys in double quotes, and leave out comments and trailing commas",
    ),
  noModuleCode: (specifier: string): Problem =>
    problem(
      1006,
      `"${specifier}" has no code that rcxc can compile`,
      "a package must hold TypeScript or ES modules, not only CommonJS; for its types alone, write `import type`",
    ),

  unsupported: (what: string, hint: string): Problem => problem(2001, `${what} cannot be used on the RCX`, hint),
  anyType: (): Problem => problem(2002, "the type any cannot be used", "name the real type, such as number or boolean"),
  recursion: (name: string): Problem =>
    problem(2003, `${name} calls itself without a constant end, and the RCX has no call stack`, "use a loop instead"),
  notStorable: (what: string, hint: string = INSTEAD[what] ?? ONLY_NUMBERS): Problem =>
    problem(2004, `this needs a number or a boolean, not ${what}`, hint),
  chosenAtRunTime: (what: string): Problem =>
    problem(
      2005,
      `${what} cannot be chosen while the program runs`,
      "write an if statement that uses one of them in each branch, or choose between numbers",
    ),
  mixedTypes: (one: string = "number", other: string = "boolean"): Problem =>
    problem(
      2006,
      `this is a ${one} at one time and a ${other} at another`,
      "keep to one type, as in `n !== 0 && ready`",
    ),
  readOnly: (): Problem =>
    problem(
      2007,
      "this cannot be changed on the RCX",
      "assign to a variable, an item of an array or a field of your own object; no field can be deleted",
    ),
  notConstant: (what: string): Problem =>
    problem(2008, `${what} must be a constant`, "use a literal or a const, or an if statement with one in each branch"),
  createdRepeatedly: (what: string): Problem =>
    problem(
      2009,
      `${what} cannot be created in a loop or in a task`,
      "create it once, at the top level of the program",
    ),
  usedBeforeDeclaration: (name: string): Problem =>
    problem(2010, `${name} is used before its declaration has run`, "move the declaration up, above any endless loop"),
  wrongKind: (
    expected: string,
    found: string,
    hint: string = found === "a string" ? NO_TEXT : "check the value, and any type assertion on it",
  ): Problem => problem(2011, `this needs ${expected}, not ${found}`, hint),
  varyingIndex: (): Problem =>
    problem(2012, "this key must be a constant", "look it up in an array or an object of your own, or use a switch"),
  allocation: (what: string): Problem =>
    problem(2013, `${what} needs memory to be allocated while the program runs, which the RCX cannot do`, FIXED_LENGTH),
  changesAtRunTime: (what: string, outlivesItsTurn: boolean = false): Problem =>
    problem(
      2014,
      outlivesItsTurn
        ? `${what} that is made in a loop or a task cannot be kept in a variable or field from outside it`
        : `this variable or field cannot change to or from ${what} while the program runs`,
      INSTEAD[what] ?? (outlivesItsTurn ? MAKE_ONCE + (COPY_INSTEAD[what] ?? "") : ONE_KIND),
    ),
  emptyItems: (holdsObjects: boolean = false): Problem =>
    problem(
      2015,
      "this array has items that were never set",
      holdsObjects
        ? "make it with its items, as in `Array.from({ length: 3 }, (_, i) => ...)`, or add `.fill(undefined)`"
        : "fill it first, as in `new Array<number>(8).fill(0)`",
    ),
  notAwaited: (): Problem =>
    problem(
      2016,
      "this call of an async function is not awaited, so JavaScript would run it in turns with what follows",
      "put `await` before the call, or run it in parallel with `task(() => ...).start()`",
    ),
  asyncCallback: (): Problem =>
    problem(
      2017,
      "this function is async, and what calls it would not wait for it",
      "leave out `async` and `await`, since sleep() and waitUntil() wait by themselves; for forEach or map, use for...of",
    ),
  frozen: (): Problem =>
    problem(2018, "this has been frozen, so it cannot be changed", "leave out Object.freeze, or change a copy"),

  tooWide: ({ min, max }: Record<"min" | "max", number>): Problem =>
    problem(
      3001,
      `this may reach ${sizeText(-min > max ? min : max)}, which is more than the 32 bits that rcxc can keep`,
      "divide earlier, limit it with Math.min and Math.max, or ask for a wrap with int16()",
    ),
  notWhole: (what: string): Problem =>
    problem(3002, `${what} must be a whole number, and this may have a fraction`, "round it, as with Math.floor"),
  outOfRange: (what: string, value: number, min: number, max: number): Problem =>
    problem(
      3004,
      `${what} is ${value}, which is out of range`,
      max < min ? `the array is empty and cannot grow; ${FIXED_LENGTH}` : `use a value from ${min} to ${max}`,
    ),
  badMapping: (cause: string, hint: string): Problem =>
    problem(3005, `this range sensor's mapping cannot be used: ${cause}`, hint),
  imprecise: (): Problem =>
    problem(
      3006,
      "this fraction cannot be kept to within 1 of JavaScript's",
      "round earlier what is meant to be whole, keep a divisor away from zero, clamp what is multiplied, or add up whole numbers and scale them last",
    ),
  notANumber: (what: string): Problem =>
    problem(
      3007,
      `the RCX cannot compute with ${what}`,
      "Infinity can only be kept and compared; check any division by zero",
    ),
  contended: (): Problem =>
    problem(
      3008,
      "this value takes two variables, so another task could catch it half written",
      "let one task work it out in a variable that is not in an array, or keep it within 16 bits",
    ),

  tooManyVariables: (room: string, names: readonly string[]): Problem =>
    problem(
      4001,
      `too many values are needed at once, with room for ${room}${names.length > 0 ? `: ${listed(names)}` : ""}`,
      "keep fewer values at a time; one that several tasks use takes a variable for the whole run",
    ),
  tooManyTasks: (limit: number, names: readonly string[] = []): Problem =>
    problem(
      4002,
      `a program can have only ${limit} tasks beside the main one${names.length > 0 ? `, and has already: ${listed(names)}` : ""}`,
      "let one task do the work of two",
    ),
  tooManyTimers: (limit: number, names: readonly string[]): Problem =>
    problem(
      4003,
      `the RCX has only ${limit} timers${names.length > 0 ? `, and these are in use at once: ${listed(names)}` : ""}`,
      "each call of timer() makes another, and one that an event watches is never free again; make one at the top level and reset() it before each use, or subtract its readings",
    ),
  tooManyBytes: (size: number, limit: number, parts: readonly string[]): Problem =>
    problem(
      4004,
      `the program needs at least ${size} bytes, and the RCX has ${limit}: ${listed(parts)}`,
      "shorten the largest part: a for...of repeats its body for each item, so count instead; a table that is indexed at run time takes code for each item, so shrink it, use a formula or look it up in one place; a datalog takes 3 bytes a value",
    ),
  expansion: (limit: string): Problem =>
    problem(
      4005,
      `the program expands to more than ${limit}`,
      "the compiler follows every call and every turn of a for...of; use fewer calls, or a counted loop",
    ),
  secondDatalog: (): Problem => problem(4006, "the RCX has only one datalog", "create it once and pass it around"),
  inputConflict: (input: number, earlier: string): Problem =>
    problem(4007, `input ${input} already has a ${earlier} sensor`, "give each kind of sensor an input of its own"),
  needsRcx2: (what: string, hint: string = "use a constant, or build for rcx2"): Problem =>
    problem(4008, `${what} needs firmware 0328 or later`, hint),
  sharedNameClash: (name: string): Problem =>
    problem(4009, `two shared variables are exported as ${name}`, "rename one, since the host finds them by name"),
  tooManyEvents: (limit: number): Problem =>
    problem(4010, `the RCX has only ${limit} events`, "keep an event in a const, and use it in several places"),
  nestedRegion: (): Problem =>
    problem(
      4011,
      "a task cannot watch for events or hold motors while it is doing either already",
      "give one call several events or motors, or leave the outer job to another task",
    ),
} as const;
