// What can be wrong with a virtual tower, its brick or the room, and how people write it.
import { UserError } from "../../common/user-error.js";
import type { Interval } from "../geometry/plane.js";

/** Parses the text after a fault's `=`. */
interface Parser<Value> {
  readonly example: string;
  parse(text: string | undefined): Value | undefined;
}

const NUMBER = String.raw`(\d+(?:\.\d+)?)`;

function amount(example: string, unit: string, scale: number, max: number): Parser<number> {
  const pattern = new RegExp(`^${NUMBER} ?(?:${unit})$`);
  return {
    example,
    parse(text): number | undefined {
      const value = Number(pattern.exec(text ?? "")?.[1]);
      return value <= max ? value * scale : undefined;
    },
  };
}

const ON: Parser<true> = { example: "", parse: (text) => (text === undefined ? true : undefined) };
const SHARE = amount("=1%", "%", 0.01, 100);
const SECONDS = amount("=2s", "s", 1000, 1e6);
const MILLISECONDS = amount("=300ms", "ms", 1, 60_000);
const INTERVAL: Parser<Interval> = {
  example: "=10s-40s",
  parse(text): Interval | undefined {
    const [, from, until = "Infinity"] = new RegExp(`^${NUMBER}(?:s?-${NUMBER})?s$`).exec(text ?? "") ?? [];
    return Number(from) < Number(until) ? [Number(from) * 1000, Number(until) * 1000] : undefined;
  },
};

const PARSERS = {
  damage: SHARE,
  loss: SHARE,
  light: ON,
  parity: ON,
  "no-echo": ON,
  "damaged-echo": ON,
  "clipped-header": ON,
  delay: MILLISECONDS,
  split: ON,
  late: SHARE,
  messages: SHARE,
  deaf: SECONDS,
  sleep: ON,
  "second-brick": ON,
  battery: amount("=6.5V", "v", 1000, 12),
  off: INTERVAL,
  away: INTERVAL,
  unplug: SECONDS,
} as const;
type Name = keyof typeof PARSERS;

/** Shares are from 0 to 1, times in milliseconds, and the battery in millivolts. */
export type Faults = { readonly [Key in Name]?: ReturnType<(typeof PARSERS)[Key]["parse"]> };

const NAMES = Object.keys(PARSERS) as Name[];
export const FAULT_EXAMPLES: string = NAMES.map((name) => name + PARSERS[name].example).join(", ");

export function parseFaults(texts: readonly string[]): Faults {
  if (!Array.isArray(texts)) throw new UserError('The faults are a list. Write them as in ["loss=1%"].');
  const entries = texts.map((text) => {
    const [written, value] = String(text)
      .toLowerCase()
      .split(/=(.*)/s)
      .map((part) => part.trim());
    const name = NAMES.find((it) => it === written);
    if (!name) throw new UserError(`There is no fault "${written}". Use one of: ${FAULT_EXAMPLES}.`);
    const parsed = PARSERS[name].parse(value);
    if (parsed === undefined)
      throw new UserError(`"${text}" is not a fault. Write it as in ${name}${PARSERS[name].example}.`);
    return [name, parsed];
  });
  return Object.fromEntries(entries);
}

export function isDuring(interval: Interval | undefined, atMs: number): boolean {
  return interval !== undefined && atMs >= interval[0] && atMs < interval[1];
}
