// Whatever the virtual tower does wrong, a job ends in success or in a message that names the cause.
import { describe, expect, test } from "vitest";
import { instruction } from "../../../compiler/bytecode/opcodes.js";
import { LinkError, simulate } from "../../../host/index.js";
import { connectThrough } from "../../../host/link/connect.js";
import { BYTE_MS, frame, unframe } from "../../../host/protocol/frame.js";
import { createEngine } from "../../../host/setup/simulator.js";
import { parseFaults } from "../../../host/sim/faults.js";
import { SimulatedTransport } from "../../../host/sim/simulated-transport.js";
import { opcodeOf, withFaults } from "../../support/faults.js";
import { programOf, randomBytes, storedCode } from "../../support/made-up.js";
import { AGV_FILE, build, buildFile } from "../../support/programs.js";
import { setUpTrip } from "../../support/trip.js";

const BLOCK = 0x45;
const SURVIVABLE = [
  "damage=1%",
  "loss=1%",
  "no-echo",
  "damaged-echo",
  "no-echo clipped-header",
  "delay=300ms",
  "delay=700ms",
  "split",
  "late=20%",
  "messages=20%",
  "deaf=2s",
  "sleep",
];

async function setUp(faults, { firmware = "0328", seed = 1, faultFor = () => undefined } = {}) {
  const engine = createEngine(undefined, firmware, seed, faults.split(" ").filter(Boolean));
  const brick = await connectThrough(withFaults(new SimulatedTransport(engine), faultFor));
  return { engine, brick, machine: engine.bricks[0].machine };
}

describe.each(["0309", "0328"])("on firmware %s", (firmware) => {
  test.each([...SURVIVABLE, "off=4s-6s", "away=4s-9s"])("1 KB arrives whole in 90 s with %s", async (faults) => {
    for (const seed of [1, 2, 3]) {
      const { engine, brick, machine } = await setUp(faults, { firmware, seed });
      const code = randomBytes(1024, seed);
      await brick.download(programOf(code));
      expect(storedCode(machine)).toEqual(code);
      expect(engine.nowMs).toBeLessThan(90_000);
    }
  });

  test.each(SURVIVABLE)("each request is executed once, and gets its own reply, with %s", async (faults) => {
    const { engine, brick } = await setUp(faults, { firmware });
    for (let count = 1; count <= 30; count++) {
      if (count % 10 === 0) engine.advanceTo(engine.nowMs + 4000);
      await brick.link.request(instruction("add", 0, 2, 1));
      await brick.link.request(instruction("set", 1, 2, -count));
      const polled = [];
      for (const variable of [0, 1, 2]) polled.push(await brick.link.poll(0, variable));
      expect(polled).toEqual([count, -count, 0]);
    }
  });

  test("a message arrives once, though many are lost and the program clears each at once", async () => {
    const { brick } = await setUp("loss=3%", { firmware });
    const counter = `export const count = shared(0);
      while (true) { waitUntil(() => message() !== 0); clearMessage(); count.set(count.get() + 1); }`;
    await brick.download(build(counter, { target: brick.target }));
    await brick.start();
    for (let sent = 0; sent < 30; sent++) await brick.sendMessage(7);
    expect(await brick.read("count")).toBe(30);
  });

  const agv = buildFile(AGV_FILE, { target: "rcx1" });
  const world = { cars: [{ road: "1,0:2,0" }] };

  test.each([1, 2, 3])("a trip arrives with 2%% of bytes lost: seed %i", async (seed) => {
    const { drive } = await setUpTrip(agv, { firmware, world, seed, faults: ["loss=2%"] });
    expect(await drive("3,2")).toMatchObject({ reallyArrived: true, bumps: 1 });
  });

  test("a trip arrives though the robot is out of range for 30 s", async () => {
    const kinds = [];
    const { drive } = await setUpTrip(agv, { firmware, world, faults: ["away=16s-46s"] });
    expect((await drive("3,2", { onEvent: ({ kind }) => kinds.push(kind) })).reallyArrived).toBe(true);
    expect(kinds.join()).toMatch(/driving.*contactLost,contactBack/);
  });

  test.each([
    ["off=16s-20s", /switched off and on/],
    ["off=16s", /no brick answers/],
    ["unplug=16s", /unplugged/],
  ])("a trip with %s ends with the cause, and the robot standing", async (fault, reason) => {
    const { drive, engine } = await setUpTrip(agv, { firmware, faults: [fault] });
    expect(await drive("3,2")).toMatchObject({ arrived: false, reason: expect.stringMatching(reason) });
    engine.advanceTo(engine.nowMs + 10_000);
    expect(engine.bricks[0].machine.drives.map(({ kind }) => kind).join()).not.toMatch(/forward|reverse/);
  });
});

test.each([
  ["away=4s", "noBrick"],
  ["off=4s", "noBrick"],
  ["unplug=4s", "unplugged"],
])("a download with %s fails soon as %s, and leaves nothing to start", async (faults, problem) => {
  const { engine, brick, machine } = await setUp(faults);
  const failure = await brick.download(programOf(randomBytes(1024))).catch((error) => error);
  expect(failure).toBeInstanceOf(LinkError);
  expect(failure.problem).toBe(problem);
  expect(storedCode(machine)).toBeUndefined();
  expect(engine.nowMs).toBeLessThan(15_000);
});

