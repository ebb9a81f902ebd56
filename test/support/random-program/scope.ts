// What the code at one point of a random program may use, and how much more of it there may be.
import { FULL, range } from "./ranges.js";

/** No statement runs more often than this. */
const MAX_TURNS = 600;
const MAX_CELLS = 10;
const RANGES = [
  ...[FULL, FULL, FULL, FULL, FULL, FULL],
  ...[range(0, 1), range(0, 3), range(0, 7), range(0, 15), range(0, 255), range(0, 1023)],
  ...[range(1, 10), range(0, 100), range(-8, 7), range(-100, 100), range(-9, 0), range(32700, 32767)],
];

/** By the kind of number that a program must have to use them. */
const MORE_RANGES = {
  wide: [
    range(0, 65_535),
    range(0, 100_000),
    range(-70_000, 70_000),
    range(32_000, 33_000),
    range(-(2 ** 24), 2 ** 24),
  ],
  fraction: [range(0, 1, 8), range(-8, 8, 4), range(0, 100, 2), range(-1000, 1000, 8), range(0, 30_000, 4)],
};

export class Scope {
  /** Each has a range that always holds, and `text`, or `textIn(scope)`. It may be `writable`, or else `changing`. */
  numbers = [];
  flags = [];
  arrays = [];
  functions = [];
  /** Values to use again, as common subexpressions. */
  recent = [];
  /** Each makes a statement that leaves from here. */
  exits = [];
  /** How often this code may run, and how many copies of it unrolling makes. */
  turns = 1;
  copies = 1;
  /** Code that several tasks run at once has no effects, and changes only its own variables. */
  quiet = false;
  /** Where the program is inside `runUntil` or `hold`, or may be. */
  mayBeInRegion = false;
  /** The variable that sums up results where a log would be too long, or is not allowed. */
  sum = "sum";

  /** `numbers` names the kinds that the program has beyond whole ones of 16 bits: "wide" and "fraction". */
  constructor(dice, target, numbers) {
    this.dice = dice;
    this.program = {
      target,
      numbers,
      names: 0,
      cells: 0,
      size: 0,
      limit: 0,
      mostTurns: 1,
      preamble: new Map(),
      files: {},
    };
  }

  inner(changes = {}) {
    const copy = Object.assign(Object.create(Scope.prototype), this);
    for (const list of ["numbers", "flags", "arrays", "functions", "recent", "exits"]) copy[list] = [...this[list]];
    return Object.assign(copy, changes);
  }

  quietened() {
    const isFixed = ({ writable, changing }) => !writable && !changing;
    const [numbers, arrays] = [this.numbers.filter(isFixed), this.arrays.filter(isFixed)];
    const functions = this.functions.filter(({ quiet }) => quiet);
    return this.inner({ numbers, arrays, functions, flags: [], recent: [], quiet: true });
  }

  name(prefix) {
    return `${prefix}${this.program.names++}`;
  }

  narrowRange() {
    return this.dice.pick(RANGES);
  }

  anyRange() {
    const kind = this.dice.chance(0.35) && this.dice.pick(this.program.numbers);
    return kind ? this.dice.pick(MORE_RANGES[kind]) : this.narrowRange();
  }

  /** Declares something at the top of the program, once, and gives its name. */
  need(name, declaration) {
    if (!this.program.preamble.has(name)) this.program.preamble.set(name, declaration);
    return name;
  }

  /** Whether the program can have this many more variables in its arrays and objects. If so, they are counted. */
  claimVariables(count) {
    if (this.program.cells + count > MAX_CELLS) return false;
    this.program.cells += count;
    this.spend(count);
    return true;
  }

  /** Counts code, in units of about one instruction. */
  spend(size) {
    this.program.size += size * this.copies;
  }

  get room() {
    return (this.program.limit - this.program.size) / this.copies;
  }

  /** Whether code here may run `turns` times over. If so, that is noted. */
  affords(turns) {
    if (this.turns * turns > MAX_TURNS) return false;
    this.program.mostTurns = Math.max(this.program.mostTurns, this.turns * turns);
    return true;
  }
}

/** Statements in braces, one on each line. */
export const braces = (lines) => `{\n${lines.join("\n").replace(/^/gm, "  ")}\n}`;

/** Marks a statement without which the program would have a race, so that the shrinker leaves it alone. */
export const SYNC = "// keeps the order";
