import { expect, test } from "vitest";
import { simulatedCameras } from "../../../host/sim/camera/index.js";
import { View } from "../../../host/vision/view.js";
import { parseLot } from "../../../host/world/lot.js";
import { judged } from "../../support/frames.js";
import { engineFor } from "../../support/worlds.js";

const WATCHED = { cameras: [{ source: "sim" }] };

function cameraFor(world, seed = 1) {
  const engine = engineFor(world, "0328", seed);
  return simulatedCameras(parseLot(world), engine, seed)[0];
}

/** Whether each spot on the floor is dark in the frame. */
function darkAt(keys, spots, seed) {
  const world = { ...WATCHED, ...keys };
  const frame = cameraFor(world, seed).latestFrame();
  const view = new View(parseLot(world).cameras[0], 500, frame);
  return spots.map(([x, y]) => {
    const [column, row] = view.toPixel({ x, y }).map(Math.round);
    return frame.pixels[row * frame.width + column] < 80;
  });
}

test("a car is drawn where along puts it, and its road is seen to be blocked", () => {
  const cars = [{ road: "2,1:1,1", along: 25, shade: "dark" }];
  expect(
    darkAt({ cars }, [
      [875, 520],
      [750, 520],
      [625, 520],
    ]),
  ).toEqual([true, false, false]);
  expect(judged(WATCHED, cameraFor({ ...WATCHED, cars }).latestFrame())).toMatchObject({ blocked: ["1,1:2,1"] });
});

test("marks, worn tape and crooked tape are drawn", () => {
  const flaws = {
    marks: [{ at: [750, 250], radius: 30 }],
    worn: [{ at: [1250, 0], size: [40, 40] }],
    crooked: { "1,2": [0, -40] },
  };
  const spots = [
    [750, 250],
    [1250, 0],
    [600, 968],
    [600, 1000],
  ];
  expect(darkAt({}, spots)).toEqual([false, true, false, true]);
  expect(darkAt(flaws, spots)).toEqual([true, false, true, false]);
});

test("a mark can pass for a car, unless it is in the reference picture too", () => {
  const world = { cameras: [{ source: "sim", reference: "empty.png" }], marks: [{ at: [750, 500], radius: 30 }] };
  const camera = cameraFor(world);
  const frame = camera.latestFrame();
  expect(judged(WATCHED, frame).blocked).toEqual(["1,1:2,1"]);
  expect(judged(world, frame, camera.reference).blocked).toBeUndefined();
});
