// The hints beside TypeScript's own errors, and that their advice works.
import { describe, expect, test } from "vitest";
import { compile } from "../../compiler/index.js";
import { build, run, sourceFile, TARGETS } from "../support/programs.js";

const errorsOf = (source) => compile(sourceFile(source)).diagnostics;

describe.each([
  ["a boolean", "let it = false;", "it", "boolean", "false", "true"],
  ["an enum", "enum State { Idle, Done } let it = State.Idle;", "it", "State", "State.Idle", "State.Done"],
  ["a string union", 'type State = "idle" | "done"; let it: State = "idle";', "it", "State", '"idle"', '"done"'],
  [
    "a field",
    "enum State { Idle, Done } const it = { state: State.Idle };",
    "it.state",
    "State",
    "State.Idle",
    "State.Done",
  ],
])("%s that another task changes", (_, declaration, place, type, before, after) => {
  const program = (use) => `${declaration}
    const other = task(() => { sleep(100); ${place} = ${after}; });
    ${place} = ${before};
    other.start();
    ${use}
    playSound(Sound.Beep);`;

  test.each([
    ["TS2367", (value) => `while (${value} !== ${after}) {}`],
    ["TS2678", (value) => `sleep(200); switch (${value}) { case ${after}: break; default: sleep(5000); }`],
  ])("gets %s, and widening it as the hint says sees the change", (code, use) => {
    expect(errorsOf(program(use(place)))).toMatchObject([{ code, hint: expect.stringContaining("(state as State)") }]);
    for (const target of TARGETS) {
      const sounds = run(build(program(use(`(${place} as ${type})`)), { target })).eventsOf("sound");
      expect(sounds.map(({ atMs }) => atMs > 90)).toEqual([true]);
    }
  });
});

test.each([
  "list.push(3)",
  "list.pop()",
  "list.concat(list)",
  "list.slice(1)",
  "table.slice(1)",
  "new Map()",
  "new Set()",
])("%s is refused for allocating", (use) => {
  const [{ message, hint }] = errorsOf(`const list = [1, 2], table = [1, 2] as const;\n${use};`);
  expect(`${message} ${hint}`).toMatch(/allocate/);
});

test.each(["[1].lenght", "({ a: 1 }).push"])("%s is taken for a misspelling", (use) => {
  expect(errorsOf(`const a = ${use};`)[0].hint).toMatch(/^check the spelling/);
});
