import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadWorld, readWorld, runWorld } from "../../../host/index.js";
import { packageFile } from "../../../host/node/disk.js";
import { repeatWorld } from "../../../host/node/workers/repeat.js";
import { frame } from "../../../host/protocol/frame.js";
import { momentOf, sceneryOf } from "../../../host/sim/physics/picture.js";
import { summarise } from "../../../host/sim/runs/summary.js";
import { parseLot } from "../../../host/world/lot.js";
import { worldFromText } from "../../../host/world/world-file.js";
import { rcxc } from "../../support/cli.js";
import { folderWith } from "../../support/files.js";
import { sourceFile } from "../../support/programs.js";
import { engineFor, startWorld } from "../../support/worlds.js";

const controllerOf = (source, others = {}) => join(folderWith({ "main.ts": source, ...others }), "main.ts");
const driving = (left, right) => controllerOf(`export default () => ({ left: ${left}, right: ${right} });`);
/** It stands still, and its last readings are in its `shared`. */
const watching = () =>
  controllerOf("export default ({ shared, ...seen }) => (Object.assign(shared, seen), { left: 0, right: 0 });");
const run = async (world, seconds, seed) => runWorld(await loadWorld(world), { seconds, seed });
const wallAt = (x) => ({
  points: [
    [x, -500],
    [x, 500],
  ],
});

describe("sensors", () => {
  test("a brick reads range, rotation and touch where they are mounted, on wheels wired as given", async () => {
    const program = sourceFile(`export const power = shared(0); const log = datalog(4);
      const [far, turns, bumper] = [rangeSensor(3), rotationSensor(1), touchSensor(2)];
      sleep(50); log.add(power.get()); log.add(far.millimetres());
      motor("A", "B").reverse(); waitUntil(() => bumper.pressed()); log.add(turns.ticks()); stopAllTasks();`);
    const sensors = [
      { kind: "range", input: 3, at: [-20, 0], degrees: 180, resolution: 50 },
      { kind: "rotation", input: 1, wheel: "left" },
      { kind: "touch", input: 2, at: [-34, 0], degrees: 180 },
    ];
    const robot = { program, sensors, wheels: { left: "a", right: "B", mismatch: 0 }, shared: { power: 6 } };
    const { robots, finished } = await run({ walls: [wallAt(-239)], robots: [robot] }, 5);
    expect(robots[0].datalog).toEqual([6, 200, -20]);
    expect(finished).toBe(true);
  });

  test("a sensor with no place is on the side that it faces", async () => {
    const sensors = [180, 90].map((degrees) => ({ kind: "range", degrees }));
    const robots = [{ controller: watching(), sensors: [...sensors, { kind: "touch", degrees: 180 }] }];
    const world = { walls: [wallAt(-37)], obstacles: [{ at: [0, 150], radius: 40 }], robots };
    expect((await run(world, 0.1)).robots[0].shared).toMatchObject({ ranges: [2, 60], touches: [true] });
  });

  test("a ring sees walls, obstacles and robots, and not its own body", async () => {
    const sensors = [{ kind: "range", at: [10, 0], ring: 4, reach: 400 }];
    const robots = [{ controller: watching(), sensors }, { at: [-300, 0, 90] }];
    const world = { walls: [wallAt(205)], obstacles: [{ at: [0, 150], radius: 40 }], robots };
    expect((await run(world, 0.1)).robots[0].shared.ranges).toEqual([190, 100, 240, 400]);
  });

  test("free-form tape fills its corners, is no darker where stretches overlap, and replaces the grid's", () => {
    const tape = [
      {
        points: [
          [0, 100],
          [200, 100],
          [400, 100],
          [400, 300],
        ],
        width: 20,
      },
    ];
    const spots = [
      [100, 100],
      [200, 110],
      [404, 96],
      [100, 120],
      [250, 0],
    ];
    const under = (world) => {
      const { floor } = engineFor(world, "0328").robots[0].senses;
      return spots.map(([x, y]) => floor.tapeUnder({ x, y }));
    };
    expect(under({ tape })).toEqual([1, 0.5, 1, 0, 0]);
    expect(under({ tape, grid: {} }).at(-1)).toBe(1);
  });
});

