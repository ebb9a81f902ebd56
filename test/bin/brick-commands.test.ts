import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeImage } from "../../compiler/index.js";
import { frame } from "../../host/protocol/frame.js";
import { opcodeOf, withFaults } from "../support/faults.js";
import { folderWith } from "../support/files.js";
import { programOf, randomBytes, storedCode } from "../support/made-up.js";
import { brickAtHand } from "../support/on-brick.js";
import { sourceFile } from "../support/programs.js";

const imageFile = (bytes) => join(folderWith({ "a.rcx": writeImage(programOf(randomBytes(bytes))) }), "a.rcx");
const MOTOR = sourceFile(`export const speed = shared(3); export const on = shared(true);
  while (true) motor("A").forward(speed.get());`);
const isRunning = ({ machine }) => machine.tasks.some((task) => task.chunk);

test.each(
  "init doctor firmware download run stop info watch set datalog message clear config raw drive calibrate".split(" "),
)("%s has help with an example", async (command) => {
  const { status, stdout } = await brickAtHand().rcxc(`${command} --help`);
  expect(status).toBe(0);
  expect(stdout).toContain(`Example:\n  rcxc ${command} `);
});

describe("doctor", () => {
  test("passes a sound brick, and leaves its program running", async () => {
    const it = brickAtHand();
    await it.rcxc(`download ${MOTOR} --run`);
    const { status, stdout } = await it.rcxc("doctor");
    expect(stdout).toMatch(
      /^ok +port.*\nok +tower.*\nok +brick.*\nok +firmware.*0328.*\nok +battery.*9\.0 V.*\nok +link.*20 of 20/,
    );
    expect([status, isRunning(it)]).toEqual([0, true]);
  });

  test.each(["no-echo", "deaf=2s", "delay=300ms", "sleep"])("passes a tower with %s", async (fault) => {
    expect((await brickAtHand({ faults: [fault] }).rcxc("doctor --json")).json.ok).toBe(true);
  });

  test.each([
    [{ faults: ["loss=100%"] }, "noEcho", /not even the tower's echo.*9 V battery/],
    [{ faults: ["off=0s"] }, "noBrick", /no brick answers\. Switch the brick on/],
    [{ faults: ["off=0s", "sleep"] }, "noBrick", /no brick answers/],
    [{ firmware: "none" }, "noFirmware", /no firmware.*rcxc firmware/],
    [{ faults: ["light"] }, "garbled", /room light.*\n {2}1\. Shade/],
    [{ faults: ["parity"] }, "garbled", /wrong parity.*\n {2}1\. .*odd parity/],
    [{ faults: ["second-brick"] }, "garbled", /Two bricks.*\n {2}1\. Switch off/],
    [{ faults: ["unplug=0s"] }, "unplugged", /unplugged/],
  ])("with %j says %s, as every other command does", async (options, problem, message) => {
    const expected = { status: 1, json: { problem, error: expect.stringMatching(message) } };
    const lines = [
      "doctor",
      "info",
      "run",
      "stop",
      "clear --yes",
      "datalog",
      "message 1",
      "raw 30",
      "config --idle 1",
      "watch",
    ];
    for (const line of [
      ...lines,
      `download ${imageFile(9)}`,
      `calibrate ${join(folderWith(), "lot.yaml")}`,
      "navigate --port P",
    ])
      expect(await brickAtHand(options).rcxc(`${line} --json`), line).toMatchObject(expected);
  });

  test("finds a link that works only with retries", async () => {
    const { status, json } = await brickAtHand({ faults: ["damage=1%"] }).rcxc("doctor --json");
    expect([status, json.problem]).toEqual([1, "garbled"]);
    expect(json.error).toMatch(/^Only \d+ of \d+ requests were answered/);
  });

  test("finds a low battery, of which the other commands warn", async () => {
    const { rcxc } = brickAtHand({ faults: ["battery=6.4V"] });
    const { status, json } = await rcxc("doctor --json");
    expect([status, json.problem]).toEqual([1, "lowBattery"]);
    expect(await rcxc("info")).toMatchObject({ status: 0, stderr: `warning: ${json.error}\n` });
    expect(json.error).toMatch(/6\.4 V.*change the six cells/);
  });
});

describe.each(["0309", "0328"])("on firmware %s", (firmware) => {
  test("download, run, set and stop work on a program that keeps running between them", async () => {
    const it = brickAtHand({ firmware });
    const motorA = () => {
      it.engine.advanceTo(it.engine.nowMs + 100);
      return it.machine.drives[0];
    };
    expect((await it.rcxc(`download ${MOTOR} --slot 2 --json`)).json).toMatchObject({
      slot: 2,
      firmware,
      running: false,
    });
    expect((await it.rcxc(`set ${MOTOR} speed 5`)).stderr).toMatch(/not running the program.*Start it first/);
    expect((await it.rcxc("run --slot 1")).stderr).toMatch(/Slot 1 holds no program/);
    expect((await it.rcxc("run")).stdout).toBe("Slot 2 is running.\n");
    expect(motorA()).toEqual({ kind: "forward", power: 3 });
    await it.rcxc(`set ${MOTOR} on false`);
    expect((await it.rcxc(`set ${MOTOR} speed 5 --json`)).json).toEqual({ name: "speed", value: 5 });
    expect([motorA().power, it.machine.variables[1]]).toEqual([5, 0]);
    await it.rcxc(`set ${MOTOR} speed -300`);
    expect(it.machine.variables[0]).toBe(-300);
    expect((await it.rcxc("stop")).status).toBe(0);
    expect([motorA().kind, isRunning(it)]).toEqual(["brake", false]);
  });

  test("info shows the memory, and clear frees what it is told to", async () => {
    const { rcxc } = brickAtHand({ firmware });
    await rcxc(`download ${imageFile(100)} --slot 1`);
    await rcxc(`download ${imageFile(50)} --slot 4`);
    await rcxc("raw 52 0a 00");
    const info = async () => (await rcxc("info --json")).json;
    // Firmware 2.0 needs no stamp for programs this small.
    const stamp = firmware === "0309" ? 24 : 0;
    const [slots, free] = [[100 + stamp, 0, 0, 50 + stamp, 0], 5920 - 2 * stamp];
    expect(await info()).toEqual({
      ...{ firmware, target: firmware === "0309" ? "rcx1" : "rcx2", rom: "0301", batteryMillivolts: 9000 },
      ...{ clock: "00:00", slot: 4, memory: { slots, datalog: 30, free } },
    });
    expect((await rcxc("info")).stdout).toMatch(
      new RegExp(`slot 1 +${slots[0]} bytes\nslot 2 +empty\n.*free +${free} bytes`, "s"),
    );
    await rcxc("clear --slot 1");
    expect(await info()).toMatchObject({ slot: 4, memory: { slots: slots.with(0, 0), datalog: 30 } });
    await rcxc("clear --yes");
    expect(await info()).toMatchObject({ slot: 4, memory: { slots: [0, 0, 0, 0, 0], datalog: 0, free: 6100 } });
  });

  test("the same command twice in a row is done twice", async () => {
    const it = brickAtHand({ firmware });
    for (const bytes of ["24 00 02 01 00", "2400020100", "0x2c,0,2,1,0"]) await it.rcxc(`raw ${bytes}`);
    expect((await it.rcxc("raw 12 00 00")).stdout).toBe("03 00\n");
    expect((await it.rcxc("raw 12 00 01 --json")).json).toEqual({ request: "12 00 01", reply: "00 00" });
  });

  test.each(["message 7", "message 7 --broadcast", "raw f7 07"])(
    "%s has left whole when the command ends",
    async (line) => {
      const it = brickAtHand({ firmware, faults: ["deaf=2s"] });
      expect((await it.rcxc(line)).status).toBe(0);
      expect(it.machine.message).toBe(7);
    },
  );

  test("stop brakes a brick whose replies never come, and says that it cannot know", async () => {
    let isMuffled = false;
    const it = brickAtHand({ firmware, wrap: (transport) => withFaults(transport, () => isMuffled && "reply") });
    await it.rcxc(`download ${MOTOR} --run`);
    isMuffled = true;
    expect(await it.rcxc("stop")).toMatchObject({ status: 1, stderr: expect.stringMatching(/switch it off/) });
    expect([it.machine.drives[0].kind, isRunning(it)]).toEqual(["brake", false]);
  });
});

test("a broadcast reaches two bricks, whose replies collide", async () => {
  const { rcxc, engine } = brickAtHand({ faults: ["second-brick"] });
  expect((await rcxc("message 5 --broadcast --json")).json).toEqual({ message: 5, confirmed: false });
  expect(engine.bricks.map(({ machine }) => machine.message)).toEqual([5, 5]);
});

test("message --listen prints what bricks send", async () => {
  const { rcxc } = brickAtHand({ faults: ["sleep"] });
  const file = sourceFile(`for (const n of [1, 2]) { sleep(4000); sendMessage(n); }
    waitUntil(() => message() !== 0); sendMessage(message());`);
  await rcxc(`download ${file} --run`);
  const interruptWhen = ({ stdout }) => stdout.includes("2");
  expect(await rcxc("message --listen", { interruptWhen })).toMatchObject({ status: 0, stdout: "1\n2\n" });
  expect((await rcxc("message 4 --listen --json")).json).toEqual({ message: 4, confirmed: true, received: 4 });
  expect(await rcxc("message")).toMatchObject({ status: 1, stderr: expect.stringMatching("no message to send") });
});

test("config sets the clock, the idle time and the range", async () => {
  const it = brickAtHand();
  const events = [];
  it.engine.bricks[0].onEvent = (event) => events.push(event);
  expect((await it.rcxc("config --clock 9:05 --idle 0 --range long")).status).toBe(0);
  expect([(await it.rcxc("info --json")).json.clock, it.machine.idleMinutes]).toEqual(["09:05", 0]);
  expect(events).toEqual([{ kind: "range", range: "long" }]);
});

test("raw does not repeat a request that another brick's message may have made new", async () => {
  const wrap = (transport, engine) =>
    withFaults(transport, (message) => {
      if (opcodeOf(message) !== 0x24) return undefined;
      return (heard) => {
        if (!heard.includes(0x24) || !engine.bricks[0].machine.variables[0]) return [];
        engine.bricks[0].answer([0xf7, 1]);
        return frame([0xf7, 1]);
      };
    });
  const it = brickAtHand({ wrap });
  expect((await it.rcxc("raw 24 00 02 01 00")).stderr).toMatch(/may or may not have been done/);
  expect(it.machine.variables[0]).toBe(1);
});

test("raw tells a request that is ignored from a brick that is gone", async () => {
  expect((await brickAtHand({ firmware: "0309" }).rcxc("raw d0")).stderr).toMatch(
    /answers a ping but not this request/,
  );
});

test.each([
  ["raw zz", /not bytes in hex/],
  ["raw 55 ff 00 10 ef", /Leave out the header/],
  ["raw 12 00", /takes 2 bytes after it, not 1/],
  ["raw 43 02 01 00", /only in a program/],
  ["raw a4 00 00 ff 00", /at most 256 bytes/],
  ["message 0", /from 1 to 255/],
  ["config", /Say what to set/],
  ["config --idle 5 --clock 24:00", /not a time of day/],
  ["calibrate nowhere/lot.yaml", /Cannot write nowhere/],
  ["clear", /erases all five programs.*add --yes/],
  ["drive --left C", /Both wheels/],
  [`set ${MOTOR} sped 1`, /Use one of: speed, on/],
  [`set ${MOTOR} speed 40000`, /cannot hold/],
  [`set ${MOTOR} speed fast`, /cannot hold "fast"/],
  [`set ${imageFile(5)} speed 1`, /exports no shared variable/],
  [`download ${sourceFile("const a: number = '';")}`, /1 error/],
  ["download missing.ts", /Cannot read missing\.ts/],
  [`datalog -o ${MOTOR}`, /could destroy source code/],
])("%s is refused before any port is opened", async (line, message) => {
  const { rcxc, timesOpened } = brickAtHand();
  expect(await rcxc(line)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(timesOpened()).toBe(0);
});

describe("download", () => {
  test.each([
    [imageFile(6101), /6101 bytes, and an empty brick holds 6100/],
    [sourceFile("display(1);"), /rcx2/],
    [join(folderWith({ "a.rcx": readFileSync(imageFile(90)).subarray(0, 60) }), "a.rcx"), /cut short/],
  ])("of what cannot work leaves the brick's program running: %#", async (file, message) => {
    const it = brickAtHand({ firmware: "0309" });
    await it.rcxc(`download ${MOTOR} --run`);
    expect(await it.rcxc(`download ${file}`)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
    expect(isRunning(it)).toBe(true);
  });

  test("reads the memory map only after a refusal, and names what uses the memory", async () => {
    const sent = [];
    const wrap = (transport) => withFaults(transport, (message) => void sent.push(opcodeOf(message)));
    const { rcxc } = brickAtHand({ wrap });
    await rcxc(`download ${imageFile(300)} --slot 1`);
    await rcxc(`download ${imageFile(700)} --slot 3`);
    await rcxc("raw 52 dc 05");
    expect(sent).not.toContain(0x20);
    expect((await rcxc(`download ${imageFile(553)} --slot 2`)).stderr).toMatch(
      /needs 553 bytes, and 552 are free.*slot 1 \(324 bytes\), slot 3 \(724 bytes\), the datalog \(4500 bytes\).*clear --datalog/,
    );
  });

  test("lets a later run skip the undoing of limits, which a program from elsewhere still gets", async () => {
    const sent = [];
    const wrap = (transport) => withFaults(transport, (message) => void sent.push(opcodeOf(message)));
    const { rcxc, engine } = brickAtHand({ wrap });
    await rcxc(`download ${MOTOR}`);
    sent.length = 0;
    await rcxc("run");
    expect(sent).toEqual([0x15, 0x12, 0x63, 0x50, 0x71]);
    engine.bricks[0].store(programOf(Uint8Array.of(0x21, 0x81)).chunks);
    await rcxc("run");
    expect(sent.slice(-5)).toEqual([0xa3, 0x77, 0x67, 0xe0, 0x71]);
  });

  test("that is interrupted leaves nothing to start, and the next one works", async () => {
    const it = brickAtHand();
    const file = imageFile(1000);
    const { status, stderr } = await it.rcxc(`download ${file} --run`, { interruptWhen: () => it.engine.nowMs > 4000 });
    expect([status, storedCode(it.machine), isRunning(it)]).toEqual([1, undefined, false]);
    expect(stderr).toMatch(/Cancelled.*download again/);
    expect(it.engine.nowMs).toBeLessThan(8000);
    expect((await it.rcxc("run")).stderr).toMatch(/holds no program/);
    expect((await it.rcxc(`download ${file}`)).stderr).toMatch(/Downloading .* 100%/);
    expect(storedCode(it.machine)).toEqual(randomBytes(1000));
  });
});
