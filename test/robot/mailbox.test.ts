import { describe, expect, test } from "vitest";
import { kitWorld } from "../support/kit.js";
import { TARGETS } from "../support/programs.js";

const NUMBERS = [0, -1, 32767, -32768, 4369, 4369, 255, -12345];
/** It logs what it receives, and keeps a bit for each of its own numbers that was acknowledged. */
const talker = (numbers, options = "") => `
  export const acknowledged = shared(0);
  const log = datalog(50);
  const box = mailbox(${options});
  task(() => { while (true) log.add(box.receive()); }).start();
  const numbers: number[] = ${JSON.stringify(numbers)};
  let bit = 1;
  for (let i = 0; i < numbers.length; i++) {
    if (box.send(numbers[i])) acknowledged.set(acknowledged.get() | bit);
    bit = (bit * 2) & 0x7fff;
  }`;
const LISTENER = "const log = datalog(50); const box = mailbox(); while (true) log.add(box.receive());";
/** It spoils or replaces messages with ones from other channels. */
const jammer = (tensOfMs) => `while (true) { sleep(random(${tensOfMs}) * 10); sendMessage(37 + random(218)); }`;

describe.each(TARGETS)("on %s", (target) => {
  test("numbers cross both ways at once, through noise, each exactly once and in order", async () => {
    const backwards = NUMBERS.toReversed();
    const run = await kitWorld(target, [talker(NUMBERS), talker(backwards), jammer(80)]);
    for (const seed of [1, 2, 3]) {
      const [first, second] = run({ seed, seconds: 60 });
      expect([first.datalog, second.datalog]).toEqual([backwards, NUMBERS]);
      expect([first.shared.acknowledged, second.shared.acknowledged]).toEqual([255, 255]);
    }
  });

  test("when sends fail, what is acknowledged has arrived, and nothing arrives twice or wrongly", async () => {
    const numbers = Array.from({ length: 14 }, (_, i) => -30001 + 4567 * i);
    const run = await kitWorld(target, [talker(numbers, "{ tries: 2 }"), LISTENER, jammer(60)]);
    const counts = { acknowledged: 0, lost: 0, unacknowledged: 0 };
    for (let seed = 1; seed <= 12; seed++) {
      const [{ shared }, { datalog }] = run({ seed, seconds: 45 });
      const acknowledged = numbers.filter((_, i) => shared.acknowledged & (1 << i));
      expect(datalog).toEqual(numbers.filter((number) => datalog.includes(number)));
      expect(datalog).toEqual(expect.arrayContaining(acknowledged));
      counts.acknowledged += acknowledged.length;
      counts.unacknowledged += datalog.length - acknowledged.length;
      counts.lost += numbers.length - datalog.length;
    }
    expect(Math.min(...Object.values(counts))).toBeGreaterThan(0);
  });

  test("a send that is cut short at any moment spoils no later one", async () => {
    const sender = `
      const box = mailbox();
      const doomed = task(() => { box.send(0x1234); });
      for (let i = 0; i < 20; i++) { doomed.start(); sleep(i * 50 + random(4) * 10); doomed.stop(); box.send(-100 - i); }`;
    const { datalog } = (await kitWorld(target, [sender, LISTENER]))({ seconds: 70 })[1];
    expect(datalog.filter((number) => number !== 0x1234)).toEqual(Array.from({ length: 20 }, (_, i) => -100 - i));
  });

  test("two pairs on different channels do not mix", async () => {
    const pair = (channel, numbers) => [
      talker(numbers, `{ channel: ${channel} }`),
      talker([7], `{ channel: ${channel} }`),
    ];
    const robots = (await kitWorld(target, [...pair(1, [100, -200]), ...pair(7, [300, -400])]))({ seconds: 60 });
    expect(robots.map(({ datalog }) => datalog)).toEqual([[7], [100, -200], [7], [300, -400]]);
  });

  test("send gives false for a number out of range, and for a full mailbox, whose number is kept", async () => {
    const sender = `const log = datalog(3); const box = mailbox({ tries: 3 });
      for (const number of [70000, 5, 6]) log.add(box.send(number) ? 1 : 0);`;
    const late = `const log = datalog(3); const box = mailbox(); sleep(8000);
      log.add(box.hasMail() ? 1 : 0); log.add(box.receive()); log.add(box.hasMail() ? 1 : 0);`;
    const robots = (await kitWorld(target, [sender, late]))();
    expect(robots.map(({ datalog }) => datalog)).toEqual([
      [0, 1, 0],
      [1, 5, 0],
    ]);
  });

  test("with nobody there, send gives up after about 15 seconds", async () => {
    const source = "const log = datalog(1); const clock = timer(); if (!mailbox().send(1)) log.add(clock.tenths());";
    const [tenths] = (await kitWorld(target, [source]))({ seconds: 30 })[0].datalog;
    expect(tenths).toBeGreaterThan(100);
    expect(tenths).toBeLessThan(220);
  });
});
