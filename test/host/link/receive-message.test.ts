import { expect, test } from "vitest";
import { compile } from "../../../compiler/index.js";
import { simulate } from "../../../host/index.js";
import { Mailbox } from "../../../host/link/mailbox.js";
import { frame } from "../../../host/protocol/frame.js";
import { sourceFile } from "../../support/programs.js";

const ANSWERS = sourceFile(`while (true) {
  waitUntil(() => message() !== 0); const got = message(); clearMessage(); if (got < 100) sendMessage(got); }`);
const COUNTS = sourceFile("sleep(1000); for (let i = 1; i <= 40; i++) { sendMessage(i); sleep(i < 4 ? 7000 : 130); }");
const [answers, counts] = [ANSWERS, COUNTS].map((file) => compile(file).program);

async function running(program, faults = []) {
  const simulation = simulate({ faults });
  const brick = await simulation.connect();
  await brick.download(program);
  await brick.start();
  return { simulation, brick };
}

test("every message comes, in order, through a tower that falls asleep", async () => {
  const { brick } = await running(counts, ["sleep"]);
  for (let expected = 1; expected <= 40; expected++)
    expect(await brick.receiveMessage({ timeoutMs: 8000 })).toBe(expected);
  const startMs = brick.now();
  expect(await brick.receiveMessage({ timeoutMs: 5000 })).toBeUndefined();
  expect(brick.now() - startMs).toBe(5000);
  expect((await brick.info()).slot).toBe(1);
});

test("messages that came before other requests are kept", async () => {
  const { brick, simulation } = await running(counts);
  simulation.advance(9000);
  await brick.info();
  const take = () => brick.receiveMessage({ timeoutMs: 0 });
  expect([await take(), await take(), await take()]).toEqual([1, 2, undefined]);
});

test.each(["sleep", "no-echo", "damaged-echo", "clipped-header", "split"])(
  "with %s, an answer with the same number is heard once, and the echo never",
  async (fault) => {
    const { brick } = await running(answers, [fault]);
    for (const message of [7, 200, 7, 99, 255]) {
      await brick.sendMessage(message);
      expect(await brick.receiveMessage({ timeoutMs: 300 })).toBe(message < 100 ? message : undefined);
    }
  },
);

test("a wait lets other requests through, and ends with its signal or the connection", async () => {
  const { brick } = await running(answers);
  expect((await Promise.all([brick.receiveMessage(), brick.sendMessage(5)]))[0]).toBe(5);
  const controller = new AbortController();
  const cancelled = brick.receiveMessage({ signal: controller.signal });
  controller.abort("why");
  await expect(cancelled).rejects.toBe("why");
  await expect(brick.receiveMessage({ timeoutMs: Number.NaN })).rejects.toThrow("cannot be NaN");
  await expect(Promise.all([brick.receiveMessage(), brick.close()])).rejects.toThrow("has closed");
});

test("data that spells a message is none, but one right behind a reply is", async () => {
  const spelt = [0xaa, 0xff, 0xf7, 3, 0xfa];
  const sent = frame([0x45, ...spelt]);
  const incoming = [...sent, ...frame([0xba, ...spelt]), ...frame([0xf7, 9]).slice(1)];
  const mailbox = new Mailbox(() => "present");
  const read = async () => Uint8Array.of(incoming.shift());
  const tapped = mailbox.tap({ kind: "serial", now: () => 0, write: async () => undefined, read });
  await tapped.write(sent);
  while (incoming.length > 0) await tapped.read(0);
  expect(mailbox.messages).toEqual([9]);
});
