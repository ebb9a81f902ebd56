// Our encodings beside NQC's, so that a wrong row in the one instruction table cannot go unnoticed.
import { describe, expect, test } from "vitest";
import { disassemble, hex } from "../../compiler/bytecode/disassemble.js";
import { API_ENTRIES } from "../support/api-entries.js";
import { buildWithNqc, listWithNqc } from "../support/nqc.js";
import { bytesUndoingOverrides } from "../support/overrides.js";
import { AGV_FILE, build, buildFile, TARGETS } from "../support/programs.js";
import { lacks } from "../support/tools.js";

// A pair is ours and NQC's, under the name of what it checks. `x` is variable 0 in both languages, and `y` variable 1.

/** What a call does where it stands. */
const CALLS = {
  "Motor.forward": [`motor("B").forward(x.get())`, "SetPower(OUT_B, x); OnFwd(OUT_B)"],
  "Motor.reverse": [`motor("A", "C").reverse(3)`, "SetPower(OUT_A + OUT_C, 3); OnRev(OUT_A + OUT_C)"],
  "Motor.run": [`motor("B").run()`, "On(OUT_B)"],
  "Motor.runFor": [`motor("B").runFor(500)`, "OnFor(OUT_B, 50)"],
  "Motor.setDirection": [`motor("B").setDirection("reverse")`, "Rev(OUT_B)"],
  "Motor.brake": [`motor("C").brake()`, "Off(OUT_C)"],
  "Motor.coast": [`motor("C").coast()`, "Float(OUT_C)"],
  "Motor.flip": [`motor("C").flip()`, "Toggle(OUT_C)"],
  "Motor.setPower": [`motor("A").setPower(2)`, "SetPower(OUT_A, 2)"],
  "OutputLimits.setMaxPower": [`outputLimits("B").setMaxPower(x.get())`, "SetMaxPower(OUT_B, x)"],
  "OutputLimits.setInverted": [
    `outputLimits("A").setInverted(true); outputLimits("C").setInverted(false)`,
    "InvertOutput(OUT_A); ObvertOutput(OUT_C)",
  ],
  "OutputLimits.disable": [`outputLimits("B", "C").disable()`, "SetGlobalOutput(OUT_BC, OUT_FLOAT)"],
  "OutputLimits.enable": [`outputLimits("B").enable()`, "EnableOutput(OUT_B)"],
  int16: ["x.set(int16(x.get() * 300))", "x *= 300"],
  "LightSensor.raw": ["x.set(lightSensor(3).raw())", "x = SensorValueRaw(2)"],
  "RangeSensor.raw": ["x.set(rangeSensor(3).raw())", "x = SensorValueRaw(2)"],
  "LightSensor.percent": ["x.set(lightSensor(2).percent())", "x = SENSOR_2"],
  "TouchSensor.pressed": ["x.set(+touchSensor(2).pressed())", "x = SENSOR_2"],
  "RotationSensor.ticks": ["x.set(rotationSensor(1).ticks())", "x = SENSOR_1"],
  "RotationSensor.reset": ["rotationSensor(2).reset()", "ClearSensor(SENSOR_2)"],
  "TemperatureSensor.celsiusTenths": ["x.set(temperatureSensor(3).celsiusTenths())", "x = SENSOR_3"],
  "Sensor.value": [`x.set(sensor(3, "edges").value())`, "x = SENSOR_3"],
  "Sensor.raw": [`x.set(sensor(3, "edges").raw())`, "x = SensorValueRaw(2)"],
  "Sensor.pressed": [`x.set(+sensor(3, "edges").pressed())`, "x = SensorValueBool(2)"],
  "Sensor.reset": [`sensor(3, "pulses").reset()`, "ClearSensor(SENSOR_3)"],
  sleep: ["sleep(327670)", "Wait(32767)"],
  waitUntil: ["waitUntil(() => touchSensor(1).pressed())", "do {} while (SENSOR_1 == 0)"],
  timer: ["timer()", "ClearTimer(0)"],
  fastTimer: ["fastTimer()", "ClearTimer(0)"],
  "Timer.tenths": ["x.set(timer().tenths())", "ClearTimer(0); x = Timer(0)"],
  "Timer.reset": ["timer().reset()", "ClearTimer(0); ClearTimer(0)"],
  "FastTimer.hundredths": ["x.set(fastTimer().hundredths())", "ClearTimer(0); x = FastTimer(0)"],
  watchMinutes: ["x.set(watchMinutes())", "x = Watch()"],
  setWatch: ["setWatch(23, 59)", "SetWatch(23, 59)"],
  "Task.start": ["task(() => playSound(0)).start()", "start other"],
  "Task.stop": ["task(() => playSound(0)).stop()", "stop other"],
  stopAllTasks: ["stopAllTasks()", "\n#if __RCX == 1\nOff(OUT_ABC);\n#endif\nStopAllTasks()"],
  "Shared.get": ["x.set(y.get())", "x = y"],
  "Shared.set": ["y.set(-2)", "y = -2"],
  "Datalog.add": ["datalog(1).add(y.get())", "AddToDatalog(y)"],
  playTone: ["playTone(4400, 2550)", "PlayTone(4400, 255)"],
  playSound: ["playSound(Sound.Buzz)", "PlaySound(SOUND_LOW_BEEP)"],
  clearSounds: ["clearSounds()", "ClearSound()"],
  muteSounds: ["muteSounds()", "MuteSound()"],
  unmuteSounds: ["unmuteSounds()", "UnmuteSound()"],
  display: ["display(-1234, 2)", "SetUserDisplay(-1234, 2)"],
  selectView: [
    `selectView("watch"); selectView(1); selectView("C")`,
    "SelectDisplay(DISPLAY_WATCH); SelectDisplay(DISPLAY_SENSOR_1); SelectDisplay(DISPLAY_OUT_C)",
  ],
  sendMessage: ["sendMessage(200); sendMessage(y.get())", "SendMessage(200); SendMessage(y)"],
  message: ["x.set(message())", "x = Message()"],
  clearMessage: ["clearMessage()", "ClearMessage()"],
  setInfraredRange: [
    `setInfraredRange("long"); setInfraredRange("short")`,
    "SetTxPower(TX_POWER_HI); SetTxPower(TX_POWER_LO)",
  ],
  random: ["x.set(random(300))", "x = Random(300)"],
  setRandomSeed: ["setRandomSeed(-7); setRandomSeed(y.get())", "SetRandomSeed(-7); SetRandomSeed(y)"],
  batteryMillivolts: ["x.set(batteryMillivolts())", "x = BatteryLevel()"],
  setIdleMinutes: ["setIdleMinutes(255)", "SetSleepTime(255)"],
  powerOff: ["powerOff()", "SetSleepTime(15); SleepNow()"],
  "RobotEvent.fire": ["signal(); signal().fire()", "Event(EVENT_MASK(1))"],
};

