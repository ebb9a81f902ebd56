import fc from "fast-check";
import { expect, test } from "vitest";
import { concatBytes, equalBytes, indexOfBytes, viewOf } from "../../common/bytes.js";

const bytes = (minLength, maxLength) => fc.uint8Array({ minLength, maxLength, max: 2 });

test("searching, joining and comparing agree with Node's Buffer", () => {
  fc.assert(
    fc.property(bytes(0, 12), bytes(1, 3), fc.nat(12), (a, b, from) => {
      expect(indexOfBytes(a, b, from)).toBe(Buffer.from(a).indexOf(b, from));
      expect([...concatBytes([a, b])]).toEqual([...a, ...b]);
      expect(equalBytes(a, [...b])).toBe(Buffer.from(a).equals(b));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a view of part of an array shares its memory, and ends where that part does", () => {
  const whole = new Uint8Array(5);
  const view = viewOf(whole.subarray(1, 3));
  view.setInt16(0, -2, true);
  expect([...whole]).toEqual([0, 0xfe, 0xff, 0, 0]);
  expect(() => view.getInt16(1)).toThrow(RangeError);
});
