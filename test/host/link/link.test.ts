import { expect, test } from "vitest";
import { seededRandom } from "../../../common/random.js";
import { hex } from "../../../compiler/bytecode/disassemble.js";
import { instruction } from "../../../compiler/bytecode/opcodes.js";
import { Link } from "../../../host/link/link.js";
import { frame, frameLength } from "../../../host/protocol/frame.js";
import { createEngine } from "../../../host/setup/simulator.js";
import { SimulatedTransport } from "../../../host/sim/simulated-transport.js";
import { afterBytes, withFaults } from "../../support/faults.js";

const INCREMENT = instruction("add", 0, 2, 1);
const POLL = instruction("poll", 0, 0);

function setUp(faultFor = () => undefined) {
  const engine = createEngine(undefined, "0328");
  const sent = [];
  const transport = withFaults(new SimulatedTransport(engine), (message) => {
    sent.push(hex(message));
    return faultFor(message);
  });
  return { engine, sent, link: new Link(transport), variables: engine.bricks[0].machine.variables };
}

test("frames are as published", () => {
  expect(hex(frame([0x10]))).toBe("55 ff 00 10 ef 10 ef");
  expect(hex(frame([0xed, 0x2c, 0x01]))).toBe("55 ff 00 ed 12 2c d3 01 fe 1a e5");
});

test("a connection begins with a ping, and a repeated opcode is toggled", async () => {
  const { link, sent } = setUp();
  for (const request of [INCREMENT, INCREMENT, INCREMENT]) await link.request(request);
  expect(await link.request(POLL)).toEqual([3, 0]);
  expect(sent.map((message) => message.slice(0, 2))).toEqual(["10", "24", "2c", "24", "12"]);
});

test("a new connection's first request is not taken for a repeat of the last one's", async () => {
  const { link, engine, variables } = setUp();
  await link.request(INCREMENT);
  await new Link(new SimulatedTransport(engine)).request(INCREMENT);
  expect(variables[0]).toBe(2);
});

test("an exchange ends as soon as its reply is in: 102 ms for a poll", async () => {
  const { link, engine } = setUp();
  await link.request(POLL);
  const startMs = engine.nowMs;
  for (let count = 0; count < 10; count++) await link.request(POLL);
  expect((engine.nowMs - startMs) / 10).toBeCloseTo(102, -0.5);
});

test("the timeout follows the length of the request and of the reply", async () => {
  const { link, sent } = setUp();
  expect(await link.request(instruction("memoryMap"))).toHaveLength(188);
  await link.request(instruction("block", 0, 200), { data: Array(201).fill(0) });
  expect(sent).toHaveLength(3);
});

test("whichever requests and replies are lost, none is executed twice", async () => {
  const random = seededRandom(7);
  const { link, variables } = setUp(() => [undefined, "request", "reply"][Math.floor(random() * 3)]);
  let failures = 0;
  for (let count = 0; count < 200; count++) {
    const before = variables[0];
    const done = await link.request(INCREMENT).then(
      () => true,
      () => false,
    );
    expect(done ? [1] : [0, 1]).toContain(variables[0] - before);
    if (!done) failures++;
  }
  expect(failures).toBeGreaterThan(0);
  expect(failures).toBeLessThan(60);
});

test("a brick that is deaf just after its reply costs one retry, not one for each request", async () => {
  const { link, sent, engine } = setUp(() => {
    const { busyUntilMs } = engine.bricks[0].transmitter;
    return busyUntilMs > 0 && engine.nowMs < busyUntilMs + 30 && "request";
  });
  for (let count = 0; count < 10; count++) await link.request(POLL);
  expect(sent).toHaveLength(12);
});

test("requests made at once take turns", async () => {
  const { link } = setUp();
  const replies = await Promise.all([INCREMENT, POLL, INCREMENT, POLL].map((request) => link.request(request)));
  expect(replies).toEqual([[], [1, 0], [], [2, 0]]);
});

test.each([
  ["no echo", (message) => afterBytes(frameLength(message.length))],
  ["no echo and a clipped header", (message) => afterBytes(frameLength(message.length) + 2)],
  ["stray bytes for an echo", (message) => afterBytes(frameLength(message.length), undefined, () => [0, 0xed])],
])("a tower with %s needs no retry", async (_, faultFor) => {
  const { link, sent } = setUp(faultFor);
  await link.request(INCREMENT);
  expect(await link.request(POLL)).toEqual([1, 0]);
  expect(sent).toHaveLength(3);
});

test("a block's echo is not taken for its acknowledgement", async () => {
  const { link } = setUp();
  // On the wire: ff 00, then the pairs of reply ba 00 and of its sum.
  const data = [0xff, 0xba, 0x00, 0xba, 0x73];
  const NO_DOWNLOAD = 6;
  expect(await link.request(instruction("block", 0, 4), { data })).toEqual([NO_DOWNLOAD]);
});

const keep = (byte) => [byte];
test.each([
  [/not even the tower's echo/, () => "request"],
  [/no brick answers.*Switch the brick on/, () => afterBytes(7, () => [], keep)],
  [
    /no brick answers/,
    () =>
      afterBytes(
        7,
        () => [],
        (byte) => (byte === 0x55 ? [] : [byte === 0xff ? 0xfe : byte]),
      ),
  ],
  [/garbled.*Shade the brick/s, () => afterBytes(7, (byte) => byte | 1, keep)],
])("silence is explained, within seconds: %s", async (message, faultFor) => {
  const { link, engine } = setUp(faultFor);
  await expect(link.request(POLL)).rejects.toThrow(message);
  expect(engine.nowMs).toBeLessThan(4000);
});
