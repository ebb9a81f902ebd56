// The table's columns against what the virtual brick does.
import { expect, test } from "vitest";
import { encode } from "../../../compiler/bytecode/encoding.js";
import { isObeyed, OPS, replyLengthsOf } from "../../../compiler/bytecode/opcodes.js";
import { ROM_KEY } from "../../../host/protocol/frame.js";
import { VirtualBrick } from "../../../host/sim/brick/virtual-brick.js";

const ARGS = { versions: ROM_KEY, deleteFirmware: ROM_KEY, readDatalog: [0, 1], readMemory: [0, 7] };
const REQUESTS = Object.keys(OPS).filter((op) => isObeyed(op, "rcx2", "request") && op !== "unlockFirmware");

test.each(REQUESTS)("%s is answered as its reply and rom columns say", (op) => {
  const request = { op, args: ARGS[op] ?? OPS[op].fields.map(() => 0) };
  const lengthFrom = (firmware) => new VirtualBrick(firmware).answer(encode(request))?.slice(1).length;
  const [length] = replyLengthsOf(request);
  expect(lengthFrom("none")).toBe(OPS[op].rom ? length : undefined);
  // Running firmware has to be deleted first.
  expect(lengthFrom("0328")).toBe(op === "beginFirmware" ? undefined : length);
});
