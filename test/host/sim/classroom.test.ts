import { describe, expect, test } from "vitest";
import { lengthOf } from "../../../host/geometry/curves.js";
import { distance } from "../../../host/geometry/plane.js";
import { touches } from "../../../host/geometry/shapes.js";
import { loadWorld, runWorld } from "../../../host/index.js";
import { groundOf } from "../../../host/sim/physics/ground.js";
import { FinishCondition } from "../../../host/sim/runs/finish.js";
import { boxesAlong } from "../../../host/world/layout.js";
import { parseLot } from "../../../host/world/lot.js";
import { kindOf } from "../../../host/world/sensors/kinds.js";
import { worldFromText } from "../../../host/world/world-file.js";
import { sourceFile } from "../../support/programs.js";
import { engineFor } from "../../support/worlds.js";

const worldOf = (text) => worldFromText(`version: 1\n${text}`, "w.yaml");
const lotOf = (text) => parseLot(worldOf(text));
const engineOf = (text) => engineFor(worldOf(text));
const readings = ({ body, senses, pose }) => body.mounted.map((it) => kindOf(it).measure(it, senses, pose));

/** Turns the wheels at these speeds, with no brick in the way. */
function drive(engine, seconds, speeds, afterStep = () => {}) {
  for (const [index, [left, right = left]] of speeds.entries()) engine.robots[index].aims = { left, right };
  for (let ms = 0; ms < 1000 * seconds; ms += 3) {
    for (const robot of engine.robots) robot.step(3, ms);
    afterStep(ms);
  }
  return engine;
}

describe("curves", () => {
  test.each([
    ["{ at: [5, 5], radius: 300 }", 600 * Math.PI],
    ["{ at: [0, 0], radius: 300, arc: [90, -90] }", 300 * Math.PI],
    ["{ at: [0, 0], oval: [1200, 700], degrees: 30 }", 1000 + 700 * Math.PI],
    ["{ at: [0, 0], oval: [700, 1200] }", 1000 + 700 * Math.PI],
    ["{ at: [0, 0], oval: [700, 700] }", 700 * Math.PI],
  ])("%s has its true length", (line, length) => {
    expect(lengthOf(lotOf(`tape: [${line}]`).layout.tape[0].points) / length).toBeCloseTo(1, 3);
  });

  test("a smooth line goes through its points, with no corner, also where it closes", () => {
    const given = "[[0, 0], [600, 0], [600, 0], [900, 400], [200, 700]]";
    const [{ points }] = lotOf(`tape: [{ points: ${given}, smooth: true, closed: true }]`).layout.tape;
    for (const [x, y] of JSON.parse(given)) expect(points).toContainEqual({ x, y });
    const boxes = boxesAlong({ points, width: 1 });
    const turns = boxes.map((box, index) => box.cos * boxes.at(index - 1).cos + box.sin * boxes.at(index - 1).sin);
    expect(Math.min(...turns)).toBeGreaterThan(Math.cos(Math.PI / 12));
  });

  test("a circle's edge reads half dark all the way round", () => {
    const { floor } = engineOf("tape: [{ at: [0, 0], radius: 200, width: 50 }]").robots[0].senses;
    for (let angle = 0; angle < 6.3; angle += 0.013)
      expect(floor.tapeUnder({ x: 225 * Math.cos(angle), y: 225 * Math.sin(angle) }, 10)).toBeCloseTo(0.5, 1);
  });

  test("an ordinary floor has one gap to 5 m of a curve, and on it", () => {
    const lot = lotOf("floor: ordinary\ntape: [{ at: [0, 0], radius: 8000, width: 100 }]");
    const worn = Array.from({ length: 20 }, (_, seed) => groundOf(lot, seed).worn).flat();
    expect(worn.length / 20 / (lengthOf(lot.layout.tape[0].points) / 5000)).toBeCloseTo(1, 0.7);
    for (const { shape } of worn) expect(Math.hypot(shape.x, shape.y)).toBeCloseTo(8000, 0);
  });
});

