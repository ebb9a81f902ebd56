// Statements that act on the world.

import { condition, leaf, number, numberIn } from "./expressions.js";
import { isNarrow, range } from "./ranges.js";
import { axle, clock, opaque, reading, touch } from "./readings.js";
import { fire } from "./regions.js";
import { braces } from "./scope.js";
import { observe } from "./statements.js";
import { apply, applyExactly, bare, constantIn, fit, literal } from "./values.js";

const POWER = range(0, 7);
const LONG_SLEEP = range(0, 327_670, 64);
const MOTORS = { left: '"A"', right: '"C"', wheels: '"A", "C"', arm: '"B"', all: '"A", "B", "C"' };

export function anyMotor(scope) {
  const name = scope.dice.pick(["left", "left", "left", "right", "right", "wheels", "wheels", "arm", "all"]);
  return scope.need(name, `const ${name} = motor(${MOTORS[name]});`);
}

/** Few powers, so that many commands change nothing. */
function motorCommand(scope) {
  const { dice } = scope;
  scope.spend(2);
  const power = () => (dice.chance(0.75) ? dice.pick([7, 7, 3, 3, 0]) : bare(numberIn(scope, POWER)));
  if (dice.chance(0.08)) return `${anyMotor(scope)}.setDirection("${dice.pick(["forward", "reverse"])}");`;
  if (dice.chance(0.04)) return `${anyMotor(scope)}.runFor(${dice.pick([10, 250])}, ${power()});`;
  const method = dice.pick([
    "forward",
    "forward",
    "forward",
    "reverse",
    "reverse",
    "brake",
    "coast",
    "flip",
    "run",
    "setPower",
  ]);
  const takesPower = method === "setPower" || (["forward", "reverse", "run"].includes(method) && dice.chance(0.5));
  return `${anyMotor(scope)}.${method}(${takesPower ? power() : ""});`;
}

/** Commands that may become one. */
function samePower(scope) {
  const power = scope.name("power");
  scope.spend(5);
  const command = () => `${anyMotor(scope)}.${scope.dice.pick(["setPower", "forward", "reverse"])}(${power});`;
  return braces([`const ${power}: number = ${bare(numberIn(scope, POWER))};`, ...scope.dice.some(2, 3, command)]);
}

/** The firmware clamps a power too, so some of this may go, but only where the bounds are 0 and 7. */
function clampedPower(scope) {
  const { dice } = scope;
  const [power, motor] = [scope.name("power"), anyMotor(scope)];
  const [low, high] = [dice.pick([0, 0, 0, 1]), dice.pick([7, 7, 7, 6])];
  const lower = `if (${power} ${dice.pick([">", ">="])} ${high}) ${power} = ${high};`;
  const raise = `if (${power} ${dice.pick(["<", "<="])} ${low}) ${power} = ${low};`;
  const clamps = dice.pick([
    [lower, raise],
    [raise, lower],
    [`${lower} else ${raise}`],
    [`${power} = Math.max(${low}, Math.min(${high}, ${power}));`],
    [`${power} = Math.min(Math.max(${power}, ${low}), ${high});`],
  ]);
  const first = dice.pick([
    () => number(scope),
    () => apply("-", reading(scope), literal(dice.pick([0, 3, 128, 500]))),
    () => opaque(scope, literal(dice.pick([128, 256, 259, -129, -250]))),
    () => fit(dice, reading(scope), range(dice.pick([-128, -129]), dice.pick([127, 128]))),
  ])();
  scope.spend(7);
  return braces([
    `let ${power}: number = ${bare(first)};`,
    ...clamps,
    dice.chance(0.75) ? `${motor}.forward(${power});` : `${motor}.setPower(${power});`,
    ...(dice.chance(0.25) ? [observe(scope, { text: power })] : []),
  ]);
}

/** A constant time must not be negative or too long, so a computed one must be known only at run time. */
function sleep(scope) {
  const { dice } = scope;
  scope.spend(2);
  if (dice.chance(0.5)) return `sleep(${dice.pick(["0", "9", "10", "10", "25", "100", "2560", "60 * 1000"])});`;
  const made = dice.chance(0.3) ? applyExactly("*", leaf(scope), literal(dice.pick([10, 20, 100]))) : number(scope, 1);
  const unknown = made.dynamic ? made : opaque(scope, made);
  return `sleep(${bare(isNarrow(unknown) ? unknown : fit(dice, unknown, LONG_SLEEP))});`;
}

function waitUntil(scope) {
  const { dice } = scope;
  const made = reading(scope);
  const reached = `${made.text} ${dice.pick(["<=", ">="])} ${constantIn(dice, made).text}`;
  scope.spend(2);
  return `waitUntil(() => ${dice.pick([reached, reached, `${reached} || ${touch(scope)}`, `!${touch(scope)}`])});`;
}

function tone(scope) {
  const hz = scope.program.target === "rcx2" ? numberIn(scope, range(0, 4095)) : literal(scope.dice.pick([440, 880]));
  return `playTone(${bare(hz)}, ${scope.dice.pick([10, 55, 2550])});`;
}

function reset(scope) {
  const device = scope.dice.pick([clock, axle, () => undefined])(scope);
  return device ? `${device}.reset();` : "clearMessage();";
}

/** A limit changes what later motor commands do, so one that repeats another may no longer be idle. */
function limit(scope) {
  const limits = scope.need("limits", 'const limits = outputLimits("A", "B");');
  const call = scope.dice.pick([
    () => `setMaxPower(${bare(numberIn(scope, POWER))})`,
    () => `setInverted(${condition(scope, 0)})`,
    () => "disable()",
    () => "enable()",
    () => `disable();\n${limits}.enable()`,
    () => `disable();\n${limits}.enable()`,
  ])();
  const command = motorCommand(scope);
  return [command, `${limits}.${call};`, command].join("\n");
}

function display(scope) {
  if (scope.dice.chance(0.15)) return `selectView(${scope.dice.pick(['"watch"', "1", '"A"'])});`;
  return `display(${bare(numberIn(scope, range(-9999, 9999)))}${scope.dice.pick(["", "", ", 1"])});`;
}

/** A value that is always too large is refused, so this one is made from a fresh reading, which may be zero. */
function clipped(scope) {
  if (!scope.program.numbers.includes("wide")) return undefined;
  scope.spend(8);
  return `log(random(1000) * ${scope.dice.pick([33, 65, 1000, -50])});`;
}

const onRcx2 = (make) => (scope) => (scope.program.target === "rcx2" ? make(scope) : undefined);

export const EFFECTS = {
  limit: [4, onRcx2(limit)],
  display: [2, onRcx2(display)],
  muting: [0.5, onRcx2(({ dice }) => dice.pick(["muteSounds();", "unmuteSounds();"]))],
  fire: [2, onRcx2((scope) => fire(scope))],
  motor: [6, motorCommand],
  motors: [4, (scope) => scope.dice.some(2, 4, () => motorCommand(scope)).join("\n")],
  samePower: [1.5, samePower],
  clampedPower: [3, clampedPower],
  sleep: [3, sleep],
  waitUntil: [1, waitUntil],
  sound: [1.5, ({ dice }) => `playSound(Sound.${dice.pick(["Click", "Beep", "FastUp"])});`],
  tone: [1, tone],
  message: [1, (scope) => `sendMessage(${bare(numberIn(scope, range(0, 255)))});`],
  clipped: [1, clipped],
  reset: [1, reset],
  unusedReading: [0.5, (scope) => `${reading(scope).text};`],
};
