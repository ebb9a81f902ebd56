import { expect, test } from "vitest";
import { seededRandom } from "../../../common/random.js";
import { FrameClassifier } from "../../../host/vision/frame-classifier.js";
import { parseLot } from "../../../host/world/lot.js";
import { FLAT_CORNERS, flatFrame, judged, recoloured } from "../../support/frames.js";
import { studio } from "../../support/photos.js";

const blockedBy = (cars) => ({ blocked: cars.map(({ road }) => road) });
const judgeOf = (world, reference) => new FrameClassifier(parseLot(world).cameras[0], 500, reference);
const blockedIn = ({ verdicts }) => verdicts.map(({ state }) => state[0]).join("");
const set = studio(1);
const EMPTY = set.photograph();

test.each([
  { right: 0.03, down: 0.03, degrees: 2, zoom: 1.02 },
  { right: -0.03, down: 0.03, degrees: -2, zoom: 0.98 },
  { down: -0.03 },
  { degrees: -2 },
])("the nudge %j is followed, of the frame or of the reference", (nudge) => {
  const things = set.someCars();
  const frame = set.photograph({ nudge, things });
  for (const reference of [undefined, EMPTY]) expect(judged(set.world, frame, reference)).toEqual(blockedBy(things));
  expect(judged(set.world, EMPTY, set.photograph({ nudge }))).toEqual({});
});

test.each([2, 3, 4, 5])("hard shadows block no road and hide no car, with seed %i", (seed) => {
  const { world, photograph, someCars, someShadow, someNudge } = studio(seed);
  const things = someCars();
  const frame = photograph({ things, nudge: someNudge(), shadows: [someShadow(), someShadow(), someShadow()] });
  for (const reference of [undefined, photograph()]) expect(judged(world, frame, reference)).toEqual(blockedBy(things));
});

test("one judge follows the camera there and back, and is not misled by what it saw before", () => {
  const judge = judgeOf(set.world);
  const car = { x: 400, y: 0, east: 60, north: 60, level: 210 };
  const frames = [{ things: [car] }, { nudge: { right: 0.02 } }, { nudge: { right: 0.2 } }, { things: [car] }];
  expect([...frames.map(set.photograph), EMPTY].map((frame) => blockedIn(judge.classify(frame)))).toEqual([
    "b".padEnd(17, "f"),
    "f".repeat(17),
    "u".repeat(17),
    "b".padEnd(17, "f"),
    "f".repeat(17),
  ]);
});

test.each([
  [100, 0],
  [-100, 0],
  [0, 100],
  [108, -95],
  [50, 0],
])("a camera that has moved by %i, %i pixels, with lines 100 apart, says that it is lost", (right, down) => {
  // The picture is cut to the lot, since the tape of a flat frame runs on for ever.
  const flat = flatFrame();
  const frame = recoloured(flat, (_, at) => {
    const x = (at % 400) - right;
    const y = Math.floor(at / 400) - down;
    return x >= 30 && x < 370 && y >= 30 && y < 270 ? flat.pixels[400 * y + x] : 200;
  });
  for (const reference of [undefined, flat]) {
    const judgement = judgeOf({ cameras: [{ source: "a.png", corners: FLAT_CORNERS }] }, reference).classify(frame);
    expect(blockedIn(judgement)).toBe("u".repeat(17));
    expect(judgement.fault).toMatchObject({ state: "lost", reason: expect.stringMatching(/corners do not fit/) });
  }
});

test("corners in the wrong order, or for another grid, fit nothing", () => {
  const [camera] = set.world.cameras;
  const turned = { cameras: [{ ...camera, corners: [1, 2, 3, 0].map((index) => camera.corners[index]) }] };
  for (const world of [turned, { ...set.world, grid: { columns: 3, rows: 3 } }])
    for (const reference of [undefined, EMPTY])
      expect(Object.keys(judged(world, EMPTY, reference))).toEqual(["unknown"]);
});

test.each([3, 7, 30])("a picture of blotches %i pixels across is of no lot", (side) => {
  const random = seededRandom(side);
  const levels = Array.from({ length: 120 * 120 }, () => 255 * random());
  const frame = recoloured(EMPTY, (_, at) => levels[120 * Math.floor(at / 352 / side) + Math.floor((at % 352) / side)]);
  for (const reference of [undefined, EMPTY]) expect(judged(set.world, frame, reference).unknown).toHaveLength(17);
});

test("a line of tape that is laid askew is followed", () => {
  const flat = flatFrame({ boxes: [[150, 200, 12, 255]] });
  const frame = recoloured(flat, (level, at) =>
    Math.abs((at % 400) - 150) < 30 ? flat.pixels[at + Math.round(4 - Math.abs(at / 400 - 150) / 25)] : level,
  );
  expect(judged({ cameras: [{ source: "a.png", corners: FLAT_CORNERS }] }, frame)).toEqual({ blocked: ["1,0:1,1"] });
});
