import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../common/random.js";
import { simulate } from "../../../host/index.js";
import { connectThrough } from "../../../host/link/connect.js";
import { parsePort } from "../../../host/node/towers/ports.js";
import { frame } from "../../../host/protocol/frame.js";
import { createEngine } from "../../../host/setup/simulator.js";
import { SimulatedTransport } from "../../../host/sim/simulated-transport.js";
import { afterBytes, opcodeOf, withFaults } from "../../support/faults.js";
import { build, buildFile, SMALL_AGV_FILE } from "../../support/programs.js";

const COUNTER = `export const bumps = shared(10); export const on = shared(true); const bumper = touchSensor(2);
  motor("A").forward();
  while (true) { waitUntil(() => bumper.pressed()); bumps.set(bumps.get() + 1); waitUntil(() => !bumper.pressed()); }`;
const filler = (bytes) => ({
  ...build("sleep(10);"),
  chunks: [{ kind: "task", number: 0, code: new Uint8Array(bytes) }],
});

async function setUp(firmware, faultFor = () => undefined) {
  const engine = createEngine(undefined, firmware);
  const brick = await connectThrough(withFaults(new SimulatedTransport(engine), faultFor));
  return { brick, machine: engine.bricks[0].machine };
}

describe.each([
  ["0309", "rcx1"],
  ["0328", "rcx2"],
  ["0332", "rcx2"],
])("firmware %s", (firmware, target) => {
  const counter = build(COUNTER, { target });

  test("the library downloads, starts, reads, writes and stops", async () => {
    const simulation = simulate({ firmware });
    const brick = await simulation.connect();
    expect(brick).toMatchObject({ firmware, target });
    await brick.download(counter);
    await brick.start();
    await brick.write("bumps", (await brick.read("bumps")) - 310);
    await brick.write("on", false);
    simulation.setInput(2, 50);
    simulation.advance(100);
    expect([await brick.read("bumps"), await brick.read("on")]).toEqual([-299, 0]);
    expect(simulation.outputs()[0]).toBe("forward 7");
    await brick.stop();
    expect(simulation.outputs()[0]).toBe("brake");
    await brick.close();
    await expect(brick.read("on")).rejects.toThrow(/has closed/);
  });

  test("over a lossy link the program arrives whole, with its progress", async () => {
    const random = seededRandom(3);
    const { brick, machine } = await setUp(firmware, () => ["request", "reply"][Math.floor(random() * 8)]);
    const agv = buildFile(SMALL_AGV_FILE, { target });
    const progress = [];
    await brick.download(agv, { onProgress: ({ sentBytes, totalBytes }) => progress.push(sentBytes / totalBytes) });
    for (const { kind, number, code } of agv.chunks)
      expect(machine.memory.chunk(0, kind, number).bytes.slice(0, code.length)).toEqual(code);
    expect(progress).toEqual(progress.toSorted());
    expect([progress[0], progress.at(-1)]).toEqual([0, 1]);
  });

  test("a name is trusted only while its program has published it", async () => {
    const { brick } = await setUp(firmware);
    await brick.download(counter, { slot: 2 });
    await expect(brick.read("bumps")).rejects.toThrow(/not running.*Start it first/);
    await brick.start();
    await expect(brick.read("bump")).rejects.toThrow(/Use one of: bumps, on/);
    await brick.download(build("sleep(10);", { target }), { slot: 3 });
    await expect(brick.start({ program: counter })).rejects.toThrow(/Slot 3 does not hold/);
    await brick.start({ slot: 2 });
    expect(await brick.read("bumps")).toBe(10);
  });
});

test("a new connection takes a running program's names, and leaves it running", async () => {
  const simulation = simulate();
  const [counter, first] = [build(COUNTER), await simulation.connect()];
  await first.download(counter);
  await first.start();
  await first.write("bumps", 77);
  await first.close();
  const brick = await simulation.connect();
  await expect(brick.attach({ shared: ["bumps"] })).rejects.toThrow(/not running the program/);
  await brick.attach(counter);
  expect(await brick.read("bumps")).toBe(77);
  expect(simulation.outputs()[0]).toBe("forward 7");
});

