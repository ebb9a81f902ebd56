// Tasks, arranged so that no order of running changes the outcome.
import { call } from "./calls.js";
import { test, use } from "./expressions.js";
import { declareFunction } from "./functions.js";
import { anyRegionKind, anySignal, canOpenRegion, fire, region } from "./regions.js";
import { braces, SYNC } from "./scope.js";
import { block, declare, observe, statements } from "./statements.js";
import { constantIn } from "./values.js";

/** A task that sets a flag when it has done its work, with the statements that start it and wait for it. */
function flaggedTask(scope, work) {
  const [name, done] = [scope.name("task"), scope.name("done")];
  const finish = `${done} = true; ${SYNC}`;
  scope.spend(5);
  const inner = scope.inner({ exits: [() => braces([finish, `return; ${SYNC}`])] });
  return {
    declaration: `let ${done} = true;\nconst ${name} = task(() => ${braces([...work(inner), finish])});`,
    start: `${done} = false; ${SYNC}\n${name}.start();`,
    join: `waitUntil(() => ${done}); ${SYNC}`,
  };
}

/** The main task waits while the other runs, so that one may do anything. */
function takingTurns(scope) {
  const { dice } = scope;
  // The task may have a variable that nothing else uses, though it stands outside and outlasts each run.
  const outer = scope.inner();
  const bounds = scope.anyRange();
  const own = dice.chance(0.6) ? [declare(outer, constantIn(dice, bounds), bounds)] : [];
  const last = outer.numbers.at(-1);
  const { declaration, start, join } = flaggedTask(outer, (inner) => [
    observe(inner, use(inner, last)),
    ...statements(inner, 2),
  ]);
  const run = braces([start, join]);
  const runs = dice.some(1, 3, () => (dice.chance(0.5) ? `${run}\n${block(scope, 0, 2)}` : run));
  const i = scope.name("i");
  return [...own, declaration, ...(dice.chance(0.3) ? [`for (let ${i} = 0; ${i} < 3; ${i}++) ${run}`] : runs)].join(
    "\n",
  );
}

/** Several tasks in one function at once, each with a result of its own. */
function atOnce(scope) {
  const { dice } = scope;
  const lines = [declareFunction(scope, { quiet: true })];
  const callee = scope.functions.at(-1);
  const results = dice.some(2, 3, () => scope.name("result"));
  const work = (result) => (inner) =>
    dice.some(1, 2, () => `${result} = int16(${result} + ${call(inner.quietened(), callee, 0).text});`);
  const mainJoinsIn = dice.chance(0.6);
  const tasks = results.slice(Number(mainJoinsIn)).map((result) => flaggedTask(scope, work(result)));
  return [
    ...lines,
    ...results.map((result) => `let ${result} = 0;`),
    ...tasks.map(({ declaration }) => declaration),
    braces([
      ...tasks.map(({ start }) => start),
      ...(mainJoinsIn ? work(results[0])(scope) : []),
      ...tasks.map(({ join }) => join),
    ]),
    ...results.map((text) => observe(scope, { text })),
  ].join("\n");
}

/** The main task waits inside a region, while the other may fire its event or ask for its motors. */
function interrupting(scope) {
  if (!canOpenRegion(scope)) return undefined;
  const kind = anyRegionKind(scope);
  const { declaration, start, join } = flaggedTask(scope, (inner) => [
    block(inner, 0, 2),
    kind === "hold" ? region(inner, 0, { kind }) : `if ${test(inner)} ${fire(inner)}`,
    block(inner, 0, 1),
  ]);
  return `${declaration}\n${region(scope, 1, { kind, middle: [braces([start, join])], after: [join] })}`;
}

/** The other task sleeps first, so that the main one is waiting when the event comes. */
function signalling(scope) {
  if (!canOpenRegion(scope)) return undefined;
  const [event, outcome] = [anySignal(scope), scope.name("outcome")];
  const { declaration, start, join } = flaggedTask(scope, (inner) => [
    `sleep(5000); ${SYNC}`,
    `${event}.fire(); ${SYNC}`,
    block(inner, 1, 2),
  ]);
  const answer = observe(scope, { text: `(+${outcome}.endedBy(${event}))` });
  return `${declaration}\n${braces([start, `const ${outcome} = waitFor(${event});`, join, answer])}`;
}

export const TASKS = {
  signalling: [3, signalling],
  interrupting: [8, interrupting],
  takingTurns: [3, takingTurns],
  atOnce: [2, atOnce],
};
