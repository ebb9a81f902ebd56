// The networks that learn the wanderer's rule, and each wanderer's walks through a furnished room.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../../common/random.js";
import { sizeOfProgram } from "../../compiler/bytecode/program.js";
import { errorsOf, ruleTable } from "../../host/lab/learning/table.js";
import { networkFrom } from "../../host/lab/learning/weights-file.js";
import { packageFile } from "../../host/node/disk.js";
import { REACH, wheelSpeeds } from "../../robot/avoid-rule.js";
import { timeDecisions } from "../support/decision-time.js";
import { folderWith } from "../support/files.js";
import { buildFile, TARGETS } from "../support/programs.js";
import { loadRoom, refurnished, walk } from "../support/walks.js";
import { note, report } from "./report.js";

/** For a quick look, AVOID_SHARE=0.1 runs a tenth of the seeds. */
const SHARE = Number(process.env.AVOID_SHARE ?? 1);
const PUBLISHED_ERROR = 0.0256;
const STUCK_SECONDS = 60;

const seeds = (count) => Array.from({ length: Math.ceil(count * SHARE) }, (_, index) => index + 1);
const textOf = (path) => readFileSync(path, "utf8");
const described = ({ meanRms, worst }) => `mean RMS error ${meanRms.toFixed(4)}, worst ${worst.toFixed(4)}`;

function train(flags) {
  const output = join(folderWith(), "weights.json");
  const args = [packageFile("bin", "rcxc.js"), "train", ...flags.split(" "), "-o", output, "--json"];
  return { ...JSON.parse(spawnSync(process.execPath, args, { encoding: "utf8" }).stdout), text: textOf(output) };
}

/** Trains by the command in a program's comment, and compares with the weights that it imports. */
function reproduce(folder, program, sensors) {
  const [, flags, name] = /rcxc train (.*) -o (\S+)/.exec(textOf(packageFile(folder, program)));
  const result = train(flags);
  report(result.text === textOf(packageFile(folder, name)), `rcxc train ${flags} makes ${folder}/${name}`);
  note(`${result.layers.join("-")}, on its ${result.patterns} patterns: ${described(result.errors)}`);
  const random = seededRandom(1);
  const patterns = Array.from({ length: 10_000 }, () => {
    const readings = Array.from({ length: sensors }, () => Math.round(REACH * random()));
    return { readings, results: wheelSpeeds(readings) };
  });
  const unseen = errorsOf({ ...ruleTable(sensors, 2), patterns }, networkFrom(JSON.parse(result.text)));
  note(`on ${patterns.length} random readings: ${described(unseen)}`);
  if (result.quantisation) note(`against the unquantised network: ${described(result.quantisation)}`);
  note(`with nothing in view: ${result.nothingInView.map((speed) => speed.toFixed(3)).join(" and ")}`);
}

reproduce("worlds", "avoid-five-neural.ts", 5);
const references = seeds(10).map((seed) => train(`--rule 5 --seed ${seed}`));
const errors = references.map((it) => it.errors.meanRms);
report(
  Math.max(...errors) < PUBLISHED_ERROR,
  `${errors.length} seeds give ${Math.min(...errors).toFixed(4)} to ${Math.max(...errors).toFixed(4)} (goal: under ${PUBLISHED_ERROR})`,
);
const drift = Math.max(...references.map(({ nothingInView: [left, right] }) => Math.abs(left - right)));
report(drift < 0.01, `with nothing in view, their wheels differ by at most ${drift.toFixed(4)}% of the top speed`);
reproduce("robot", "avoid-neural.ts", 3);

const onBricks = ["avoid", "avoid-neural"].flatMap((name) => TARGETS.map((target) => [name, target]));
for (const [name, target] of onBricks) {
  const program = buildFile(packageFile("robot", `${name}.ts`), { target });
  const { leastMs, mostMs } = timeDecisions(program, 1000);
  note(
    `${name} ${target}: ${sizeOfProgram(program)} bytes, ${leastMs.toFixed(0)} to ${mostMs.toFixed(0)} ms a decision`,
  );
}

for (const [name, target] of [...onBricks, ["avoid-five"], ["avoid-five-neural"]]) {
  const loaded = await loadRoom(name, target);
  const walks = seeds(100).map((seed) => walk(loaded, seed));
  const all = (key) => walks.map((it) => it[key]);
  const spread = (key) =>
    `${(all(key).reduce((sum, value) => sum + value) / walks.length).toFixed(1)} (least ${Math.min(...all(key)).toFixed(1)})`;
  const failed = walks.filter((it) => it.collisions > 0 || it.lingered >= STUCK_SECONDS || it.warnings.length > 0);
  const clean = walks.filter(({ collisions }) => collisions === 0).length;
  report(
    failed.length <= 0.05 * walks.length,
    `${name} ${target ?? "on the host"}: ${clean} of ${walks.length} walks with no collision, ${walks.length - failed.length} also never stuck (goal: 95%)`,
  );
  note(`${spread("metres")} m, over ${spread("squareMetres")} m2; lingered at most ${Math.max(...all("lingered"))} s`);
  if (failed.length > 0) note(`see the seeds ${failed.map(({ seed }) => seed).join(", ")}`);
  const elsewhere = seeds(100).map((seed) => walk(refurnished(loaded, seed), seed));
  const unharmed = elsewhere.filter(({ collisions }) => collisions === 0);
  const stuck = unharmed.filter(({ lingered }) => lingered >= STUCK_SECONDS);
  note(
    `in random rooms: ${unharmed.length} of ${elsewhere.length} with no collision, of which ${stuck.length} got stuck`,
  );
}
