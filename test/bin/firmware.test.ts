import { join } from "node:path";
import { expect, test } from "vitest";
import { opcodeOf, withFaults } from "../support/faults.js";
import { folderWith } from "../support/files.js";
import { firmwareBytes, sRecords, withSum } from "../support/made-up.js";
import { brickAtHand } from "../support/on-brick.js";

const [ERASE, BLOCK, UNLOCK] = [0x65, 0x45, 0xa5];
const fileOf = (text) => join(folderWith({ "a.lgo": text }), "a.lgo");
const FILE = fileOf(sRecords(firmwareBytes(900)));
const LOADED = { status: 0, json: { firmware: "0328", bytes: 900 } };

/** `faultFor` gets a request's opcode, how often that has come, and the engine. */
function setUp(options = {}, faultFor = () => undefined) {
  const counts = {};
  const wrap = (transport, engine) =>
    withFaults(transport, (message) => {
      const opcode = opcodeOf(message);
      counts[opcode] = (counts[opcode] ?? 0) + 1;
      return faultFor(opcode, counts[opcode], engine);
    });
  const it = brickAtHand({ firmware: "none", wrap, ...options });
  return { it, counts, load: (file = FILE, more) => it.rcxc(`firmware ${file} --yes --json`, more) };
}

test.each(["none", "0309"])(
  "a brick with firmware %s is warned first, loaded and asked its version",
  async (firmware) => {
    const { it, load } = setUp({ firmware });
    const warnings = [];
    const result = await load(FILE, { interruptWhen: ({ stderr }) => void warnings.push(stderr) });
    expect(warnings[0]).toMatch(/^Every brick in view of the tower will be overwritten/);
    expect(result).toMatchObject({ ...LOADED, stderr: expect.stringMatching(/Loading .* 100%/) });
    expect(it.machine.firmware).toBe("0328");
  },
);

test("an image with the checksum of LEGO's 0309 is named, and confirmed as that", async () => {
  expect(await setUp().load(fileOf(sRecords(withSum(0xc278, 226))))).toMatchObject({
    json: { firmware: "0309" },
    stderr: expect.stringContaining("is LEGO's firmware 0309"),
  });
});

test("with no terminal, only a brick that has firmware to lose needs --yes", async () => {
  const { it, counts } = setUp({ firmware: "0309" });
  const refused = await it.rcxc(`firmware ${FILE}`);
  expect(refused).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/firmware 0309 .*add --yes to go on\.\n$/),
  });
  expect(counts[ERASE]).toBeUndefined();
  expect(await setUp().it.rcxc(`firmware ${FILE} --json`)).toMatchObject(LOADED);
});

test("a file that is not whole erases nothing", async () => {
  const { it, load } = setUp({ firmware: "0309" });
  const result = await load(fileOf(sRecords(firmwareBytes(900)).slice(0, 500)));
  expect(result).toMatchObject({ status: 1, json: { error: expect.stringMatching(/a\.lgo: Line 13 is cut short/) } });
  expect(it.timesOpened()).toBe(0);
});

test.each(["loss=1%", "damage=1%", "late=20%", "delay=300ms", "sleep", "off=4s-6s"])(
  "it loads with %s",
  async (fault) => {
    for (const seed of [1, 2, 3]) expect(await setUp({ seed, faults: [fault] }).load()).toMatchObject(LOADED);
  },
);

test.each([
  ["the reply to the erase", ERASE, 1, "reply"],
  ["the reply to a block", BLOCK, 2, "reply"],
  ["the reply to the last block", BLOCK, 5, "reply"],
  ["the unlock", UNLOCK, 1, "request"],
  ["the reply to the unlock", UNLOCK, 1, "reply"],
])("losing %s costs no second load", async (_, lost, nth, what) => {
  const { load } = setUp({ firmware: "0309" }, (opcode, count) => opcode === lost && count === nth && what);
  const result = await load();
  expect(result).toMatchObject(LOADED);
  expect(result.stderr).not.toMatch(/sent again/);
});

test.each([1000, 4000, 9000])("an answer to the unlock that is %i ms late is waited for", async (lateMs) => {
  const { it, load, counts } = setUp();
  const [brick] = it.engine.bricks;
  const [answer, receive] = [brick.answer.bind(brick), brick.receive.bind(brick)];
  brick.answer = (request) => {
    if (opcodeOf(request) === UNLOCK) brick.transmitter.busyUntilMs = it.engine.nowMs + lateMs;
    return answer(request);
  };
  brick.receive = (byte, atMs) => atMs > brick.transmitter.busyUntilMs && receive(byte, atMs);
  expect(await load()).toMatchObject(LOADED);
  expect([counts[ERASE], counts[UNLOCK]]).toEqual([1, 1]);
});

test.each([
  [1, { ...LOADED, stderr: expect.stringMatching(/sent again/) }],
  [99, { status: 1, stderr: expect.stringMatching(/refused the firmware 3 times.*may have no firmware now/s) }],
])("a ROM that loses count of the blocks %i times is begun with again", async (times, expected) => {
  const { it, load, counts } = setUp();
  const [brick] = it.engine.bricks;
  const answer = brick.answer.bind(brick);
  brick.answer = (request) =>
    answer(opcodeOf(request) === BLOCK && request[1] === 2 && counts[ERASE] <= times ? request.with(1, 3) : request);
  expect(await load()).toMatchObject(expected);
});

test("Ctrl-C says what the brick is left with", async () => {
  const { it, load } = setUp({ firmware: "0328" });
  const { json } = await load(FILE, { interruptWhen: () => it.engine.nowMs > 3000 });
  expect(json.error).toBe("Cancelled.\nThe brick may have no firmware now. Run this command again.");
});
