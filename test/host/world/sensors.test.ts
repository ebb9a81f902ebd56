import { expect, test } from "vitest";
import { rangesOf } from "../../../host/dashboard/ranges.js";
import { Solid, Solids } from "../../../host/geometry/solids.js";
import { parseLot } from "../../../host/world/lot.js";
import { KINDS, kindOf } from "../../../host/world/sensors/kinds.js";
import { DEFAULT_RANGE_MAPPING } from "../../../robot/range-mapping.js";

const POSE = { x: 0, y: 0, angle: 0 };
const robotWith = (...sensors) => parseLot({ robots: [{ sensors }] }).robots[0];

/** A scene with no simulator behind it: half tape, and a post 100 mm ahead of the reference body. */
const sceneWith = (random) => ({
  floor: { tapeUnder: () => 0.5 },
  lighting: { darkeningAt: () => 10 },
  solids: new Solids([], [{ x: 196, y: 0, radius: 10 }]),
  self: new Solid("robot", { ...POSE, radius: 1 }),
  rolled: { left: 21, right: 0 },
  random,
});

test.each([
  [{ kind: "light" }, "lights", 780, 780],
  [{ kind: "touch" }, "touches", false, 1023],
  [{ kind: "touch", at: [190, 0] }, "touches", true, 50],
  [{ kind: "rotation", wheel: "left" }, "rotations", 2, 1010],
  [{ kind: "range" }, "ranges", 100, 400],
])("%j adds to %s the value %j, and gives a brick %i", (keys, list, value, raw) => {
  const [sensor] = robotWith({ ...keys, input: 1 }).sensors;
  const kind = kindOf(sensor);
  const scene = sceneWith(() => 0.5);
  expect([kind.list, kind.measure(sensor, scene, POSE), kind.rawOf(value, sensor)]).toEqual([list, value, raw]);
});

test("no two kinds share a name", () => {
  expect(new Set(KINDS.map(({ name }) => name)).size).toBe(KINDS.length);
});

test("a beam ends at what it hits, and drawing it draws no random number", () => {
  const scene = sceneWith(() => expect.unreachable());
  const { sensors } = robotWith({ kind: "light", input: 1 }, { kind: "range", input: 2 });
  const beams = sensors.flatMap((sensor) => kindOf(sensor).beamOf?.(sensor, scene, POSE) ?? []);
  expect(beams).toEqual([{ from: { x: 86, y: 0 }, to: { x: 186, y: 0 }, hits: true }]);
});

test("only an input whose kind has a mapping is plotted in millimetres", () => {
  const robot = robotWith({ kind: "light", input: 1 }, { kind: "range", input: 3 });
  expect(rangesOf(robot)).toEqual([null, null, DEFAULT_RANGE_MAPPING]);
});
