// What a run did, as lines of text. Node and the brick each fill one, so both get the same readings and wording.

import { seededRandom } from "../../../common/random.js";
import { MAX_INT, MAX_POWER, MIN_INT, OUTPUT_NAMES } from "../../../compiler/bytecode/machine.js";
import { isRunning } from "../../../host/sim/brick/outputs.js";

/** Keeps the readings of neighbouring seeds apart. */
const SCRIPT_SPACING = 10_007;
const ANY = [MIN_INT, MAX_INT];
/** The lowest and highest value of each kind of reading, then any that lie apart. */
export const READINGS = {
  raw: [0, 1023],
  boolean: [0, 1],
  percent: [0, 100],
  celsius: [-196, 695, MAX_INT],
  fahrenheit: [-32, 1571, MAX_INT],
  angle: ANY,
  edges: ANY,
  pulses: ANY,
  timer: [0, MAX_INT],
  fastTimer: ANY,
  watch: [0, 1439],
  message: [0, 255],
};

const withoutRepeats = (items) => items.filter((item, index) => item !== items[index - 1]).join(" then ");

/** Power and direction are two instructions, in either order, so a running output has a separate history of each. */
function describeDrives(drives) {
  const spells = [];
  for (const drive of drives) {
    if (isRunning(drive) && spells.length > 0 && isRunning(spells.at(-1)[0])) spells.at(-1).push(drive);
    else spells.push([drive]);
  }
  const describe = (spell) =>
    withoutRepeats(spell.map(({ kind }) => kind)) +
    (isRunning(spell[0]) ? ` at ${withoutRepeats(spell.map(({ power }) => power))}` : "");
  return spells.map(describe).join(", ");
}

export function driveOf({ mode, forward, power, inverted = false, maxPower = MAX_POWER }) {
  if (mode !== "on") return { kind: mode, power: 0 };
  return { kind: forward === inverted ? "reverse" : "forward", power: Math.min(power, maxPower) };
}

const NEAR = "log about ";

/** Whether an entry of the brick's trace is what Node's asks for. */
export function agree(expected, actual) {
  if (!expected?.startsWith(NEAR)) return expected === actual;
  return Math.abs(Number(expected.slice(NEAR.length)) - Number(actual?.replace(/^log /, ""))) <= 1;
}

export class Trace {
  /** How the last program left the outputs. */
  firstOutputs;
  #entries = [];
  #readings = 0;
  #isPeeking = false;
  #waits = 0;

  /** Motors may be left running only for a program that makes all of its own before it first waits. */
  constructor(seed, leavesMotorsRunning = false) {
    this.seed = seed;
    const random = seededRandom(seed);
    const below = (limit) => Math.floor(random() * limit);
    this.firstOutputs = OUTPUT_NAMES.map(() => ({
      mode: leavesMotorsRunning ? "on" : ["brake", "coast"][below(2)],
      forward: below(4) === 0,
      power: below(MAX_POWER),
    }));
  }

  get readingCount() {
    return this.#readings;
  }

  add(text) {
    this.#entries.push(text);
  }

  logNear(value) {
    this.add(NEAR + value);
  }

  drive(output, drive) {
    this.#entries.push({ output, drive });
  }

  /** Whether a variable is exported is known only at the end, so `nameOf` is asked then. */
  store(nameOf, value) {
    this.#entries.push(() => nameOf() && `${nameOf()} becomes ${value}`);
  }

  /** A wait of no ticks cannot be told from any other instruction. */
  wait(ticks) {
    if (ticks <= 0) return;
    this.#waits++;
    this.add(`wait ${ticks}`);
  }

  /** Clearing a timer, a count or the message shows only in later readings, whose names therefore say when it was. */
  cleared() {
    return `cleared after ${this.#waits} waits`;
  }

  /** The next scripted value: often an edge of the range, and often small. */
  read(name, [low, high, ...apart]) {
    const random = seededRandom(this.seed * SCRIPT_SPACING + this.#readings + this.peeks + 1);
    const [kind, place] = [random(), random()];
    const within = (from, to) => from + Math.floor(place * (to - from + 1));
    const edges = [low, high, Math.min(low + 1, high), Math.max(high - 1, low), ...apart];
    let value = within(low, high);
    if (kind < 0.35) value = edges[within(0, edges.length - 1)];
    else if (kind < 0.55) value = within(Math.max(low, -20), Math.min(high, 20));
    if (this.#isPeeking) {
      this.peeks++;
      return value;
    }
    this.#readings++;
    this.add(`read ${name}: ${value}`);
    return value;
  }

  /** How many of the readings to come have been looked at. */
  peeks = 0;

  /** What `look` reads is what the program is about to, and is not traced. */
  peeking(look) {
    this.#isPeeking = true;
    look();
    this.#isPeeking = false;
  }

  /** The name holds all of the input's set-up that a reading can depend on. */
  readInput({ input, powered, slope }, what, cleared) {
    const name = [`input ${input}`, what, powered && "powered", slope > 0 && `slope ${slope}`];
    return this.read([...name, READINGS[what] === ANY && cleared].filter(Boolean).join(" "), READINGS[what]);
  }

  /** Adjacent motor commands may be merged, so between two other entries each output's changes make one line. */
  lines() {
    const lines = [];
    const histories = this.firstOutputs.map((state) => [driveOf(state)]);
    // Set-up shows on a motor that was left running, and may be done at any moment until time first passes.
    let isSettingUp = histories.some(([drive]) => isRunning(drive));
    const flush = (timePasses) => {
      for (const [output, history] of histories.entries()) {
        const changes = isSettingUp ? history.slice(-1) : history;
        if (isSettingUp ? timePasses : history.length > 1)
          lines.push(`output ${OUTPUT_NAMES[output]}: ${describeDrives(changes)}`);
        history.splice(0, history.length - 1);
      }
      isSettingUp &&= !timePasses;
    };
    for (const entry of this.#entries) {
      if (typeof entry === "object") {
        const last = histories[entry.output].at(-1);
        if (last.kind !== entry.drive.kind || last.power !== entry.drive.power)
          histories[entry.output].push(entry.drive);
        continue;
      }
      const text = typeof entry === "function" ? entry() : entry;
      if (!text) continue;
      flush(text.startsWith("wait"));
      lines.push(text);
    }
    flush(true);
    return lines;
  }
}
