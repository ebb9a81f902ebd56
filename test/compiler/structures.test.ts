// Arrays, objects, classes and strings that change or are chosen while the program runs.
import { basename } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../../compiler/index.js";
import { packageFile } from "../../host/node/disk.js";
import { expectSameAsJs } from "../support/oracle.js";
import { build, datalogAtEnd, sourceFile, TARGETS } from "../support/programs.js";

const ARRAYS = {
  "an array is sorted in place": `const a = [opaque(5), 3, 9, opaque(1), 4];
    for (let i = 0; i < a.length; i++) for (let j = a.length - 1; j > i; j--) if (a[j - 1] > a[j]) [a[j], a[j - 1]] = [a[j - 1], a[j]];
    for (const n of a) log(n);`,
  "an index is evaluated once, and before the right side": `const a = [1, 2, 3, 4]; let i = opaque(0);
    const f = () => { a[0] = 50; return (i += 1); }; a[i++] += f(); log(i); a[i] = a[--i]; a[i] = i = 3; a[a[0] & 3]++; log(a[i]--);
    a.forEach((n) => log(n));`,
  "an item that has been read keeps its value": `const a = [1, 2]; const i = opaque(1);
    const [old, copy] = [a[i], [...a]]; a[i] = 7; copy[0]++; log(old + a[i]); log(copy[1]); log(a[0]); log(copy[0]);`,
  "for...of reads each item at its turn": `const a = [1, 2, 3]; let last = 0;
    for (last of a) { a[opaque(2)] += last; log(last); } log(last);`,
  "a grid, and rows of different lengths": `const grid = [[1, 2, 3], [4, 5, 6]]; const jagged = [[7], [8, 9, 10]];
    for (let y = 0; y < 2; y++) { const row = grid[y]; for (let x = 0; x < row.length; x++) grid[y][x] += x * y; row[0]--;
      for (const n of row) log(n); for (const n of jagged[y]) log(n);
      for (let x = 0; x < jagged[y].length; x++) log(jagged[y][x]++); const [, second = -1] = jagged[y]; log(second); }
    log(jagged[opaque(1)][2]);`,
  "rows that are one array": `const rows = new Array<number[]>(2).fill([0, 0]); rows[opaque(0)][opaque(1)] = 5; log(rows[1][1]);`,
  "arrays of fixed length": `const N = 3; const a = new Array<number>(N).fill(0); const b: boolean[] = Array(N).fill(false);
    const c = Array.from({ length: N }, (_, i) => i * i); const d = Array.from(c); const e = [...Array(2)].map((_, i) => i);
    for (let i = 0; i < N; i++) { a[i] = c[i] + 1; b[i] = !b[i] && i > 0; d[i]++; log(a[i] + +b[i] + d[i] + e[1]); } a.fill(9); log(a[1]);`,
  "an array that is made in a loop starts afresh": `for (let i = 0; i < 3; i++) { const a = Array(2).fill(i); a[i & 1] += 5; log(a[0] * 10 + a[1]); }`,
  "the methods of arrays": `const a = [opaque(3), 8, opaque(-2)]; const seen = (n: number) => { log(n); return n > 5; };
    log(a.some(seen)); log(a.every(seen)); log(a.every((n) => n < 9)); log(a.findIndex(seen)); log(a.indexOf(-2)); log(a.indexOf(4));
    log(a.includes(opaque(8))); log(a.reduce((sum, n) => sum + n)); log(a.reduce((sum, n, i) => sum + n * i, 100));
    log(a.map((n, i) => n + i)[opaque(2)]); a.forEach((n, i, all) => { if (i < 2) all[i + 1] += n; }); log(a[2]);`,
  "a loop over an empty array":
    "const none: number[] = []; for (let i = 0; i < none.length; i++) log(none[i]); log(1);",
  "assigning to patterns": `let [a, b, c] = [opaque(1), 2, 3]; const p = { x: 0, y: 0 }; const v = [1, 2];
    [a, b, c] = [b, c, a]; ({ a, b: p.x, c: [, c = 9] } = { a: c, b: a, c: [1] as number[] }); [v[1], v[0]] = v;
    for ([p.y, b] of [[4, 5]]) log(p.y); for (const n of [a, b, c, p.x, ...v]) log(n);`,
};

