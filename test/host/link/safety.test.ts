import { describe, expect, test } from "vitest";
import { writeImage } from "../../../compiler/bytecode/image.js";
import { readImage } from "../../../compiler/bytecode/program.js";
import { connect } from "../../../host/index.js";
import { driveFreely } from "../../../host/link/remote-control.js";
import { HEADER, TOGGLE_BIT } from "../../../host/protocol/frame.js";
import { createEngine } from "../../../host/setup/simulator.js";
import { describeDrive } from "../../../host/sim/brick/outputs.js";
import { SimulatedTransport } from "../../../host/sim/simulated-transport.js";
import { programOf } from "../../support/made-up.js";
import { bytesUndoingOverrides } from "../../support/overrides.js";
import { build } from "../../support/programs.js";
import { startOn } from "../../support/start-on.js";

const bytes = (hex) => Buffer.from(hex.replaceAll(" ", ""), "hex");

/** `losing.frame` and `losing.reply` are asked with the number of each frame, and its opcode and first operand. */
async function setUp(firmware) {
  const engine = createEngine(undefined, firmware);
  const [virtual] = engine.bricks;
  const tower = new SimulatedTransport(engine);
  const sent = [];
  const losing = { frame: () => false, reply: () => false };
  let isDeaf = false;
  const transport = {
    name: "my tower",
    kind: "tcp",
    now: () => tower.now(),
    async write(frame) {
      const facts = [sent.length, frame[HEADER.length] & ~TOGGLE_BIT, frame[HEADER.length + 2]];
      sent.push(facts[1]);
      isDeaf = losing.reply(...facts);
      if (!losing.frame(...facts)) await tower.write(frame);
    },
    read: async (ms) => (await tower.read(ms)).filter(() => !isDeaf),
    close: () => tower.close(),
  };
  const brick = await connect({ transport });
  sent.length = 0;
  const outputs = () => virtual.machine.drives.map(describeDrive);
  const pass = (ms) => engine.advanceTo(engine.nowMs + ms);
  return { engine, virtual, transport, brick, sent, losing, outputs, pass };
}

describe.each(["0328", "0332"])("on firmware %s, after a program that left limits and muting", (firmware) => {
  const leaving = build(`const all = outputLimits("A", "B", "C");
    all.setInverted(true); all.setMaxPower(1); all.disable(); muteSounds();`);
  const SOURCE = 'motor("B", "C").forward(); playSound(1);';
  const own = build(SOURCE);
  const DRIVEN = ["forward 7", "forward 7"];
  async function afterLimits() {
    const it = await setUp(firmware);
    startOn(it.virtual, leaving.chunks);
    it.pass(100);
    const sounds = [];
    it.virtual.onEvent = (event) => event.kind === "sound" && sounds.push(event.sound);
    const outcome = () => {
      it.pass(100);
      return [...it.outputs().slice(1), sounds];
    };
    return { ...it, outcome };
  }

  test("a compiled program undoes them itself, so the Run button is safe", async () => {
    const { virtual, outcome } = await afterLimits();
    startOn(virtual, own.chunks);
    expect(outcome()).toEqual([...DRIVEN, [1]]);
  });

  test("the host spends nothing on that program, even as an image", async () => {
    const { brick, sent, outcome } = await afterLimits();
    await brick.download(readImage(writeImage(own)));
    sent.length = 0;
    await brick.start();
    expect(sent).toEqual([0x71]);
    expect(outcome()).toEqual([...DRIVEN, [1]]);
  });

  test.each([
    ["an rcx1 build", build(SOURCE, { target: "rcx1" })],
    ["NQC's kind of start", programOf(bytes("13070207 e187 2186 5101"))],
    ["a start that frees only B", programOf(bytes("a3020207 7782 6782 e0 2186 5101"))],
    ["a start that does not unmute", programOf(bytes("a3060207 7786 6786 2186 5101"))],
    ["a start that jumps over the undoing", programOf(bytes("270a a3060207 7786 6786 e0 2186 5101"))],
  ])("the host undoes them for %s", async (_, program) => {
    const { brick, outcome } = await afterLimits();
    await brick.download(program);
    await brick.start();
    expect(outcome()).toEqual([...DRIVEN, [1]]);
  });

  test("and for a slot that it has not filled itself, whatever it is said to hold", async () => {
    const { brick, virtual, outcome } = await afterLimits();
    virtual.store(programOf(bytes("2186 5101")).chunks);
    await brick.start({ program: own });
    expect(outcome()).toEqual([...DRIVEN, [1]]);
  });

  test("and before driving by hand", async () => {
    const { brick, outputs } = await afterLimits();
    const seen = [];
    const wish = () => (seen.push(outputs().slice(1)) < 3 ? "forward" : "quit");
    await driveFreely(brick, { wheels: ["B", "C"], power: 7, nextMove: wish });
    expect(seen.at(-1)).toEqual(DRIVEN);
  });
});

