// Seeded programs of sums, products and shifts of values with no bound in sight, with the wraps that Node finds in them.
import { wrap16 } from "../../compiler/bytecode/machine.js";
import { Dice } from "./random-program/dice.js";

/** A piece of the program, and the same for Node with each operation as a call of `op`. */
interface Code {
  readonly source: string;
  readonly traced: string;
}

const OPERATIONS: Readonly<Record<string, (a: number, b: number) => number>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "<<": (a, b) => a << b,
};
const TERMS = [1, 1, 2, 100, 20000, 30000, 30000, 32767];
const FACTORS = [-1, 2, 3, 7, 100, 200];
const FIRST_VALUES = [0, 1, -1, 5, 170, -300, 3000, 20000, -30000, 32767, -32768];

const code = (parts: TemplateStringsArray, ...values: readonly (Code | string | number)[]): Code => {
  const text = (key: keyof Code): string =>
    String.raw(parts, ...values.map((it) => (typeof it === "object" ? it[key] : it)));
  return { source: text("source"), traced: text("traced") };
};

function operation(left: Code | string, sign: string, right: Code | string | number): Code {
  return {
    source: code`(${left} ${sign} ${right})`.source,
    traced: code`op(LINE, ${left}, "${sign}", ${right})`.traced,
  };
}

function linesOf(dice: Dice): Code[] {
  const names = ["a.get()", "b.get()", "x", "y"];
  const term = (): number => dice.pick(TERMS);
  const sum = (depth: number, from: readonly string[] = names): Code => {
    if (depth === 0) return code`${dice.pick(from)}`;
    const inner = sum(depth - 1, from);
    const sign = dice.pick(["+", "-"]);
    if (dice.chance(0.15)) return operation(`${term()}`, "-", inner);
    return operation(inner, sign, dice.chance(0.75) ? term() : dice.pick(from));
  };
  const product = (depth: number): Code => {
    const inner = depth > 1 ? product(depth - 1) : sum(dice.between(0, 1));
    if (dice.chance(0.3)) return operation(inner, "<<", dice.chance(0.7) ? dice.between(1, 15) : "(b.get() & 7)");
    return operation(inner, "*", dice.chance(0.8) ? dice.pick(FACTORS) : dice.pick(names));
  };
  const logged = (): Code => (dice.chance(0.5) ? sum(dice.between(1, 3)) : product(dice.between(1, 3)));
  const forms: readonly (() => Code[])[] = [
    () => [code`out.add(${logged()});`],
    () => [code`out.add(${operation(dice.pick(names), "-", product(1))});`],
    () => [code`out.add(${operation(operation(dice.pick(names), "+", 30000), "-", 30000)});`],
    () => [code`x = ${sum(2, ["x"])};`, code`x = ${sum(1, ["x"])};`, code`out.add(x);`],
    () => [code`a.set(${sum(dice.between(1, 2))});`],
    () => [code`if (${sum(2)} ${dice.pick(["===", "!==", ">", "<"])} ${term()}) out.add(1);`],
    () => [code`y = ${operation("y", "-", 1)};`, code`if (y < 0) out.add(2);`, code`out.add(y);`],
    () => [code`a.set(${operation("a.get()", "-", 1)});`, code`if (a.get() < 0) out.add(3);`],
    () => [
      code`for (let i = 0; i < ${dice.pick([2, 9])}; i++) {`,
      code`if (i !== b.get()) out.add(${logged()});`,
      code`y = ${sum(1, ["y"])};`,
      code`} out.add(y);`,
    ],
    () => {
      const tail = code`out.add(4); out.add(5); out.add(${logged()});`;
      return [code`if (b.get() > 0) { out.add(6); ${tail} }`, code`else { out.add(7); ${tail} }`];
    },
    () => {
      const repeated = code`out.add(${logged()}); out.add(${logged()}); a.set(${sum(1, ["a.get()"])});`;
      return [repeated, repeated, repeated];
    },
  ];
  return [
    code`export const a = shared(${dice.pick(FIRST_VALUES)}), b = shared(${dice.pick(FIRST_VALUES)});`,
    code`const out = datalog(200); let x = a.get(); let y = b.get();`,
    ...dice.some(4, 7, () => dice.pick(forms)()).flat(),
  ];
}

export interface WrappingProgram {
  readonly source: string;
  readonly datalog: readonly number[];
  /** The first wrap of each line that has any, as `line: 30000 + 30000 = 60000`, and how many it has. */
  readonly wraps: readonly string[];
}

export function wrappingProgram(seed: number): WrappingProgram {
  const lines = linesOf(new Dice(seed));
  const datalog: number[] = [];
  const wraps = new Map<number, { readonly first: string; count: number }>();
  const op = (line: number, left: number, sign: string, right: number): number => {
    const exact = OPERATIONS[sign](left, right);
    if (exact === wrap16(exact)) return exact + 0;
    const known = wraps.get(line) ?? { first: `${left} ${sign} ${right} = ${exact}`, count: 0 };
    known.count++;
    wraps.set(line, known);
    return wrap16(exact);
  };
  const traced = lines.map((it, index) => it.traced.replaceAll("LINE", `${index + 1}`).replace("export ", ""));
  new Function("op", "shared", "datalog", traced.join("\n"))(
    op,
    (first: number) => {
      let value = first;
      return {
        get: () => value,
        set: (next: number) => {
          value = next;
        },
      };
    },
    () => ({ add: (value: number) => datalog.push(value) }),
  );
  return {
    source: lines.map(({ source }) => source).join("\n"),
    datalog,
    wraps: [...wraps].map(([line, { first, count }]) => `${line}: ${first}, ${count} in all`).sort(),
  };
}
