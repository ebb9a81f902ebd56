import { expect, test } from "vitest";
import { FrameClassifier } from "../../../host/vision/frame-classifier.js";
import { RoadMonitor } from "../../../host/vision/road-monitor.js";
import { pickThresholds } from "../../../host/vision/thresholds.js";
import { roadName } from "../../../host/world/grid.js";
import { parseLot } from "../../../host/world/lot.js";
import { filming } from "../../support/frames.js";

const WORLD = { cameras: [{ source: "sim" }] };
const LOT = parseLot(WORLD);
const film = filming(WORLD);
const crossings = (text) => text.split(" ").map((it) => it.split(",").map(Number));
const posesOn = (places) => places.map(([column, row], index) => ({ x: 500 * column, y: 500 * row, angle: index }));
const CORNERS = crossings("0,0 3,0 3,2 0,2");
const notFree = (states) => Object.fromEntries(Object.entries(states).filter(([, state]) => state !== "free"));

/** `show` lets the camera see one scene until it has made up its mind, and gives the roads that are not free. */
function watching(reference) {
  let [nowMs, frame] = [0, undefined];
  const monitor = new RoadMonitor(LOT, [{ latestFrame: () => frame, reference }]);
  const states = Object.fromEntries(LOT.cameras[0].zones.map(({ road }) => [roadName(road), "unknown"]));
  return (cars, poses, paths = poses.map(({ x, y }) => [[x / 500, y / 500]])) => {
    for (let look = 0; look < 2; look++) {
      [frame, nowMs] = [film(cars, poses), nowMs + 250];
      for (const { road, state } of monitor.look(nowMs, paths)) if (road) states[roadName(road)] = state;
    }
    return notFree(states);
  };
}

test.each([
  ["no reference", undefined],
  ["a reference that shows the robots", film([], posesOn(CORNERS))],
])("with %s, no robot is taken for a car, neither where it stands nor where it stood", (_, reference) => {
  const show = watching(reference);
  expect(show([], posesOn(CORNERS))).toEqual({});
  const moved = posesOn(crossings("1,0 2,0 1,1 2,2"));
  expect(show([], moved)).toEqual({});
  const cars = [{ road: "0,0:0,1", along: 35 }, { road: "3,1:3,2" }];
  expect(show(cars, moved)).toEqual({ "0,0:0,1": "blocked", "3,1:3,2": "blocked" });
});

test("a robot that has died between two crossings hides its road, which is free once it has been taken away", () => {
  const show = watching();
  const poses = [...posesOn([[0, 0]]), { x: 1220, y: 500, angle: 0 }];
  expect(show([], poses, [[[0, 0]], crossings("2,1 3,1")])).toEqual({ "2,1:3,1": "unknown" });
  expect(show([], poses, [[[0, 0]]])).toEqual({ "2,1:3,1": "blocked" });
  expect(show([], posesOn(crossings("0,0 3,1")))).toEqual({});
});

test("where nobody knows their places, as many covered crossings as there are robots are taken for them", () => {
  const places = crossings("0,0 1,0 2,2");
  const frame = film([], posesOn(places));
  const classifier = (robots) => new FrameClassifier(LOT.cameras[0], 500, undefined, robots);
  const { verdicts, presumedRobots } = classifier(3).classify(frame);
  expect(presumedRobots.toSorted()).toEqual(places);
  expect(verdicts.filter(({ state }) => state !== "free")).toEqual([]);
  expect(pickThresholds(frame, classifier(3)).tapeShare).toBeGreaterThan(0);
  expect(classifier(2).classify(frame).presumedRobots).toEqual([]);
});