test.each([
  ['motor("A").forward(); playTone(440, 100);', "rcx2", 9],
  ['motor("A").forward();', "rcx2", 8],
  ["playSound(1);", "rcx2", 1],
  ["sleep(100);", "rcx2", 0],
  ['motor("A").forward(); playSound(1);', "rcx1", 0],
])("%s on %s spends %i bytes on undoing them", (source, target, count) => {
  expect(bytesUndoingOverrides(build(source, { target }))).toBe(count);
});

describe.each(["0309", "0328"])("a stop on firmware %s", (firmware) => {
  const STOPPED = { isRunning: false, outputs: ["brake", "brake", "brake"] };
  /** It switches B and C on again and again. */
  const driver = programOf(bytes("2186 2783"));
  async function driving(earlierButtons = []) {
    const it = await setUp(firmware);
    for (const buttons of earlierButtons) it.virtual.answer([0xd2, ...bytes(buttons)]);
    const start = () => {
      startOn(it.virtual, driver.chunks);
      it.pass(1000);
    };
    start();
    return { ...it, start, state: () => ({ isRunning: it.virtual.machine.isRunning, outputs: it.outputs() }) };
  }

  test.each([[[]], [["4000"]]])(
    "never ends the program without braking, wherever the link breaks: %j",
    async (earlier) => {
      for (let lost = -1; lost < 4; lost++) {
        for (let cut = 0; cut < 14; cut++) {
          const { brick, losing, state } = await driving(earlier);
          losing.frame = (number) => number === lost || number >= cut;
          // The outcome is settled at the cut, so the tower then goes too.
          losing.reply = (number) => {
            if (number > cut + 4) throw new Error("unplugged");
          };
          const isConfirmed = await brick.stop().then(
            () => true,
            () => false,
          );
          if (isConfirmed || !state().isRunning) expect(state()).toEqual(STOPPED);
          if (cut === 13 && lost < 0) expect(isConfirmed).toBe(true);
        }
      }
    },
  );

  test("acts each time, also with no replies and after a stop button that was never released", async () => {
    const { brick, losing, state, start } = await driving(["4000"]);
    await brick.stop();
    expect(state()).toEqual(STOPPED);
    losing.reply = () => true;
    for (let round = 0; round < 2; round++) {
      start();
      await expect(brick.stop()).rejects.toThrow(/could not be told to stop/);
      expect(state()).toEqual(STOPPED);
    }
  });

  test("leaves a real remote's stop ready to act", async () => {
    const { brick, virtual, state, start } = await driving();
    await brick.stop();
    start();
    virtual.answer([...bytes("d24000")]);
    expect(state()).toEqual(STOPPED);
  });

  test("still stops a brick that none of the remote's frames reach", async () => {
    const { brick, losing, state } = await driving();
    losing.frame = (_, opcode) => opcode === 0xd2;
    await brick.stop();
    expect(state()).toEqual(STOPPED);
  });
});

test("on the virtual brick, a motor's button lapses after 300 ms, and the stop button does not", async () => {
  const { virtual, outputs, pass } = await setUp("0309");
  const press = (buttons) => virtual.answer([0xd2, ...bytes(buttons)]);
  press("0008");
  pass(290);
  expect(outputs()[0]).toBe("forward 7");
  pass(20);
  expect(outputs()[0]).toBe("brake");
  press("4000");
  startOn(virtual, programOf(bytes("2181 2783")).chunks);
  pass(5000);
  press("4000");
  expect(virtual.machine.isRunning).toBe(true);
  press("0000");
  press("4000");
  expect([virtual.machine.isRunning, outputs()[0]]).toEqual([false, "brake"]);
});

test("driving by hand sets off again at once, although the last release was lost", async () => {
  const { brick, losing, outputs } = await setUp("0309");
  const wishes = ["forward", undefined, "forward", "quit"];
  const seen = [];
  const wish = () => {
    seen.push(outputs()[1]);
    const next = wishes.shift();
    losing.frame = (_, opcode) => next === undefined && opcode === 0xd2;
    return next;
  };
  await driveFreely(brick, { wheels: ["B", "C"], power: 7, nextMove: wish });
  expect(seen).toEqual(["brake", "forward 7", "brake", "forward 7"]);
});

test.each([
  [(transport) => ({ transport, port: "usb" }), /both a port and a transport/],
  [(transport) => ({ transport: { ...transport, read: undefined } }), /has no read\(\)/],
  [(transport) => ({ transport: { ...transport, kind: "radio" } }), /kind cannot be "radio"/],
  [() => ({ transport: "/dev/ttyUSB0" }), /has no now\(\)/],
])("connect() refuses a wrong transport: %#", async (optionsWith, message) => {
  const { transport } = await setUp("0328");
  await expect(connect(optionsWith(transport))).rejects.toThrow(message);
});