describe("collisions", () => {
  test("pushing at a wall is one, and stops the robot", async () => {
    const { robots } = await run({ walls: [wallAt(205)], robots: [{ controller: driving(500, 500) }] }, 3);
    expect(robots[0]).toMatchObject({ x: expect.closeTo(200 - 86, 0), y: 0, collisions: 1 });
  });

  test("a robot that runs into another stops, and both count it", async () => {
    const world = { robots: [{ controller: driving(100, 100), body: { radius: 50 } }, { at: [300, 0, 90] }] };
    const { robots } = await run(world, 3);
    expect(robots.map(({ x, collisions }) => [Math.round(x), collisions])).toEqual([
      [200, 1],
      [300, 1],
    ]);
  });

  test("robots that start on each other can part", async () => {
    const { robots, collisions } = await run({ robots: [{ controller: driving(100, 100) }, {}] }, 3);
    expect([collisions, robots[0].x > 250]).toEqual([0, true]);
  });

  test("an obstacle goes to and fro, and waits for a robot in its way", async () => {
    const obstacles = [0, 500].map((y) => ({ at: [400, y], radius: 14, path: [[0, y]], speed: 200 }));
    const loaded = await loadWorld({ obstacles });
    const engine = engineFor(loaded.world, loaded.firmware);
    startWorld(engine, loaded);
    engine.advanceTo(3000);
    const moment = momentOf(engine);
    expect(moment.obstacles.map(({ x }) => x)).toEqual([expect.closeTo(100, -0.2), expect.closeTo(200)]);
    expect(moment.robots[0]).toMatchObject({ collisions: 1, isColliding: true });
  });

  test("the seed scatters robots clear of each other, and within their walls", () => {
    const walls = [
      {
        points: [
          [0, 0],
          [900, 0],
          [900, 900],
          [0, 900],
        ],
        closed: true,
      },
    ];
    const robots = [{ at: [450, 450], count: 9, scatter: [800, 180], body: { radius: 50 } }];
    const posesFor = (seed) => engineFor({ walls, robots }, "0328", seed).robots.map(({ pose }) => pose);
    const poses = posesFor(1);
    expect(poses).toEqual(posesFor(1));
    expect(poses).not.toEqual(posesFor(2));
    expect(poses.flatMap(({ x, y }) => [x, y]).filter((mm) => mm < 55 || mm > 845)).toEqual([]);
    const gaps = poses.flatMap((a, index) => poses.slice(0, index).map((b) => Math.hypot(a.x - b.x, a.y - b.y)));
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(100);
    expect(sceneryOf(parseLot({ walls, robots })).bounds.east).toBeCloseTo(905);
  });

  test("light and touch sensors are drawn where they are mounted", () => {
    expect(sceneryOf(parseLot({})).robots[0]).toMatchObject({
      eyes: [20, -20].map((y) => ({ x: 60, y })),
      bumpers: [{ x: 90, y: 0, width: 100 }],
    });
  });
});

describe("host controllers", () => {
  test("each robot of each run has its own copy of the module and its imports", async () => {
    const controller = controllerOf(
      `import { next } from "./count.js"; import limits from "./limits.json" with { type: "json" };
       export default ({ shared }) => ({ left: 0, right: 0, done: (shared.calls = next()) >= limits.calls });`,
      { "count.ts": "let calls: number = 0; export const next = () => ++calls;", "limits.json": '{ "calls": 4 }' },
    );
    const loaded = await loadWorld({ robots: [{ controller, count: 2 }] });
    for (const { robots, seconds } of [runWorld(loaded), runWorld(loaded)])
      expect([seconds, ...robots.map(({ shared }) => shared.calls)]).toEqual([0.1, 4, 4]);
  });

  test.each([
    ["interface A {}\n\nexport default () => {\n  throw new Error('lost');\n};", /main.ts:4: .* at 1 ms: lost/],
    ["export default async () => ({ left: 1, right: 1 });", /it is async/],
    ["export default async () => { throw new Error('late'); };", /it is async/],
    ['export default () => ({ left: "1", right: 1 });', /gave left '1' and right 1/],
    ["export default () => [1, 1];", /gave a list/],
    ["export default () => ({ left: 1 });", /gave left 1 and right undefined/],
    ["export const f = 1;", /no function as its default export/],
    ["\nexport default (;", /main.ts:2: /],
    ['import "./gone.js";', /Cannot read .*gone.js.*Check the imports/],
  ])("%j is refused", async (source, message) => {
    await expect(run({ robots: [{ controller: controllerOf(source) }] }, 1)).rejects.toThrow(message);
  });

  test("it may import a folder, and all of its console keeps out of the results", async () => {
    const cwd = folderWith({
      "w.yaml": "version: 1\nrobots: [{ controller: a.ts }]",
      "a.ts": 'import { end } from "./lib"; export default () => (console.table([4711]), end);',
      "lib/index.ts": "export const end = { done: true };",
    });
    const { stdout, stderr } = await rcxc(["sim", "w.yaml", "--json"], { cwd });
    expect([JSON.parse(stdout).finished, stderr]).toEqual([true, expect.stringContaining("4711")]);
  });

  test("a finish on a variable that a controller never sets is warned of", async () => {
    const { finished, warnings } = await run({ robots: [{ controller: driving(0, 0) }], finish: { agree: "v" } }, 0.1);
    expect([finished, warnings]).toEqual([false, [expect.stringContaining('"v", which robot 1 never set')]]);
  });

  test("a finish is a place reached, or one stayed in", async () => {
    const robots = [{ controller: driving(100, 100) }];
    const finish = { at: [300, 0], radius: 100 };
    expect(await run({ robots, finish }, 9)).toMatchObject({ finished: true, seconds: expect.closeTo(2.06, 1) });
    expect(await run({ robots, finish: { ...finish, hold: 3 } }, 9)).toMatchObject({ finished: false, seconds: 9 });
  });
});

