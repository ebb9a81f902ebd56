// Variables, fields and items that change between objects, arrays, functions and devices.
import { expect, test } from "vitest";
import { compile } from "../../compiler/index.js";
import { expectSameAsJs } from "../support/oracle.js";
import { build, datalogAtEnd, sourceFile } from "../support/programs.js";

const SAME_AS_JS = {
  "an arbiter stops the behaviour that it leaves": `class Behaviour { runs = 0; constructor(readonly id: number) {}
      stop() { log(-this.id); } run() { log(this.id * 10 + this.runs++); } }
    const all = [new Behaviour(1), new Behaviour(2), new Behaviour(3)]; let active: Behaviour | undefined;
    for (let i = 0; i < 7; i++) { const next = i === 4 ? undefined : all[(i >> 1) % 3];
      if (next !== active) { active?.stop(); active = next; } if (active) active.run(); }`,
  "the best of several is changed through the reference": `const all = [{ n: opaque(3) }, { n: opaque(9) }, { n: opaque(4) }];
    let best = all[0]; for (const it of all) if (it.n > best.n) best = it;
    best.n += 100; for (const it of all) log(it.n); log(all.indexOf(best));`,
  "each state gives the next": `type State = () => State; let n = 0;
    function search(): State { log(1); return n++ > 0 ? turn : search; } function turn(): State { log(2); return rest; }
    const rest: State = () => { log(3); return search; };
    let state: State = search; for (let i = 0; i < 6; i++) state = state();`,
  "motors are swapped": `let left = motor("A"), right = motor("C");
    for (let i = 0; i < 3; i++) { left.forward(i); right.brake(); [left, right] = [right, left]; log(left === right ? 1 : 0); }`,
  "a field holds a state or a method": `const STATES = { idle: { speed: 0 }, turning: { speed: 3 } };
    class Robot { state: { speed: number }; step: () => void = this.first; constructor() { this.state = STATES.idle; }
      first() { this.state = STATES.turning; this.step = this.second; } second() { this.greet = this.first; log(7); } greet() { log(8); } }
    const robot = new Robot(); for (let i = 0; i < 3; i++) { log(robot.state.speed); robot.greet(); robot.step(); }`,
  "a constructor picks a motor in an if": `class Wheel { m: ReturnType<typeof motor>;
      constructor(isLeft: boolean) { if (isLeft) this.m = motor("A"); else this.m = motor("B"); } }
    new Wheel(opaque(1) > 0).m.forward(); new Wheel(opaque(0) > 0).m.reverse();`,
  "slots that start empty, and a field that is added later": `const jobs = [() => log(1), () => log(2)];
    const slots = new Array<(() => void) | undefined>(3).fill(undefined); const robot: { job?: () => void } = {};
    for (let i = 0; i < 3; i++) { slots[2 - i] = i === 1 ? undefined : jobs[i >> 1]; robot.job?.(); robot.job = slots[2 - i]; }
    for (const job of slots) job?.(); robot.job!();`,
  "a value that has been read stays, and two references are compared": `const a = { n: 1 }, b = { n: 2 }; let x = a, y = b;
    for (let i = 0; i < 4; i++) { const old = x; x = i & 1 ? a : b; if (i === 2) y = a; log(old.n); log(x === y ? 1 : 0); log(old !== x ? 1 : 0); }`,
  "an array of objects is sorted": `const a = [{ n: opaque(5) }, { n: 3 }, { n: opaque(1) }];
    for (let i = 0; i < 2; i++) for (let j = 2; j > i; j--) if (a[j - 1].n > a[j].n) [a[j], a[j - 1]] = [a[j - 1], a[j]];
    for (const it of a) log(it.n);`,
  "a linked list is reversed": `interface Link { n: number; next?: Link }
    let head: Link | undefined = { n: 1, next: { n: 2, next: { n: 3 } } }; let back: Link | undefined;
    while (head) { const next: Link | undefined = head.next; head.next = back; back = head; head = next; }
    for (let it = back; it !== undefined; it = it.next) log(it.n);`,
  "arrays of different lengths, and a variable with no first value": `const short = [1], long = [2, 3]; let route: number[];
    if (opaque(1)) route = long; else route = short;
    for (let i = 0; i < 2; i++) { route[0]++; for (const n of route) log(n); route = short; }`,
  "objects that are made in the same turn as the variable": `for (let i = 0; i < 3; i++) {
      const a = { n: i }, b = { n: 10 * i }; let it = a; for (let j = 0; j < i; j++) it = it === a ? b : a; it.n++; log(a.n); log(b.n); }`,
  "closures of one function keep their own variables": `const counter = (n: number) => () => n++; const all = [10, 20].map(counter);
    let count = all[0]; for (let i = 0; i < 4; i++) { log(count()); count = all[(i + 1) & 1]; }
    let pick = Math.min; for (let i = 0; i < 2; i++) { log(pick(i, 5)); pick = Math.max; }`,
  "a function is not called before it is assigned": `let act = () => log(1); act(); const late = opaque(2);
    function other() { log(late); } if (opaque(1)) act = other; act();`,
  "an object that ends its loop is made once": `function find() { for (let i = 0; ; i++) { const it = { n: i }; if (i > opaque(2)) return it; } }
    let kept = { n: -1 }; if (opaque(1)) kept = find(); log(kept.n);`,
  "the best so far is a new object": `function scan() { let best = { angle: 0, level: 0 };
      for (let angle = 0; angle < 5; angle++) { const level = opaque((angle * 7) % 5); if (level > best.level) best = { angle, level }; } return best; }
    for (let i = 0; i < 2; i++) { const { angle, level } = scan(); log(angle); log(level); }`,
  "a kept sample starts undefined, and is cleared": `const measure = (i: number) => ({ n: (i * 3) % 4, isOdd: (i & 1) === 1, side: i > 1 ? "left" : "right" });
    let best: ReturnType<typeof measure> | undefined;
    for (let i = 0; i < 6; i++) { const sample = measure(i); sample.n += 1; log(best?.n ?? -1); if (!best || sample.n > best.n) best = sample;
      log(best.isOdd ? 1 : 0); log(best.side === "left" ? 1 : 0); if (i === 3) best = undefined; } if (best !== undefined) log(best.n);`,
  "a new object or tuple is built from the old": `let at = { x: 1, y: 2 }; let pair: [number, number] = [0, 1];
    for (let i = 0; i < 4; i++) { at = { x: at.y, y: at.x }; at = i & 1 ? { ...at, x: at.x + i } : at; log(at.x); log(at.y);
      pair = [pair[1], pair[0] + pair[1]]; log(pair[i & 1]); }`,
  "other names keep the old object": `const home = { n: 7 }; let now = home, before = home;
    const step = (old: { n: number }) => { now = { n: old.n + 1 }; return old.n; };
    for (let i = 0; i < 4; i++) { const previous = now; const show = () => log(previous.n); const all = [now];
      log(step(now)); show(); log(all[0].n); log(before.n); before = previous; if (i === 1) [now, before] = [before, now]; log(now.n); }
    let last = home; if (opaque(1)) last = now; now = home; log(last.n); log(now.n);`,
  "a field is given new objects": `class Robot { at = { x: 0, y: 0 }; seen?: readonly [number, boolean];
      move(by: number) { this.at = { x: this.at.x + by, y: this.at.x }; if (by > 1) this.seen = [by, by > 2]; } }
    const all = [new Robot(), new Robot()];
    for (let i = 0; i < 4; i++) { all[i & 1].move(i); log(all[i & 1].at.y); log(all[0].at.x); log(all[1].seen?.[0] ?? -1); }`,
};

