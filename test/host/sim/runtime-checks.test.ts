import { describe, expect, test } from "vitest";
import { ALL_MODES } from "../../support/oracle.js";
import { build, run } from "../../support/programs.js";

const START =
  "const eye = lightSensor(1); const out = datalog(9); const raw = eye.raw(); const open = shared(700).get();";

describe.each(ALL_MODES)("%o", (mode) => {
  /** The snippet is line 2, and the input reads 700. */
  const warningsOf = (source) =>
    run(build(`${START}\n${source}`, mode), { raw: [700] }).warnings.filter((it) => !it.includes("still running"));

  test.each([
    ["out.add(open * 100);", /overflow wraps 700 \* 100 = 70000 to 4464/],
    ["out.add(open + 32500);", /overflow wraps 700 \+ 32500 = 33200 to -32336/],
    ["out.add(open << 8);", /overflow wraps 700 << 8 = 179200 to -17408/],
    ["out.add(open << (raw & 15));", /overflow wraps 700 << 12 = 2867200/],
    ["let n = open - 701 - 32767; out.add(n); n--; out.add(n);", /overflow wraps -32768 - 1 = -32769/],
    ["out.add(raw * 100);", /beyond what the brick can take, so it becomes 32767/],
    ["out.add(Math.trunc(5 / (raw - 700)));", /division by zero leaves the dividend, 5/],
    ["out.add(raw % (raw - 700));", /division by zero/],
    ["out.add(Math.floor(raw / 0));", /division by zero/],
    ["out.add([4, 9, 2][raw - 697]);", /the index is 3, which is out of range.*2 or less/],
    ["const a = [4, 9, 2]; a[raw - 701] = 1; out.add(a[raw & 1]);", /the index is -1.*0 or more/],
    ["const a = [4, 9, 2]; let i = 2; i++; out.add(a[i]);", /the index is 3/],
    ["const a = [4, 9, 2]; for (let i = 0; i <= 3; i++) out.add(a[i]);", /the index is 3/],
    ["const a = [[1, 5], [7, 3]]; out.add(a[raw & 1][raw - 698]);", /the index is 2/],
    ['motor("A").forward(raw - 691);', /the power is 9/],
    ['motor("A").forward(eye.percent());', /the power is 51/],
    ['motor("A").forward(Math.min(raw - 702, 7));', /the power is -2/],
    ['let power = 4; power *= 3; motor("A").forward(power);', /the power is 12/],
    ["sendMessage(raw);", /the message is 700/],
  ])("%s", (source, expected) => {
    const warnings = warningsOf(source);
    expect(warnings).toEqual([expect.stringMatching(expected)]);
    expect(warnings[0]).toMatch(/main\.ts:2: at \d+ ms/);
  });

  test.each([
    "out.add(int16(raw ^ 0x8000)); out.add(int16(raw | 0x8000)); out.add(~raw); out.add((raw - 701 - 32767) % (raw - 701));",
    "out.add((200 * 200) & 0xff); out.add(raw & (1 << 15)); sleep(60 * 1000);",
    'motor("A").forward(Math.max(0, Math.min(7, raw - 600)));',
    "for (let i = 0; i < 300; i++) if (raw < 30) out.add(raw * 1000 + i);",
    "const a = [4, 9, 2]; for (let j = raw & 3; j > 0; j--) a[j] = a[j - 1]; out.add(a[raw & 1]);",
  ])("nothing is wrong with %s", (source) => expect(warningsOf(source)).toEqual([]));

  test("a line is reported once, with how often", () => {
    expect(warningsOf("for (let i = 0; i < 9; i++) sendMessage(eye.raw() - i);")).toEqual([
      expect.stringContaining("8 more times"),
    ]);
  });
});

test("a number that the display cannot show", () => {
  const program = build(`${START} let small = 0; display(small++);\ndisplay(raw * 20);`);
  expect(run(program, { raw: [700] }).warnings).toEqual([expect.stringMatching(/main\.ts:2: .*is 14000/)]);
});

test("an instruction that stands for two lines names both", () => {
  const tail = "playSound(1); playSound(2); display(raw * 20);";
  const program = build(`${START}\nif (raw > 5) { sleep(10); ${tail} }\nelse { sleep(20); ${tail} }`);
  expect(run(program, { raw: [700] }).warnings).toEqual([expect.stringMatching(/main\.ts:[23] or .*main\.ts:[23]: /)]);
});

test("looking at a random argument does not use one up", () => {
  const program = build(
    "const out = datalog(9); for (let i = 0; i < 9; i++) { sendMessage(random(200)); out.add(random(999)); }",
  );
  expect(run(program).datalog).toEqual(run({ ...program, sourceMap: [] }).datalog);
});