test("tape is white on a dark floor, and later tape lies on top", () => {
  const { floor } = engineOf(`shade: 80
tape: [{ points: [[0, 0], [500, 0]] }, { points: [[200, -99], [200, 99]], shade: grey }]
worn: [{ at: [400, 0], radius: 20 }]`).robots[0].senses;
  const shades = [100, 200, 400, 900].map((x) => floor.tapeUnder({ x, y: 0 }));
  expect(shades).toEqual([0, 0.5, 0.8, 0.8].map((shade) => expect.closeTo(shade)));
});

test.each([
  ["lamps: [{ at: [760, 0] }]", 620],
  ["lamps: [{ at: [1460, 0] }]", 740],
  ["lamps: [{ at: [555, 495] }]", 770],
  ["lamps: [{ at: [-760, 0] }]", 820],
  ["lamps: [{ at: [760, 0], from: 5 }]", 820],
  ["lamps: [{ at: [760, 0] }]\ncans: [{ at: [400, 0] }]", 820],
])("a sensor that looks ahead reads %j as %i", (world, raw) => {
  const [robot] = engineOf(
    `${world}\nrobots: [{ model: kit, sensors: [{ kind: light, input: 2, looks: ahead }] }]`,
  ).robots;
  expect(Math.abs(readings(robot)[1] - raw)).toBeLessThanOrEqual(4);
});

test("the kit's parts are overridden one by one, and a wheel's turn is 16 ticks", () => {
  const engine = engineOf(`walls: []
robots: [{ model: kit, wheels: { diameter: 80 }, sensors: [{ kind: rotation, input: 3, wheel: left }] }]`);
  const [robot] = engine.robots;
  expect([robot.body.left.output, robot.body.right.output]).toEqual([0, 2]);
  expect(robot.body.mounted.map(({ kind }) => kind)).toEqual(["touch", "light", "rotation"]);
  robot.senses.rolled.left = 3 * 80 * Math.PI;
  expect(readings(robot)[2]).toBe(48);
});

describe("pushing", () => {
  test("a can is pushed along, presses the bumper on its side, and is no collision", () => {
    const { robots, things } = drive(engineOf("cans: [{ at: [200, 25] }]\nrobots: [{ model: kit }]"), 3, [[100]]);
    expect(things[0].pose.x).toBeGreaterThan(400);
    expect(readings(robots[0])).toEqual([true, expect.any(Number), false]);
    expect(robots[0].collisions).toBe(0);
  });

  test("nothing is pushed into a wall or into anything else", () => {
    const engine =
      engineOf(`walls: [{ points: [[-300, -200], [500, -200], [500, 200], [-300, 200]], closed: true, width: 1 }]
cans: [{ at: [150, 0] }, { at: [230, 10] }, { at: [420, 120], radius: 5 }]
robots: [{ model: kit }, { model: kit, at: [330, 0, 80] }]`);
    const solids = [...engine.robots, ...engine.things].map(({ solid }) => solid);
    let overlaps = 0;
    drive(engine, 3, [[300, 310]], () => {
      overlaps += solids.filter((it) => engine.robots[0].senses.solids.touching(it.shape, it)).length;
    });
    expect(overlaps).toBe(0);
    expect(engine.robots[1].pose.x).toBeGreaterThan(380);
    for (const { shape } of solids)
      expect(touches(shape, { x: 100, y: 0, cos: 1, sin: 0, halfLength: 400, halfWidth: 200 })).toBe(true);
  });

  const shoved = (second, speeds) => {
    const engine = drive(engineOf(`walls: []\nrobots: [{ model: kit }, { ${second} }]`), 3, speeds);
    return engine.robots[1].pose.x - 175;
  };

  test("head on, equals stand still, and the faster or the heavier gains ground", () => {
    const facing = "model: kit, at: [175, 0, 180]";
    expect(Math.abs(shoved(facing, [[120], [120]]))).toBeLessThan(3);
    expect(shoved(facing, [[120], [80]])).toBeGreaterThan(50);
    expect(shoved(`${facing}, grams: 1200`, [[120], [120]])).toBeLessThan(-100);
  });

  test("a robot is pushed from its side only if it is pushable and nobody holds it", () => {
    expect(shoved("at: [175, -28, 90], pushable: true", [[120]])).toBeGreaterThan(100);
    expect(shoved("at: [175, -28, 90]", [[120]])).toBe(0);
    expect(shoved("at: [175, -28, 90], model: kit, held: [{}]", [[120]])).toBe(0);
  });
});

