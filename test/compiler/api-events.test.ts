// Events and access control, on rcx2.
import { describe, expect, test } from "vitest";
import { levelsOn, runAfter } from "../support/left-over.js";
import { build, run } from "../support/programs.js";

const LOG = "const out = datalog(40); const log = (value: number | boolean) => out.add(+value);";
const PRESS = [{ atMs: 500, input: 2, raw: 50 }];
const BUMP = "const bump = whenPressed(touchSensor(2));";

describe.each([false, true])("with debug %s", (debug) => {
  const runSource = (source, options) => run(build(LOG + source, { debug }), options);
  const logged = (source, options) => runSource(source, options).datalog;

  test("runUntil tells whether its body finished, and which event came first", () => {
    const source = `${BUMP} const lifted = whenReleased(touchSensor(2)), mail = whenMessage();
      for (let i = 0; i < 3; i++) {
        const end = runUntil([bump, lifted], () => sleep(350));
        log(end.finished()); log(end.endedBy(bump)); log(end.endedBy(lifted)); log(end.endedBy(mail));
      }`;
    const changes = levelsOn(2, 300, [1023, 50, 1023]);
    expect(logged(source, { changes })).toEqual([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]);
  });

  test("two events at once both count", () => {
    const source = `${BUMP} const closed = whenAbove(sensor(2, "boolean"), 0);
      const end = waitFor([bump, closed]); log(end.endedBy(bump)); log(end.endedBy(closed));`;
    expect(logged(source, { changes: PRESS })).toEqual([1, 1]);
  });

  test("variables keep what the body had stored when it was abandoned", () => {
    const source = `${BUMP} let stage = 0, laps = 0, doubled = 0; const before = lightSensor(1).raw() + 1;
      runUntil(bump, () => { stage = 1; sleep(100); stage = 2; sleep(1000); stage = 3; });
      log(stage); log(before);
      runUntil(whenAbove(timer(), 2), () => { while (true) { laps++; doubled = int16(laps * 3 - laps); } });
      log(laps > 5); log(doubled === laps * 2 || doubled === laps * 2 - 2);`;
    expect(logged(source, { raw: [720], changes: PRESS })).toEqual([2, 721, 1, 1]);
  });

  test("so do fields and items, though the body's last store is never reached", () => {
    const source = `${BUMP} const state = { stage: 0, step: "idle" as "idle" | "going" | "done" }, seen = [0, 0];
      runUntil(bump, () => { state.stage = 1; state.step = "going"; seen[0] = 1; sleep(1000); state.stage = 2; state.step = "done"; seen[1] = 1; });
      log(state.stage); log(state.step === "going"); log(seen[0]); log(seen[1]);`;
    expect(logged(source, { changes: PRESS })).toEqual([1, 1, 1, 0]);
  });

  test("the event, the motor and the priority may come from a table", () => {
    const source = `const button = touchSensor(2), events = [whenPressed(button), whenReleased(button)];
      const motors = [motor("A"), motor("B")], priorities = [1, 9], count = shared(2);
      task(() => { hold(motor("A", "B"), 5, () => sleep(5000)); hold(motor("B"), 5, () => sleep(5000)); }).start();
      for (let i = 0; i < count.get(); i++) {
        log(waitFor(events[i]).endedBy(events[1])); log(hold(motors[i], priorities[i], () => {}).refused());
      }`;
    expect(logged(source, { changes: levelsOn(2, 300, [50, 1023]) })).toEqual([0, 0, 1, 1]);
  });

  test("no interruption leaves a variable half computed", () => {
    const source = `${BUMP} let n = 100; const step = shared(1);
      runUntil(bump, () => { while (true) n = ((n + step.get()) * 3 - 3) % 7 * 100 + 100; }); log(n % 100);`;
    const program = build(LOG + source, { debug });
    for (let atMs = 100; atMs < 140; atMs += 2) {
      expect(run(program, { changes: [{ atMs, input: 2, raw: 50 }], ms: 250 }).datalog).toEqual([0]);
    }
  });

  test("a return from nested loops and calls closes the region", () => {
    const source = `${BUMP} const limit = shared(2);
      function find(): number { for (let i = 0; ; i++) for (let j = 0; j < 3; j++) if (i + j > limit.get()) return i; }
      const end = runUntil(bump, () => {
        for (let k = 0; k < 9; k++) { while (true) { if (find() === 1) return; log(-1); } }
      });
      log(end.finished()); sleep(1000); log(7);`;
    expect(logged(source, { changes: PRESS })).toEqual([1, 7]);
  });

  test("stopAllTasks inside a region ends the program for good", () => {
    const source = `${BUMP} motor("A").forward(); runUntil(bump, () => stopAllTasks()); log(1);`;
    expect(runSource(source, { changes: PRESS })).toMatchObject({ datalog: [], outputs: ["brake", "brake", "brake"] });
  });

  test.each([
    ["stopped", "worker.stop();", [1]],
    ["restarted", "worker.start();", [1, 1, 2]],
  ])("a task that is %s inside a region watches and holds no more", (_, action, expected) => {
    const worker = (region) => `let runs = 0; const worker = task(() => {
        log(1); if (runs++ === 0) { ${region}, () => sleep(5000)); log(-1); } else { sleep(800); log(2); }
      }); worker.start(); sleep(200); ${action}`;
    expect(logged(BUMP + worker("runUntil(bump"), { changes: PRESS })).toEqual(expected);
    const asks = `sleep(1000); log(hold(motor("A"), 9, () => {}).finished());`;
    expect(logged(worker(`hold(motor("A"), 1`) + asks)).toEqual([...expected, 1]);
  });

  test("a signal reaches every task that waits for it, and is lost if none does", () => {
    const source = `const go = signal(); go.fire();
      for (const id of [1, 2]) task(() => { waitFor(go); log(id); }).start();
      sleep(200); log(0); go.fire();`;
    expect(logged(source)).toEqual([0, 1, 2]);
  });

  test("all sixteen events can be told apart", () => {
    const source = `const all = [${Array(16).fill("signal()")}];
      task(() => { sleep(100); all[15].fire(); }).start();
      const end = waitFor(all); log(end.endedBy(all[15])); log(end.endedBy(all[0]));`;
    expect(logged(source)).toEqual([1, 0]);
  });

  test("a timer event comes after its level, and again after a reset", () => {
    const source = `const clock = timer(); const late = whenAbove(clock, 3);
      for (let i = 0; i < 2; i++) { timer().tenths(); waitFor(late); log(clock.tenths()); clock.reset(); }`;
    expect(logged(source)).toEqual([4, 4]);
  });

  test("a level may be measured while the program runs", () => {
    const source = `const eye = sensor(1, "raw");
      for (let i = 0; i < 2; i++) { waitFor(whenAbove(eye, eye.value() + 50)); log(eye.value()); }`;
    expect(logged(source, { raw: [500], changes: levelsOn(1, 200, [550, 551, 600, 602]) })).toEqual([551, 602]);
  });

  test.each([
    ["a lower number takes over", 1, [0, 0, 1, 0]],
    ["the same number takes over", 5, [0, 0, 1, 0]],
    ["a higher number is refused", 6, [0, 1, 1, 0]],
  ])("hold: %s", (_, priority, expected) => {
    const source = `const report = (end: { finished(): boolean; refused(): boolean }) => { log(end.finished()); log(end.refused()); };
      task(() => { sleep(100); report(hold(motor("C"), ${priority}, () => sleep(100))); }).start();
      report(hold(motor("B", "C"), 5, () => sleep(400)));`;
    expect(logged(source)).toEqual(expected);
  });

  test("output C and the sound are held apart, and an early return releases", () => {
    const source = `const early = shared(true);
      task(() => { hold([motor("A"), "sound"], 0, () => { sleep(300); if (early.get()) return; sleep(5000); }); sleep(5000); }).start();
      const ask = (what: Parameters<typeof hold>[0]) => log(hold(what, 9, () => {}).refused());
      sleep(100); ask(motor("C")); ask("sound"); sleep(400); ask("sound");`;
    expect(logged(source)).toEqual([0, 1, 0]);
  });
});