const band = (input, type, lower, upper) =>
  `ClearAllEvents(); SetEvent(0, ${input}, EVENT_TYPE_${type});
  SetHysteresis(0, 0); SetUpperLimit(0, ${upper}); SetLowerLimit(0, ${lower})`;
const typed = (input, type) => `SetSensorType(SENSOR_${input}, SENSOR_TYPE_${type})`;
const button = (type) => `${typed(2, "TOUCH")}; ClearAllEvents(); SetEvent(0, SENSOR_2, EVENT_TYPE_${type})`;

/** Whole programs, for what a call adds to the start. */
const PROGRAMS = {
  motor: [`motor("A", "B")`, "SetPower(OUT_AB, 7); Fwd(OUT_AB)"],
  outputLimits: [`outputLimits("C")`, "SetMaxPower(OUT_C, 7); ObvertOutput(OUT_C); EnableOutput(OUT_C)"],
  lightSensor: ["lightSensor(1)", typed(1, "LIGHT")],
  touchSensor: ["touchSensor(2)", typed(2, "TOUCH")],
  rangeSensor: ["rangeSensor(2)", `${typed(2, "LIGHT")}; SetSensorMode(SENSOR_2, SENSOR_MODE_RAW)`],
  temperatureSensor: ["temperatureSensor(3)", typed(3, "TEMPERATURE")],
  rotationSensor: ["rotationSensor(1)", `${typed(1, "ROTATION")}; ClearSensor(SENSOR_1)`],
  sensor: [
    `sensor(1, "edges"); sensor(2, "pulses"); sensor(3, "fahrenheit")`,
    `SetSensor(SENSOR_1, SENSOR_EDGE); ClearSensor(SENSOR_1); SetSensor(SENSOR_2, SENSOR_PULSE); ClearSensor(SENSOR_2);
    SetSensor(SENSOR_3, SENSOR_FAHRENHEIT)`,
  ],
  "sensor, with options": [
    `sensor(1, "raw"); sensor(2, "percent"); sensor(3, "boolean", { powered: true, slope: 10 })`,
    `${typed(1, "NONE")}; ${typed(2, "NONE")}; SetSensorMode(SENSOR_2, SENSOR_MODE_PERCENT);
    ${typed(3, "LIGHT")}; SetSensorMode(SENSOR_3, SENSOR_MODE_BOOL + 10)`,
  ],
  task: ["task(() => playSound(0)).start()", "start other"],
  shared: ["shared(5)", "x = 5"],
  datalog: ["datalog(300)", "CreateDatalog(300)"],
  whenPressed: ["whenPressed(touchSensor(2))", button("PRESSED")],
  whenReleased: ["whenReleased(touchSensor(2))", button("RELEASED")],
  whenAbove: ["whenAbove(timer(), 80)", `${band("Timer(0)", "HIGH", 0, 80)}; ClearTimer(0)`],
  whenBelow: ["whenBelow(lightSensor(3), 40)", `${typed(3, "LIGHT")}; ${band("SENSOR_3", "LOW", 40, 100)}`],
  whenBetween: [
    "whenBetween(temperatureSensor(1), -50, 200, 15)",
    `${typed(1, "TEMPERATURE")}; ${band("SENSOR_1", "NORMAL", -50, 200)}; SetHysteresis(0, 15)`,
  ],
  whenMessage: ["whenMessage()", "ClearAllEvents(); SetEvent(0, Message(), EVENT_TYPE_MESSAGE)"],
  signal: ["signal()", "ClearAllEvents()"],
};

