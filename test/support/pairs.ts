// The benchmark's programs, each in TypeScript and in NQC, and what they do on the virtual brick.
import { readFileSync } from "node:fs";
import { packageFile } from "../../host/node/disk.js";
import { DEFAULT_FIRMWARE } from "../../host/sim/brick/firmware.js";
import { buildWithNqc } from "./nqc.js";
import { buildFile, run } from "./programs.js";

const fileOf = (name) => packageFile("test", "bench", "programs", name);
const PAIRS = readFileSync(fileOf("cases.jsonl"), "utf8").trim().split("\n").map(JSON.parse);

export const pairsFor = (target) =>
  PAIRS.filter(({ firmware }) => firmware?.includes(DEFAULT_FIRMWARE[target]) ?? true);
export const buildOurVersion = ({ name }, target) => buildFile(fileOf(`${name}.ts`), { target });
export const buildNqcVersion = ({ name }, target) => buildWithNqc(readFileSync(fileOf(`${name}.nqc`)), target);

/**
 * `behaviour` is what both versions must share. `finish` is the time from the start to the first sound, and `reaction`
 * the mean time from an input change to the last output change that follows it.
 */
export function observe(program, { raw, changes = [], runMs }) {
  const inputChanges = changes.flatMap(({ atMs, raw }) => raw.map((raw, index) => ({ atMs, input: index + 1, raw })));
  const { eventsOf, events, datalog } = run(program, { raw, changes: inputChanges, ms: runMs });
  const ends = [...changes.map(({ atMs }) => atMs), runMs];
  const lastBefore = (endMs, output) =>
    eventsOf("output").findLast((event) => event.atMs < endMs && (output ?? event.output) === event.output);
  const sounds = events.filter(({ kind }) => kind === "sound" || kind === "tone");
  const reactions = changes.map(({ atMs }, index) => lastBefore(ends[index + 1])?.atMs - atMs).filter((ms) => ms >= 0);
  return {
    behaviour: {
      outputs: ends.map((endMs) => [..."ABC"].map((output) => lastBefore(endMs, output)?.state)),
      sounds: sounds.map((sound) => ({ ...sound, atMs: undefined })),
      datalog,
    },
    finish: sounds[0]?.atMs,
    reaction: reactions.reduce((sum, ms) => sum + ms, 0) / reactions.length,
  };
}