test.each([
  ["download", (brick, options) => brick.download(filler(10), { ...options, slot: 2 })],
  ["start", (brick, options) => brick.start(options)],
  ["read", (brick, options) => brick.read("bumps", options)],
  ["write", (brick, options) => brick.write("bumps", 1, options)],
  ["sendMessage", (brick, options) => brick.sendMessage(1, options)],
  ["datalog", (brick, options) => brick.datalog(options)],
  ["info", (brick, options) => brick.info(options)],
  ["configure", (brick, options) => brick.configure({ idleMinutes: 1 }, options)],
  ["clear", (brick, options) => brick.clear(options)],
])("%s can be cancelled, and the connection goes on working", async (name, job) => {
  const controller = new AbortController();
  let isSilent = false;
  const { brick } = await setUp("0328", () => {
    if (!isSilent) return undefined;
    controller.abort();
    return "request";
  });
  await brick.download(build(COUNTER));
  await brick.start();
  const startMs = brick.now();
  isSilent = true;
  await expect(job(brick, { signal: controller.signal }), name).rejects.toMatchObject({ name: "AbortError" });
  expect(brick.now() - startMs).toBeLessThan(1000);
  isSilent = false;
  await brick.start();
  expect(await brick.read("bumps")).toBe(10);
});

test("the default slot is the selected one", async () => {
  const { brick, machine } = await setUp("0328");
  machine.selectSlot(3, false);
  expect(await brick.download(filler(10))).toBe(4);
});

test("the five slots share 6,100 bytes", async () => {
  const { brick } = await setUp("0328");
  await expect(brick.download(filler(6101))).rejects.toThrow(/6101 bytes.*6100/);
  await brick.download(filler(6100), { slot: 1 });
  await expect(brick.download(filler(100), { slot: 2 })).rejects.toThrow(/memory is full.*slot 1 \(6100 bytes\)/);
});

test("a download that is cancelled leaves nothing that starts", async () => {
  const { brick, machine } = await setUp("0328");
  const controller = new AbortController();
  const onProgress = ({ sentBytes }) => sentBytes > 300 && controller.abort();
  await expect(brick.download(buildFile(SMALL_AGV_FILE), { signal: controller.signal, onProgress })).rejects.toThrow();
  await brick.start();
  expect(machine.tasks[0].chunk).toBeUndefined();
});

test.each([
  [0x25, 2, /no place of that number/],
  [0x45, 3, /kept arriving damaged/],
  [0x45, 6, /dropped the download/],
  [0x45, 9, /status 9/],
])("request %i answered with status %i fails the download", async (opcode, status, message) => {
  const answerInstead = (request) => {
    const reply = [...frame([request[0] ^ 0xff, status])];
    return afterBytes(2 * request.length + 5, () => reply.splice(0, 1));
  };
  const { brick } = await setUp("0328", (request) =>
    opcodeOf(request) === opcode ? answerInstead(request) : undefined,
  );
  await expect(brick.download(filler(150))).rejects.toThrow(message);
});

test("what cannot work is refused before the brick is touched", async () => {
  const sent = [];
  const { brick } = await setUp("0309", (request) => void sent.push(request));
  sent.length = 0;
  await expect(brick.download(build(COUNTER, { target: "rcx2" }))).rejects.toThrow(/built for rcx2.*Build it for rcx1/);
  for (const wrong of [undefined, { diagnostics: [] }])
    await expect(brick.download(wrong)).rejects.toThrow(/not a program/);
  await expect(brick.start({ slot: 6 })).rejects.toThrow(/no slot 6/);
  for (const value of [1.5, 32768, Number.NaN]) await expect(brick.write("x", value)).rejects.toThrow(/cannot hold/);
  expect(sent).toEqual([]);
});

test("a brick with no firmware is named as such", async () => {
  await expect(setUp("none")).rejects.toThrow(/has no firmware/);
});

test.each([
  ["/dev/ttyUSB0", { kind: "serial", path: "/dev/ttyUSB0" }],
  ["Serial:COM3", { kind: "serial", path: "COM3" }],
  ["/dev/ttyS0:nodrain", { kind: "serial", path: "/dev/ttyS0" }],
  ["USB", { kind: "usb", isShortRange: false }],
  ["usb:short", { kind: "usb", isShortRange: true }],
  ["usb:/dev/tower", { kind: "usbDevice", path: "/dev/tower" }],
  ["/dev/usb/legousbtower1", { kind: "usbDevice", path: "/dev/usb/legousbtower1" }],
  ["tcp", { kind: "tcp", host: "localhost", port: 50637 }],
  ["TCP:lab:4000", { kind: "tcp", host: "lab", port: 4000 }],
])("the port name %s", (name, port) => {
  expect(parsePort(name)).toEqual(port);
});

test.each(["", "tcp:4000", "tcp:lab:0", "tcp:lab:port"])("the port name '%s' is refused", (name) => {
  expect(() => parsePort(name)).toThrow(/such as/);
});
