import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../../../../compiler/index.js";
import { packageFile } from "../../../../host/node/disk.js";
import { withPivot } from "../../../../robot/avoid-pivot.js";
import { wheelSpeeds } from "../../../../robot/avoid-rule.js";
import { folderWith } from "../../../support/files.js";
import { expectSameAsJs } from "../../../support/oracle.js";
import { TARGETS } from "../../../support/programs.js";
import { loadRoom, walk } from "../../../support/walks.js";

test.each([3, 5])(
  "with %i sensors, the rule slows, turns away from the nearer side and heeds the middle most",
  (count) => {
    const seeing = (sensor) => wheelSpeeds(Array.from({ length: count }, (_, index) => (index === sensor ? 150 : 300)));
    const pace = (sensor) => seeing(sensor)[0] + seeing(sensor)[1];
    expect(seeing(undefined)).toEqual([100, 100]);
    for (let sensor = 0; sensor < count >> 1; sensor++) {
      const [left, right] = seeing(sensor);
      expect(left).toBeGreaterThan(right);
      expect(seeing(count - 1 - sensor)).toEqual([right, left]);
      expect(pace(sensor + 1)).toBeLessThan(pace(sensor));
    }
  },
);

test("a stalled wanderer keeps turning one way until it can go on", () => {
  const asked = [
    [50, 40],
    [-30, 10],
    [40, -40],
    [70, 50],
    [90, 80],
    [10, 10],
    [100, 100],
  ];
  expect(asked.map(withPivot)).toEqual([
    [50, 40],
    [-60, 60],
    [-60, 60],
    [-60, 60],
    [90, 80],
    [60, -60],
    [100, 100],
  ]);
});

test("the rule and the quantised network give on the brick what they give in Node", () => {
  const names = ["avoid-rule.ts", "avoid-network.ts", "avoid-weights.json"];
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(packageFile("robot", name), "utf8")]));
  const source = `import { wheelSpeeds } from "./avoid-rule.js"; import { evaluate } from "./avoid-network.js";
    import network from "./avoid-weights.json";
    const eyes = [rangeSensor(1), rangeSensor(2), rangeSensor(3)];
    for (let i = 0; i < 12; i++) {
      const distances = eyes.map((eye) => eye.millimetres());
      for (const speed of [...wheelSpeeds(distances), ...evaluate(network, distances)]) log(speed);
    }`;
  expectSameAsJs(
    source,
    TARGETS.map((target) => ({ target })),
    { files, scripts: [[1], [2]] },
  );
});

test.each(["avoid", "avoid-neural", "avoid-five", "avoid-five-neural"])("%s roams its room unharmed", async (name) => {
  const { collisions, warnings, metres } = walk(await loadRoom(name), 1, 30);
  expect({ collisions, warnings }).toEqual({ collisions: 0, warnings: [] });
  expect(metres).toBeGreaterThan(2);
});

test.each([2, 4])("a network of three inputs does not compile with %i readings", (count) => {
  const [evaluator, weights] = ["avoid-network.ts", "avoid-weights.json"];
  const folder = folderWith({
    ...Object.fromEntries([evaluator, weights].map((name) => [name, readFileSync(packageFile("robot", name))])),
    "a.ts": `import { display, random } from "rcxc/robot"; import { evaluate } from "./avoid-network.js";
      import network from "./avoid-weights.json" with { type: "json" };
      display(evaluate(network, [${Array(count).fill("random(300)")}])[0]);`,
  });
  expect(compile(join(folder, "a.ts")).diagnostics).toMatchObject([{ message: expect.stringMatching(/out of range/) }]);
});