describe("infrared", () => {
  /** The last message that each of four bricks in a row has had, when some send their own number at these times. */
  function heardAfter(times) {
    const robots = [0, 800, 1600, 2400].map((x) => ({ at: [x, 0] }));
    const engine = engineFor({ robots, infrared: { range: 900 } }, "0328");
    for (const [index, atMs] of Object.entries(times))
      engine.bricks[index].transmitter.send(frame([0xf7, Number(index) + 1]), atMs);
    engine.advanceTo(200);
    expect(momentOf(engine).hearing).toEqual([
      [0, 1],
      [1, 2],
      [2, 3],
    ]);
    return engine.bricks.map(({ machine }) => machine.message);
  }

  test("only neighbours hear", () => expect(heardAfter({ 1: 0 })).toEqual([2, 0, 2, 0]));
  test("frames that overlap are lost only where both are heard", () =>
    expect(heardAfter({ 0: 0, 2: 10 })).toEqual([0, 0, 0, 3]));
  test("a brick is deaf while it sends", () => expect(heardAfter({ 0: 0, 1: 10 })).toEqual([0, 0, 2, 0]));
  test("frames in turn all arrive", () => expect(heardAfter({ 0: 0, 1: 60 })).toEqual([2, 1, 2, 0]));

  test("a controller has its neighbours' last three positions, and the Laplacian", async () => {
    const controller = watching();
    const robots = [
      [-50_000, 0],
      [-50_300, 400],
      [-49_900, 700],
      [-48_000, 0],
    ].map((at) => ({ controller, at }));
    const { neighbours, laplacian } = (await run({ robots, infrared: { range: 900 } }, 8)).robots[0].shared;
    expect(neighbours.map(({ positions }) => positions.map(({ x }) => x)).sort()).toEqual(
      [-49_900, -50_300].map((x) => [x, x, x]),
    );
    expect(laplacian).toEqual({ x: 200, y: -1100 });
  });

  test.each(["rcx1", "rcx2"])("six bricks agree on %s, but not when out of each other's range", async (target) => {
    const loaded = await loadWorld(readWorld(packageFile("worlds", "consensus.yaml")), { target });
    const { finished, robots } = runWorld(loaded);
    const values = robots.map(({ shared }) => shared.value);
    expect([finished, Math.max(...values) - Math.min(...values) <= 1]).toEqual([true, true]);
    const deaf = { ...loaded, world: { ...loaded.world, infrared: { range: 600 } } };
    expect(runWorld(deaf, { seconds: 15 }).finished).toBe(false);
  });

  test("they agree though they start together and draw the same random numbers", async () => {
    const loaded = await loadWorld(readWorld(packageFile("worlds", "consensus.yaml")));
    const engine = engineFor(loaded.world, loaded.firmware, 1);
    for (const { machine } of engine.bricks) machine.randomState = 1;
    const started = startWorld(engine, loaded);
    engine.advanceTo(40_000);
    expect(started.result().finished).toBe(true);
  });

  test("six controllers meet", async () => {
    const result = runWorld(await loadWorld(readWorld(packageFile("worlds", "meet.yaml"))));
    expect(result).toMatchObject({ finished: true, collisions: 0 });
  });
});

