import { describe, expect, test } from "vitest";
import { distance } from "../../../host/geometry/plane.js";
import { stopAndBrake } from "../../../host/link/stop.js";
import { withStamp } from "../../../host/protocol/stamp.js";
import { Action, encodeSetting, Setting, Status } from "../../../robot/agv-protocol.js";
import { setUpFleet, unnumberedAgv } from "../../support/fleet.js";
import { build } from "../../support/programs.js";

const { None, Straight, Back, Finish } = Action;
const NO_SETTINGS = [[], [], [], []];
const SEEDS = [1, 2, 3, 4, 5];
const isBraked = (brick) => [1, 2].every((output) => brick.drive(output).kind === "brake");

/** Counts every start of a motor from now on. */
function watchWheels({ bricks }) {
  const starts = [];
  for (const brick of bricks)
    brick.onEvent = (event) => event.kind === "output" && /forward|reverse/.test(event.state) && starts.push(event);
  return starts;
}

/** Gives each robot the actions of `plan` in turn, as a navigator would. */
async function follow(fleet, robots, plan, stop = 0) {
  const states = robots.map((robot) => ({ robot, stop, done: 0 }));
  const endMs = fleet.now() + 20_000 * plan.length;
  while (states.some(({ done }) => done < plan.length)) {
    expect(fleet.now()).toBeLessThan(endMs);
    for (const state of states) {
      const action = plan[state.done] ?? None;
      const answer = await fleet.poll(state.robot, { stop: state.stop, action });
      if (answer.kind === "silence") continue;
      expect(answer.kind).toBe("report");
      if (answer.stop !== state.stop || (action === Finish && answer.status === Status.Arrived)) state.done++;
      state.stop = answer.stop;
    }
  }
  return states.map((state) => state.stop);
}