/** Where each compiler lays out its own jumps and working variables, the other instructions are compared. */
const OUTLINES = {
  "display, of a variable": ["display(x.get() + 1, 3)", "y = x + 1; SetUserDisplay(y, 3)"],
  "playTone, of a variable": ["playTone(y.get(), 50)", "PlayTone(y, 5)", "rcx2"],
  "RangeSensor.millimetres": [
    "x.set(rangeSensor(1).millimetres())",
    "y = SensorValueRaw(0); if (y < 100) y = 0; else { y -= 100; if (y > 900) y = 900; } y += 1; y *= 1; y /= 3; x = y",
  ],
  runUntil: ["runUntil([signal(), signal()], () => playSound(0))", "monitor (3) { PlaySound(0); }"],
  waitFor: ["waitFor(signal())", "monitor (1) { Wait(32767); }", "rcx2", /^b0$/],
  "RunOutcome.finished": [
    "if (!runUntil(signal(), () => playSound(0)).finished()) playSound(1)",
    "monitor (1) { PlaySound(0); } catch { PlaySound(1); }",
  ],
  "RunOutcome.endedBy": [
    "const a = signal(); x.set(+runUntil([a, signal()], () => playSound(0)).endedBy(a))",
    "monitor (3) { PlaySound(0); } catch { x = CurrentEvents(); }",
  ],
  hold: [
    `hold([motor("A", "C"), "sound"], 200, () => playSound(0))`,
    "SetPriority(200); acquire (ACQUIRE_OUT_A + ACQUIRE_OUT_C + ACQUIRE_SOUND) { PlaySound(0); }",
  ],
  "HoldOutcome.finished": [
    `if (!hold(motor("C"), 1, () => playSound(0)).finished()) playSound(1)`,
    "SetPriority(1); acquire (ACQUIRE_OUT_C) { PlaySound(0); } catch { PlaySound(1); }",
  ],
  "HoldOutcome.refused": [
    `if (hold(motor("B"), 0, () => playSound(0)).refused()) playSound(1)`,
    "SetPriority(0); acquire (ACQUIRE_OUT_B) { PlaySound(0); } catch { PlaySound(1); }",
  ],
};

const ARITHMETIC = [
  ["x.set(x.get() + 300); y.set(y.get() * -2)", "x += 300; y *= -2"],
  ["x.set(x.get() - y.get()); y.set(Math.trunc(y.get() / 7))", "x -= y; y /= 7"],
  ["x.set(int16(x.get() & 0xff00)); y.set(y.get() | 5)", "x &= 0xff00; y |= 5"],
  ["x.set(Math.abs(y.get())); y.set(Math.sign(x.get()))", "x = abs(y); y = sign(x)"],
  ["if (x.get() === 300) playSound(0)", "if (x == 300) PlaySound(0)"],
  ["if (x.get() > -5) playSound(0)", "if (x > -5) PlaySound(0)"],
  ["if (x.get() < y.get()) playSound(0); else playSound(1)", "if (x < y) PlaySound(0); else PlaySound(1)"],
  ["while (true) playSound(0)", "while (true) PlaySound(0)"],
];

const ALL_PAIRS = { ...CALLS, ...PROGRAMS, ...OUTLINES };
const RCX2_FUNCTIONS = API_ENTRIES.filter(({ comment }) => /Needs rcx2/.test(comment)).map(({ name }) => name);
const calls = (source, name) => new RegExp(`\\b${name}\\(`).test(source);

