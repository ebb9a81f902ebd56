// Our encodings beside NQC's, so that a wrong row in the one instruction table cannot go unnoticed.
import { describe, expect, test } from "vitest";
import { disassemble, hex } from "../../compiler/bytecode/disassemble.js";
import { buildWithNqc, listWithNqc } from "../support/nqc.js";
import { AGV_FILE, build, buildFile, TARGETS } from "../support/programs.js";
import { lacks } from "../support/tools.js";

/** `x` is variable 0 in both languages, and `y` variable 1. */
const PAIRS = [
  [`motor("A", "C").reverse(3)`, "SetPower(OUT_A + OUT_C, 3); OnRev(OUT_A + OUT_C)"],
  [`motor("B").forward(x.get())`, "SetPower(OUT_B, x); OnFwd(OUT_B)"],
  [`const m = motor("C"); m.brake(); m.coast(); m.flip()`, "Off(OUT_C); Float(OUT_C); Toggle(OUT_C)"],
  ["x.set(lightSensor(3).raw())", "x = SensorValueRaw(2)"],
  ["x.set(lightSensor(2).percent())", "x = SENSOR_2"],
  ["rotationSensor(2).reset()", "ClearSensor(SENSOR_2)"],
  ["sleep(327670)", "Wait(32767)"],
  ["x.set(timer().tenths())", "ClearTimer(0); x = Timer(0)"],
  ["playTone(4400, 2550); playSound(Sound.Buzz)", "PlayTone(4400, 255); PlaySound(SOUND_LOW_BEEP)"],
  ["sendMessage(200); sendMessage(y.get())", "SendMessage(200); SendMessage(y)"],
  ["x.set(message()); clearMessage()", "x = Message(); ClearMessage()"],
  ["x.set(random(300))", "x = Random(300)"],
  ["x.set(x.get() + 300); y.set(y.get() * -2)", "x += 300; y *= -2"],
  ["x.set(x.get() - y.get()); y.set(Math.trunc(y.get() / 7))", "x -= y; y /= 7"],
  ["x.set(x.get() & 0xff00); y.set(y.get() | 5)", "x &= 0xff00; y |= 5"],
  ["x.set(Math.abs(y.get())); y.set(Math.sign(x.get()))", "x = abs(y); y = sign(x)"],
  ["if (x.get() === 300) playSound(0)", "if (x == 300) PlaySound(0)"],
  ["if (x.get() > -5) playSound(0)", "if (x > -5) PlaySound(0)"],
  ["if (x.get() < y.get()) playSound(0); else playSound(1)", "if (x < y) PlaySound(0); else PlaySound(1)"],
  ["while (true) playSound(0)", "while (true) PlaySound(0)"],
];
const SET_UP = [
  [`lightSensor(1)`, "SetSensorType(SENSOR_1, SENSOR_TYPE_LIGHT)"],
  [`touchSensor(2)`, "SetSensorType(SENSOR_2, SENSOR_TYPE_TOUCH)"],
  [`temperatureSensor(3)`, "SetSensorType(SENSOR_3, SENSOR_TYPE_TEMPERATURE)"],
  [`rotationSensor(1)`, "SetSensorType(SENSOR_1, SENSOR_TYPE_ROTATION); ClearSensor(SENSOR_1)"],
  ["datalog(300)", "CreateDatalog(300)"],
];

describe.skipIf(lacks("nqc")).each(TARGETS)("beside NQC, for %s", (target) => {
  const theirs = (source) =>
    hex(buildWithNqc(`#pragma noinit\nint x, y;\ntask main() { ${source}; }`, target).chunks[0].code);

  test.each(PAIRS)("%s", (ours, source) => {
    const { chunks, sourceMap } = build(`export const x = shared(0), y = shared(0);\n${ours};`, { target });
    const start = sourceMap.find(({ origin }) => origin?.line === 2).address;
    expect(hex(chunks[0].code.slice(start))).toBe(theirs(source));
  });

  test.each(SET_UP)("%s", (ours, source) => {
    expect(hex(build(`${ours};`, { target }).chunks[0].code)).toBe(theirs(source));
  });

  test("NQC reads the AGV's image: its names, its instructions and where each branch leads", () => {
    const program = buildFile(AGV_FILE, { target });
    const listed = listWithNqc(program);
    expect(listed).toMatch(/Var 0 = report[\s\S]*Var 1 = order[\s\S]*Task 1 = steering/);
    const theirLines = [...listed.matchAll(/^(\d{3}) (.*?) +((?:[0-9a-f]{2} )+)$/gm)];
    const ourLines = program.chunks.flatMap(({ code }) => disassemble(code));
    expect(theirLines.map(([, address, , bytes]) => `${Number(address)} ${bytes.trim()}`)).toEqual(
      ourLines.map(({ address, bytes }) => `${address} ${hex(bytes)}`),
    );
    for (const [index, { text }] of ourLines.entries()) {
      const destination = /@(\d+)/.exec(text)?.[1];
      if (destination) expect(theirLines[index][2]).toMatch(new RegExp(`\\b${destination}$`));
    }
  });
});
