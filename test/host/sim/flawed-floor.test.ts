import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadWorld, runWorld } from "../../../host/index.js";
import { ORDINARY } from "../../../host/sim/physics/ordinary-floor.js";
import { sceneOf } from "../../../host/sim/physics/scene.js";
import { parseLot } from "../../../host/world/lot.js";
import { folderWith } from "../../support/files.js";
import { sourceFile } from "../../support/programs.js";
import { engineFor } from "../../support/worlds.js";

const sensesOf = (world, seed) => engineFor(world, "0328", seed).robots[0].senses;
const sceneFor = (world, seed) => sceneOf(parseLot(world), seed);
const tapeAt = (world, ...spots) => spots.map(([x, y]) => sensesOf(world).floor.tapeUnder({ x, y }));
const darkeningAt = (light, ...spots) => spots.map(([x, y]) => sensesOf({ light }).lighting.darkeningAt({ x, y }) + 0);
const about = (...values) => values.map((value) => expect.closeTo(value, 5));
const controllerOf = (source) => join(folderWith({ "main.ts": source }), "main.ts");
const run = async (world, seconds, seed) => (await runWorld(await loadWorld(world), { seconds, seed })).robots[0];

describe("tape and marks", () => {
  test("a mark is as dark as its percent of tape, and makes tape no darker", () => {
    const marks = [
      { at: [250, 0], radius: 30 },
      { at: [250, 250], size: [100, 20], degrees: 90, percent: 40 },
    ];
    const spots = [
      [250, 0],
      [250, 20],
      [250, 30],
      [250, 40],
      [250, 290],
      [290, 250],
    ];
    expect(tapeAt({ marks }, ...spots)).toEqual(about(1, 1, 0.5, 0, 0.4, 0));
  });

  test("a worn place takes its percent of the tape, and leaves marks and the bare floor as they are", () => {
    const worn = [
      { at: [250, 0], size: [40, 60] },
      { at: [750, 0], radius: 30, percent: 70 },
    ];
    expect(tapeAt({ worn }, [250, 0], [270, 0], [280, 0], [250, 20], [750, 0])).toEqual(about(0, 0.5, 1, 0, 0.3));
    expect(tapeAt({ worn, marks: [worn[0]] }, [250, 0])).toEqual([1]);
    expect(
      tapeAt(
        {
          worn,
          tape: [
            {
              points: [
                [0, 0],
                [500, 0],
              ],
            },
          ],
        },
        [250, 0],
        [300, 0],
      ),
    ).toEqual([0, 1]);
  });

  test("a crossing that is named takes its roads, its stubs, its cars and its robot with it", () => {
    const world = {
      places: { gate: "1,0" },
      crooked: { Gate: [20, -40] },
      cars: [{ road: "1,0:2,0" }],
      robots: [{ start: "1,0,N" }],
    };
    expect(tapeAt(world, [260, -20], [260, 0], [520, -90], [500, -90], [1250, 0])).toEqual([1, 0, 1, 0, 1]);
    expect(sceneFor(world)).toMatchObject({ cars: [{ x: 760, y: -20 }], robots: [{ pose: { x: 520, y: -40 } }] });
  });

  test("a missing road stays missing when the tape is crooked", () => {
    expect(tapeAt({ missing: ["0,0:1,0"], crooked: { "3,2": [5, 5] } }, [250, 0], [750, 0])).toEqual([0, 1]);
  });

  test("the seed moves each crossing by up to the distance given", () => {
    const shiftsFor = (seed) => {
      const { ground } = sceneFor({ grid: { columns: 50, rows: 1 }, crooked: 20 }, seed);
      const points = Array.from({ length: 50 }, (_, column) => ground.pointAt([column, 0]));
      return points.map(({ x, y }, column) => Math.hypot(x - 500 * column, y));
    };
    expect(Math.max(...shiftsFor(1))).toBeGreaterThan(18);
    expect(Math.max(...shiftsFor(1))).toBeLessThanOrEqual(20);
    expect(shiftsFor(1)).toEqual(shiftsFor(1));
    expect(shiftsFor(1)).not.toEqual(shiftsFor(2));
  });
});

