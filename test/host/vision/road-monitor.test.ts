import { expect, test } from "vitest";
import { seededRandom } from "../../../common/random.js";
import { Renderer } from "../../../host/sim/camera/renderer.js";
import { sceneOf } from "../../../host/sim/physics/scene.js";
import { RoadMonitor } from "../../../host/vision/road-monitor.js";
import { roadName } from "../../../host/world/grid.js";
import { parseLot } from "../../../host/world/lot.js";
import { filming, recoloured } from "../../support/frames.js";

const WORLD = { grid: { columns: 3, rows: 2 }, cameras: [{ source: "sim" }] };
const CAR = [{ road: "1,0:2,0" }];

/** `show` gives each camera a frame for a quarter of a second, and tells what is new. An error is thrown at it. */
function watching(world = WORLD) {
  const films = world.cameras.map((_, camera) => filming(world, { camera }));
  let [nowMs, frames] = [0, []];
  const latest = (frame) => {
    if (frame instanceof Error) throw frame;
    return frame;
  };
  const sources = films.map((_, index) => ({ latestFrame: () => latest(frames[index]) }));
  const lookout = new RoadMonitor(parseLot(world), sources);
  function show(shown, { path = [[0, 0]], paths = [path], ms = 250 } = {}) {
    [frames, nowMs] = [[shown].flat(), nowMs + ms];
    return lookout.look(nowMs, paths).map((it) => `${it.road ? roadName(it.road) : it.kind} ${it.state}`);
  }
  const settle = () => [0, 1].flatMap(() => show(films.map((film) => film())));
  return { lookout, show, settle, films, film: films[0] };
}
const repeatedly = (count, act) => Array.from({ length: count }, act).flat();

test("a change is told with its second frame, so a flicker of one changes nothing", () => {
  const { show, settle, film } = watching();
  expect(settle()).toHaveLength(8);
  const black = recoloured(film(), () => 0);
  expect([film(CAR), film(), black, film(), film(CAR)].flatMap((frame) => show(frame))).toEqual([]);
  expect(show(film(CAR))).toEqual(["1,0:2,0 blocked"]);
  expect([film(), film(CAR)].flatMap((frame) => show(frame))).toEqual([]);
});

test("the robot hides its own road, and is taken for no car", () => {
  const { show, settle, film } = watching();
  settle();
  const path = [
    [0, 0],
    [1, 0],
  ];
  const told = repeatedly(11, (_, step) => show(film([], [{ x: 50 * step, y: 0, angle: 0 }]), { path }));
  expect(told).toEqual(["0,0:1,0 unknown"]);
  expect(repeatedly(2, () => show(film(), { path: path.slice(1) }))).toEqual(["0,0:1,0 free"]);
});

test("a car near a crossing stays blocked when the robot comes near, until it leaves", () => {
  const lot = parseLot(WORLD);
  const renderer = new Renderer(lot, lot.cameras[0], seededRandom(1));
  const cars = sceneOf(parseLot({ ...WORLD, cars: CAR })).cars.map((car) => ({ ...car, x: 575 }));
  const { show } = watching();
  const path = [
    [1, 1],
    [1, 0],
  ];
  const told = (shown, options) => repeatedly(2, () => show(renderer.render(shown, []), options));
  expect(told(cars)).toContain("1,0:2,0 blocked");
  expect(told(cars, { path })).toEqual(["1,0:1,1 unknown"]);
  expect(told([], { path })).toEqual(["1,0:2,0 free"]);
});

test("a robot that is ahead of its last report is taken for no car", () => {
  const { show, settle, film } = watching();
  const [path] = parseLot(WORLD).cameras[0].zones.map(({ road }) => road);
  settle();
  const told = repeatedly(8, (_, step) => show(film([], [{ x: 480 + 20 * step, y: 0, angle: 0 }]), { path }));
  expect(told).toEqual(["0,0:1,0 unknown", "1,0:2,0 unknown"]);
});

test.each([
  ["lost", (film) => () => recoloured(film(), (_, at, all) => all[(at + 60) % all.length])],
  ["dark", (film) => () => recoloured(film(), (level) => level >> 4)],
  ["frozen", () => () => undefined],
  [
    "frozen",
    (film, frame = film()) =>
      () => ({ ...frame }),
  ],
  ["failed", () => () => new Error("unplugged")],
])("a %s camera makes every road unknown, until it is back", (state, broken) => {
  const { show, settle, film } = watching();
  settle();
  const next = broken(film);
  const [first, ...roads] = repeatedly(40, () => show(next()));
  expect(first).toBe(`camera ${state}`);
  expect(roads).toEqual(Array(7).fill(expect.stringMatching(/unknown$/)));
  expect(settle().filter((line) => /live|free/.test(line))).toHaveLength(8);
});

test("a pause between looks is not a frozen camera, and one that never shows anything settles", () => {
  const { show, settle } = watching();
  settle();
  expect(show(undefined, { ms: 60_000 })).toEqual([]);
  const silent = watching();
  expect(silent.lookout.isSettled).toBe(false);
  expect(repeatedly(25, () => silent.show(undefined))).toEqual(["camera frozen"]);
  expect(silent.lookout.isSettled).toBe(true);
});

test("a picture file counts twice once it has stayed for 2.5 s", () => {
  const { show, settle, film } = watching();
  settle();
  const still = film(CAR);
  expect([0, 1, 2, 3].map(() => show(still, { ms: 900 }))).toEqual([[], [], [], ["1,0:2,0 blocked"]]);
});

test("a camera that is lit and dark in turn settles as dark", () => {
  const { show, film } = watching();
  expect(repeatedly(25, (_, count) => show(recoloured(film(), (level) => level * (count % 2))))).toEqual([
    "camera dark",
  ]);
});

test("each camera judges its own part, and where they overlap either may see the car", () => {
  const cameras = [
    { source: "sim", covers: ["0,0", "1,1"] },
    { source: "sim", covers: ["2,1", "1,0"] },
  ];
  const { show, settle, films } = watching({ ...WORLD, cameras });
  expect(settle()).toHaveLength(9);
  const cars = [{ road: "1,0:1,1" }];
  expect(repeatedly(2, () => show([films[0](), films[1](cars)]))).toEqual(["1,0:1,1 blocked"]);
  expect(show([films[0](), new Error("gone")]).sort()).toEqual([
    "1,0:1,1 free",
    "1,0:2,0 unknown",
    "1,1:2,1 unknown",
    "2,0:2,1 unknown",
    "camera failed",
  ]);
});
