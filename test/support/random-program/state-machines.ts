// A loop round a state variable, which the optimiser should turn into plain jumps.
import { condition, test } from "./expressions.js";
import { loop } from "./loops.js";
import { touch } from "./readings.js";
import { braces } from "./scope.js";
import { observe, statements } from "./statements.js";

const NAMES = ["Idle", "Seek", "Turn", "Back", "Done"];

/** Each gives the type and its values. */
const STATE_TYPES = {
  numbers: [1, (_, names) => ["number", names.map((_, index) => `${index}`)]],
  strings: [
    1,
    (scope, names) => {
      const [type, values] = [scope.name("State"), names.map((name) => `"${name}"`)];
      return [scope.need(type, `type ${type} = ${values.join(" | ")};`), values];
    },
  ],
  enum: [
    2,
    (scope, names) => {
      const type = scope.name("State");
      let next = 0;
      const members = names.map((name) => {
        const gap = scope.dice.pick([0, 0, 0, 1, 100]);
        next += gap + 1;
        return gap > 0 ? `${name} = ${next - 1}` : name;
      });
      scope.need(type, `${scope.dice.pick(["", "const "])}enum ${type} { ${members.join(", ")} }`);
      return [type, names.map((name) => `${type}.${name}`)];
    },
  ],
};

/** A loop that a reading ends, soon. Its test may be copied into each state. */
function untilReading(scope, until, body) {
  const goesOn = scope.dice.pick([() => "random(3) !== 0", () => `!${touch(scope)}`])();
  return scope.dice.pick([
    `while (${until}${goesOn}) ${braces(body)}`,
    `do ${braces(body)} while (${goesOn});`,
    `while (true) ${braces([`if (!(${goesOn})) break;`, ...body])}`,
  ]);
}

export function stateMachine(scope, depth) {
  const { dice } = scope;
  const [type, states] = dice.form(STATE_TYPES, scope, NAMES.slice(0, dice.between(2, NAMES.length)));
  const [state, step, turns] = [scope.name("state"), scope.name("step"), dice.between(2, 8)];
  const current = `(${state} as ${type})`;
  const anyState = () => dice.pick(states);
  const transition = (inner) =>
    dice.pick([
      () => `${state} = ${anyState()};`,
      () => `if ${test(inner)} ${state} = ${anyState()};`,
      () => `${state} = ${condition(inner)} ? ${anyState()} : ${anyState()};`,
    ])();
  const action = (inner) => {
    const own = inner.inner();
    inner.spend(3);
    return braces([...statements(own, Math.min(depth, 1), 1), transition(own)]);
  };
  const text = loop(scope, turns, (inner) => {
    const handled = states.filter((_, index) => index === 0 || dice.chance(0.9));
    const dispatch = dice.chance(0.6)
      ? `switch ${current} ${braces(handled.map((it) => `case ${it}: ${action(inner)}${dice.chance(0.9) ? " break;" : ""}`))}`
      : handled.map((it) => `if (${current} === ${it}) ${action(inner)}`).join(dice.pick([" else ", " else ", "\n"]));
    const until = dice.chance(0.5) ? `${current} !== ${states.at(-1)} && ` : "";
    const rest = dice.chance(0.3) ? statements(inner, 0, 1) : [];
    if (!inner.quiet && dice.chance(0.5)) return untilReading(inner, until, [dispatch, ...rest]);
    return `for (let ${step} = 0; ${until}${step} < ${turns}; ${step}++) ${braces([dispatch, ...rest])}`;
  });
  const last = dice.chance(0.5) ? [observe(scope, { text: `(+(${current} === ${anyState()}))` })] : [];
  return text && braces([`let ${state} = ${states[0]} as ${type};`, text, ...last]);
}