const SEARCHES = {
  "find gives the item as it was when tested": `const a = [opaque(3), 8, 9]; log(a.find((n) => n > 5) ?? -1); log(a.findLast((n) => n > 5)!);
    log(a.find((n) => n > 9) ?? -1); log(a.find((_, i) => a[i]++ > 0)!); log(a.findLastIndex((n) => n < 9)); log(a.lastIndexOf(opaque(7)));
    const rules = [{ below: 2, n: 1 }, { below: 6, n: 2 }]; for (let i = 0; i < 9; i += 4) { const rule = rules.find((it) => i < it.below); log(rule ? rule.n++ : 0); }`,
  "at counts from either end": `const a = [opaque(3), 8, 9]; log(a.at(-1)!); log(a.at(3) ?? -1); for (let i = -4; i < 4; i++) log(a.at(i) ?? -1);`,
  "iterators read each item at its turn": `const a = [opaque(1), 2, 3]; for (const [i, n] of a.entries()) { if (i < 2) a[i + 1] += n; log(n); }
    for (const pair of a.entries()) { a[0] = 0; log(pair[1]); } for (const i of a.keys()) log(i); log([...a.values()][2]); log(Array.from(a.entries())[1][0]);
    for (const [i, n] of [[5], [6, 7]][opaque(1)].entries()) log(i * 10 + n);`,
  "copies, and a stable sort": `const a = [opaque(21), 13, opaque(20), 5]; const byTens = (x: number, y: number) => Math.trunc(x / 10) - Math.trunc(y / 10);
    for (const n of [...a.toSorted(byTens), ...a.slice(1, -1).concat(7, [8]), ...a.toReversed()]) log(n); a.reverse().sort(byTens); a.forEach((n) => log(n));
    log([{ n: 2 }, { n: 1 }].sort((x, y) => x.n - y.n)[0].n);`,
  "keys come in JavaScript's order": `const o = { b: opaque(1), 7: 2, a: 3, 2: 4, get c() { return this.a + 2; } }; for (const n of Object.values(o)) log(n);
    for (const [key, n] of Object.entries(Object.freeze({ x: 1, y: 2 }))) log(key === "y" ? n : 0); enum E { A = 3, B = 1 } log(Object.keys(E).indexOf("A"));
    enum S { L = "l", R = "r" } for (const s of Object.values(S)) log(s === S.R); log(Object.keys({ a: 1 }).length);
    class P { x = 1; late?: number; #own = 2; constructor(public y: number) {} } const p = new P(5); if (opaque(1)) p.late = 6; log(Object.keys(p).indexOf("late"));`,
  "for...in, and a count by filter": `const o = { b: opaque(1), a: 7 }; for (const key in o) log(o[key as keyof typeof o]);
    const a = [opaque(1), 50, opaque(60)]; for (let i = 0; i < 99; i += 49) log(a.filter((n) => n > i).length);`,
  "typeof and instanceof": `class A { n = 1; } class B extends A { m = 2; } const all = [new A(), new B(), 5, undefined, () => 1];
    for (let i = 0; i < 5; i++) { const it = all[i]; if (it instanceof B) log(it.m); log(it instanceof A); if (typeof it === "number") log(it); log(typeof it === "function"); }
    let n: number | undefined; for (let i = 0; i < 2; i++) { log(typeof n === "undefined" ? -1 : n); n = i; }`,
  "a plain string that changes": `let side = "left"; const o = { last: "" }; const SPEED: Record<string, number> = { left: 1, right: 2 };
    for (let i = 0; i < 3; i++) { log(!o.last); o.last = side; side = side === "left" ? "right" : "left"; log(SPEED[side]); log(o.last === "left"); }`,
  "toFixed of a constant": `log((1.005).toFixed(2) === "1.00"); log((2.5).toFixed() === "3"); log((12).toString() === "12");`,
};

