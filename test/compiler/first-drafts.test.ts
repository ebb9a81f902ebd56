// Programs as a TypeScript programmer first writes them, by what they do on the virtual brick.
import { expect, test } from "vitest";
import { packageFile } from "../../host/node/disk.js";
import { build, buildFile, run, TARGETS } from "../support/programs.js";

const draft = (name, target) => buildFile(packageFile("test", "fixtures", "first-drafts", `${name}.ts`), { target });
const LIGHT = 600;
const DARK = 900;
const RELEASED = 1023;
const PRESSED = 50;

/** What an output does once it is first switched on, each with its time in tenths of a second. */
function movesOf(result, output) {
  const all = result.eventsOf("output").filter((event) => event.output === output);
  const moves = all.map(({ state, atMs }) => ({ state, tenths: Math.round(atMs / 100) }));
  const settled = moves.filter(({ tenths }, index) => moves[index + 1]?.tenths !== tenths);
  return settled.map(({ state, tenths }) => `${tenths}: ${state}`);
}

const edgeAt = (atMs) => [
  { atMs, input: 2, raw: DARK },
  { atMs: atMs + 200, input: 2, raw: LIGHT },
];

test("behaviours.ts lets the first behaviour that wants control act", () => {
  const changes = [{ atMs: 500, input: 3, raw: PRESSED }, ...edgeAt(1000), { atMs: 1500, input: 3, raw: RELEASED }];
  const result = run(draft("behaviours", "rcx1"), { raw: [RELEASED, LIGHT, RELEASED], changes, ms: 3000 });
  expect(movesOf(result, "A")).toEqual([
    "0: forward 5",
    "5: forward 7",
    "10: reverse 7",
    "18: forward 7",
    "27: forward 5",
  ]);
  expect(movesOf(result, "C")).toEqual(["0: forward 5", "5: forward 7", "10: reverse 7", "27: forward 5"]);
});

test("logger.ts logs a time, a light and a temperature for each sample", () => {
  const result = run(draft("logger", "rcx2"), { raw: [LIGHT, 600], ms: 13_000 });
  const column = (offset) => result.datalog.filter((_, index) => index % 3 === offset);
  const [light, temperature] = run(
    build("const log = datalog(2); log.add(lightSensor(1).percent()); log.add(temperatureSensor(2).celsiusTenths());"),
    { raw: [LIGHT, 600] },
  ).datalog;
  expect(column(0)).toHaveLength(100);
  expect(column(0).every((tenths, index) => tenths >= index && tenths <= index * 1.3 + 1)).toBe(true);
  expect(new Set(column(1))).toEqual(new Set([light]));
  expect(new Set(column(2))).toEqual(new Set([temperature]));
  expect(result.eventsOf("sound")).toHaveLength(1);
});

test("square-by-rotation.ts drives 31 ticks for a side and 9 for a corner", () => {
  const QUADRATURE = [1023, 833, 405, 526];
  const changes = Array.from({ length: 170 }, (_, index) => ({
    atMs: (index + 1) * 100,
    input: 1,
    raw: QUADRATURE[(index + 1) % 4],
  }));
  const result = run(draft("square-by-rotation", "rcx2"), { raw: [QUADRATURE[0]], changes, ms: 17_500 });
  const sides = [0, 40, 80, 120].flatMap((start) => [`${start}: forward 7`, `${start + 31}: reverse 7`]);
  expect(movesOf(result, "A")).toEqual([...sides, "160: brake"]);
});

test.each(TARGETS)("on %s sumo-async.ts backs off the edge, turns and drives on", (target) => {
  const result = run(draft("sumo-async", target), { raw: [RELEASED, LIGHT], changes: edgeAt(1000), ms: 3000 });
  expect(movesOf(result, "A")).toEqual(["0: forward 7", "10: reverse 7", "18: forward 7"]);
  expect(movesOf(result, "C")).toEqual(["0: forward 7", "10: reverse 7", "27: forward 7"]);
});

test("async calls that are awaited, returned or last run in their order", () => {
  const source = `const out = datalog(9);
    class Counter { private n = 0; async next() { await sleep(10); return ++this.n; } }
    const counter = new Counter(), next = () => counter.next();
    async function twice() { await next(); return next(); }
    async function report(n: number): Promise<void> { if (n > 2) return; out.add(n); }
    async function main() {
      for (let i = 0; i < 2; i++) await report(await twice());
      task(async () => { await sleep(100); out.add(await next()); report(-2); }).start();
      if (message()) report(0); else report(-1);
    }
    await report(await one());
    main();
    function one() { return 1; }`;
  expect(run(build(source)).datalog).toEqual([1, 2, -1, 5, -2]);
});

test.each(TARGETS)("on %s a task that finds an optional value set never reads an older one", (target) => {
  const source = `const out = datalog(9); let order: number | undefined;
    task(() => { for (let n = 1; n < 6; n++) { waitUntil(() => order === undefined); order = n * 10; } }).start();
    while (true) { const taken = order; if (taken === undefined) continue; out.add(taken); order = undefined; }`;
  expect(run(build(source, { target })).datalog).toEqual([10, 20, 30, 40, 50]);
});

test("an optional value that tasks share is no larger than a flag written by hand", () => {
  const sizeOf = (declaration, write, read) =>
    build(`${declaration} task(() => { while (true) { ${write} } }).start(); while (true) ${read} sendMessage(n);`)
      .chunks[0].code.length;
  expect(sizeOf("let n: number | undefined;", "n = message();", "if (n !== undefined)")).toBeLessThanOrEqual(
    sizeOf("let n = 0, has = false;", "n = message(); has = true;", "if (has)"),
  );
});

test("an optional value is no larger than a flag written by hand", () => {
  const sizeOf = (declaration, step) =>
    build(`const eye = lightSensor(1), out = datalog(9); ${declaration} while (true) { const n = eye.raw(); ${step} }`)
      .chunks[0].code.length;
  expect(
    sizeOf("let last: number | undefined;", "out.add(last === undefined ? 0 : n - last); last = n;"),
  ).toBeLessThanOrEqual(sizeOf("let last = 0, has = false;", "out.add(has ? n - last : 0); last = n; has = true;"));
});