/** The bytes of each instruction that acts on the brick, without the numbers of variables and without offsets. */
function outline(code) {
  return disassemble(code).flatMap(({ text, bytes }) => {
    if (/^(jump|test|add|and|set var\[\d+\], (var|-?\d))/.test(text)) return [];
    return /var\[|@/.test(text) ? `${hex(bytes.slice(0, 1))} ${text.replace(/(var\[|@)\d+/g, "$1")}` : hex(bytes);
  });
}

test("every function and method of the API has a pair that calls it", () => {
  const unpaired = API_ENTRIES.filter(({ name }) => !calls(ALL_PAIRS[name]?.[0] ?? "", name.split(".").at(-1)));
  expect(unpaired.map(({ name }) => name)).toEqual([]);
});

describe.skipIf(lacks("nqc")).each(TARGETS)("beside NQC, for %s", (target) => {
  const pairsOf = (table) =>
    Object.entries(table)
      .filter(
        ([, [ours, , only = target]]) =>
          only === target && (target === "rcx2" || !RCX2_FUNCTIONS.some((name) => calls(ours, name))),
      )
      .map(([name, [ours, source, , unreached]]) => ({ name, ours, source, unreached }));
  const theirs = (source) =>
    buildWithNqc(`#pragma noinit\nint x, y;\ntask main() { ${source}; }\ntask other() { PlaySound(0); }`, target)
      .chunks[0].code;
  // A debug build keeps every call, in its plainest form.
  const afterSetUp = (source) => {
    const { chunks, sourceMap } = build(`export const x = shared(0), y = shared(0);\n${source};`, {
      target,
      debug: true,
    });
    return chunks[0].code.slice(sourceMap.find(({ origin }) => origin?.line === 2).address);
  };

  test.each(pairsOf(CALLS))("$name", ({ ours, source }) => {
    expect(hex(afterSetUp(ours))).toBe(hex(theirs(source)));
  });

  test.each(pairsOf(PROGRAMS))("$name", ({ ours, source }) => {
    const program = build(`${ours};`, { target, debug: true });
    // What undoes an earlier program's limits and muting is compared only where the pair is about limits.
    const apart = calls(ours, "outputLimits") ? 0 : bytesUndoingOverrides(program);
    // A line whose work is all in the set-up gets a jump for the debugger to hold at.
    const work = hex(program.chunks[0].code.slice(apart)).replace(/ 27 01$/, "");
    expect(work).toBe(hex(theirs(source)));
  });

  test.runIf(target === "rcx2")("the start that undoes output limits and muting", () => {
    const program = build('motor("B", "C").forward(); playSound(1);', { target });
    const source =
      "SetMaxPower(OUT_B + OUT_C, 7); ObvertOutput(OUT_B + OUT_C); EnableOutput(OUT_B + OUT_C); UnmuteSound()";
    expect(hex(program.chunks[0].code.slice(0, bytesUndoingOverrides(program)))).toBe(hex(theirs(source)));
  });

  test.each(pairsOf(OUTLINES))("$name", ({ ours, source, unreached }) => {
    expect(outline(afterSetUp(ours))).toEqual(outline(theirs(source)).filter((it) => !unreached?.test(it)));
  });

  test.each(ARITHMETIC)("%s", (ours, source) => {
    expect(hex(afterSetUp(ours))).toBe(hex(theirs(source)));
  });

  test("NQC reads the AGV's image: its names, its instructions and where each branch leads", () => {
    const program = buildFile(AGV_FILE, { target });
    const listed = listWithNqc(program);
    expect(listed).toMatch(/Var 0 = report[\s\S]*Var 1 = order/);
    expect([...listed.matchAll(/^\*\*\* (?:Task|Sub) \d+ = (.+), size/gm)].map(([, name]) => name)).toEqual(
      program.symbols.filter(({ kind }) => kind !== "variable").map(({ name }) => name),
    );
    const theirLines = [...listed.matchAll(/^(\d{3,4}) (.*?) +((?:[0-9a-f]{2} )+)$/gm)];
    const ourLines = program.chunks.flatMap(({ code }) => disassemble(code));
    expect(theirLines.map(([, address, , bytes]) => `${Number(address)} ${bytes.trim()}`)).toEqual(
      ourLines.map(({ address, bytes }) => `${address} ${hex(bytes)}`),
    );
    for (const [index, { text }] of ourLines.entries()) {
      const destination = /@(\d+)/.exec(text)?.[1];
      // NQC prints a near test's offset of 128 or more as if it were signed.
      const misread = text.startsWith("test ") ? `| ${destination - 256}$` : "";
      if (destination) expect(theirLines[index][2]).toMatch(new RegExp(`\\b${destination}$${misread}`));
    }
  });
});
