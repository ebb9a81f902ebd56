import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../../common/random.js";
import { predict } from "../../../../host/lab/learning/network.js";
import { quantise } from "../../../../host/lab/learning/quantise.js";
import { errorsOf, relabelled, ruleTable, tableOf } from "../../../../host/lab/learning/table.js";
import { Trainer } from "../../../../host/lab/learning/trainer.js";
import { networkFrom, weightsText } from "../../../../host/lab/learning/weights-file.js";
import { packageFile } from "../../../../host/node/disk.js";
import { evaluate } from "../../../../robot/avoid-network.js";

function trained(table, hidden, epochs, seed = 1) {
  const trainer = new Trainer(table, hidden, 0.5, seededRandom(seed));
  for (let epoch = 0; epoch < epochs; epoch++) trainer.runEpoch();
  return trainer.finish();
}
const tableFrom = (rows) =>
  tableOf(
    ["a", "b"],
    ["out"],
    rows.map(([a, b, out]) => ({ readings: [a, b], results: [out] })),
  );
const XOR = tableFrom([
  [0, 0, 0],
  [0, 1, 10],
  [1, 0, 10],
  [1, 1, 0],
]);

test("errors are the mean over patterns of the RMS over outputs, as shares of their ranges", () => {
  const table = tableOf(
    ["a"],
    ["left", "right"],
    [
      { readings: [0], results: [0, 0] },
      { readings: [1], results: [10, 100] },
    ],
  );
  const { meanRms, worst } = errorsOf(table, ([a]) => (a === 0 ? [1, 70] : [10, 100]));
  expect(meanRms).toBeCloseTo(0.25);
  expect(worst).toBeCloseTo(0.7);
});

test.each([[[4]], [[4, 3]]])("the hidden layers %j learn what no single neuron can", (hidden) => {
  const network = trained(XOR, hidden, 5000);
  expect(errorsOf(XOR, (readings) => predict(network, readings)).worst).toBeLessThan(0.02);
});

test("the seed decides the weights", () => {
  expect(trained(XOR, [3], 9, 5)).toEqual(trained(XOR, [3], 9, 5));
  expect(trained(XOR, [3], 9, 5)).not.toEqual(trained(XOR, [3], 9, 6));
});

test("even a barely trained network goes straight with nothing in view", () => {
  const rows = ruleTable(3, 5).patterns.map(({ readings, results }) => ({
    readings,
    // Short of the top speed, where the end of the range would hide a miss.
    results: readings.every((distance) => distance === 300) ? [80, 80] : results,
  }));
  const network = trained(tableOf(["a", "b", "c"], ["left", "right"], rows), [6], 10);
  for (const speed of predict(network, [300, 300, 300])) expect(speed).toBeCloseTo(80, 1);
});

test("the packaged 5-25-2 network beats the published error on the reference table", () => {
  const table = ruleTable(5, 5);
  const decide = networkFrom(JSON.parse(readFileSync(packageFile("worlds", "avoid-five-weights.json"), "utf8")));
  expect(new Set(table.patterns.map(({ readings }) => `${readings}`)).size).toBe(3125);
  expect(errorsOf(table, decide).meanRms).toBeLessThan(0.0256);
});

describe("quantising", () => {
  test("keeps close to the network, between the table's rows and beyond them", () => {
    const rows = ruleTable(3, 7).patterns.map(({ readings: [a, b], results: [out] }) => [
      9 * a - 700,
      b / 30,
      40 * out,
    ]);
    const table = tableFrom(rows);
    const network = trained(table, [5, 3], 40);
    const probes = tableFrom(Array.from({ length: 400 }, (_, i) => [11 * i - 1500, i % 13, 0]));
    const exact = relabelled({ ...table, patterns: probes.patterns }, (readings) => predict(network, readings));
    const quantised = quantise(network);
    const { meanRms, worst } = errorsOf(exact, (readings) => evaluate(quantised, readings));
    expect(meanRms).toBeLessThan(0.015);
    expect(worst).toBeLessThan(0.05);
  });

  test("brings back no drift where the results are counted in steps of more than 1", () => {
    const patterns = [
      { readings: [300, 300], results: [1000, 1000] },
      { readings: [0, 300], results: [1000, -700] },
      { readings: [300, 0], results: [-1000, 1000] },
      { readings: [0, 0], results: [-700, -700] },
    ];
    const network = trained(tableOf(["l", "r"], ["left", "right"], patterns), [25], 3000);
    expect(evaluate(quantise(network), [300, 300])).toEqual([1000, 1000]);
  });

  test.each([1, 10, 300])("leaves no sum that can overflow, with weights %i times as large", (times) => {
    const network = trained(ruleTable(3, 5), [6], 20);
    const grown = ({ bias, weights }) => ({ bias: bias * times, weights: weights.map((weight) => weight * times) });
    const { inputs, layers } = quantise({ ...network, layers: network.layers.map((layer) => layer.map(grown)) });
    let most = inputs.map(({ min, max, step }) => Math.floor((max - min) / step));
    for (const layer of layers) {
      for (const { bias, weights } of layer) {
        const terms = [bias, ...weights.map((weight, index) => weight * most[index])];
        for (const sign of [1, -1])
          expect(terms.reduce((sum, term) => sum + Math.max(0, sign * term), 0)).toBeLessThanOrEqual(32767);
      }
      most = layer.map(({ sigmoid }) => {
        const ends = sigmoid.flatMap(({ from, divisor, offset }, index) =>
          divisor === 0 ? offset : [from, sigmoid[index + 1].from - 1].map((sum) => Math.trunc(sum / divisor) + offset),
        );
        expect(Math.min(...ends)).toBe(0);
        return Math.max(...ends);
      });
    }
  });

  test.each([
    [
      [
        [0, 0, 0],
        [9, 9, 1],
      ],
      /"out" runs from 0 to 1.*smaller unit/,
    ],
    [
      [
        [0, 0, 0],
        [0.3, 9, 9],
      ],
      /"a" runs from 0 to 0.3.*smaller unit/,
    ],
    [
      [
        [0, 0, 0],
        [9, 40000, 9],
      ],
      /"b".*larger unit/,
    ],
  ])("refuses units that the brick cannot count in: %j", (rows, message) => {
    expect(() => quantise(trained(tableFrom(rows), [2], 1))).toThrow(message);
  });
});

test("saved weights give the same results, and others are refused", () => {
  const network = trained(XOR, [2], 9);
  const saved = JSON.parse(weightsText({ quantised: false, ...network }));
  expect(networkFrom(saved)([0.2, 1])).toEqual(predict(network, [0.2, 1]));
  expect(() => networkFrom(saved)([1])).toThrow(/takes 2 readings, not 1/);
  expect(() => networkFrom([])).toThrow(/no version/);
  expect(() => networkFrom({ ...saved, version: 2 })).toThrow(/of version 2/);
  expect(() => networkFrom({ ...saved, inputs: 3 })).toThrow(/inputs is missing or wrong/);
  expect(() => networkFrom({ ...saved, layers: saved.layers.slice(0, 1) })).toThrow(/sizes/);
});