test("blocks are large on a good link, shrink on a bad one only between attempts at a chunk, and grow again", async () => {
  const sent = [];
  const faultFor = (message) => {
    if (opcodeOf(message) === 0x25) sent.push("begin");
    if (opcodeOf(message) !== BLOCK) return undefined;
    sent.push(`${message[1]}:${message[3]}`);
    return sent.length <= 4 && message[1] === 2 && "reply";
  };
  const { brick, machine } = await setUp("", { faultFor });
  const code = new Uint8Array(2000).fill(1);
  await brick.download(programOf(code));
  expect(sent.slice(0, 6)).toEqual(["begin", "1:200", "2:200", "2:200", "begin", expect.stringMatching(/^1:\d\d$/)]);
  // The last block and the stamp follow it.
  expect(sent.at(-4)).toMatch(/:200$/);
  expect(storedCode(machine)).toEqual(code);
});

test("on a bad link, firmware 0309 gets the largest task within the 255 blocks that it can count", async () => {
  const { brick, machine } = await setUp("loss=1%", { firmware: "0309" });
  const code = randomBytes(6100);
  await brick.download(programOf(code));
  expect(storedCode(machine)).toEqual(code);
});

test.each([
  ["a request to delete the tasks", [0x40, 0x40]],
  ["a request to switch off", [0x68, 0x68]],
  ["a request to select a slot", [0x91, 0x02, 0x93]],
  ["its own acknowledgement", [0xba, 0x00, 0xba]],
])("no block spells %s", async (_, spelt) => {
  for (const at of [9, 50, 199, 200, 201, 297]) {
    const blocks = [];
    const { brick, machine } = await setUp("", { faultFor: (message) => void blocks.push(Buffer.from(message)) });
    const code = new Uint8Array(300).fill(1);
    code.set(spelt, at);
    await brick.download(programOf(code));
    const sent = blocks.filter((message) => opcodeOf(message) === BLOCK);
    expect(
      sent.some((message) => message.includes(Buffer.from(spelt))),
      `at ${at}`,
    ).toBe(false);
    expect(storedCode(machine)).toEqual(code);
  }
});

test("on a poor link no block spells even a harmless request, after which 0309 would ignore its repeats", async () => {
  const blocks = [];
  const faultFor = (message) => opcodeOf(message) === BLOCK && blocks.push(Buffer.from(message)) % 2 === 1 && "reply";
  const { brick, machine } = await setUp("", { firmware: "0309", faultFor });
  const code = new Uint8Array(800).fill(5);
  code.set([0x10, 0x10], 700);
  await brick.download(programOf(code));
  expect(blocks.some((message) => message.includes(Buffer.from([0x10, 0x10])))).toBe(false);
  expect(storedCode(machine)).toEqual(code);
});

/** A tower that is not ours: bytes take `byteMs`, and `alter` gives what comes in answer to a request and its reply. */
function scriptedTower({ byteMs = BYTE_MS, delayMs = 0, deafMs = 0, alter = (_, reply) => [reply] } = {}) {
  const [brick] = createEngine(undefined, "0328").bricks;
  const [coming, heard] = [[], []];
  let [nowMs, hearsFromMs] = [0, 0];
  const transport = {
    name: "an emulator",
    kind: "tcp",
    now: () => nowMs,
    async write(bytes) {
      const request = unframe(bytes, 3, (bytes.length - 5) / 2);
      if (nowMs < hearsFromMs || transport.loses?.(request)) return void transport.instead?.(request, bytes.length);
      heard.push(request);
      const reply = brick.answer(request);
      if (reply) transport.emit(alter(request, reply), bytes.length);
    },
    emit(replies, afterBytes) {
      let dueMs = nowMs + afterBytes * byteMs + delayMs;
      for (const reply of replies) {
        dueMs += frame(reply).length * byteMs;
        coming.push({ dueMs, bytes: frame(reply) });
      }
      hearsFromMs = deafMs && dueMs + deafMs;
    },
    async read(timeoutMs) {
      nowMs = Math.max(nowMs, Math.min(nowMs + timeoutMs, coming[0]?.dueMs ?? Number.POSITIVE_INFINITY));
      return coming[0]?.dueMs <= nowMs ? coming.shift().bytes : new Uint8Array();
    },
  };
  return { transport, heard, machine: brick.machine };
}

/** Each reply comes behind a copy of the one so many before it. */
function replaying(back) {
  const replies = [];
  return (_, reply) => [...replies.slice(-back).slice(0, replies.push(reply) > back ? 1 : 0), reply];
}