const OPTIONALS = {
  "a field is tested, set and cleared": `class Edge { private last?: number; step(n: number) { const d = this.last === undefined ? -1 : n - this.last; this.last = n; return d; }
      reset() { this.last = undefined; } } const e = new Edge(); for (let i = 0; i < 6; i++) { log(e.step(i * i)); if (i === 2) e.reset(); }`,
  "a least value so far": `let best: number | undefined; log(best ?? -1);
    for (let i = 0; i < 4; i++) { const n = opaque((i * 3) & 3) + 4 - i; if (best === undefined || n < best) best = n; log(best); } log(best!);`,
  "zero and false are not undefined": `let n: number | undefined, b: boolean | undefined = true;
    for (let i = 0; i < 4; i++) { log(!n); log(n === 0); log(n || 7); log(b === false); log(b ?? true); n ??= i; if (i === 1) n++; if (i === 2) n = undefined; b = i === 1 ? undefined : i > 1; }`,
  "narrowing that a function has made stale": `let n: number | undefined = 1, copy: number | undefined = 2; const clear = () => { n = undefined; };
    if (opaque(1)) clear(); log(n ?? -1); copy = n; log(copy === undefined); n = 4; let next = n; next++; copy = next; if (opaque(0)) copy = undefined; log(copy ?? -1);`,
  "a result that may be undefined is kept": `const look = (i: number) => (i & 1 ? i : undefined); let seen = look(opaque(0)); const state = { seen: look(opaque(1)) };
    for (let i = 0; i < 4; i++) { log(seen ?? -1); const { seen: was = -2 } = state; log(was); state.seen = seen; seen = look(i); if (seen) log(seen + 1); }`,
  "items and strings that may be undefined": `const a = new Array<number | undefined>(3).fill(undefined); let side: "l" | "r" | undefined;
    for (let i = 0; i < 5; i++) { const at = i % 3; log(a[at] ?? -1); a[at] = i; if (i === 3) a[opaque(1)] = undefined; log(side === "l"); log(!side); side = i & 1 ? "l" : i ? undefined : "r"; }
    a.fill(undefined); log(a[0] ?? -1);`,
  "a record gains its keys as it counts": `const counts: Record<string, number> = {};
    for (let i = 0; i < 3; i++) { const key = i & 1 ? "a" : "b"; counts[key] = (counts[key] ?? 0) + 1; log(counts[key]); }`,
  "a variable starts afresh in each turn": `for (let i = 0; i < 3; i++) { let n: number | undefined; const o: { n?: number } = {}; if (i === 1) n = o.n = 5; log(n ?? -1); log(o.n ?? -1); }`,
};

