import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { readImage } from "../../compiler/index.js";
import { watchProgram } from "../../host/node/watch-program.js";
import { startRcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { IMPORTS } from "../support/programs.js";

const playing = (specifier) => `${IMPORTS}import { N } from "${specifier}"; playSound(N);`;
const sound = (number) => `export const N = ${number};`;

test("build --watch follows every way of changing a program, and ends on Ctrl-C", async () => {
  const cwd = folderWith({ "main.ts": playing("./parts/n.js") });
  const path = (name) => join(cwd, name);
  const { printed, interrupt } = startRcxc(["build", "main.ts", "--watch"], { cwd });
  const builtSound = () => readImage(readFileSync(path("main.rcx"))).chunks[0].code.at(-1);
  const built = (number) => vi.waitFor(() => expect(builtSound()).toBe(number), { timeout: 20_000, interval: 10 });

  // An import that is missing at first, with its folder.
  await printed(/parts\/n\.js/, "stderr");
  mkdirSync(path("parts"));
  writeFileSync(path("parts/n.ts"), sound(1));
  await built(1);

  for (const number of [2, 3]) {
    writeFileSync(path("parts/draft"), sound(number));
    renameSync(path("parts/draft"), path("parts/n.ts"));
    await built(number);
  }

  writeFileSync(path("parts/n.ts"), sound("'four'"));
  await printed(/TS2345/, "stderr");
  expect(builtSound()).toBe(3);

  rmSync(path("main.ts"));
  await printed(/no such file/, "stderr");
  writeFileSync(path("other.ts"), sound(4));
  writeFileSync(path("main.ts"), playing("./other"));
  await built(4);

  writeFileSync(path("other.ts"), sound(5));
  await built(5);

  const { status, stdout } = await interrupt();
  expect(status).toBe(0);
  expect(stdout).toMatch(/^(main\.rcx: 3 bytes for rcx2, .*, built in \d+ ms\n){5,}$/);
});

test("a change during a job leads to another, once that has ended", async () => {
  const file = join(folderWith({ "main.ts": sound(1) }), "main.ts");
  const controller = new AbortController();
  const seen = [];
  await watchProgram(file, controller.signal, async () => {
    seen.push(readFileSync(file, "utf8"));
    if (seen.length === 1) writeFileSync(file, sound(2));
    else controller.abort();
  });
  expect(seen).toEqual([sound(1), sound(2)]);
});