test.each([
  [{ byteMs: 0 }, 100],
  [{ byteMs: 0, delayMs: 300 }, 12_000],
  [{ byteMs: BYTE_MS / 2, delayMs: 20 }, 11_000],
  [{ byteMs: (BYTE_MS * 10) / 11 }, 11_000],
  [{ alter: replaying(2) }, 30_000],
])("a download through a tower with %j takes under %i ms", async (options, limitMs) => {
  const { transport, machine } = scriptedTower(options);
  const code = randomBytes(1024);
  await (await connectThrough(transport)).download(programOf(code));
  expect(storedCode(machine)).toEqual(code);
  expect(transport.now()).toBeLessThan(limitMs);
});

test("once replies have come late, an old acknowledgement is not taken for that of a block that was lost", async () => {
  let isLate = true;
  const { transport, machine } = scriptedTower({
    alter: (request, reply) => (opcodeOf(request) === 0x70 ? [[0x40 ^ 0xff], reply] : [reply]),
  });
  transport.loses = (request) => isLate && opcodeOf(request) === BLOCK && request[1] === 3;
  transport.instead = (request, length) => {
    isLate = false;
    transport.emit([[request[0] ^ 0xff, 0]], length);
  };
  const code = randomBytes(1024);
  await (await connectThrough(transport)).download(programOf(code));
  expect([isLate, storedCode(machine)]).toEqual([false, code]);
});

test.each([{ deafMs: 30 }, { delayMs: 600 }, { alter: replaying(1) }])(
  "with %j, a message arrives once",
  async (options) => {
    const { transport, heard } = scriptedTower(options);
    await (await connectThrough(transport)).sendMessage(7);
    expect(heard.filter(([opcode]) => opcode === 0xf7)).toEqual([[0xf7, 7]]);
  },
);

test("an old piece of the datalog is not taken for a later one", async () => {
  const { transport, machine } = scriptedTower({ alter: replaying(2) });
  const values = Array.from({ length: 300 }, (_, index) => index);
  machine.memory.createDatalog(300);
  for (const value of values) machine.memory.log(0, value);
  expect((await (await connectThrough(transport)).datalog()).map(({ value }) => value)).toEqual(values);
});

test("a brick that loses its firmware is named as such", async () => {
  const { brick } = await setUp("");
  await brick.link.request(instruction("deleteFirmware", 1, 3, 5, 7, 11));
  await expect(brick.info()).rejects.toMatchObject({ problem: "noFirmware" });
});

test("late replies alone never give a poll another's value", async () => {
  for (let seed = 100; seed < 160; seed++) {
    const { brick, machine } = await setUp("late=30%", { seed });
    machine.variables.set([0, 1, 2, 3, 4, 5, 6, 7]);
    for (let variable = 0; variable < 8; variable++) expect(await brick.link.poll(0, variable)).toBe(variable);
  }
});

test("the same seed gives the same faults", async () => {
  const timeWith = async (seed) => {
    const brick = await simulate({ seed, faults: ["loss=1%"] }).connect();
    await brick.download(programOf(randomBytes(200)));
    return brick.now();
  };
  const [first, again, other] = [await timeWith(1), await timeWith(1), await timeWith(2)];
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});

describe("the faults themselves", () => {
  const [PING, REPLY] = ["55ff0010ef10ef", "55ff00ef10ef10"];
  /** What the host hears in 250 ms after each of these requests. */
  function heardWith(fault, requests = [[0x10]]) {
    const engine = createEngine(undefined, "0328", 1, [fault]);
    return requests.map((request) => {
      engine.tower.send(frame(request));
      engine.advanceTo(engine.nowMs + 250);
      return Buffer.from(engine.tower.takeReceived()).toString("hex");
    });
  }

  test.each([
    ["loss=0%", PING + REPLY],
    ["loss=100%", ""],
    ["damage=100%", expect.stringMatching(/^(?!55)(..){7}$/)],
    ["no-echo", REPLY],
    ["damaged-echo", expect.stringMatching(new RegExp(`^(?!${PING}).{14}${REPLY}$`))],
    ["clipped-header", PING + REPLY.slice(4)],
    ["delay=300ms", PING],
    ["deaf=2s", ""],
    ["sleep", PING.slice(4) + REPLY],
    ["late=100%", PING],
    ["away=0s-1s", PING],
    ["off=0s", PING],
  ])("%s", (fault, heard) => {
    expect(heardWith(fault)).toEqual([heard]);
  });

  test("a split reply takes longer than its time on the wire", () => {
    expect(heardWith("split", [[0x15, 1, 3, 5, 7, 11]])[0].length / 2).toBeLessThan(17 + 23);
  });

  test("a late reply comes with a later request, and a message in an exchange", () => {
    expect(
      heardWith("late=100%", [[0x10], [0x30], [0x38]])
        .slice(1)
        .join(),
    ).toContain(REPLY);
    expect(heardWith("messages=100%", Array(10).fill([0x10])).join()).toContain("55ff00f708");
  });

  test.each(["fog", "loss", "loss=1", "loss=101%", "sleep=1", "away=9s-4s", "delay=1s"])("%s is refused", (text) => {
    expect(() => parseFaults([text])).toThrow(/Use one of|Write it as in/);
  });
});
