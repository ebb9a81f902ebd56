import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../common/random.js";
import { decodePicture } from "../../../host/node/pictures.js";
import { FrameClassifier } from "../../../host/vision/frame-classifier.js";
import { pickThresholds } from "../../../host/vision/thresholds.js";
import { View } from "../../../host/vision/view.js";
import { parseLot } from "../../../host/world/lot.js";
import { FLAT_CORNERS, filming, flatFrame, jpegOf, judged, recoloured } from "../../support/frames.js";

const flat = (keys = {}) => ({ cameras: [{ source: "a.png", corners: FLAT_CORNERS, ...keys }] });
/** On 0,0:1,0 and on 3,1:3,2. */
const carsOf = (level, side = 12) => [
  [100, 250, side, level],
  [350, 100, side, level],
];
const BOTH = { blocked: ["0,0:1,0", "3,1:3,2"] };

test("the corners place the lot in perspective", () => {
  const corners = [
    [0, 100],
    [120, 100],
    [90, 0],
    [30, 0],
  ];
  const view = new View(parseLot(flat({ corners })).cameras[0], 500, { width: 200, height: 200 });
  const close = (pixel) => pixel.map((at) => expect.closeTo(at, 6));
  expect(view.toPixel({ x: 1500, y: 1000 })).toEqual(close([90, 0]));
  // The middle is where the diagonals meet, which is nearer the far side.
  expect(view.toPixel({ x: 750, y: 500 })).toEqual(close([60, 100 / 3]));
  expect(Object.values(view.toFloor(60, 100 / 3))).toEqual(close([750, 500]));
});

describe("in a picture that the simulator did not draw", () => {
  test.each([3, 4, 8, 12])("cars of any shade are found on tape of %i pixels", (tapePixels) => {
    expect(judged(flat(), flatFrame({ tapePixels }))).toEqual({});
    for (const level of [10, 30, 100, 200, 255])
      expect(judged(flat(), flatFrame({ tapePixels, boxes: carsOf(level, 10 + tapePixels) }))).toEqual(BOTH);
    expect(judged(flat(), flatFrame({ tapePixels, boxes: carsOf(20, 36) }))).toEqual(BOTH);
  });

  test("by default, 40% of a zone must be under 130", () => {
    expect(judged(flat(), flatFrame({ tape: 129, floor: 250 }))).toEqual({});
    expect(judged(flat(), flatFrame({ tape: 130, floor: 250 })).blocked).toHaveLength(17);
    expect(judged(flat({ darkBelow: 131 }), flatFrame({ tape: 130, floor: 250 }))).toEqual({});
    expect(judged(flat(), flatFrame({ tapePixels: 2 })).blocked).toHaveLength(17);
    expect(judged(flat({ tapeShare: 25 }), flatFrame({ tapePixels: 2 }))).toEqual({});
  });

  test.each([65, 90, 128, 135])("a car is found at pixel %i of a road from 50 to 150", (x) => {
    for (const level of [20, 255])
      for (const reference of [undefined, flatFrame()])
        expect(judged(flat(), flatFrame({ boxes: [[x, 250, 12, level]] }), reference)).toEqual({
          blocked: ["0,0:1,0"],
        });
  });

  test("the thresholds apply in the zone, which may be moved", () => {
    const isFaded = (at) => Math.abs((at % 400) - 100) < 8 && at > 400 * 240;
    const frame = recoloured(flatFrame(), (level, at) => (level === 30 && isFaded(at) ? 70 : level));
    expect(judged(flat({ darkBelow: 60 }), frame)).toEqual({ blocked: ["0,0:1,0"] });
    expect(judged(flat({ darkBelow: 60, zones: { "1,0 : 0,0": [128, 250] } }), frame)).toEqual({});
  });

  test("corners that were read in another size are scaled", () => {
    const corners = FLAT_CORNERS.map((corner) => corner.map((at) => 2 * at));
    expect(judged(flat({ corners, size: [800, 600] }), flatFrame({ boxes: carsOf(255) }))).toEqual(BOTH);
  });

  test("a reference serves for light tape, and bears a change of the light", () => {
    const light = { floor: 60, tape: 220 };
    for (const gain of [0.5, 1, 1.15]) {
      const frame = recoloured(flatFrame({ ...light, boxes: carsOf(60) }), (level) => level * gain);
      expect(judged(flat(), frame, flatFrame(light))).toEqual(BOTH);
    }
  });

  test.each([90, 105, 120, 150, 180])("a reference finds a car of grey %i on faint tape", (level) => {
    const faint = { floor: 170, tape: 95 };
    expect(judged(flat(), flatFrame({ ...faint, boxes: carsOf(level) }), flatFrame(faint))).toEqual(BOTH);
  });

  test.each([0, 20, 128, 255])("a blank frame of level %i says nothing, with a reference or without", (level) => {
    for (const reference of [undefined, flatFrame()])
      expect(judged(flat(), flatFrame({ floor: level, tape: level }), reference).unknown).toHaveLength(17);
  });

  function noisy(frame, gain, deviation) {
    const random = seededRandom(1);
    const noise = () => 2 * deviation * (random() + random() + random() - 1.5);
    return recoloured(frame, (level) => Math.min(255, Math.max(0, gain * level + noise())));
  }

  test.each([
    [38, 12],
    [128, 30],
  ])("a covered lens at level %i with noise of %i says nothing", (level, deviation) => {
    const frame = noisy(flatFrame({ floor: level, tape: level }), 1, deviation);
    for (const reference of [undefined, flatFrame()]) expect(judged(flat(), frame, reference).unknown).toHaveLength(17);
  });

  test.each([20, 170, 200, 255])("in dim light, noise on a car of grey %i is not taken for tape", (level) => {
    expect(judged(flat(), noisy(flatFrame({ boxes: carsOf(level) }), 0.3, 10))).toEqual(BOTH);
  });

  test("with a reference, a chequered floor is not taken for noise", () => {
    const chequered = (boxes) =>
      recoloured(flatFrame({ floor: 130, boxes }), (level, at) =>
        level === 130 ? 70 + 120 * ((at + Math.floor(at / 400)) % 2) : level,
      );
    expect(judged(flat(), chequered(carsOf(255)), chequered([]))).toEqual(BOTH);
  });

  test("an unlit part is unknown, and the rest is judged", () => {
    const frame = recoloured(flatFrame(), (level, index) => (index % 400 > 330 ? level >> 4 : level));
    expect(judged(flat(), frame)).toEqual({ unknown: ["3,0:3,1", "3,1:3,2"] });
  });
});

