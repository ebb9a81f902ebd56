import fc from "fast-check";
import { expect, test } from "vitest";
import { assemble } from "../../../compiler/bytecode/assemble.js";
import { hex } from "../../../compiler/bytecode/disassemble.js";
import { decode, encode, sizeOf } from "../../../compiler/bytecode/encoding.js";
import { instruction, OPS } from "../../../compiler/bytecode/opcodes.js";

test.each(Object.keys(OPS))("%s survives decoding, encoding and decoding", (op) => {
  const operands = fc.uint8Array({ minLength: sizeOf(op) - 1, maxLength: sizeOf(op) - 1 });
  fc.assert(
    fc.property(operands, (bytes) => {
      const decoded = decode([OPS[op].code, ...bytes], 0);
      expect(decoded.op).toBe(op);
      expect(decode(encode(decoded), 0)).toEqual(decoded);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("an argument that does not fit is never cut down to size", () => {
  expect(() => encode(instruction("playSound", 256))).toThrow(/cannot encode/);
  expect(() => encode(instruction("set", 0, 2, 32768))).toThrow(/cannot encode/);
});

const padding = (count) => Array(count).fill({ kind: "instruction", instruction: instruction("clearMessage") });
const label = (number) => ({ kind: "label", label: number });
const jump = (number) => ({ kind: "branch", op: "jump", args: [], label: number });
const branch = (number) => ({ kind: "branch", op: "test", args: [0xc2, 0, 1, 0], label: number });
const bytesOf = (lines) => assemble(lines, 6100).code;

test.each([
  [jump, 126, "27 7f"],
  [jump, 127, "72 01 01"],
  [branch, 254, "85 c2 00 01 00 00 ff"],
  [branch, 255, "95 c2 00 01 00 00 01 01"],
])("forward branch %# is near for as long as it reaches", (make, gap, expected) => {
  expect(hex(bytesOf([make(0), ...padding(gap), label(0)]).slice(0, -gap))).toBe(expected);
});

test.each([
  [jump, 126, "27 ff"],
  [jump, 127, "72 80 01"],
  [branch, 1, "95 c2 00 01 00 00 f9 ff"],
])("backward branch %# is near for as long as it reaches", (make, gap, expected) => {
  expect(hex(bytesOf([label(0), ...padding(gap), make(0)]).slice(gap))).toBe(expected);
});

test("a branch that grows pushes another out of reach", () => {
  const code = bytesOf([jump(0), jump(1), ...padding(124), label(0), ...padding(10), label(1)]);
  expect([decode(code, 0), decode(code, 3)]).toEqual([instruction("jumpFar", 130), instruction("jumpFar", 140)]);
});
