// The benchmark's programs, each in TypeScript and in NQC, and what they do on the virtual brick.
import { readFileSync } from "node:fs";
import { OPS } from "../../compiler/bytecode/opcodes.js";
import { packageFile } from "../../host/node/disk.js";
import { DEFAULT_FIRMWARE } from "../../host/sim/brick/firmware.js";
import { buildWithNqc } from "./nqc.js";
import { buildFile, usedBrick } from "./programs.js";
import { startOn } from "./start-on.js";

const fileOf = (name) => packageFile("test", "bench", "programs", name);
const PAIRS = readFileSync(fileOf("cases.jsonl"), "utf8").trim().split("\n").map(JSON.parse);

export const pairsFor = (target) =>
  PAIRS.filter(({ firmware }) => firmware?.includes(DEFAULT_FIRMWARE[target]) ?? true);
export const buildOurVersion = ({ name }, target) => buildFile(fileOf(`${name}.ts`), { target });
export const buildNqcVersion = ({ name }, target) => buildWithNqc(readFileSync(fileOf(`${name}.nqc`)), target);

function record(program, { raw, changes = [], runMs }) {
  const { brick } = usedBrick(program.target);
  const setInputs = (levels) => {
    for (const [input, level] of levels.entries()) brick.setInput(input, level);
  };
  setInputs(raw);
  const { memory } = startOn(brick, program.chunks);
  const events = [];
  brick.onEvent = (event, atMs) => events.push({ ...event, atMs });
  for (const change of changes) {
    brick.advanceTo(change.atMs);
    setInputs(change.raw);
    if (change.message) brick.answer([OPS.setMessage.code, change.message]);
  }
  brick.advanceTo(runMs);
  return { events, datalog: memory.loggedValues() };
}

export const meanOf = (numbers) => numbers.reduce((sum, it) => sum + it, 0) / numbers.length;

/**
 * `behaviour` is what both versions must share. `finish` is the time from the start to the first sound. `reaction` is
 * the mean time from an input change to the last output change that follows it, and `response` that from a change
 * marked `isTimed` to the first output change, sound or message.
 */
export function observe(program, pair) {
  const { changes = [], runMs } = pair;
  const { events, datalog } = record(program, pair);
  const ends = [...changes.map(({ atMs }) => atMs), runMs];
  const outputs = events.filter(({ kind }) => kind === "output");
  const lastBefore = (endMs, output) =>
    outputs.findLast((event) => event.atMs < endMs && (output ?? event.output) === event.output);
  const sounds = events.filter(({ kind }) => kind === "sound" || kind === "tone");
  const reactions = changes.map(({ atMs }, index) => lastBefore(ends[index + 1])?.atMs - atMs).filter((ms) => ms >= 0);
  const timed = changes.filter(({ isTimed }) => isTimed);
  return {
    behaviour: {
      outputs: ends.map((endMs) => [..."ABC"].map((output) => lastBefore(endMs, output)?.state)),
      sounds: sounds.map((sound) => ({ ...sound, atMs: undefined })),
      messages: events.flatMap(({ message }) => message ?? []),
      datalog,
    },
    finish: sounds[0]?.atMs,
    reaction: meanOf(reactions),
    response: meanOf(timed.map(({ atMs }) => events.find((event) => event.atMs >= atMs)?.atMs - atMs)),
  };
}
