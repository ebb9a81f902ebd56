import { describe, expect, test } from "vitest";
import { ALL_MODES } from "../../support/oracle.js";
import { build, run } from "../../support/programs.js";
import { wrappingProgram } from "../../support/wrapping-programs.js";

const COUNT = Number(process.env.WRAPPING_PROGRAMS ?? 8);
const REPORT = /^\S*main\.ts:(\d+): at \d+ ms(?: and (\d+) more times)?, a 16-bit overflow wraps (.*) to -?\d+\. .*/;

function wrapsIn(warnings: readonly string[]): string[] {
  return warnings
    .filter((it) => !it.includes("still running"))
    .map((it) => it.replace(REPORT, (_, line, more = 0, sum) => `${line}: ${sum}, ${Number(more) + 1} in all`))
    .sort();
}

test.each(Array.from({ length: COUNT }, (_, seed) => seed))("program %i wraps where it does in Node", (seed) => {
  const { source, datalog, wraps } = wrappingProgram(seed);
  for (const mode of ALL_MODES) {
    const result = run(build(source, mode), { ms: 5000 });
    const found = { datalog: result.datalog, wraps: wrapsIn(result.warnings) };
    expect(found, `${JSON.stringify(mode)}\n${source}`).toEqual({ datalog, wraps });
  }
});

describe("the reports follow the source", () => {
  const START = "export const s = shared(20000); const out = datalog(99); const eye = lightSensor(1);";
  const wrapsOf = (source: string, ms: number = 2000): string[] =>
    wrapsIn(run(build(`${START}\n${source}`), { raw: [700], ms }).warnings);

  test.each([
    ["not where nothing uses the result", "const unused = s.get() + 30000; out.add(1);", []],
    ["not where the wrap is asked for", "out.add(int16(s.get() + 30000 + 30000));", []],
    [
      "up to a last motor command",
      'if (s.get() + 30000 === -15536) motor("A").forward(3);',
      ["2: 20000 + 30000 = 50000, 1 in all"],
    ],
    [
      "through an array",
      "const a = [s.get(), 1, 2]; a[eye.raw() - 699] = s.get(); out.add(a[eye.raw() - 699] + 20000 - 20000);",
      ["2: 20000 + 20000 = 40000, 2 in all"],
    ],
    [
      "in a task that is restarted",
      `const t = task(() => { out.add(s.get() + 20000 - 20000); sleep(9000); });
       t.start(); sleep(100); t.start(); sleep(100); t.stop();`,
      ["2: 20000 + 20000 = 40000, 4 in all"],
    ],
    [
      "after a region is interrupted",
      `let n = s.get(); const bell = signal(); task(() => { sleep(300); bell.fire(); }).start();
       runUntil(bell, () => { while (true) { n += 1000; sleep(1000); } });
       out.add(n + 20000 - 20000);`,
      ["4: 21000 + 20000 = 41000, 2 in all"],
    ],
  ])("%s", (_, source, expected) => expect(wrapsOf(source)).toEqual(expected));

  test("when the task gets there, and not before", () => {
    const source = "let n = s.get(); while (true) { sleep(1000); n += 5000; out.add(n - 1 + 1); }";
    expect(wrapsOf(source, 2900)).toEqual([]);
    expect(wrapsOf(source, 3500)).toEqual(["2: 30000 + 5000 = 35000, 1 in all"]);
  });

  test("by the instruction's own numbers once an index has been out of range", () => {
    expect(wrapsOf("out.add([4, 9, 2][eye.raw()]);\nout.add(s.get() + 30000);")).toEqual([
      expect.stringContaining("the index is 700"),
      "3: 20000 + 30000 = 50000, 1 in all",
    ]);
  });
});