const OBJECTS = {
  "objects are passed by reference": `const p = { x: 1, y: 2 }; const alias = p; const copy = { ...p };
    function move(it: { x: number }, by: number) { it.x += by; } move(alias, opaque(4)); move(copy, 1); log(p.x); log(copy.x); log(p === alias);`,
  "a loop that only a field ends": `const state = { done: false, n: 0 }; const other = { m: 1 };
    while (!state.done) state.done = ++state.n > 2; log(state.n); for (let i = 0; i < 2; i++) other.m *= 3; log(other.m);`,
  "a field that never changes stays constant": `const config = { sound: Sound.Up, count: 0 }; for (; config.count < 2; config.count++) playSound(config.sound);`,
  "an object that is chosen at run time": `const points = [{ x: 1, y: 2 }, { x: 3, y: 4 }, { x: 5, y: 6 }];
    for (let i = 0; i < 3; i++) { const p = points[i]; p.x += p.y; const { x, y } = points[2 - i]; log(x * y); log(p === points[1]);
      (i > 0 ? points[0] : points[2]).y++; log({ ...p }.y); }`,
  "functions return objects from several places": `function steer(n: number) { if (n > 0) return { left: n, right: 1 }; return { left: 2, right: n - 1 }; }
    for (let i = 0; i < 2; i++) { const s = steer(i); s.left++; log(s.left * 10 + s.right); }`,
  "devices and functions that are chosen at run time": `const motors = [motor("A"), motor("B"), motor("C")]; const jobs = [() => log(7), (n: number) => log(n)];
    for (let i = 0; i < 3; i++) { motors[i].forward(i); jobs[i & 1](i); (i > 1 ? motors[0] : motors[2]).brake(); motor(i ? "A" : "B").coast(); }`,
  "a tune from a table": `const NOTES = [{ hz: 440, beats: 1 }, { hz: 660, beats: 2 }, { hz: 880, beats: 1 }] as const;
    for (let i = 0; i < NOTES.length; i++) { const { hz, beats } = NOTES[i]; playTone(hz, beats * 50); sleep(beats * 60); }
    playSound(opaque(1) ? Sound.Up : Sound.Down);`,
  "tables keyed by numbers and enums": `enum S { Back = -1, Stop, Go, Far = 900 }
    const SPEED: Record<S, number> = { [S.Back]: 3, [S.Stop]: 0, [S.Go]: 7, [S.Far]: 5 }; const SOME: Record<number, number> = { 2: 20, 4: 40 };
    const ON: Partial<Record<S, () => void>> = { [S.Go]: () => log(99) };
    for (let i = -1; i < 3; i++) { const s: S = i === 2 ? S.Far : i; log(SPEED[s]++); log(SPEED[s]); log(SOME[i] ?? -1); ON[s]?.();
      const n = SOME[i + 2]; if (n !== undefined) log(n); }`,
  "a table of steps of several kinds": `type Step = { kind: "drive"; power: number } | { kind: "wait"; ms: number } | { kind: "beep"; hz: number };
    const STEPS: Step[] = [{ kind: "drive", power: 3 }, { kind: "wait", ms: 20 }, { kind: "drive", power: 5 }];
    for (let i = 0; i < STEPS.length; i++) { const step = STEPS[i];
      switch (step.kind) { case "drive": log(step.power++); break; case "wait": log(step.ms); break; case "beep": log(step.hz); } }`,
  "a result that may be undefined": `const find = (n: number) => (n > 1 ? n * 2 : n > 0 ? 7 : undefined); const show = (n = -5) => log(n);
    for (let i = 0; i < 3; i++) { const n = find(i); if (n !== undefined) log(n + 1); log(n ?? 0); show(n); log(n ? n : 1);
      const p = i ? { x: i } : undefined; log(p?.x ?? 9); }`,
  "a field is read where it stands in an expression": `const a = [1,2]; let x = opaque(0); const p = { n: 1 };
    const f = () => { p.n = 10; a[0] = 9; return 1; }; log(p.n + f() + p.n); a[0] = 1; log(a[x] + f() + a[x]); p.n = 1; p.n += f(); log(p.n); log(p.n = a[x] = x = 1); log(a[0]);`,
  "a boolean tells two kinds of result apart": `type R = { ok: true; value: number } | { ok: false; code: 1 | 2 };
    const r = (n: number): R => n > 0 ? { ok: true, value: n } : { ok: false, code: 2 };
    for (let i = 0; i < 2; i++) { const x = r(i); if (x.ok) log(x.value); else log(x.code); }`,
  "getters, setters and this in a literal": `const gauge = { raw: 1, get twice() { return this.raw * 2; }, set twice(n) { this.raw = n >> 1; },
      bump() { [1, 2].forEach((n) => { this.raw += n; }); return this; } };
    gauge.twice = opaque(10); gauge.twice += 2; log(gauge.bump().bump().twice); log({ ...gauge }.twice);`,
  "a field that is added later": `const o: { a?: number; f?: () => number } = {}; o.f = () => 4;
    if (opaque(1)) o.a = 1; else o.a = 2; log(o.a + o.f());`,
  "a variable with no first value, below a task that does not use it": `task(() => {}).start();
    let level: number; const calibrate = () => { level = opaque(4); }; calibrate(); task(() => log(level)).start();`,
  "a variable that is given a device once": `let wheel: Motor2 | undefined; type Motor2 = ReturnType<typeof motor>;
    wheel ??= motor("A"); wheel.forward(); function f(n?: number) { n ??= 3; n++; log(n); } f(); f(opaque(1));`,
};

