import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../host/node/disk.js";
import { folderWith } from "../support/files.js";
import { brickAtHand } from "../support/on-brick.js";

const { rcxc } = brickAtHand();
const textOf = (path) => readFileSync(path, "utf8");

test("the command in avoid-neural.ts makes the weights that it imports", async () => {
  const [, line] = /rcxc (train .*) -o /.exec(textOf(packageFile("robot", "avoid-neural.ts")));
  const output = join(folderWith(), "w.json");
  const { json, stderr } = await rcxc([...line.split(" "), "-o", output, "--json"]);
  expect(textOf(output)).toBe(textOf(packageFile("robot", "avoid-weights.json")));
  expect(json.nothingInView).toEqual([100, 100]);
  expect(json.quantisation.meanRms).toBeLessThan(0.01);
  expect(stderr).toContain("100%");
});

test("the rule's table, once saved, trains the same network", async () => {
  const [table, first, second] = ["t.csv", "a.json", "b.json"].map((name) => join(folderWith(), name));
  await rcxc(["train", "--rule", "3", "--epochs", "5", "--save-table", table, "-o", first]);
  const { stdout } = await rcxc(["train", table, "--epochs", "5", "-o", second]);
  expect(stdout).toMatch(/3-25-2 network.*\n125 patterns/);
  expect(textOf(second)).toBe(textOf(first));
  expect((await rcxc(["train", table, "-o", table])).stderr).toMatch(/is an input of this command/);
});

test.each([
  ["train", /either a CSV file or a rule/],
  ["train t.csv --rule 3", /either a CSV file or a rule/],
  ["train missing.csv", /no such file/],
  ["train --rule 5 --levels 12", /248832 rows/],
  ["train --rule 5 --epochs 9999999", /too long/],
  ["train --rule 3 -o no/such.json", /no such folder/],
  ["train --rule 3 --rate 0", /above 0/],
  ["train --rule 3 -o avoid.ts", /source code/],
])("%s is refused", async (line, message) => {
  expect(await rcxc(line)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
});
