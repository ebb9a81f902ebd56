// `runUntil` and `hold`, whose bodies end by themselves, by a `return`, or by an interruption at a known place.

import { anyMotor } from "./effects.js";
import { test } from "./expressions.js";
import { braces } from "./scope.js";
import { block, observe, statements } from "./statements.js";

const ENDLESS_TURNS = 4;

export function anySignal(scope) {
  const name = scope.dice.pick(["alarm", "alarm", "alarm", "order"]);
  return scope.need(name, `const ${name} = signal();`);
}

export const fire = (scope) => `${anySignal(scope)}.fire();`;

/** Each gives the call up to its body, the exits that it adds, and what its outcome can be asked. */
const KINDS = {
  runUntil(scope) {
    const events = scope.dice.some(1, 2, () => anySignal(scope));
    const questions = ["finished()", ...events.map((event) => `endedBy(${event})`)];
    return {
      head: `runUntil(${events.length > 1 ? `[${events.join(", ")}]` : events[0]}`,
      exits: [fire, fire],
      questions,
      events,
    };
  },
  hold(scope) {
    const held = scope.dice.pick([anyMotor, anyMotor, () => '"sound"', (it) => `[${anyMotor(it)}, "sound"]`])(scope);
    return {
      head: `hold(${held}, ${scope.dice.pick([1, 1, 2, 255])}`,
      exits: [],
      questions: ["finished()", "refused()"],
    };
  },
};

export const canOpenRegion = (scope) => scope.program.target === "rcx2" && !scope.mayBeInRegion && !scope.quiet;
export const anyRegionKind = (scope) => scope.dice.pick(["runUntil", "runUntil", "hold"]);

/** A loop that only the event ends, so that all that follows the region is reached through its handler. */
function endlessLoop(scope, event) {
  const turn = scope.name("turn");
  const inner = scope.inner({ turns: scope.turns * ENDLESS_TURNS, exits: [] });
  const ending = `if (++${turn} >= ${scope.dice.between(1, ENDLESS_TURNS)}) ${event}.fire();`;
  return [`let ${turn} = 0;`, `while (true) ${braces([block(inner, 0, 2), ending, block(inner, 0, 1)])}`];
}

/** `middle` stands in the body, and `after` comes before anything looks at the outcome. */
export function region(scope, depth, { kind = anyRegionKind(scope), middle = [], after = [] } = {}) {
  const { dice } = scope;
  const { head, exits, questions, events } = KINDS[kind](scope);
  scope.spend(4);
  const inner = scope.inner({ exits: [() => "return;", ...exits], mayBeInRegion: true });
  const leaving = () => (dice.chance(0.6) ? [`if ${test(inner)} ${dice.pickRecent(inner.exits)(inner)}`] : []);
  const lines = [...statements(inner, depth, 2), ...leaving(), ...middle, ...statements(inner, depth, 2)];
  const endless = events && middle.length === 0 && dice.chance(0.3) && inner.affords(ENDLESS_TURNS);
  const body = braces(endless ? [...lines, ...endlessLoop(inner, dice.pick(events))] : lines);
  const call = `${head}, () => ${body});`;
  if (dice.chance(0.3)) return [call, ...after].join("\n");
  const outcome = scope.name("outcome");
  const answer = `${outcome}.${dice.pick(questions)}`;
  const use = dice.chance(0.5)
    ? observe(scope, { text: `(+${answer})` })
    : `if (${answer}) ${block(scope, 0)} else ${block(scope, 0)}`;
  return braces([`const ${outcome} = ${call}`, ...after, use]);
}
