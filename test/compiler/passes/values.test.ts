import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../common/random.js";
import { fold, holds } from "../../../compiler/ir/fold.js";
import { includes, narrowed, resultRange } from "../../../compiler/ir/range.js";
import { optimised } from "../../support/instructions.js";
import { TARGETS } from "../../support/programs.js";

const EYE = "const eye = lightSensor(1);";

/** Each snippet, and how often some instructions must then occur. */
const CASES = {
  "constants cross branches and loops": [
    "let k = 3; let n = 0; while (n < eye.raw()) { if (n > 5) k = 3; n += k * 100; } log(k * 7);",
    { multiply: 0 },
  ],
  "a raw reading is shifted by one division": ["log(eye.raw() >> 3);", { divide: 1, and: 0 }],
  "a range holds around a loop": [
    "let mean = 0; while (random(9) > 0) mean = (mean * 3 + eye.raw()) >> 2; log(mean);",
    { divide: 1, and: 0 },
  ],
  "a remainder by a power of two is a mask": ["log(eye.raw() % 16);", { and: 1, divide: 0 }],
  "a parity test is a mask, whatever the sign": ["if (opaque(-3) % 2 === 0) log(1); log(2);", { and: 1, divide: 0 }],
  "a test of divisibility is right for what is never positive": [
    "for (let i = 0; i < 9; i++) { const rest = -eye.raw() % 4; if (rest > 5) log(7); if (rest === 0) log(1); }",
    { divide: 0 },
  ],
  "also after another test has narrowed the remainder": [
    "for (let i = 0; i < 20; i++) { const x = eye.raw() - 500; const r = x % 4; if (x < 0) log(r > 0 ? 1 : r !== 0 ? 2 : 3); }",
    { divide: 0 },
  ],
  "a time in milliseconds is worked out in ticks": [
    "sleep(200 + random(40) * 10); sleep(500 - random(4) * 100);",
    { divide: 0 },
  ],
  "a choice between constants on a flag is arithmetic": ["log(touchSensor(2).pressed() ? 5 : -5);", { test: 0 }],
  "arithmetic on a choice among constants is done ahead": [
    "let level = 1; if (eye.raw() > 500) { playSound(0); level = 4; } sleep(50); log(level * 7 + 2);",
    { multiply: 0, add: 0 },
  ],
  "any other choice needs no jump": ["log(eye.raw() > 500 ? 5 : -5);", { test: 1, jump: 0 }],
  "branches share their beginning": [
    'const [n, m] = [eye.percent(), motor("A")]; if (opaque(1) > 0) m.forward(n >> 4); else m.reverse(n >> 4); log(n);',
    { divide: 1 },
  ],
  "a sum of readings is not put off until it is needed": [
    `let sum = 0; ${"sum += eye.percent();".repeat(60)} if (eye.raw() > 5) log(sum);`,
    { test: 1 },
  ],
  "a remainder needs no copy of its dividend": [
    "const n = opaque(-77); sendMessage(n % 10 + 20); log(n);",
    { subtract: 0 },
  ],
  "a floor of what may be a little negative needs no test": ["log(Math.floor((eye.raw() - 500) / 7));", { test: 0 }],
  "a mask that keeps every bit goes": ["log(eye.raw() & 0x3ff); log(Math.abs(eye.raw()));", { and: 0, abs: 0 }],
  "a test that the range decides goes, and its reading stays": ["if (eye.raw() > 2000) log(1); log(2);", { test: 0 }],
  "a quotient is compared by its dividend": ["if (Math.trunc(eye.raw() / 10) > 57) log(1); log(2);", { divide: 0 }],
  "a sum that may wrap is not": ["if (opaque(32762) + 5 > 0) log(1); log(2);", { add: 1 }],
  "constants are joined": [
    "log(opaque(9) + 1 + 2 - 10); log(opaque(4) * 3 * 5);",
    { add: 1, subtract: 0, multiply: 1 },
  ],
  "a result that is at hand is used again": [
    "const [a, b] = [opaque(3), opaque(9)]; log(a * b); log(a * b + 1);",
    { multiply: 1 },
  ],
  "what only feeds itself goes": ["let idle = 1; while (eye.raw() > 300) idle *= 3; log(1);", { multiply: 0 }],
  "a flag is copied and negated without a test": [
    "const down = touchSensor(2).pressed(); log(down ? 1 : 0); log(!down);",
    { test: 0 },
  ],
  "the firmware clamps a power": ['motor("A").forward(Math.max(0, Math.min(7, eye.percent() - 40)));', { test: 0 }],
  "also one that is clamped with ifs": [
    'let p = eye.percent() - 40; if (p < 0) p = 0; else if (p > 7) p = 7; motor("A").forward(p);',
    { test: 0 },
  ],
  "a state variable becomes jumps": [
    `let state = 0 as number;
    while (state !== 3) switch (state) {
      case 0: if (eye.raw() > 500) state = 1; break;
      case 1: playSound(0); state = eye.raw() > 200 ? 2 : 0; break;
      case 2: log(5); state = 3; }`,
    { test: 2 },
  ],
  "also one at the top level that a task uses": [
    `let state = 0 as number;
    task(() => { while (state < 2) { if (state === 0) { log(1); state = eye.raw() > 500 ? 1 : 0; } else state = 2; } }).start();`,
    { test: 1 },
  ],
  "branches share their end": [
    "if (eye.raw() > 500) { playSound(1); playTone(440, 50); sleep(90); } else { playSound(2); playTone(440, 50); sleep(90); }",
    { playTone: 1, wait: 1, call: 0 },
  ],
};

describe.each(TARGETS)("on %s", (target) => {
  test.each(Object.entries(CASES))("%s", (_, [source, expected]) => {
    const { count, instructions } = optimised(EYE + source, target);
    const counts = Object.fromEntries(Object.keys(expected).map((op) => [op, count(op)]));
    expect(counts, instructions.join("\n")).toEqual(expected);
  });
});

test("firmware 0309 clamps only a byte, so a wider power keeps its tests", () => {
  const source = `${EYE} motor("A").forward(Math.max(0, Math.min(7, eye.raw() - 500)));`;
  expect(TARGETS.map((target) => optimised(source, target).count("test"))).toEqual([2, 0]);
});

test("a range holds every result, and every value that passes a test", () => {
  const random = seededRandom(1);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const EDGES = [-32768, -32767, -1024, -257, -8, -2, -1, 0, 1, 2, 7, 15, 16, 17, 31, 32, 255, 1023, 32766, 32767];
  const OPS = ["abs", "sign", "add", "subtract", "multiply", "divide", "and", "or", "xor", "remainder", "floorDivide"];
  const sample = () => {
    const [min, max] = [pick(EDGES), pick(EDGES)].sort((a, b) => a - b);
    return [{ min, max }, pick([min, max, min + Math.floor(random() * (max - min + 1))])];
  };
  const escapes = [];
  for (let trial = 0; trial < 100_000; trial++) {
    const [[a, x], [b, y]] = [sample(), sample()];
    const op = pick([...OPS, "shiftLeft", "shiftRight", "shiftRightUnsigned", "min", "max"]);
    if (!includes(resultRange(op, op === "abs" || op === "sign" ? [a] : [a, b]), fold(op, [x, y])))
      escapes.push([op, x, y]);
    const relation = pick(["==", "!=", "<", "<=", ">", ">="]);
    const left = narrowed(a, relation, b);
    if (holds(relation, x, y) && !(left && includes(left, x))) escapes.push([relation, x, y]);
  }
  expect(escapes).toEqual([]);
});
