// Values from outside the program.
import { READINGS } from "../oracle/trace.js";
import { FULL, range } from "./ranges.js";
import { fit, value } from "./values.js";

const device = (name, made) => (scope) => scope.need(name, `const ${name} = ${made};`);
const eye = device("eye", "lightSensor(1)");
const bumper = device("bumper", "touchSensor(2)");
export const clock = device("clock", "timer()");

/** Input 3 has either kind, whichever is asked for first. */
function thirdInput(name, made) {
  return (scope) => {
    scope.program.thirdInput ??= name;
    return scope.program.thirdInput === name ? device(name, made)(scope) : undefined;
  };
}
export const axle = thirdInput("axle", "rotationSensor(3)");
const thermometer = thirdInput("thermometer", "temperatureSensor(3)");

/** A timer and a count of turns have no bound in sight. */
const read = (text, [low, high]) => value(text, range(low, high), true, high < FULL.high);
const method = (deviceIn, name, bounds) => (scope) => {
  const receiver = deviceIn(scope);
  return receiver && read(`${receiver}.${name}()`, bounds);
};

const FORMS = {
  raw: [3, method(eye, "raw", READINGS.raw)],
  percent: [3, method(eye, "percent", READINGS.percent)],
  ticks: [0.5, method(axle, "ticks", READINGS.angle)],
  celsius: [0.7, method(thermometer, "celsiusTenths", [READINGS.celsius[0], FULL.high])],
  tenths: [0.7, method(clock, "tenths", READINGS.timer)],
  watch: [0.2, () => read("watchMinutes()", READINGS.watch)],
  message: [1, () => read("message()", READINGS.message)],
  random: [
    3,
    ({ dice }) => {
      const max = dice.pick([0, 1, 3, 7, 8, 10, 100, 255, 256, 1000, FULL.high]);
      return read(`random(${max})`, [0, max]);
    },
  ],
};

export const reading = (scope) => (scope.quiet ? undefined : scope.dice.form(FORMS, scope));
export const touch = (scope) => (scope.quiet ? undefined : `${bumper(scope)}.pressed()`);

/** The same value, if a shared variable can hold it, of which the compiler knows nothing. */
export function opaque(scope, given) {
  if (scope.quiet) return given;
  scope.spend(2);
  const held = fit(scope.dice, given, FULL);
  return value(`opaque(${held.text})`, held, true);
}