describe("light", () => {
  test("lights add up, and brighter takes from a reading", () => {
    expect(darkeningAt([{ darker: 60 }, { brighter: 25 }], [0, 0], [9000, -9000])).toEqual([35, 35]);
  });

  test("a slope grows evenly, and is level beyond its ends", () => {
    const light = [
      {
        darker: 80,
        slope: [
          [1000, 0],
          [0, 0],
        ],
      },
    ];
    expect(darkeningAt(light, [1200, 0], [750, 400], [0, 0], [-300, 0])).toEqual([0, 20, 80, 80]);
  });

  test("an area's edge fades over its blur", () => {
    const disc = { brighter: 40, at: [0, 0], radius: 200, blur: 100 };
    expect(darkeningAt([disc], [150, 0], [200, 0], [250, 0])).toEqual(about(-40, -20, 0));
    const box = { darker: 40, at: [0, 0], size: [400, 100] };
    expect(darkeningAt([box], [195, 0], [200, 0], [205, 0], [0, 55])).toEqual(about(40, 20, 0, 0));
  });

  test("a brick reads a shadow that comes and goes, timed from the start of its program", async () => {
    const program = sourceFile(`const log = datalog(6); const eye = lightSensor(1);
      for (let i = 0; i < 6; i++) { sleep(500); log.add(eye.raw()); sleep(500); }`);
    const { datalog } = await run({ light: [{ darker: 60, from: 1, until: 2, every: 3 }], robots: [{ program }] }, 7);
    // The noise is up to 4 either way.
    expect(datalog).toEqual([720, 780, 720, 720, 780, 720].map((raw) => expect.closeTo(raw, -1)));
  });

  test("a wider view sees tape from further away, and a reading stays in its range", async () => {
    const controller = controllerOf(
      "export default ({ shared, lights }) => (Object.assign(shared, { lights }), { left: 0, right: 0 });",
    );
    const sensors = [undefined, 20].map((view) => ({ kind: "light", at: [200, 15], view }));
    const read = async (light) => (await run({ light, robots: [{ controller, sensors }] }, 0.1)).shared.lights;
    // A third of a spot of 20 mm radius lies over 5.5 mm from its middle.
    expect(await read([])).toEqual([720, 753].map((raw) => expect.closeTo(raw, -1)));
    expect(await read([{ darker: 500 }])).toEqual([1023, 1023]);
  });
});

describe("cars", () => {
  test("along counts from the crossing that is written first, on each road that the car goes to", () => {
    const cars = [{ road: "2,0:1,0", along: 30, moves: [{ at: 5, road: "1,1:1,2" }] }, { road: "0,1:0,2" }];
    expect(sceneFor({ cars }).cars.flatMap(({ x, y }) => [x, y])).toEqual(about(850, 0, 500, 650, 0, 750));
  });

  test("a robot is stopped where along puts one, and is not pinned by one that would start on it", async () => {
    const robots = [{ controller: controllerOf("export default () => ({ left: 100, right: 100 });") }];
    const drive = (along) => run({ cars: [{ road: "0,0:1,0", along }], robots }, 4);
    expect(await drive(80)).toMatchObject({ x: expect.closeTo(400 - 30 - 86, 0), collisions: 1 });
    expect(await drive(15)).toMatchObject({ x: expect.closeTo(394, -1), collisions: 0 });
  });
});

describe("robots", () => {
  const controller = controllerOf(
    "export default ({ shared, rotations }) => ((shared.ticks = rotations[0]), { left: 500, right: 500 });",
  );
  const sensors = [{ kind: "rotation", wheel: "left" }];
  const drive = (keys, seconds) => run({ robots: [{ controller, sensors, ...keys }] }, seconds);
  /** The wheels lag by 60 ms. */
  const mmIn = (seconds, speed = 120) => expect.closeTo(speed * (seconds - 0.06), -0.7);

  test("one that is held stands still, while its wheels turn on and nothing collides", async () => {
    const [free, held] = [await drive({}, 6), await drive({ held: [{ from: 1, until: 2, every: 3 }] }, 6)];
    expect([free.x, held.x]).toEqual([mmIn(6), mmIn(4)]);
    expect(held).toMatchObject({ collisions: 0, shared: free.shared });
  });

  test("a battery fades evenly, over a minute unless it says, and then holds", async () => {
    expect((await drive({ battery: { fade: 50, over: 4 } }, 6)).x).toEqual(mmIn(4 * 0.75 + 2 * 0.5));
    expect((await drive({ battery: { fade: 100 } }, 6)).x).toEqual(mmIn(6 * 0.95));
  });

  test("wheels.speed is the true speed, whatever the calibration says", async () => {
    const keys = { wheels: { speed: 240, mismatch: 0 }, calibration: { speed: 60 } };
    expect((await drive(keys, 2)).x).toEqual(mmIn(2, 240));
    const program = sourceFile('motor("B", "C").forward(); sleep(5000);');
    const distanceWith = async (more) => (await run({ robots: [{ program, ...more }] }, 2)).x;
    expect((await distanceWith(keys)) / (await distanceWith({ wheels: { mismatch: 0 } }))).toBeCloseTo(2);
    expect(parseLot({ robots: [keys] }).robots[0].calibration).toEqual({ speed: 60 });
  });
});