/** Carries the first robot straight from each point to the next. */
function carried(text, ...points) {
  const { layout, robots } = lotOf(text);
  const robot = { pose: robots[0].pose };
  const finish = new FinishCondition(layout.finish, [{ number: 1, robot, runner: {} }], {});
  let ms = 0;
  for (const [x, y] of points) {
    const from = robot.pose;
    const steps = Math.ceil(distance(from, { x, y }) / 5);
    for (let step = 1; step <= steps; step++) {
      robot.pose = { x: from.x + ((x - from.x) * step) / steps, y: from.y + ((y - from.y) * step) / steps };
      ms += 10;
      finish.check(ms);
    }
  }
  return finish.reason ?? finish.metAtMs;
}

describe("a finish", () => {
  const track = (radius) =>
    `tape: [{ at: [0, 0], radius: ${radius} }]\nfinish: { laps: 2 }\nrobots: [{ at: [${radius}, 0] }]`;
  const round = (radius, ...degrees) =>
    degrees.map((it) => [radius * Math.cos((it * Math.PI) / 180), radius * Math.sin((it * Math.PI) / 180)]);
  const upTo = (last) => Array.from({ length: Math.abs(last) / 10 }, (_, index) => Math.sign(last) * 10 * (index + 1));

  test("counts whole laps, either way round", () => {
    for (const way of [1, -1]) expect(carried(track(400), ...round(430, ...upTo(way * 730)))).toBeTypeOf("number");
    expect(carried(track(400), ...round(430, ...upTo(710)))).toMatch(/^Robot 1 did 1.9\d of 2 laps\.$/);
  });

  test("counts no lap for going to and fro, or for cutting across", () => {
    const often = (points) => Array(20).fill(points).flat();
    expect(carried(track(400), ...often(round(400, 30, -30)), [400, 0])).toBe("Robot 1 did 0 of 2 laps.");
    for (const radius of [400, 100])
      expect(carried(track(radius), ...often(round(radius, ...upTo(180), 0)))).toMatch(/did 0(\.\d+)? of 2 laps/);
    expect(carried(track(400), [0, 0])).toMatch(/left the tape at 30\d, 0\.$/);
  });

  test("takes checkpoints in order, and then the circle", () => {
    const world = "finish: { checkpoints: [[500, 0], [500, 500]], at: [0, 0], radius: 50 }";
    expect(carried(world, [500, 0], [500, 500], [0, 0])).toBeTypeOf("number");
    expect(carried(world, [500, 500], [500, 0], [0, 0])).toMatch(/did not reach checkpoint 2 of 2, at 500, 500/);
    expect(carried(world, [500, 0], [500, 500])).toMatch(/did not reach the finish at 0, 0/);
  });

  test("is lost for good by leaving the area", () => {
    const world = (more) => `finish: { inside: { at: [0, 0], size: [600, 400] }, ${more} }`;
    expect(carried(world("hold: 1"), [290, 0], [-290, 0])).toBe(1000);
    expect(carried(world("travel: 900"), [290, 0], [0, 0])).toBe("Robot 1 drove 580 of 900 mm.");
    expect(carried(world("travel: 900"), [0, 250], [0, 0], [290, 0], [-290, 0])).toMatch(/left the area.* at 0.41 s/);
  });

  function judged(text, speeds) {
    const engine = engineOf(text);
    const participants = [{ number: 1, robot: engine.robots[0], runner: {} }];
    const finish = new FinishCondition(lotOf(text).layout.finish, participants, engine);
    drive(engine, 4, speeds, (ms) => finish.check(ms));
    return [finish.winner, finish.reason];
  }
  const ring = (what) => `finish: { inside: { at: [0, 0], radius: 300 }, pushOut: ${what} }`;

  test("says who won a bout, and is met only if the first robot pushed", () => {
    const bout = `${ring("robots")}\nrobots: [{ model: kit, at: [-90, 0] }, { model: kit, at: [90, 0, 180] }]`;
    expect(judged(bout, [[200], [0]])).toEqual([1, undefined]);
    expect(judged(bout, [[0], [200]])).toEqual([2, expect.stringMatching(/^Robot 2 won: robot 1 was pushed out at/)]);
    expect(judged(bout, [[0], [-200]])).toEqual([1, expect.stringContaining("robot 2 left the ring by itself")]);
    expect(judged(bout, [[0], [0]])).toEqual([undefined, "Nobody won: two robots were still in the ring."]);
  });

  test("wants every can out", () => {
    expect(judged(`${ring("cans")}\ncans: [{ at: [200, 0] }]`, [[60]])[1]).toBeUndefined();
    const two = `${ring("cans")}\ncans: [{ at: [200, 0] }, { at: [0, 200] }]`;
    expect(judged(two, [[60]])[1]).toBe("1 of 2 cans was still inside.");
  });
});

