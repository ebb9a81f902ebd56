// The API's behaviour on a brick that another program has used.
import { describe, expect, test } from "vitest";
import { fingerprintOf } from "../../compiler/bytecode/program.js";
import * as api from "../../robot/index.js";
import { build, run, TARGETS } from "../support/programs.js";

describe.each(TARGETS)("on %s", (target) => {
  const runSource = (source, options) => run(build(source, { target }), options);
  const states = (result, output) =>
    result.eventsOf("output").flatMap((event) => (event.output === output ? [event.state] : []));
  const gapsBetween = (events) => events.slice(1).map(({ atMs }, index) => atMs - events[index].atMs);

  test("a motor starts forward at power 7, and keeps its power and direction", () => {
    const result = runSource(`const m = motor("A"); const pair = motor("B", "C");
      m.forward(); m.setPower(3); m.flip(); m.coast(); m.flip(); m.reverse(); m.brake(); pair.reverse(1);`);
    expect(states(result, "A")).toEqual(["forward 7", "forward 3", "reverse 3", "coast", "reverse 3", "brake"]);
    expect([states(result, "B"), states(result, "C")]).toEqual([["reverse 1"], ["reverse 1"]]);
    expect(result.warnings).toEqual([expect.stringContaining("motor B"), expect.stringContaining("motor C")]);
  });

  test("power may come from a reading or a computation", () => {
    const source = `const eye = lightSensor(1); motor("A").forward(eye.percent()); motor("B").forward(eye.raw() - 990);`;
    expect(runSource(source, { raw: [992] }).outputs).toEqual(["forward 4", "forward 2", "brake"]);
  });

  test("light, touch and temperature", () => {
    const source = `const out = datalog(9); const eye = lightSensor(1);
      out.add(eye.raw()); out.add(eye.percent()); out.add(+touchSensor(2).pressed());
      out.add(temperatureSensor(3).celsiusTenths()); out.add(1000 - eye.raw() + eye.percent());`;
    expect(runSource(source, { raw: [720, 50, 600] }).datalog).toEqual([720, 48, 1, 210, 328]);
  });

  test("a rotation sensor counts from 0, and from each reset", () => {
    const changes = [600, 1000, 800, 400, 600].map((raw, index) => ({ atMs: 100 + 100 * index, input: 1, raw }));
    const source = `const out = datalog(9); const axle = rotationSensor(1);
      out.add(axle.ticks()); sleep(330); out.add(axle.ticks()); axle.reset(); sleep(500); out.add(axle.ticks());`;
    expect(runSource(source, { raw: [400], changes }).datalog).toEqual([0, 3, 2]);
  });

  test("each call reads the sensor once", () => {
    const changes = Array.from({ length: 600 }, (_, n) => ({ atMs: n * 3, input: 1, raw: 200 + n }));
    const source = `const out = datalog(30); const eye = lightSensor(1); const self = (n: number) => n * 2 - n - n;
      for (let i = 0; i < 10; i++) { out.add(self(eye.raw())); out.add(Math.sign(eye.raw() - eye.raw())); }`;
    const { datalog } = runSource(source, { changes });
    expect(datalog.filter((_, index) => index % 2 === 0)).toEqual(Array(10).fill(0));
    expect(datalog.filter((_, index) => index % 2 === 1)).toContain(-1);
  });

  test("sleep rounds down, takes a long constant, and takes a negative time for none", () => {
    const source = `const ms = shared(509); const beep = () => playSound(Sound.Click);
      beep(); sleep(209); beep(); sleep(ms.get()); beep(); sleep(-ms.get()); beep(); sleep(1.5 * 60 * 1000); beep();`;
    const gaps = gapsBetween(runSource(source, { ms: 92_000 }).eventsOf("sound"));
    for (const [index, ms] of [200, 500, 0, 90_000].entries()) {
      expect(gaps[index]).toBeGreaterThan(ms - 10);
      expect(gaps[index]).toBeLessThan(ms + 25);
    }
  });

  test("waitUntil follows the world", () => {
    const source = `const button = touchSensor(2); waitUntil(() => button.pressed()); playSound(Sound.Up);`;
    const [sound] = runSource(source, { changes: [{ atMs: 700, input: 2, raw: 50 }] }).eventsOf("sound");
    expect(sound.atMs).toBeGreaterThan(700);
    expect(sound.atMs).toBeLessThan(715);
  });

  test("timers count from their making, and one that is no longer needed is used again", () => {
    const source = `const out = datalog(9); sleep(320); const whole = timer();
      function measure(ms: number) { const own = timer(); sleep(ms); out.add(own.tenths()); }
      for (const ms of [100, 200, 100, 200, 100]) measure(ms);
      out.add(whole.tenths()); whole.reset(); out.add(whole.tenths());`;
    expect(runSource(source).datalog).toEqual([1, 2, 1, 2, 1, 7, 0]);
  });

  test("tasks start, restart and stop", () => {
    const source = `const ticker = task(() => { playSound(Sound.Click); while (true) { sleep(200); playSound(Sound.Beep); } });
      ticker.start(); sleep(300); ticker.start(); sleep(500); ticker.stop();`;
    const result = runSource(source);
    expect(result.eventsOf("sound").map(({ sound }) => sound)).toEqual([0, 1, 0, 1, 1]);
    expect(result.eventsOf("end")).toHaveLength(1);
  });

  test("nine tasks run one function at once, each with its own variables", () => {
    const source = `const out = datalog(9);
      function sumTo(n: number) { let sum = 0; for (let i = 1; i <= n; i++) sum += i; return sum; }
      for (const n of [2, 4, 6, 8, 10, 12, 14, 16, 18]) task(() => out.add(sumTo(n))).start();`;
    expect(runSource(source).datalog).toEqual([3, 10, 21, 36, 55, 78, 105, 136, 171]);
  });

  test("a variable that two tasks use is read afresh and written in one store", () => {
    const source = `let value = 0; let done = false; export const torn = shared(0); export const looks = shared(0);
      task(() => { for (let i = 1; i < 30; i++) value = (value + i) * 3 % 7 * 100 + i * 100; done = true; }).start();
      while (!done) { if (value % 100 !== 0) torn.set(value); looks.set(looks.get() + 1); }`;
    const result = runSource(source);
    expect(result.shared.torn).toBe(0);
    expect(result.shared.looks).toBeGreaterThan(10);
    expect(result.eventsOf("end")).toHaveLength(1);
  });

  test("stopAllTasks brakes, even while another task keeps switching a motor on", () => {
    for (const delay of ["", "playSound(0);", "playSound(0); playSound(0);"]) {
      const source = `task(() => { while (true) motor("A", "C").forward(); }).start();
        task(() => { sleep(100); ${delay} stopAllTasks(); playSound(Sound.Buzz); }).start();`;
      const result = runSource(source);
      expect(result.outputs).toEqual(["brake", "brake", "brake"]);
      expect(result.eventsOf("sound").map(({ sound }) => sound)).not.toContain(api.Sound.Buzz);
    }
  });

  test.each([
    ["start each other in a ring", "right.start();", "left.start();", "main"],
    ["start each other in a ring, and one of them calls it", "right.start();", "left.start();", "third"],
    ["start each other in a chain", "", "left.start(); right.start();", "main"],
    ["stop and restart its caller", "third.stop(); third.start(); left.start();", "", "third"],
  ])("stopAllTasks brakes while tasks %s", (_, afterLeft, afterRight, caller) => {
    const halt = "waitUntil(() => touchSensor(2).pressed()); stopAllTasks();";
    const program = build(
      `const left = task(() => { motor("B").forward(); sleep(20); ${afterLeft} });
      const right = task(() => { motor("B").reverse(); ${afterRight} });
      const third = task(() => { ${caller === "third" ? halt : "while (true) right.start();"} });
      left.start(); third.start(); ${caller === "main" ? halt : ""}`,
      { target },
    );
    for (let atMs = 100; atMs < 200; atMs++) {
      const { outputs, eventsOf } = run(program, { changes: [{ atMs, input: 2, raw: 50 }], ms: 400 });
      expect([outputs[1], eventsOf("end").length], `pressed at ${atMs} ms`).toEqual(["brake", 1]);
    }
  });

  test("stopAllTasks gets done though its caller is restarted over and over", () => {
    const source = `const halt = task(() => stopAllTasks()); motor("B").forward();
      task(() => { while (true) halt.start(); }).start(); ${"task(() => sleep(5000)).start();".repeat(5)}`;
    expect(runSource(source).outputs[1]).toBe("brake");
  });

  test("a random number too wide for its instruction goes through a variable", () => {
    const { outputs, eventsOf } = runSource(`motor("A").forward(random(300)); sendMessage(random(256));`);
    expect(outputs[0]).toMatch(/^forward/);
    expect(eventsOf("end")).toHaveLength(1);
  });

  test("a task never sees a part of a value that is declared after its start", () => {
    const source = `export const seen = shared(1); task(() => seen.set(limit)).start();
      sleep(100); const limit = 2000 - lightSensor(1).raw();`;
    expect(runSource(source).shared.seen).toBe(0);
  });

  test("a const enum can be used above its declaration", () => {
    const source = `const pick = () => Size.Big; export const size = shared(pick()); const enum Size { Big = 40 }`;
    expect(runSource(source).shared.size).toBe(40);
  });

  test("exported shared variables take the first places, and publish their fingerprint", () => {
    const source = `enum Mode { A, B } const hidden = shared(9); let n = hidden.get();
      const first = shared(-5); export const ready = shared(true); export const mode = shared<Mode>(Mode.B);
      export const late = shared(++n); export { first as renamed };`;
    const { shared, variables } = runSource(source);
    expect(shared).toEqual({ renamed: -5, ready: 1, mode: 1, late: 10 });
    expect(variables.slice(0, 4)).toEqual([-5, 1, 1, 10]);
    expect(variables[31]).toBe(fingerprintOf(["renamed", "ready", "mode", "late"]));
  });

  test("tones and sounds", () => {
    const result = runSource("playTone(440, 2550); playTone(880, 19); playSound(Sound.FastUp);");
    expect(result.events).toMatchObject([{ hz: 440, ms: 2550 }, { hz: 880, ms: 10 }, { sound: 5 }, { kind: "end" }]);
  });

  test("messages: the last program's is forgotten, and any value is sent", () => {
    const source = `const eye = lightSensor(1); datalog(1).add(message());
      sendMessage(255); sleep(100); sendMessage(eye.percent()); clearMessage();`;
    const result = runSource(source, { raw: [720] });
    expect(result.datalog).toEqual([0]);
    expect(result.eventsOf("message").map(({ message }) => message)).toEqual([255, 48]);
  });

  test("a full datalog ignores more", () => {
    expect(runSource("const out = datalog(2); for (let i = 5; i < 9; i++) out.add(i);").datalog).toEqual([5, 6]);
  });

  test("random includes both ends, and is drawn once for each call", () => {
    const source = `const out = datalog(60);
      for (let i = 0; i < 60; i++) { const n = random(3); out.add(n === 0 || n === 1 || n === 2 || n === 3 ? n : -1); }`;
    expect(new Set(runSource(source).datalog)).toEqual(new Set([0, 1, 2, 3]));
  });
});

test("on rcx2 a tone's frequency may vary", () => {
  const { eventsOf } = run(build("for (let hz = 100; hz < 500; hz *= 2) playTone(hz + 1, 50);"));
  expect(eventsOf("tone").map(({ hz }) => hz)).toEqual([101, 201, 401]);
});

test("the fingerprint of stored programs never changes", () => {
  expect(fingerprintOf(["report", "order"])).toBe(31610);
});

test("run in Node by mistake, the API says what to do", () => {
  expect(() => api.motor("A")).toThrow(/works only on a brick.*rcxc sim/);
});