describe("a perfect floor", () => {
  test("has no flaw, whatever the seed", () => {
    for (const floor of [undefined, "perfect"]) {
      const { ground, cars, robots } = sceneFor({ floor, cars: [{ road: "1,0:2,0" }] }, 9);
      expect(ground).toMatchObject({ lights: [], marks: [], worn: [], crookedGrid: [] });
      expect([ground.pointAt([3, 2]), robots[0].wear]).toEqual([{ x: 1500, y: 1000 }, {}]);
      expect(cars).toMatchObject([{ x: 750, y: 0 }]);
    }
  });

  test("gives the same run, noise and all, as flaws that the robot never meets", async () => {
    const program = sourceFile(`const log = datalog(40); const eye = lightSensor(1); motor("B", "C").forward();
      for (let i = 0; i < 40; i++) { sleep(100); log.add(eye.raw()); }`);
    const far = { at: [0, 5000], radius: 50 };
    const flaws = { marks: [far], worn: [far], light: [{ ...far, darker: 90 }], crooked: 0 };
    const plain = await run({ robots: [{ program }] }, 5, 3);
    expect(Math.max(...plain.datalog) - Math.min(...plain.datalog)).toBeGreaterThan(50);
    expect(await run({ ...flaws, robots: [{ program, held: [{ from: 9 }] }] }, 5, 3)).toEqual(plain);
  });
});

describe("an ordinary floor", () => {
  const world = { floor: "ordinary", grid: { columns: 6, rows: 6 }, cars: [{ road: "1,0:2,0" }] };
  const flawsFor = (given, seed) => {
    const { ground, cars, robots } = sceneFor(given, seed);
    const { lights, marks, worn, crookedGrid } = ground;
    return { lights, marks, worn, crookedGrid, cars, wear: robots[0].wear };
  };

  test("is the same for a seed, and differs in every kind of flaw for another", () => {
    const [first, other] = [flawsFor(world, 1), flawsFor(world, 2)];
    expect(flawsFor(world, 1)).toEqual(first);
    for (const kind of Object.keys(first)) expect(other[kind], kind).not.toEqual(first[kind]);
  });

  test("keeps to its table", () => {
    const floors = Array.from({ length: 50 }, (_, seed) => flawsFor(world, seed));
    const expectWithin = (valuesOf, [least, most]) => {
      const values = floors.flatMap(valuesOf);
      expect(values.filter((value) => !(value >= least && value <= most))).toEqual([]);
      expect(Math.max(...values) - Math.min(...values)).toBeGreaterThan(0.7 * (most - least));
    };
    expectWithin(({ marks }) => marks.map(({ shape }) => shape.radius), ORDINARY.markRadius);
    expectWithin(({ worn }) => worn.map(({ shape }) => 2 * shape.halfLength), ORDINARY.wornLength);
    expectWithin(({ lights }) => lights[0].raw, ORDINARY.slopeRaw);
    expectWithin(({ lights }) => [lights[2].raw, -lights[3].raw], ORDINARY.shadowRaw);
    expectWithin(({ wear }) => wear.battery.fade, ORDINARY.fade);
    expectWithin(({ wear }) => wear.viewMm, ORDINARY.viewMm);
    expectWithin(({ wear }) => wear.holds[0].everyMs, ORDINARY.holdEveryMs);
    expectWithin(({ cars }) => cars[0].x, [650 - ORDINARY.crookedMm, 850 + ORDINARY.crookedMm]);
    // The lot has some 33 m of tape.
    expect(floors.flatMap(({ marks }) => marks).length / floors.length).toBeCloseTo(33_000 / ORDINARY.markEveryMm, 0);
  });

  test("adds to the world's own marks, and gives way to its other keys", () => {
    const own = {
      ...world,
      crooked: 0,
      marks: [{ at: [1, 2], radius: 3 }],
      cars: [{ road: "1,0:2,0", along: 20 }],
      robots: [{ held: [], battery: { fade: 0 } }],
    };
    const { marks, ...rest } = flawsFor(own, 1);
    expect(rest).toMatchObject({
      crookedGrid: [],
      cars: [{ x: 600, y: 0 }],
      wear: { holds: [], battery: { fade: 0 } },
    });
    expect(marks[0]).toEqual({ shape: { x: 1, y: 2, radius: 3 }, strength: 1 });
    expect(marks.length).toBeGreaterThan(3);
    expect(flawsFor({ ...own, crooked: undefined }, 1).crookedGrid).not.toEqual([]);
  });

  test("lies over free-form tape, wherever that is, and needs none", () => {
    const tape = [
      {
        points: [
          [50_000, 9000],
          [70_000, 9000],
        ],
      },
    ];
    const { lights, worn } = flawsFor({ floor: "ordinary", tape }, 1);
    expect(lights[0].slope).toMatchObject({ from: { x: 49_990.5 }, to: { x: 70_010.5 } });
    expect([...new Set(worn.map(({ shape }) => shape.y))]).toEqual([9000]);
    const bare = { floor: "ordinary", obstacles: [{ at: [900, 0], radius: 50 }] };
    expect(flawsFor(bare, 1)).toMatchObject({ lights: [], marks: [], worn: [], wear: { holds: [{}] } });
  });
});