test("a program that is wired for another robot is told of both sides and the fix", async () => {
  const program = sourceFile(`lightSensor(1).raw(); motor("B", "C").forward(); sleep(50); stopAllTasks();`);
  const loaded = await loadWorld({ robots: [{ program }] });
  const warningsWith = (keys) => runWorld({ ...loaded, world: { robots: [{ program, ...keys }] } }).warnings;
  expect(warningsWith({})).toEqual([]);
  expect(warningsWith({ model: "kit" })).toEqual([
    "The program reads a light sensor on input 1, where the world's robot has a touch sensor. Read input 2, or give the robot { kind: light, input: 1 } in its sensors.",
    "The program drives output B and never A, but the world's robot has its wheels on A and C. Drive A and C, or give the robot wheels: { left: B, right: C }.",
  ]);
  expect(warningsWith({ sensors: [], count: 2 })).toEqual([expect.stringContaining("where robot 1 has nothing")]);
});

test.each([
  ["shade: blue", 2, "Use white, grey, black"],
  ["shade: 101", 2, "Use white, grey, black"],
  ["tape:\n- { radius: 100 }", 3, "needs a middle"],
  ["tape:\n- { at: [0, 0] }", 3, "points, a radius or an oval"],
  ["tape:\n- { at: [0, 0], radius: 50, arc: [9, 9] }", 3, "must differ"],
  ["tape:\n- { points: [[0, 0], [0, 0]], smooth: true }", 3, "three different points"],
  ["walls:\n- { at: [0, 0], radius: 500, shade: 5 }", 3, 'no key "shade"'],
  ["cans:\n- at: [500, 0]\n- at: [520, 0]", 4, "another can"],
  ["cans: [{ at: [50, 0] }]\nrobots:\n- at: [0, 0]", 4, "starts in a can"],
  ["lamps:\n- { at: [0, 0], reach: 0 }", 3, "Use 10 to 10000 mm"],
  ["robots:\n- model: rover", 3, "Use kit"],
  ["robots:\n- model: kit\n  sensors:\n  - { kind: light }", 5, "has no input"],
  ["finish:\n  laps: 2", 3, "closed line of tape"],
  ["finish: { pushOut: cans }", 2, "needs a ring"],
  ["finish: { inside: { at: [0, 0], radius: 99 } }", 2, "met at the start"],
  ["finish:\n  inside: { at: [500, 0], radius: 99 }\n  hold: 5", 3, "Robot 1 starts outside"],
  ["finish:\n  inside: { at: [0, 0], radius: 99 }\n  pushOut: cans", 4, "no can inside"],
  ["finish:\n  inside: { at: [0, 0], radius: 999 }\n  pushOut: robots\nrobots: [{ count: 2 }]", 4, "cannot be pushed"],
])("%j is refused at line %i", (text, line, message) => {
  expect(() => worldOf(text)).toThrow(new RegExp(`^w.yaml:${line}: .*${message}`));
});