test.each(Object.entries(SAME_AS_JS))("%s", (_, source) => {
  expectSameAsJs(source, [
    { target: "rcx1", debug: true },
    { target: "rcx2", debug: false },
  ]);
});

test("tasks share a reference, even to what is made after they start", () => {
  const source = `const out = datalog(9); const first = { n: 1 }; let job: { n: number } | undefined;
    const robot = { act: () => out.add(7) };
    task(() => { while (true) { waitUntil(() => job !== undefined); out.add(job!.n++); robot.act(); job = undefined; } }).start();
    job = first; waitUntil(() => !job); robot.act = () => out.add(8);
    job = { n: 5 }; waitUntil(() => !job); job = first; waitUntil(() => !job); out.add(first.n); stopAllTasks();`;
  expect(datalogAtEnd(build(source))).toEqual([1, 7, 5, 8, 2, 8, 3]);
});

test("a region may not be abandoned between the fields of an object from outside it", () => {
  const loop = "while (true) at = { x: at.y, y: message() };";
  const codesOf = (source: string) =>
    compile(sourceFile(source), { target: "rcx2" }).diagnostics.map(({ code }) => code);
  const first = "let at = { x: 0, y: 0 };";
  expect(codesOf(`hold("sound", 1, () => { ${first} ${loop} });`)).toEqual([]);
  expect(codesOf(`${first} hold("sound", 1, () => { ${loop} }); sleep(at.x);`)).toEqual(["RCX2014"]);
});

