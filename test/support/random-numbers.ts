// Random programs of arithmetic alone, with wide values and fractions, and their results in plain JavaScript.
import { seededRandom } from "../../common/random.js";

const WHOLE = [
  0, 1, 2, 3, 5, 7, 10, 16, 50, 100, 255, 256, 360, 997, 1000, 1023, 4096, 30011, 32767, 32768, 65535, 1e5,
];
/** JavaScript computes with these exactly, so a comparison of them has one right outcome. */
const DYADIC = [0.5, 0.25, 1.5, 2.75, 0.125, 100.5];
const INEXACT = ["0.1", "0.6", "0.02", "1.3", "9.81", "0.003", "Math.PI", "Math.SQRT2", "(Math.PI / 180)", "(1 / 3)"];
const MASKS = ["0xff", "0xff00", "0x8000", "0xffff", "0x1ffff", "0x7fffffff", "-256", "-65536"];
const RELATIONS = ["<", "<=", ">", ">=", "===", "!=="];
const LIMIT = 2 ** 30;

/** An expression is its text and the most that it can be, either way. */
export function randomNumberProgram(seed) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  const pick = (items) => items[below(items.length)];
  const oneOf = (...makers) => pick(makers)();
  const signed = (value) => (random() < 0.25 ? `(-${value})` : `${value}`);
  const number = (value) => [signed(value), Math.abs(Number(new Function(`return ${value}`)()))];
  const wholes = [
    ["a", 1023],
    ["b", 1023],
    ["(c - 512)", 512],
    ["(a - b)", 1023],
    ["p", 32768],
    ["(q >> 6)", 512],
  ];
  const inexacts = [];
  const lines = [];
  /** By how much each logged value may differ from JavaScript's. */
  const tolerances = [];
  const within = (make, limit = LIMIT) => {
    for (;;) {
      const made = make();
      if (made[1] <= limit) return made;
    }
  };
  const join = (make, [a, x], [b, y], size) => [make(a, b), size(x, y)];
  const sum = (a, b) =>
    join(
      (l, r) => `(${l} ${pick("+-")} ${r})`,
      a,
      b,
      (x, y) => x + y,
    );
  const product = (a, b) =>
    join(
      (l, r) => `(${l} * ${r})`,
      a,
      b,
      (x, y) => x * y,
    );
  const extreme = (a, b) => join((l, r) => `Math.${pick(["min", "max"])}(${l}, ${r})`, a, b, Math.max);
  const rounding = () => `Math.${pick(["trunc", "floor", "ceil", "round"])}`;
  const divisor = (depth) => {
    if (random() < 0.5) return signed(pick(WHOLE.slice(1)));
    const [text] = whole(depth - 1);
    return pick([`(${text} | 1)`, `(Math.abs(${text}) + 1)`]);
  };
  const condition = (depth) => `${exact(depth - 1)[0]} ${pick(RELATIONS)} ${exact(depth - 1)[0]}`;

  function whole(depth) {
    if (depth <= 0) return random() < 0.7 ? pick(wholes) : number(pick(WHOLE));
    const next = () => whole(depth - 1 - below(2));
    const around = (make, size = (x) => x, [text, most] = next()) => [make(text), size(most)];
    return within(() =>
      oneOf(
        () => sum(next(), next()),
        () => product(next(), next()),
        () => product(next(), number(pick(WHOLE))),
        () => extreme(next(), next()),
        () =>
          around(
            (x) => `${rounding()}(${x} / ${divisor(depth)})`,
            undefined,
            within(() => product(next(), next()), 2 ** 31),
          ),
        () => around((x) => `${rounding()}(${x} / ${divisor(depth)})`),
        () =>
          around(
            (x) => `${rounding()}(${x})`,
            (x) => x + 1,
            exact(depth - 1),
          ),
        () => around((x) => `(${x} % ${divisor(depth)})`),
        () => around((x) => `Math.${pick(["abs", "sign"])}(${x})`),
        () =>
          around(
            (x) => `(${x} ${pick("&|^")} ${random() < 0.5 ? pick(MASKS) : next()[0]})`,
            () => LIMIT,
          ),
        () =>
          around(
            (x) => `(${x} & ${pick(MASKS.slice(0, 4))})`,
            () => 65535,
          ),
        () => around((x) => `(${x} >> ${pick([below(20), "(c & 15)", "c"])})`),
        () =>
          around(
            (x) => `(${x} >>> ${pick([2 + below(20), "((c & 7) + 2)"])})`,
            () => LIMIT,
          ),
        () =>
          around(
            (x) => `(${x} << ${pick([below(8), "(c & 7)"])})`,
            (x) => x * 128,
          ),
        () =>
          around(
            (x) => `int16(${x})`,
            () => 32768,
          ),
        () =>
          around(
            (x) => `(~${x})`,
            (x) => x + 1,
          ),
        () => join((l, r) => `(${condition(depth)} ? ${l} : ${r})`, next(), next(), Math.max),
      ),
    );
  }

  function exact(depth) {
    if (random() < 0.6) return whole(depth);
    return within(
      () =>
        oneOf(
          () => product(whole(depth - 1), number(pick(DYADIC))),
          () => sum(whole(depth - 1), number(pick(DYADIC))),
        ),
      2 ** 26,
    );
  }

  function inexact(depth) {
    const small = () => within(() => whole(below(2)), 2100);
    const next = () => (depth <= 0 ? small() : inexact(depth - 1));
    return within(
      () =>
        oneOf(
          () => product(next(), number(pick(INEXACT))),
          () => (inexacts.length > 0 ? pick(inexacts) : next()),
          () => sum(next(), next()),
          () => sum(next(), number(pick(INEXACT))),
          () => product(next(), next()),
          () => extreme(next(), next()),
          () =>
            join(
              (l, r) => `(${l} / (Math.abs(${r}) + ${pick([1, 2.5, 10])}))`,
              next(),
              next(),
              (x) => x,
            ),
          () => join((l, r) => `(${condition(1)} ? ${l} : ${r})`, next(), next(), Math.max),
        ),
      30000,
    );
  }

  const logWhole = (text) => {
    lines.push(`log.add(int16(${text}));`, `log.add(int16(Math.floor(${text} / 65536)));`);
    tolerances.push(0, 0);
  };
  const logRounded = (text) => {
    lines.push(`log.add(${random() < 0.8 ? rounding() : ""}(${text}));`);
    tolerances.push(1);
  };
  const loop = (turns, body) =>
    lines.push(pick([`for (let i = 0; i < ${turns}; i++) ${body}`, `for (let n = ${turns}; n-- > 0; ) ${body}`]));
  const count = 2 + below(3);
  for (let index = 0; index < count; index++) {
    const name = `v${index}`;
    const turns = pick([2, 3, 7, 33]);
    oneOf(
      () => logWhole(whole(3)[0]),
      () => logRounded(inexact(2)[0]),
      () => {
        lines.push(`log.add(${condition(3)} ? 1 : 0);`);
        tolerances.push(0);
      },
      () => {
        // A product of two values with no bound in sight is right once it is divided.
        logWhole(`${rounding()}((s.get() * t.get()) / ${pick([7, 1000, 30011, "(u.get() | 1)"])})`);
      },
      () => {
        const [first, size] = within(() => whole(2), LIMIT / 2);
        const [step, most] = within(() => whole(2), LIMIT / 2 / turns);
        lines.push(`let ${name} = ${first};`);
        loop(turns, `${name} ${pick("+-")}= ${step};`);
        logWhole(name);
        wholes.push([name, size + turns * most]);
      },
      () => {
        const items = [whole(1), whole(2), number(pick(WHOLE))];
        const stored = whole(2);
        lines.push(`const ${name} = [${items.map(([text]) => text)}];`, `${name}[a % 3] = ${stored[0]};`);
        logWhole(`${name}[b % 3]`);
      },
      () => {
        const [input, most] = within(() => inexact(1), 3000);
        const update = [
          `${name} * 0.9 + ${input} * 0.1`,
          `${name} + (${input} - ${name}) / 4`,
          `${name} * 0.75 + ${input}`,
        ];
        lines.push(`let ${name} = 0;`);
        loop(turns, `${name} = ${pick(update)};`);
        logRounded(name);
        inexacts.push([name, 4 * most]);
      },
      () => {
        lines.push(`const ${name} = Array.from({ length: 5 }, (_, i) => Math.sin(i));`);
        logRounded(`${name}[a % 5] * ${within(() => inexact(0), 3000)[0]}`);
      },
    );
  }
  const word = () => pick([below(65536) - 32768, below(200) - 100, pick([-32767, 32767, 0, -1, 256])]);
  const source = [
    `const log = datalog(${tolerances.length});`,
    "const a = lightSensor(1).raw(), b = lightSensor(2).raw(), c = lightSensor(3).raw();",
    `const s = shared(${word()}), t = shared(${word()}), u = shared(${word()});`,
    "const p = int16(a * 12345 + b * 77), q = int16(c * -9876 + a);",
    ...lines,
  ].join("\n");
  const level = () => pick([below(1024), below(1024), pick([0, 1, 511, 512, 1022, 1023])]);
  return { source, tolerances, readings: Array.from({ length: 4 }, () => [level(), level(), level()]) };
}

/** The source has no types, so it is JavaScript as it stands. */
export function loggedInJavaScript(source, raw) {
  const logged = [];
  const api = {
    datalog: () => ({ add: (value) => logged.push(Math.round(value) + 0) }),
    lightSensor: (input) => ({ raw: () => raw[input - 1] }),
    shared: (value) => ({ get: () => value }),
    int16: (value) => (value << 16) >> 16,
  };
  new Function(...Object.keys(api), source)(...Object.values(api));
  return logged;
}
