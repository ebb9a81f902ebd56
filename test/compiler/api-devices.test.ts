// Sensor modes, limits, the display, the watch and power.
import { describe, expect, test } from "vitest";
import { rcxc } from "../support/cli.js";
import { levelsOn, runAfter } from "../support/left-over.js";
import { build, run, sourceFile, TARGETS } from "../support/programs.js";

const CLICKS = levelsOn(1, 400, [50, 1023, 50, 1023, 50]);
const outputStates = (result) => result.eventsOf("output").map(({ output, state }) => `${output} ${state}`);
const shown = (result) => result.eventsOf("display").map(({ value, decimals }) => value / 10 ** decimals);

describe.each(TARGETS)("on %s", (target) => {
  const runSource = (source, options) => run(build(source, { target }), options);

  test.each([
    ["raw", 600, 600],
    ["boolean", 50, 1],
    ["percent", 720, 48],
    ["celsius", 600, 210],
    ["fahrenheit", 600, 698],
  ])("a sensor in the mode %s", (mode, raw, value) => {
    const source = `const out = datalog(3); const it = sensor(2, "${mode}");
      out.add(it.value()); out.add(it.raw()); out.add(+it.pressed());`;
    expect(runSource(source, { raw: [1023, raw] }).datalog).toEqual([value, raw, Number(raw < 460)]);
  });

  test.each([
    ["edges", [0, 4, 1]],
    ["pulses", [0, 2, 0]],
  ])("%s are counted from the start and from a reset, whatever an earlier program counted", (mode, counts) => {
    const source = `const out = datalog(3); const it = sensor(1, "${mode}");
      out.add(it.value()); sleep(1950); out.add(it.value()); it.reset(); sleep(400); out.add(it.value());`;
    const earlier = `sensor(1, "angle"); sensor(2, "edges");`;
    expect(runAfter(earlier, source, { target, changes: CLICKS, ms: 2600 }).datalog).toEqual(counts);
  });

  test("a slope follows sudden changes, and does not outlast its program", () => {
    const watching = (sensor) => `const out = datalog(3); const it = ${sensor};
      sleep(50); for (let i = 0; i < 3; i++) { sleep(100); out.add(+it.pressed()); }`;
    const sloped = `sensor(1, "boolean", { slope: 10, powered: true })`;
    const options = { target, raw: [800], changes: levelsOn(1, 100, [780, 785, 805]) };
    expect(runAfter("touchSensor(1);", watching(sloped), options).datalog).toEqual([1, 1, 0]);
    expect(runAfter(`${sloped};`, watching("touchSensor(1)"), options).datalog).toEqual([0, 0, 0]);
  });

  test("only a powered sensor is fed", () => {
    const source = `sensor(1, "raw"); sensor(2, "raw", { powered: true }); sensor(3, "angle");`;
    const { brick } = runAfter("lightSensor(1);", source, { target });
    expect(brick.machine.inputs.map(({ type }) => type)).toEqual([0, 3, 4]);
  });

  test("the watch runs on from where it is set, past midnight", () => {
    const source = `const out = datalog(2); setWatch(23, 59); out.add(watchMinutes()); sleep(60100); out.add(watchMinutes());`;
    expect(runSource(source, { ms: 60_300 }).datalog).toEqual([1439, 0]);
  });

  test("the view starts on the watch, and follows each choice", () => {
    const { eventsOf } = runAfter(`selectView("A");`, `selectView(3); selectView("B"); selectView("watch");`, {
      target,
    });
    expect(eventsOf("view").map(({ view }) => view)).toEqual(["watch", 3, "B", "watch"]);
  });

  test("the infrared range and the idle time", () => {
    const source = `setInfraredRange("long"); setInfraredRange("short"); setIdleMinutes(200);`;
    const { eventsOf, brick } = runAfter("setIdleMinutes(1);", source, { target });
    expect(eventsOf("range").map(({ range }) => range)).toEqual(["long", "short"]);
    expect(brick.machine.idleMinutes).toBe(200);
  });

  test("powerOff works though the idle time was left at 0", () => {
    const source = `motor("A").forward(); powerOff(); playSound(Sound.Buzz);`;
    const { events } = runAfter("setIdleMinutes(0);", source, { target });
    expect(events).toMatchObject([
      { state: "forward 7" },
      ...Array(3).fill({ state: "coast" }),
      { kind: "powerOff" },
      { kind: "end" },
    ]);
  });

  test("a value that could live in a task-local is logged", () => {
    const source = `const out = datalog(6); const eye = lightSensor(1);
      const count = (from: number) => { for (let n = from; n < from + 3; n++) out.add(n); };
      task(() => { sleep(300); count(eye.raw()); }).start(); count(eye.percent());`;
    expect(runSource(source, { raw: [720] }).datalog).toEqual([48, 49, 50, 720, 721, 722]);
  });
});