describe("a muster", () => {
  test.each([[[]], [["loss=3%"]], [["sleep", "deaf=2s"]], [["no-echo"]], [["delay=200ms"]], [["late=10%"]]])(
    "with %j gives each robot its own settings, and moves none",
    async (faults) => {
      for (const seed of SEEDS) {
        const { engine, fleet } = await setUpFleet([1, 2, 3, 4], { seed, faults });
        const starts = watchWheels(engine);
        const biases = [11, 0, 33, 44];
        const settings = biases.map((bias) =>
          bias ? [encodeSetting(Setting.LeftThreshold, 700 + bias), encodeSetting(Setting.RightThreshold, 700)] : [],
        );
        await fleet.muster(settings);
        await fleet.wait(200);
        for (const [index, { machine }] of engine.bricks.entries()) {
          const { symbols } = await unnumberedAgv(machine.target);
          expect(machine.variables[symbols.find(({ name }) => name === "light.leftBias").number]).toBe(biases[index]);
        }
        expect(starts).toEqual([]);
      }
    },
  );

  test.each([
    [[1, 3], 3, /^Robot 2 does not answer.*--robot 2"\.$/],
    [[1, 2, 4], 2, /^Robot 4 answers, but the lot has only 2/],
    [[1, 2, 2], 2, /^Two bricks answer as robot 2/],
    [[2, 1, 3, 2], 3, /^Two bricks answer as robot 2/],
  ])("of bricks %j for %d robots says what is wrong", async (numbers, size, message) => {
    for (const seed of SEEDS) {
      const { engine, fleet } = await setUpFleet(numbers, { seed, faults: seed > 2 ? ["loss=1%"] : [] });
      const starts = watchWheels(engine);
      await expect(fleet.muster(NO_SETTINGS.slice(0, size))).rejects.toThrow(message);
      expect([starts, engine.bricks.some(({ machine }) => machine.isRunning)]).toEqual([[], false]);
    }
  });

  test("blames no robot when each misses bytes of its own, and still finds a double", async () => {
    for (let seed = 1; seed <= 10; seed++) {
      await (await setUpFleet([1, 2, 3, 4], { seed, missed: 0.03 })).fleet.muster(NO_SETTINGS, { slot: 1 });
      const { fleet } = await setUpFleet([1, 2, 1], { seed, missed: 0.01 });
      await expect(fleet.muster([[], []])).rejects.toThrow(/Two bricks answer as robot 1/);
    }
  });

  test("starts no other program", async () => {
    const foreign = withStamp(build(`motor("B", "C").forward();`, { target: "rcx1" }));
    const { engine, fleet } = await setUpFleet([1, foreign]);
    const starts = watchWheels(engine);
    await expect(fleet.muster([[], []])).rejects.toThrow(/Robot 2 does not answer/);
    expect(starts).toEqual([]);
  });

  test("restarts robots that drive, were stopped, were switched off and on, or have another slot selected", async () => {
    const { engine, fleet } = await setUpFleet([1, 2, 3]);
    const expectFresh = async (options) => {
      await fleet.muster([[], [], []], options);
      for (const robot of [0, 1, 2])
        expect(await fleet.poll(robot, { stop: 0, action: None })).toMatchObject({ stop: 0, status: Status.Waiting });
      expect(engine.bricks.every(isBraked)).toBe(true);
    };
    await expectFresh();
    await follow(fleet, [0, 1, 2], [Straight]);
    await expectFresh();
    await expect(stopAndBrake(fleet.link, { timeoutMs: 1000 })).rejects.toThrow(/none could confirm/);
    await expectFresh();
    for (const isOn of [false, true]) engine.bricks[1].setSwitch(isOn);
    engine.bricks[2].machine.selectSlot(3, false);
    await expectFresh({ slot: 1 });
  });
});

describe("a fleet", () => {
  const PLAN = [Straight, Straight, Finish, Back, Finish, Back, Straight, Straight, Finish];

  test.each([
    ["a clean link", {}],
    ["3% of bytes lost", { faults: ["loss=3%"] }],
    ["each robot missing bytes of its own", { missed: 0.03 }],
    ["late answers", { faults: ["late=10%"] }],
  ])("with %s obeys each order once, and drives on from its goals", async (_, options) => {
    const { engine, fleet, ground } = await setUpFleet([1, 2, 3, 4], options);
    await fleet.muster(NO_SETTINGS);
    expect(await follow(fleet, [0, 1, 2, 3], PLAN)).toEqual([6, 6, 6, 6]);
    for (const [row, { pose }] of engine.robots.entries())
      expect(distance(pose, ground.pointAt([4, row]))).toBeLessThan(40);
  });

  test("takes an order that is repeated long after, or overheard, only once", async () => {
    const { engine, fleet, ground } = await setUpFleet([1, 2]);
    await fleet.muster([[], []]);
    for (let polls = 0; polls < 150; polls++) await fleet.poll(0, { stop: 0, action: Straight });
    expect(await fleet.poll(0, { stop: 0, action: Straight })).toMatchObject({ stop: 1, status: Status.Waiting });
    expect(distance(engine.robots[0].pose, ground.pointAt([1, 0]))).toBeLessThan(40);
    expect(distance(engine.robots[1].pose, ground.pointAt([0, 1]))).toBe(0);
  });

  test("stands for minutes while the light changes, arrives only once, and then drives on", async () => {
    const world = { light: [{ darker: 70, from: 60, until: 1000 }] };
    const { engine, fleet, ground } = await setUpFleet([1, 2], { world });
    await fleet.muster([[], []]);
    await follow(fleet, [0, 1], [Straight, Finish]);
    const events = [];
    for (const brick of engine.bricks) brick.onEvent = (event) => event.kind !== "message" && events.push(event);
    for (const action of [None, Finish, None]) {
      await fleet.wait(120_000);
      for (const robot of [0, 1])
        expect(await fleet.poll(robot, { stop: 1, action })).toMatchObject({ stop: 1, status: Status.Arrived });
    }
    expect(events).toEqual([]);
    await follow(fleet, [0, 1], [Straight, Straight, Finish], 1);
    for (const [row, { pose }] of engine.robots.entries())
      expect(distance(pose, ground.pointAt([3, row]))).toBeLessThan(40);
  });

  test("an order that two answered polls have withdrawn is never obeyed", async () => {
    for (const robot of [0, 1]) {
      const { fleet } = await setUpFleet([1, 2]);
      await fleet.muster([[], []]);
      const outcomes = new Set();
      let [stop] = await follow(fleet, [robot], [Straight]);
      // Each turn withdraws a little later, from before the crossing until after it.
      for (let delayMs = 3000; delayMs < 6000; delayMs += 200) {
        await fleet.poll(robot, { stop, action: Back });
        await fleet.wait(delayMs);
        await fleet.poll(robot, { stop, action: None });
        const told = await fleet.poll(robot, { stop, action: None });
        await fleet.wait(10_000);
        expect(await fleet.poll(robot, { stop, action: None })).toMatchObject({ stop: told.stop });
        outcomes.add(told.stop - stop);
        [stop] = await follow(fleet, [robot], [Back], told.stop);
      }
      expect([...outcomes].sort()).toEqual([0, 1]);
    }
  });

  test("a robot that is lost stands braked, and goes on answering", async () => {
    const { engine, fleet } = await setUpFleet([1, 2], { world: { worn: [{ at: [600, 250], size: [700, 1200] }] } });
    await fleet.muster([[], []]);
    await follow(fleet, [0, 1], [Straight]);
    await fleet.wait(90_000);
    const starts = watchWheels(engine);
    for (const robot of [0, 1, 0, 1])
      expect(await fleet.poll(robot, { stop: 1, action: Back })).toMatchObject({ stop: 1, status: Status.Lost });
    expect([starts, engine.bricks.every(isBraked)]).toEqual([[], true]);
  });

  test("a robot that the Run button has started takes no order", async () => {
    const { engine, fleet } = await setUpFleet([1, 2]);
    await fleet.muster([[], []]);
    engine.bricks[0].machine.stopAndBrake();
    engine.bricks[0].machine.startTask(0);
    const starts = watchWheels(engine);
    await fleet.wait(1000);
    for (let polls = 0; polls < 10; polls++)
      expect(await fleet.poll(0, { stop: 0, action: Straight })).toEqual({ kind: "reset" });
    expect(starts).toEqual([]);
  });

  test.each(SEEDS)("stops, confirms, and names the robot that is switched off: seed %d", async (seed) => {
    const { engine, fleet } = await setUpFleet([1, 2, 3, 4], { seed, faults: ["loss=2%"] });
    await fleet.muster(NO_SETTINGS);
    await follow(fleet, [0, 1, 2, 3], [Straight]);
    if (seed > 3) engine.bricks[2].setSwitch(false);
    expect(await fleet.stopAll([0, 1, 2, 3])).toEqual(seed > 3 ? [2] : []);
    const starts = watchWheels(engine);
    for (const robot of [0, 1, 3]) expect((await fleet.poll(robot, { stop: 1, action: Back })).kind).not.toBe("report");
    await fleet.wait(5000);
    expect([starts, [0, 1, 3].every((robot) => isBraked(engine.bricks[robot]))]).toEqual([[], true]);
  });
});