const CLASSES = {
  "instances keep state of their own": `class Pid { private sum = 0; private last: number;
      constructor(private readonly gain: number, public limit = 50) { this.last = gain; }
      update(error: number) { this.sum += error; const out = error * this.gain + this.sum - this.last; this.last = error; return Math.min(out, this.limit); } }
    const [a, b] = [new Pid(2), new Pid(opaque(3), 9)]; for (let i = 0; i < 3; i++) { log(a.update(i)); log(b.update(i + 1)); b.limit++; }`,
  "fields hold devices and constants": `class Drive { private readonly wheel; private readonly sound: Sound; onStop?: () => void;
      constructor(output: "A" | "B", sound: Sound) { this.wheel = motor(output); this.sound = sound; }
      go() { this.wheel.forward(3); playSound(this.sound); } stop = () => { this.wheel.brake(); this.onStop?.(); }; }
    const drives = [new Drive("A", Sound.Up), new Drive("B", Sound.Down)]; drives[1].onStop = () => log(1);
    for (let i = 0; i < 2; i++) { drives[i].go(); const { stop } = drives[i]; stop(); }`,
  "accessors, statics and private names": `class Counter { static made = 0; static readonly STEP = 2; static { this.made = 10; }
      #n = Counter.made++; get n() { return this.#n; } set n(to) { this.#n = this.#clamp(to); } #clamp(n: number) { return Math.min(n, 13); }
      static make() { return new this(); } }
    const all = [Counter.make(), new Counter()]; for (let i = 0; i < 4; i++) log((all[i & 1].n += Counter.STEP)); log(all[1].n); log(Counter.made);`,
  "inheritance, in JavaScript's order": `const note = (n: number) => { log(n); return n; }; interface Runs { run(): number }
    abstract class Base implements Runs { #id = note(1); speed = note(2); abstract readonly bonus: number; constructor(protected n = note(3)) { note(4); }
      abstract act(): number; run() { return this.act() + this.#id + this.bonus; } get level() { return this.n; } }
    class Fast extends Base { #id = note(5); override speed = 9; bonus = 1; constructor(readonly m: number) { note(6); super(); note(7); }
      act() { return this.speed++ * this.m + this.#id; } override get level() { return super.level + 1; } }
    class Faster extends Fast { override run() { return super.run() * 2; } }
    const all: Base[] = [new Fast(2), new Faster(opaque(3))]; for (let i = 0; i < 4; i++) log(all[i & 1].run() + all[i >> 1].level);`,
  "a generic ring buffer": `class Ring<T> { private readonly items: T[]; private next = 0;
      constructor(size: number, first: T) { this.items = new Array<T>(size).fill(first); }
      swap(item: T): T { const old = this.items[this.next]; this.items[this.next] = item; this.next = (this.next + 1) % this.items.length; return old; } }
    const [n, b, s] = [new Ring(3, 0), new Ring(2, false), new Ring<"a" | "b">(2, "a")];
    for (let i = 1; i < 6; i++) { log(n.swap(i)); log(b.swap(i > 1)); log(s.swap(i & 1 ? "b" : "a") === "b"); }`,
  "a constructor that chooses": `class Side { sign: number; constructor(n: number) { if (n > 0) this.sign = 1; else this.sign = -1; } }
    for (let i = 0; i < 2; i++) log(new Side(i).sign); const Anon = class { v = 3; }; log(new Anon().v);`,
  "a constructor that returns early": `class A { x = 1; constructor(n: number) { if (n > 0) return; this.x = 2; } } log(new A(opaque(1)).x);
    log(new A(opaque(0)).x);`,
  "a class with a task": `task(() => {}).start();
    class Blinker { count = 0; onDone = () => {}; private readonly job = task(() => { this.count += 2; this.onDone(); }); start() { this.job.start(); } }
    const blinker = new Blinker(); blinker.onDone = () => log(blinker.count); blinker.start(); sleep(300); log(blinker.count);`,
};