describe("on rcx2", () => {
  test("the display keeps the value that it was given, from a task-local or a sensor", () => {
    const source = `const eye = lightSensor(1); let n = eye.percent();
      for (let i = 0; i < 3; i++) { display(n); sleep(50); n *= 2; n += 1; }
      display(eye.raw(), 2); sleep(500); display(-5, 1);`;
    const changes = [{ atMs: 400, input: 1, raw: 100 }];
    for (const debug of [false, true]) {
      expect(shown(run(build(source, { debug }), { raw: [720], changes }))).toEqual([48, 97, 195, 7.2, -0.5]);
    }
  });

  test("two tasks never mix one's number with the other's point", () => {
    const source = `const a = shared(111), b = shared(222);
      task(() => { for (let i = 0; i < 20; i++) display(a.get(), 1); }).start();
      for (let i = 0; i < 20; i++) { display(b.get()); sleep(10); }`;
    expect(new Set(shown(run(build(source))))).toEqual(new Set([11.1, 222]));
  });

  test("an earlier program's display stops following our variables", () => {
    const source = "export const first = shared(1); sleep(100); first.set(2); sleep(100); display(3);";
    const { events } = runAfter("display(lightSensor(1).raw());", source);
    const afterSetUp = events.slice(events.findIndex(({ kind }) => kind === "view"));
    expect(afterSetUp.filter(({ kind }) => kind === "display")).toMatchObject([{ value: 3 }]);
  });

  test.each(["0328", "0332"])("limits act at once and alike on firmware %s", (firmware) => {
    const source = `const m = motor("A"), cap = outputLimits("A"), level = shared(2), flipped = shared(true);
      m.forward(5); cap.setMaxPower(level.get()); cap.setInverted(flipped.get()); cap.setMaxPower(7); cap.setInverted(false);
      cap.disable(); m.reverse(); m.brake(); cap.enable(); m.reverse(); m.brake();`;
    expect(outputStates(runAfter("sleep(0);", source, { firmware }))).toEqual(
      ["forward 5", "forward 2", "reverse 2", "reverse 5", "forward 5", "coast", "reverse 5", "brake"].map(
        (it) => `A ${it}`,
      ),
    );
  });

  test("a program with limits lifts the old ones from all its outputs, and no motor stirs meanwhile", () => {
    const earlier = `const all = outputLimits("A", "B", "C");
      all.setMaxPower(1); all.setInverted(true); all.disable(); motor("A", "B", "C").forward();`;
    const source = `outputLimits("A").setMaxPower(3); motor("A", "B").forward();`;
    expect(outputStates(runAfter(earlier, source))).toEqual(["A forward 3", "B forward 7"]);
  });

  test("muting drops sounds, and a program that mutes starts unmuted", () => {
    const source = "playSound(0); muteSounds(); playSound(1); unmuteSounds(); playSound(2); clearSounds();";
    expect(runAfter("muteSounds();", source).eventsOf("sound")).toMatchObject([{ sound: 0 }, { sound: 2 }]);
  });

  test("a seed gives the firmware's recorded sequence", () => {
    const source = `const out = datalog(4), seed = shared(7); const draw = () => { out.add(random(1000)); out.add(random(1000)); };
      setRandomSeed(7); draw(); setRandomSeed(seed.get()); draw();`;
    expect(run(build(source)).datalog).toEqual([280, 797, 280, 797]);
  });

  test("a fast timer and the battery", () => {
    const source = `const out = datalog(3); sleep(500); const clock = fastTimer(); const start = clock.hundredths();
      sleep(370); out.add(clock.hundredths() - start); out.add(clock.tenths()); out.add(batteryMillivolts());`;
    const [span, ...rest] = run(build(source)).datalog;
    expect(span).toBeOneOf([37, 38]);
    expect(rest).toEqual([3, 9000]);
  });
});

test("rcxc sim tells of the display, the range and switching off", async () => {
  const file = sourceFile(`display(-50, 2); selectView(2); selectView("C"); selectView("watch");
    setInfraredRange("long"); powerOff();`);
  const lines = (await rcxc(["sim", file, "--seconds", "1"])).stdout.match(/(?<=ms {2})(?!motor).*/g);
  expect(lines).toEqual([
    "display shows -0.50",
    "display follows input 2",
    "display follows output C",
    "display follows the watch",
    "infrared range long",
    "the brick switches off",
    "the program ends",
  ]);
});
