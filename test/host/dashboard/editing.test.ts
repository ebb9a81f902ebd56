import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Checker } from "../../../host/dashboard/studio/checker.js";
import { nameProblem } from "../../../host/dashboard/studio/file-names.js";
import { changesBetween } from "../../../host/dashboard/studio/text-changes.js";
import { bytesOfText, openText } from "../../../host/dashboard/studio/text-file.js";

describe("a file as text", () => {
  test.each([
    ["plain", (text) => Buffer.from(text)],
    ["with a mark and CRLF", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
    ["in UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["in big-endian UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ])("keeps its form when it is edited: %s", (_, saved) => {
    const file = openText(saved("größe\n🤖\n"));
    expect(file.text).toBe("größe\n🤖\n");
    expect([...bytesOfText({ ...file, text: `${file.text}b\n` })]).toEqual([...saved("größe\n🤖\nb\n")]);
  });

  test("is refused if editing could damage it", () => {
    expect(openText(Uint8Array.of(82, 67, 88, 0, 1))).toMatch(/not text/);
    expect(openText(Buffer.from("# größe", "latin1"))).toMatch(/UTF-8/);
    expect(openText(new Uint8Array(1_000_001).fill(32))).toMatch(/too large/);
  });
});

describe("a change from outside", () => {
  test("gives the new text", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "b", "c\n", "d\n", "\n"), maxLength: 20 });
    const property = fc.property(text, text, (before, after) => {
      const apply = (it, { from, to, insert }) => it.slice(0, from) + insert + it.slice(to);
      expect(changesBetween(before, after).reduceRight(apply, before)).toBe(after);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("leaves alone what lies between two changes", () => {
    expect(changesBetween("a\nkept\nb\n", "A\nkept\nB\n")).toEqual([
      { from: 0, to: 1, insert: "A" },
      { from: 7, to: 8, insert: "B" },
    ]);
  });
});

test.each([
  ["dance.ts", undefined],
  ["neue Ordner/größe.yaml", undefined],
  ["lessons/", /Type a name/],
  ["dance", /End the name/],
  ["../a.ts", /dot/],
  ["/a.ts", /empty/],
  ["a:b.ts", /cannot have :/],
  ["a\u200b.ts", /invisible/],
  ["tsconfig.json", /reserved/],
  ["con.ts", /reserved/],
  ["Main.TS", /main.ts already/],
  ["main.ts/a.ts", /cannot be a folder/],
  ["old.ts", /folder old.ts already/],
])("the name %s", (name, problem) => {
  expect(nameProblem(name, ["main.ts", "old.ts/a.ts"])).toEqual(problem && expect.stringMatching(problem));
});

test("while a slow build runs, checks go on and only the newest text waits for the next", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const asked = { check: [], build: [] };
  const taking = (kind, ms) => (files) => {
    asked[kind].push(files);
    return new Promise((resolve) => setTimeout(resolve, ms, { findings: [kind] }));
  };
  const answers = [];
  const checker = new Checker({ check: taking("check", 20), build: taking("build", 3000) }, (it) => answers.push(it));
  for (const text of [1, 2, 3, 4, 5]) {
    checker.ask(text, "agv.ts");
    await vi.advanceTimersByTimeAsync(300);
    expect(answers.at(-1)).toMatchObject({ files: text, isBuilt: false });
  }
  await vi.runAllTimersAsync();
  expect(asked).toEqual({ check: [1, 2, 3, 4, 5], build: [1, 5] });
  expect(answers.filter(({ isBuilt }) => isBuilt)).toMatchObject([{ files: 5 }]);
});