/** Every event is high, and sticks there. */
const OLD_EVENTS = `const it = sensor(1, "raw"); whenBetween(it, 1, 2, 1000); whenPressed(touchSensor(2));`;

test.each([
  ["whenAbove(it, 600, 20)", 590, [601, 581, 601, 580, 602], [601, 602]],
  ["whenBelow(it, 400, 20)", 410, [400, 399, 419, 399, 420, 398], [399, 398]],
  ["whenBetween(it, 400, 600, 20)", 590, [580, 601, 581, 579, 399, 419, 420], [579, 420]],
  ["whenBetween(it, 400, 600)", 700, [601, 600, 399, 400], [600, 400]],
])("%s, whatever thresholds were left", (event, first, levels, expected) => {
  const source = `${LOG} const it = sensor(1, "raw"); while (true) { waitFor(${event}); log(it.value()); }`;
  expect(runAfter(OLD_EVENTS, source, { raw: [first], changes: levelsOn(1, 150, levels) }).datalog).toEqual(expected);
});

test("an earlier program's event does not fire a signal", () => {
  const source = `${LOG} log(runUntil([signal(), signal()], () => sleep(1000)).finished());`;
  expect(runAfter(OLD_EVENTS, source, { changes: PRESS }).datalog).toEqual([1]);
});

test("every message is an event", () => {
  const source = `${LOG} while (true) { waitFor(whenMessage()); log(message()); }`;
  const { brick } = runAfter("sleep(0);", source, { ms: 100 });
  for (const [index, message] of [5, 5, 9].entries()) {
    brick.answer([0xf7, message]);
    brick.advanceTo(500 + 100 * index);
  }
  expect(brick.machine.memory.loggedValues()).toEqual([5, 5, 9]);
});

test("the same arguments give the same event, so a helper can be called any number of times", () => {
  const source = `${LOG} const pause = () => runUntil(whenPressed(touchSensor(2)), () => sleep(10)); ${"pause();".repeat(20)} log(1);`;
  expect(run(build(source)).datalog).toEqual([1]);
});
