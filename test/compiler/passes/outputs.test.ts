import { describe, expect, test } from "vitest";
import { instructionsOf, optimised } from "../../support/instructions.js";
import { build, TARGETS } from "../../support/programs.js";

const MOTORS = 'const [a, c] = [motor("A"), motor("C")];';
const COMMAND = /^set(Output|Direction|Power)/;

describe.each(TARGETS)("on %s", (target) => {
  const commandsOf = (source) => optimised(MOTORS + source, target).instructions.filter((it) => COMMAND.test(it));
  const SET_UP = ["setPower A+C, 7", "setDirection A+C forward"];

  test("what changes nothing goes, in a loop too", () => {
    expect(commandsOf("a.forward(7); do { sleep(50); a.forward(); } while (random(3) > 0);")).toEqual([
      ...SET_UP,
      "setOutput A on",
    ]);
  });

  test("set-up goes where it is overridden before time passes", () => {
    expect(commandsOf('motor("A", "C").reverse(2);')).toEqual([
      "setPower A+C, 2",
      "setDirection A+C reverse",
      "setOutput A+C on",
    ]);
  });

  test.each(["sleep(50);", "while (random(3) > 0);"])(
    "but not after %s, as a motor may have been left running",
    (delay) => {
      expect(commandsOf(`${delay} motor("A", "C").reverse(2);`).slice(0, 2)).toEqual(SET_UP);
    },
  );

  test("powers from one variable join", () => {
    const source = "const power = lightSensor(1).raw() >> 7; sleep(50); a.setPower(power); c.setPower(power);";
    expect(commandsOf(source).at(-1)).toMatch(/^setPower A\+C, var/);
  });

  test("commands join where nothing that is seen changes its order", () => {
    expect(commandsOf("a.brake(); c.brake(); sleep(50); a.reverse(); c.reverse();").slice(-3)).toEqual([
      "setOutput A+C brake",
      "setDirection A+C reverse",
      "setOutput A+C on",
    ]);
    expect(commandsOf("sleep(50); c.coast(); a.coast();").slice(-2)).toEqual([
      "setOutput C coast",
      "setOutput A coast",
    ]);
  });

  test("what another task may have changed is set again", () => {
    const source = `${MOTORS} a.forward(); task(() => a.brake()).start(); sleep(50); a.forward();`;
    const commands = instructionsOf(build(source, { target })).filter((it) => COMMAND.test(it));
    expect(commands).toEqual([...SET_UP, "setOutput A on", "setOutput A on", "setOutput A brake"]);
  });
});

test("a handler cannot know what its block had set", () => {
  const source = `const a = motor("A"); const button = touchSensor(1); a.forward();
    runUntil(whenPressed(button), () => { a.brake(); sleep(500); a.forward(); }); a.forward();`;
  const instructions = instructionsOf(build(source));
  expect(instructions.slice(instructions.indexOf("endMonitor"))).toContain("setOutput A on");
});
