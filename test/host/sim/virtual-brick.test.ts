// Measured or documented behaviour that the recordings do not reach.
import { expect, test } from "vitest";
import { seededRandom } from "../../../common/random.js";
import { hex } from "../../../compiler/bytecode/disassemble.js";
import { byteSum } from "../../../host/protocol/frame.js";
import { VirtualBrick } from "../../../host/sim/brick/virtual-brick.js";
import { startOn } from "../../support/start-on.js";

const bytes = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");
const tasks = (...codes) => codes.map((code, number) => ({ kind: "task", number, code: bytes(code) }));

/** Gives the reply's payload. A ping goes first, so that nothing is taken for a repeat. */
function ask(brick, request) {
  brick.answer([0x10]);
  const reply = brick.answer([...bytes(request)]);
  return reply && hex(reply.slice(1));
}

test.each([
  ["0309", { 1: 1.91, 2: 2.08, 3: 2.26, 5: 2.61, 10: 3.49 }],
  ["0328", { 1: 2.82, 2: 3.13, 3: 3.45, 5: 3.93, 10: 5.11 }],
])("rounds on %s take as long as measured, within 5%", (firmware, roundMsByTasks) => {
  for (const [count, roundMs] of Object.entries(roundMsByTasks)) {
    const brick = new VirtualBrick(firmware);
    const machine = startOn(brick, tasks("24 00 02 01 00 27 86", ...Array(count - 1).fill("27 81")));
    for (let number = 1; number < count; number++) machine.startTask(number);
    brick.advanceTo(10_000);
    expect(10_000 / (2 * machine.variables[0]) / roundMs).toBeCloseTo(1, 1);
  }
});

test("each of five slots has its own program, and one task can be deleted", () => {
  const brick = new VirtualBrick("0309");
  for (const slot of [0, 1, 2, 3, 4]) {
    ask(brick, `91 0${slot}`);
    startOn(brick, tasks(`14 0${slot} 02 07 00`));
  }
  ask(brick, "61 00");
  for (const slot of [1, 3, 4]) {
    ask(brick, `91 0${slot}`);
    ask(brick, "71 00");
    brick.advanceTo(slot * 100);
  }
  expect([...brick.machine.variables.slice(0, 5)]).toEqual([0, 7, 0, 7, 0]);
});

test.each([
  ["0328", "98 c9"],
  ["0332", "96 c9"],
])("firmware %s reads its variables, its code and each task's place from RAM", (firmware, address) => {
  const brick = new VirtualBrick(firmware);
  startOn(brick, tasks("14 01 02 34 12 43 02 64 00 50"));
  brick.advanceTo(100);
  expect(ask(brick, `63 ${address} 04`)).toBe("00 00 12 34");
  const [high, low] = bytes(ask(brick, "63 d2 d5 02"));
  expect(ask(brick, `63 ${hex([low, high])} 01`)).toBe("50");
});

test("the watch runs on from where it is set", () => {
  const brick = new VirtualBrick("0309");
  ask(brick, "22 02 05");
  brick.advanceTo(61_000);
  expect(ask(brick, "12 0e 00")).toBe("7e 00");
});

test("a brick that is switched off is silent", () => {
  const brick = new VirtualBrick("0328");
  expect([ask(brick, "60"), ask(brick, "30")]).toEqual(["", undefined]);
});

test("the remote drives a motor while its button is held, and runs a program", () => {
  const brick = new VirtualBrick("0328");
  startOn(brick, tasks("24 00 02 01 00"));
  ask(brick, "d2 00 08");
  brick.advanceTo(100);
  expect(brick.drive(0).kind).toBe("forward");
  brick.advanceTo(400);
  expect(brick.drive(0).kind).toBe("brake");
  ask(brick, "d2 02 00");
  brick.advanceTo(500);
  expect(brick.machine.variables[0]).toBe(2);
});

/** Counts in variable 5 how often event 0 fires. */
const COUNT_EVENTS = "b4 02 01 00 03 27 81 24 05 02 01 00 27 8d";

test.each([0, 4, 9])("no fast change is lost beside %i busy tasks", (busy) => {
  const brick = new VirtualBrick("0328");
  brick.setInput(0, 700);
  for (const request of ["42 00 0a", "93 00 00 07"]) ask(brick, request);
  brick.advanceTo(50);
  const machine = startOn(brick, tasks(COUNT_EVENTS, ...Array(busy).fill("27 81")));
  for (let number = 1; number <= busy; number++) machine.startTask(number);
  for (let step = 1; step <= 40; step++) {
    brick.advanceTo(step * 207);
    brick.setInput(0, step % 2 === 1 ? 300 : 700);
  }
  brick.advanceTo(9000);
  expect(machine.variables[5]).toBe(40);
});