const STRINGS = {
  "a state machine over a union": `type State = "idle" | "run" | "done";
    function next(state: State): State { switch (state) { case "idle": return "run"; case "run": return "done"; case "done": return "idle"; } }
    const SPEED = { idle: 0, run: 7, done: 2 }; let state = "idle" as State; let before: State;
    for (let i = 0; i < 4; i++) { before = state; state = next(state); log(SPEED[state]++); log(before === state); log(state !== "run"); }`,
  "a table of transitions": `enum Go { Left = "L", Right = "R", None = "" } const NEXT = { L: Go.Right, R: Go.None, "": Go.Left }; const TURN = { L: -1, R: 1 };
    const robot = { go: Go.Left }; for (let i = 0; i < 4; i++) { robot.go = NEXT[robot.go]; log(!robot.go); if (robot.go !== Go.None) log(TURN[robot.go]); }`,
  "a generic state machine": `class M<S extends string> { constructor(public state: S, private readonly t: Record<S, () => S>) {} step() { this.state = this.t[this.state](); } }
    const m = new M<"p"|"q">("p", { p: () => { log(1); return "q"; }, q: () => { log(2); return "p"; } });
    for (let i = 0; i < 3; i++) m.step();`,
  "headings in a table": `const D = ["N","E","S","W"] as const; type H = typeof D[number]; let h: H = "N";
    const right = (x: H): H => D[(D.indexOf(x) + 1) % 4];
    for (let i = 0; i < 5; i++) { h = right(h); log(D.indexOf(h)); }`,
  "a string chooses a motor or a method": `let side: "A" | "B" = "A"; let how: "forward" | "reverse" = "forward";
    for (let i = 0; i < 2; i++) { motor(side)[how](3); side = "B"; how = "reverse"; }`,
};

test.each(Object.entries({ ...ARRAYS, ...OBJECTS, ...CLASSES, ...STRINGS }))("%s", (_, source) => {
  expectSameAsJs(source);
});

// These are all the front end's work, so one mode each keeps the suite quick.
test.each(Object.entries(SEARCHES))("%s", (_, source) => {
  expectSameAsJs(source, [{ target: "rcx2", debug: false }]);
});

test.each(Object.entries(OPTIONALS))("%s", (_, source) => {
  expectSameAsJs(source, [{ target: "rcx1", debug: false }]);
});

const JSON_FILES = {
  "tune.json":
    '\ufeff{ "notes": [{ "hz": 440, "on": true }, { "hz": -8e1, "on": false }], "gain": 0.5, "big": 70000, "none": null, "side": "B" }',
  "list.json": "[3, 1, 2]",
  "lib.ts": 'export { default as same } from "./list.json";',
};

test("imported JSON is a table like any other", () => {
  const source = `import tune from "./tune.json"; import list from "./list.json" with { type: "json" }; import { same } from "./lib.js";
    const out = datalog(9); motor(tune.side as "B").brake();
    for (let i = 0; i < tune.notes.length; i++) { out.add(tune.notes[i].hz); out.add(+tune.notes[i].on); list[i] += 10; out.add(same[i]); }`;
  expect(datalogAtEnd(build(source, { files: JSON_FILES }))).toEqual([440, 1, 13, -80, 0, 11]);
});

test.each([
  ['import tune from "./tune.json"; sendMessage(tune.big);', "main.ts:1 RCX3004"],
  ['import tune from "./tune.json"; if (tune.none == undefined) sleep(10);', "main.ts:1 RCX2001"],
  ['import { notes } from "./tune.json"; sleep(notes.length);', "main.ts:1 RCX2001"],
  ['import bad from "./bad.json";', "bad.json:3 RCX1005"],
  ['import empty from "./empty.json";', "empty.json:1 RCX1005"],
  ['import deep from "./deep.json";', "deep.json:1 RCX1003"],
  ['import gone from "./gone.json";', "main.ts:1 RCX1002"],
])("refuses %s", (source, expected) => {
  const broken = { "bad.json": '{\n"a": 1,\n}', "empty.json": "", "deep.json": "[".repeat(9000) + "]".repeat(9000) };
  const { diagnostics } = compile(sourceFile(source, { ...JSON_FILES, ...broken }));
  expect(diagnostics.map(({ file, line, code }) => `${basename(file)}:${line} ${code}`)).toEqual([expected]);
});

test("under debug, the cells of named things keep variables with their names", () => {
  const source = `class Robot { speed = 0; #turns = 0; seen = [0, 0]; go() { this.seen[this.#turns++] = ++this.speed; } }
    function make() { const made = new Robot(); return made; } const robot = make(); robot.go();`;
  const names = build(source, { debug: true }).symbols.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["robot.speed", "robot.#turns", "robot.seen[0]", "robot.seen[1]"]));
});

test.each(TARGETS)("the median benchmark compiles for %s", (target) => {
  expect(compile(packageFile("test", "bench", "programs", "median.ts"), { target }).diagnostics).toEqual([]);
});