test.each([
  ["walls: [{ points: [[0, 0]] }]", /two points or more/],
  ["tape: [{ points: [[0, 0], [5]] }]", /Write it as \[x, y\]/],
  ["obstacles: [{ at: [0, 0] }]", /either a size or a radius/],
  ["robots: [{ at: [0, 0] }]\nobstacles: [{ at: [50, 0], radius: 9 }]", /starts in a wall or an obstacle/],
  ["robots: [{ count: 4, apart: 900 }]\nwalls: [{ points: [[200, -900], [200, 900]] }]", /beyond a wall/],
  ["robots: [{ count: 600 }, { count: 401 }]", /1001 robots/],
  ["robots: [{ sensors: [{ kind: sonar }] }]", /light, touch, rotation or range/],
  ["robots: [{ sensors: [{ kind: range }] }]", /has no input/],
  ["robots: [{ sensors: [{ kind: range, input: 1 }, { kind: touch, input: 1 }] }]", /Input 1 has a sensor already/],
  ["robots: [{ sensors: [{ kind: range, input: 1, reach: 900 }] }]", /at most 300 mm of this reach/],
  ["robots: [{ wheels: { left: C } }]", /Both wheels are on output C/],
  ["finish: { hold: 3 }", /asks for nothing/],
])("%j is refused with its line", (text, message) => {
  const read = () => worldFromText(`version: 1\n${text}\n`, "w.yaml");
  expect(read).toThrow(message);
  expect(read).toThrow(/^w.yaml:2: /);
});

test("a summary has the times of the runs that finished, and the collisions of all", () => {
  const outcomes = [
    [true, 2, 0],
    [true, 4, 3],
    [true, 6, 0],
    [false, 60, 1],
  ];
  expect(summarise(outcomes.map(([finished, seconds, collisions]) => ({ finished, seconds, collisions })))).toEqual({
    runs: 4,
    finished: 3,
    withoutCollision: 2,
    seconds: { mean: 4, deviation: 2, least: 2, most: 6 },
    collisions: { mean: 1, deviation: Math.SQRT2, least: 0, most: 3 },
  });
});

test("--runs gives on its threads what each seed gives alone", async () => {
  const file = packageFile("worlds", "consensus.yaml");
  const { stdout, stderr } = await rcxc(["sim", file, "--runs", "3", "--seed", "7", "--json"]);
  const loaded = await loadWorld(readWorld(file));
  const alone = [7, 8, 9].map((seed) => ({ ...runWorld(loaded, { seed }), robots: undefined }));
  expect(JSON.parse(stdout)).toMatchObject({ runs: 3, finished: 3 });
  expect(JSON.parse(stdout).outcomes).toEqual(alone);
  expect(stderr).toContain("3/3 runs");
});

test("each of --runs has its own time in the event log, also after a longer one", async () => {
  const file = packageFile("worlds", "consensus.yaml");
  const { stdout } = await rcxc(["sim", file, "--runs", "8", "--events", "-"]);
  const [, ...results] = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const times = results.map(({ seconds }) => Math.round(1000 * seconds));
  expect(times).not.toEqual(times.toSorted((a, b) => a - b));
  expect(results.map(({ atMs }) => atMs)).toEqual(times);
});

test("repeats end with nobody watching their progress", async () => {
  const loaded = await loadWorld({ robots: [{ controller: driving(0, 0) }], seconds: 0.1 });
  expect(await repeatWorld(parseLot(loaded.world), loaded, { runs: 1, seed: 5 })).toMatchObject([
    { seed: 5, seconds: 0.1 },
  ]);
});

test("a controller's Math.random follows the seed", async () => {
  const loaded = await loadWorld({ tape: [], robots: [{ controller: driving("120 * Math.random()", "60") }] });
  const [first, again, other] = [1, 1, 2].map((seed) => runWorld(loaded, { seed, seconds: 1 }).robots[0].degrees);
  expect([again === first, other === first]).toEqual([true, false]);
});

test("a sensor that is not linear reads the same through its mapping, and a motor left running is told of", async () => {
  const mapping = {
    near: { raw: 900, millimetres: 0 },
    between: [{ raw: 300, millimetres: 100 }],
    far: { raw: 100, millimetres: 300 },
  };
  const program = sourceFile(`export const mm = shared(0);
    mm.set(rangeSensor(1, ${JSON.stringify(mapping)}).millimetres());
    motor("A").forward();`);
  const robots = [{ program, sensors: [{ kind: "range", input: 1, at: [100, 0], mapping }] }];
  const result = runWorld(await loadWorld({ obstacles: [{ at: [300, 0], radius: 50 }], robots }));
  expect(result.robots[0].shared).toEqual({ mm: 150 });
  expect(result.warnings).toEqual([
    expect.stringContaining("drives output A"),
    expect.stringContaining("motor A still running"),
  ]);
});
