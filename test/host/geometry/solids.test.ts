import { expect, test } from "vitest";
import { seededRandom } from "../../../common/random.js";
import { boxAt } from "../../../host/geometry/plane.js";
import { distanceAlong, touches } from "../../../host/geometry/shapes.js";
import { Solid, Solids } from "../../../host/geometry/solids.js";

const rayFrom = (x, y, angle) => ({ x, y, cos: Math.cos(angle), sin: Math.sin(angle) });

function dice(seed) {
  const random = seededRandom(seed);
  const pose = () => ({ x: 6000 * random() - 3000, y: 6000 * random() - 3000, angle: 7 * random() });
  const box = (longest) => boxAt(pose(), 10 + longest * random(), 10 + 100 * random());
  const shape = () => (random() < 0.5 ? box(400) : { ...pose(), radius: 10 + 200 * random() });
  return { pose, box, shape };
}

test("a ray meets a box's side or corner and a disc's rim, and misses what is beside or behind it", () => {
  const east = rayFrom(0, 0, 0);
  const square = (x, y, angle = 0) => boxAt({ x, y, angle }, 100, 100);
  expect(distanceAlong(east, square(300, 40))).toBe(250);
  expect(distanceAlong(east, square(300, 0, Math.PI / 4))).toBeCloseTo(300 - 50 * Math.SQRT2);
  expect(distanceAlong(east, { x: 300, y: 30, radius: 50 })).toBe(260);
  for (const around of [square(10, 10), { x: 10, y: 10, radius: 50 }]) expect(distanceAlong(east, around)).toBe(0);
  for (const missed of [square(300, 60), square(-300, 0), { x: 300, y: 51, radius: 50 }, { x: -300, y: 0, radius: 50 }])
    expect(distanceAlong(east, missed)).toBe(Number.POSITIVE_INFINITY);
});

test("a disc clears a box's corner that its square would touch", () => {
  const box = boxAt({ x: 0, y: 0, angle: 0 }, 100, 100);
  expect([49, 51].map((radius) => touches(box, { x: 80, y: 90, radius }))).toEqual([false, true]);
});

test("the index finds what trying every shape finds, also once they have moved", () => {
  const { pose, box, shape } = dice(1);
  const [walls, obstacles] = [Array.from({ length: 10 }, () => box(5000)), Array.from({ length: 30 }, shape)];
  const solids = new Solids(walls, obstacles);
  const movers = Array.from({ length: 30 }, () => new Solid("robot", shape()));
  for (const mover of [...movers, ...movers]) solids.put(mover, shape());
  const all = [...walls, ...obstacles, ...movers.map((mover) => mover.shape)];
  let touched = 0;
  for (let trial = 0; trial < 500; trial++) {
    const { x, y, angle } = pose();
    // Every fifth runs along a line between cells.
    const ray = trial % 5 ? rayFrom(x, y, angle) : { x: 250, y, cos: 0, sin: Math.sign(x) };
    expect(solids.range(ray, 2000)).toBe(Math.min(2000, ...all.map((it) => distanceAlong(ray, it))));
    const probe = shape();
    const isTouching = all.some((it) => touches(probe, it));
    expect(solids.touching(probe) !== undefined).toBe(isTouching);
    touched += Number(isTouching);
  }
  expect(touched).toBeGreaterThan(100);
  expect(touched).toBeLessThan(400);
});