test.each([
  "let last = { n: 0 }; while (true) { const it = { n: message() }; last = it; it.n++; sleep(last.n); }",
  "let last = { n: 0 }; while (true) { const it = { n: message() }; last = it; last.n++; sleep(it.n); }",
  "let last = { n: 0 }; while (true) { const it = { n: 1 }; while (message()) { it.n++; sleep(last.n); last = it; } }",
  "const first = { n: 0 }; let last = first; while (true) { first.n++; sleep(last.n); last = { n: message() }; }",
  "let last = [0, 0]; while (true) { const it = [1, 2]; last = it; it[message()] = 5; sleep(last[0]); }",
  "let last = [0, 0]; while (true) { last = [message(), 2]; last.fill(1); sleep(last[0]); }",
  "let last: { n: number; m?: number } = { n: 0 }; while (true) { last = { n: 1 }; last.m = 2; sleep(last.m); }",
  "let last = { n: 0 }; while (true) { const it = { n: 1 }; if (message()) last = it; if (last === it) sleep(1); }",
  "let last = { n: 0 }; while (true) { const old = last; if (message()) last = { n: 1 }; sleep([old].indexOf(last) + 1); }",
  "const a = { n: 0 }; let last = a, kept = a; while (message()) last = { n: 1 }; if (message()) kept = last; if (kept === a) sleep(1);",
  "let at = { x: 0, y: 0 }; task(() => sleep(at.x - at.y)).start(); while (true) at = { x: message(), y: 1 };",
  "let at = { x: 0, y: 0 }; task(() => { while (true) at = { x: at.y, y: message() }; }).start();",
  "const a = { n: 0 }; task(() => { let it = a; while (true) { sleep(it.n); if (message()) it = { n: 1 }; } }).start(); a.n = message();",
  "let at = { x: 0, y: 0 }; while (true) { console.log(at); at = { y: message(), x: 1 }; }",
  "let last = [0]; while (true) { sleep(last.length); last = [message(), 1]; }",
  "let last = { at: { n: 0 } }; while (true) { sleep(last.at.n); last = { at: { n: message() } }; }",
  "let last = { n: 0 }; while (true) { sleep(last.n); last = { get n() { return message(); } }; }",
  "let act = () => {}; task(() => { const n = message(); act = () => sleep(n); }).start(); act();",
  "const all = [{ n: 0 }, { n: 1 }]; for (let i = 0; i < 2; i++) all[i] = { n: message() };",
  "let current: Job | undefined; class Job { constructor() { current = this; } } while (true) new Job();",
])("%s keeps what a turn has made", (source) => {
  expect(compile(sourceFile(source)).diagnostics).toMatchObject([
    { code: "RCX2014", hint: expect.stringMatching(/make it once/) },
  ]);
});
