// Seeded photographs of a lot, with nudges and hard shadows. They share no drawing code with the simulator.

import { seededRandom } from "../../common/random.js";
import { View } from "../../host/vision/view.js";
import { roadName } from "../../host/world/grid.js";
import { parseLot } from "../../host/world/lot.js";

const SPACING = 500;
const CORNER_SHARES = [
  [0.14, 0.84],
  [0.86, 0.85],
  [0.82, 0.16],
  [0.18, 0.15],
];
const SUBPIXELS = [-0.25, 0.25];

/** Shifts are shares of the picture, and the turn and the zoom are about its middle. */
export function nudged(corners, [width, height], { right = 0, down = 0, degrees = 0, zoom = 1 }) {
  const cos = zoom * Math.cos((degrees * Math.PI) / 180);
  const sin = zoom * Math.sin((degrees * Math.PI) / 180);
  return corners.map(([x, y]) => [
    (0.5 + right) * width + (x - width / 2) * cos - (y - height / 2) * sin,
    (0.5 + down) * height + (x - width / 2) * sin + (y - height / 2) * cos,
  ]);
}

/** A camera that is aimed a little differently for each seed, and dice for what it sees. */
export function studio(seed, { columns = 4, rows = 3, size = [352, 288], floor = 210, tape = 30 } = {}) {
  const random = seededRandom(seed);
  const between = (least, most) => least + (most - least) * random();
  const corners = CORNER_SHARES.map((corner) => corner.map((at, axis) => (at + between(-0.02, 0.02)) * size[axis]));
  const world = { grid: { columns, rows }, cameras: [{ source: "a.png", size, corners }] };
  const [camera] = parseLot(world).cameras;
  const [width, height] = size;
  const isOnTape = (along, across, length, count) =>
    Math.abs(across - SPACING * Math.min(Math.max(Math.round(across / SPACING), 0), count - 1)) < 9.5 &&
    Math.abs(along - (SPACING * (length - 1)) / 2) < (SPACING * (length - 1)) / 2 + 100;

  /** A thing is a box on the floor with its level. A shadow gives the share of the light that is left at a point. */
  function photograph({ nudge = {}, things = [], shadows = [] } = {}) {
    const view = new View({ ...camera, corners: nudged(corners, size, nudge) }, SPACING, { width, height });
    const pixels = new Uint8ClampedArray(width * height);
    for (let index = 0; index < pixels.length; index++) {
      let sum = 0;
      for (const right of SUBPIXELS) {
        for (const down of SUBPIXELS) {
          const { x, y } = view.toFloor((index % width) + right, Math.floor(index / width) + down);
          let level = isOnTape(x, y, columns, rows) || isOnTape(y, x, rows, columns) ? tape : floor;
          for (const it of things)
            if (Math.abs(x - it.x) < it.east / 2 && Math.abs(y - it.y) < it.north / 2) level = it.level;
          let light = 1;
          for (const shadow of shadows) light = Math.min(light, shadow(x, y));
          sum += level * light;
        }
      }
      pixels[index] = sum / 4 + 6 * (random() - random());
    }
    return { width, height, pixels: new Uint8Array(pixels.buffer) };
  }

  /** On three roads in ten, anywhere from 15% to 85% along, up to 10 mm off the tape, and of any shade. */
  const someCars = () =>
    camera.zones
      .filter(() => random() < 0.3)
      .map(({ road }) => {
        const [from, to] = road;
        const share = between(0.15, 0.85);
        const [x, y] = from.map((at, axis) => SPACING * at + (to[axis] > at ? SPACING * share : between(-10, 10)));
        return { road: roadName(road), x, y, east: 60, north: 60, level: between(20, 250) };
      });

  const someNudge = () => ({
    right: between(-0.03, 0.03),
    down: between(-0.03, 0.03),
    degrees: between(-2, 2),
    zoom: between(0.98, 1.02),
  });

  /** An edge, a band or a disc. One in three runs along a road, and next to its tape. */
  function someShadow(left = between(0.3, 0.8)) {
    const isAlong = random() < 1 / 3;
    const angle = isAlong ? (Math.floor(between(0, 4)) * Math.PI) / 2 : between(0, 2 * Math.PI);
    const [east, north] = [columns, rows].map((count) =>
      isAlong ? SPACING * Math.floor(between(0, count)) + between(-30, 30) : between(0, SPACING * (count - 1)),
    );
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const reach = between(10, 200);
    const shapes = [
      (x, y) => x * cos + y * sin > 0,
      (x, y) => Math.abs(x * cos + y * sin) < reach / 2,
      (x, y) => x * x + y * y < 4 * reach * reach,
    ];
    const covers = shapes[Math.floor(between(0, shapes.length))];
    return (x, y) => (covers(x - east, y - north) ? left : 1);
  }

  return { world, photograph, someCars, someNudge, someShadow, between };
}
