// The simulator's warnings and the debugger's values where the compiler has dropped, merged or moved a line's work.
import { expect, test } from "vitest";
import { showValue } from "../../compiler/bytecode/value-type.js";
import { isFailure, outcomeOf } from "../fuzz/trial.js";
import { compareVariables } from "../support/oracle/variables.js";

const RCX2 = { target: "rcx2" };
const findingsOf = (source, mode = RCX2) => outcomeOf(source, [mode], { seed: 3664 }).findings;

test("the index of a dropped branch is not checked on the path that goes round it", () => {
  const source = `const clock = timer();
    const limits: number[] = [32700, 32700, 32700, 32700];
    while (clock.tenths() === 0) {
      if (32701 >= limits[message()]) break;
    }
    log(1);`;
  expect(findingsOf(source, { target: "rcx1", debug: true })).toEqual([]);
});

test.each([
  [
    "work that is hoisted from after a loop into its test",
    `const axle = rotationSensor(3);
    let left = 0;
    let total = 0;
    for (let i = 0; i < 5; i++) {
      total += (axle.ticks() ^ --left) % 32767;
    }
    log(total >> 16);`,
  ],
  [
    "a line that goes on after a call has changed a variable",
    `let sum = 0;
    const step = random(32767);
    hold("sound", 1, () => {
      const next = (): number => {
        sum = 1;
        return step;
      };
      sum = int16(sum + next());
    });
    log(sum);`,
  ],
  [
    "a line that loops after an assignment inside it",
    `const order = signal();
    let bits = 0;
    runUntil(order, () => {
      bits = 1 >> (bits = bits - 3);
    });
    log(bits);`,
  ],
])("the debugger shows JavaScript's values at %s", (_, source) => {
  const { wrong, compared } = compareVariables(source, RCX2);
  expect(wrong).toEqual([]);
  expect(compared).toBeGreaterThan(0);
});

test("a whole number shows with all its digits, and a fraction with seven", () => {
  expect(showValue(0, { kind: "fixed", scale: 1, min: -16777216 })).toBe(-16777216);
  expect(showValue(1, { kind: "fixed", scale: 1 / 256, min: 65536 })).toBe(16777472);
  expect(showValue(1, { kind: "fixed", scale: 3, min: 0 })).toBe(0.3333333);
});

test("the fuzzer accepts the refusal of a value beyond 16 bits, and no other that is out of range", () => {
  const [tooWide] = findingsOf("log(message() + 40000);");
  const [other] = findingsOf("if (opaque(0) === 1) sendMessage(300);");
  expect([tooWide.codes, other.codes]).toEqual([["RCX3004"], ["RCX3004"]]);
  expect([isFailure(tooWide), isFailure(other)]).toEqual([false, true]);
});

test("a reading that has one possible value is still made, though its variable is wide", () => {
  const source = `const v = (temperatureSensor(3).celsiusTenths() % 32767) * 257;
    const rows = [[0, 0, random(0)], [0, 0, v]];
    rows[Math.min(rows[1][1], 1)][2] % 2; --rows[1][2]; log(rows[0][2]); log(rows[1][2]);`;
  expect(outcomeOf(source, [{ target: "rcx1" }], { seed: 72332 }).findings).toEqual([]);
});
