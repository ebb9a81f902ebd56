// Which programs add to their datalog in a turn that never varies.
import { expect, test } from "vitest";
import { compile } from "../../compiler/index.js";
import { sourceFile } from "../support/programs.js";

const loggerOf = (source) => sourceFile(`const log = datalog(99); const n = message();\n${source}`);
const forEver = (body) => `while (true) { const a = random(9), b = random(9); ${body} }`;

test.each([
  [forEver("log.add(a); sleep(10); log.add(b + 1);"), ["a", "b + 1"]],
  [forEver("if (a > b) { log.add(a); log.add(b); }"), ["a", "b"]],
  [forEver("log.add(a); if (n) break; log.add(b);"), ["a", "b"]],
  [forEver("Object.values({ x: a + 1, y: 7 }).forEach((it) => log.add(it));"), ["x", "y"]],
  [`function note(v: number) { log.add(v); } ${forEver("note(a); note(b);")}`, ["a", "b"]],
  ["for (const power of [1, 2]) { log.add(power); log.add(random(9)); }", ["power", "random(9)"]],
  ["log.add({ only: n });", ["only"]],
  [`const t = task(() => { ${forEver("log.add({ a, b });")} }); t.start(); sleep(90); t.stop();`, ["a", "b"]],
  [`runUntil(whenMessage(), () => { ${forEver("log.add({ a, b });")} });`, ["a", "b"]],
])("%s has the channels %j", (source, channels) => {
  expect(compile(loggerOf(source)).program.channels).toEqual(channels);
});

test.each([
  ["one value", forEver("log.add(a);")],
  ["a batch", forEver("const batch = [a + 1, b + 1]; for (const it of batch) log.add(it);")],
  ["marks", forEver("log.add(1); sleep(10); log.add(0);")],
  ["a conditional add", forEver("log.add(a); if (n) log.add(b);")],
  ["a turn that may be cut short", forEver("log.add(a); if (n) continue; log.add(b);")],
  ["a value before the first turn", `log.add(n); ${forEver("log.add({ a, b });")}`],
  ["one variable for two values", forEver("let v = a; log.add(n); log.add(v); v = b; log.add(v);")],
  ["two tasks", `task(() => log.add({ a: 1, b: 2 })).start(); ${forEver("log.add({ a, b });")}`],
  ["a restart", `const t = task(() => { ${forEver("log.add({ a, b });")} }); t.start(); sleep(90); t.start();`],
  ["an interruption", forEver("runUntil(whenMessage(), () => log.add({ a, b }));")],
])("a log with %s has no channels", (_, source) => {
  const { program, diagnostics } = compile(loggerOf(source));
  expect([diagnostics, program.channels]).toEqual([[], undefined]);
});
