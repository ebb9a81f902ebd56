// What LEGO's firmware did with these programs and requests, on an emulated processor.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { describeDrive } from "../../../host/sim/brick/outputs.js";
import { VirtualBrick } from "../../../host/sim/brick/virtual-brick.js";
import { startOn } from "../../support/start-on.js";

const recordings = (name) =>
  readFileSync(new URL(`../../vectors/${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const chunks = (kind, byNumber) =>
  Object.entries(byNumber).map(([number, hex]) => ({ kind, number: Number(number), code: Buffer.from(hex, "hex") }));

function replay(firmware, { raw, changes = [], subs, tasks, runMs }) {
  const brick = new VirtualBrick(firmware);
  const setInputs = (levels = []) => {
    for (const [input, level] of levels.entries()) brick.setInput(input, level);
  };
  const [sounds, messages] = [[], []];
  brick.onEvent = (event) => {
    if (event.kind === "sound") sounds.push(`sound ${event.sound}`);
    if (event.kind === "tone") sounds.push(`tone ${event.hz} ${event.ms / 10}`);
    if (event.kind === "message") messages.push(event.message);
  };
  setInputs(raw);
  const machine = startOn(brick, [...chunks("sub", subs), ...chunks("task", tasks)]);
  for (const change of changes) {
    brick.advanceTo(change.atMs);
    setInputs(change.raw);
    if (change.message !== undefined) brick.answer([0xf7, change.message]);
  }
  brick.advanceTo(runMs);
  const outputs = machine.drives.map(describeDrive);
  return { variables: [...machine.variables], outputs, datalog: machine.memory.loggedValues(), sounds, messages };
}

describe.each(["0309", "0328"])("firmware %s", (firmware) => {
  test.each(recordings(`programs-${firmware}`))("program: $name", (recording) => {
    expect(replay(firmware, recording)).toEqual(recording.expect);
  });

  test.each(recordings(`requests-${firmware}`))("requests: $name", ({ steps }) => {
    const brick = new VirtualBrick(firmware);
    const replies = steps.map(([request], index) => {
      brick.advanceTo(index * 100);
      const reply = brick.answer([...Buffer.from(request, "hex")]);
      return [request, reply ? Buffer.from(reply).toString("hex") : null];
    });
    expect(replies).toEqual(steps);
  });
});

test("firmware 0332 differs from 0328 in one recorded program", () => {
  const differing = recordings("programs-0328").filter(
    (recording) => JSON.stringify(replay("0332", recording)) !== JSON.stringify(replay("0328", recording)),
  );
  expect(differing.map(({ name }) => name)).toEqual(["global off and float act at once"]);
  expect(replay("0332", differing[0]).outputs).toEqual(["coast", "coast", "forward 7"]);
});