test.each([
  [{}, "1,1:2,1", "2,0:2,1"],
  [{ columns: 3, rows: 1 }, "0,0:1,0", "1,0:2,0"],
  [{ columns: 9, rows: 7 }, "0,5:0,6", "7,6:8,6"],
])("rendered cars are found through JPEG in the grid %j", async (grid, light, dark) => {
  const world = { grid, cameras: [{ source: "sim" }] };
  const film = filming(world);
  const frame = await decodePicture(await jpegOf(film([{ road: light }, { road: dark, shade: "dark" }])));
  for (const reference of [undefined, film()])
    expect(judged(world, frame, reference).blocked.sort()).toEqual([light, dark]);
});

test("thresholds are picked from the empty lot, and not from one with a car", () => {
  const { cameras } = parseLot(flat());
  const pick = (frame) => pickThresholds(frame, new FrameClassifier(cameras[0], 500));
  const pale = { floor: 250, tape: 160, tapePixels: 2 };
  const picked = pick(flatFrame(pale));
  expect(picked).toEqual({ darkBelow: 205, tapeShare: 21 });
  expect(judged(flat(picked), flatFrame({ ...pale, boxes: carsOf(250) }))).toEqual(BOTH);
  expect(() => pick(flatFrame({ boxes: carsOf(20) }))).toThrow("No tape is seen on 0,0:1,0 3,1:3,2.");
});

test.each([
  [{ corners: [FLAT_CORNERS[0], FLAT_CORNERS[2], FLAT_CORNERS[1], FLAT_CORNERS[3]] }, /do not go round/],
  [{ corners: FLAT_CORNERS.slice(1) }, /Give four pixels/],
  [{ corners: FLAT_CORNERS.map(([x, y]) => [x + 100, y]) }, /2,0:3,0 is outside the 400x300 picture/],
  [{ corners: FLAT_CORNERS.map(([x, y]) => [x / 5, y / 5]) }, /under a pixel wide/],
  [{ covers: ["1,1", "1,1"] }, /covers no road/],
  [{ covers: ["0,0", "1,1"], zones: { "2,0:3,0": [5, 5] } }, /does not cover "2,0:3,0"/],
  [{ source: "rtsp://camera/1" }, /cannot be a network address/],
  [{ zones: { "1,0:2,0": [200, 150] } }, /zone of 1,0:2,0 is off that road/],
  [{ size: [300, 400] }, /another shape/],
  [{ tapeShare: 0.4 }, /1 to 100 percent/],
])("a camera with %j is refused", (keys, message) => {
  expect(() => judged(flat(keys), flatFrame())).toThrow(message);
});

test("one camera cannot cover a vast lot", () => {
  expect(() => parseLot({ ...flat(), grid: { columns: 1000, rows: 1000 } })).toThrow(/can cover 8 m each way/);
});