test.each([
  ["edges in edge mode", "40", "03", 4],
  ["pulses in pulse mode", "60", "02", 2],
  ["no edges in raw mode", "00", "03", 0],
])("an event counts %s, and takes no notice of clearing the sensor", (_, mode, type, count) => {
  const brick = new VirtualBrick("0328");
  for (const request of [`42 00 ${mode}`, `93 00 00 ${type}`]) ask(brick, request);
  const machine = startOn(brick, tasks(COUNT_EVENTS));
  for (const [step, raw] of [50, 1023, 50, 1023, 1023].entries()) {
    brick.advanceTo((step + 1) * 400);
    brick.setInput(0, raw);
  }
  ask(brick, "d1 00");
  brick.advanceTo(3000);
  expect(machine.variables[5]).toBe(count);
});

test("a counter's event fires even if the count is undone within the round", () => {
  const brick = new VirtualBrick("0328");
  const machine = startOn(brick, tasks(COUNT_EVENTS));
  for (const request of ["93 00 08 0a", "05 1c 00 02 00 00"]) ask(brick, request);
  brick.advanceTo(100);
  for (const request of ["97 00", "a7 00"]) ask(brick, request);
  brick.advanceTo(200);
  expect(machine.variables[5]).toBe(1);
});

test("a calibrated threshold keeps to 16 bits", () => {
  const brick = new VirtualBrick("0332");
  for (const request of ["52 02 00", "32 00 02", "93 00 00 08", "04 00 ff 00 00"]) ask(brick, request);
  expect([ask(brick, "05 28 01 1c 00 00"), ask(brick, "12 28 01")]).toEqual(["", "62 c6"]);
});

test("an output that was disabled by floating does not brake", () => {
  const brick = new VirtualBrick("0328");
  for (const request of ["67 01", "21 41"]) ask(brick, request);
  expect(brick.drive(0).kind).toBe("coast");
});

test("a repeated request to transmit is not executed, though it has no reply", () => {
  const brick = new VirtualBrick("0328");
  for (const atMs of [0, 1000]) {
    brick.advanceTo(atMs);
    brick.answer([0xc2, 0, 1]);
  }
  expect(brick.transmitter.busyUntilMs).toSatisfy((ms) => ms > 0 && ms < 1000);
});

test("a timer or an input that does not exist is not logged", () => {
  const brick = new VirtualBrick("0328");
  for (const request of ["52 03 00", "62 01 09", "62 09 07", "62 09 00"]) ask(brick, request);
  expect(brick.machine.memory.loggedValues()).toEqual([1023]);
});

test("firmware can be deleted, and the ROM boots only an image with the right sum", () => {
  const brick = new VirtualBrick("0309");
  const version = () => ask(brick, "15 01 03 05 07 0b").slice(12);
  const image = Buffer.from("Do you byte, when I knock?");
  const load = (sum) => {
    ask(brick, `75 00 80 ${hex([sum & 0xff, sum >> 8])} 00`);
    ask(brick, `45 00 00 ${hex([image.length, 0, ...image, byteSum(image)])}`);
    return ask(brick, "a5 4c 45 47 4f ae");
  };
  ask(brick, "65 01 03 05 07 0b");
  expect([version(), ask(brick, "12 00 00"), load(1)]).toEqual(["00 00 00 00", undefined, undefined]);
  expect(bytes(load(image.reduce((sum, byte) => sum + byte, 0))).toString()).toBe("Just a bit off the block!");
  expect(version()).toBe("00 03 02 08");
});

test.each(["0309", "0328"])("on %s, any bytes can be run or asked without a fault", (firmware) => {
  const random = seededRandom(5);
  const noise = (length) => Uint8Array.from({ length }, () => (random() < 0.5 ? random() * 256 : random() * 40));
  let replies = 0;
  for (let count = 0; count < 1500; count++) {
    const brick = new VirtualBrick(firmware);
    startOn(
      brick,
      [0, 1].flatMap((number) => ["task", "sub"].map((kind) => ({ kind, number, code: noise(60) }))),
    );
    for (let ms = 0; ms < 200; ms += 20) {
      brick.advanceTo(ms);
      const reply = brick.answer([...noise(8)]) ?? [];
      expect(reply).toEqual(reply.map((byte) => byte & 0xff));
      replies += Math.sign(reply.length);
    }
  }
  expect(replies).toBeGreaterThan(1000);
});
