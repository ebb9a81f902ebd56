import { renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { Diagnostics } from "../../compiler/diagnostics/diagnostic.js";
import { load } from "../../compiler/frontend/load.js";
import { compile } from "../../compiler/index.js";
import { folderWith } from "../support/files.js";
import { IMPORTS } from "../support/programs.js";

const MAIN = `${IMPORTS}import { N } from "./n"; playSound(N);`;

/** The sound that the program plays, or its errors. */
function outcome(folder) {
  const { program, diagnostics } = compile(join(folder, "main.ts"));
  return program ? program.chunks[0].code.at(-1) : diagnostics.map(({ code }) => code).join();
}

describe("a second compile", () => {
  test("reuses the checked program, and after a change the files that are the same", () => {
    const folder = folderWith({ "main.ts": MAIN, "n.ts": "export const N = 1;" });
    const again = () => load(join(folder, "main.ts"), new Diagnostics());
    const [first, second] = [again(), again()];
    writeFileSync(join(folder, "n.ts"), "export const N = 2;");
    const third = again();
    expect([second.checker === first.checker, third.checker === first.checker]).toEqual([true, false]);
    expect(third.modules.map((file, index) => file === first.modules[index])).toEqual([true, false, true]);
  });

  test("sees a change of an import that keeps its size and date, and what that does to an unchanged file", () => {
    const folder = folderWith({ "main.ts": MAIN });
    const outcomes = [" 1 ", " 2 ", "'a'", "'a'", " 3 "].map((value) => {
      writeFileSync(join(folder, "n.ts"), `export const N = ${value};`);
      utimesSync(join(folder, "n.ts"), 1, 1);
      return outcome(folder);
    });
    expect(outcomes).toEqual([1, 2, "TS2345", "TS2345", 3]);
  });

  test("sees an import that is shadowed, removed and put back", () => {
    const folder = folderWith({ "main.ts": MAIN, "n/index.ts": "export const N = 1;" });
    expect(outcome(folder)).toBe(1);
    writeFileSync(join(folder, "n.ts"), "export const N = 2;");
    expect(outcome(folder)).toBe(2);
    rmSync(join(folder, "n"), { recursive: true });
    renameSync(join(folder, "n.ts"), join(folder, "away.ts"));
    expect(outcome(folder)).toMatch(/^RCX/);
    renameSync(join(folder, "away.ts"), join(folder, "n.ts"));
    expect(outcome(folder)).toBe(2);
  });

  test("sees a link that now leads to another of the same files", () => {
    const main = `import "./a"; import "./b"; ${MAIN}`;
    const folder = folderWith({ "main.ts": main, "a.ts": "export const N = 1;", "b.ts": "export const N = 2;" });
    const outcomes = ["a.ts", "b.ts"].map((name) => {
      rmSync(join(folder, "n.ts"), { force: true });
      symlinkSync(name, join(folder, "n.ts"));
      return outcome(folder);
    });
    expect(outcomes).toEqual([1, 2]);
  });

  test("names the file as it was given this time", () => {
    const path = join(folderWith({ "main.ts": "missing();" }), "main.ts");
    for (const name of [path, relative(".", path)]) expect(compile(name).diagnostics[0].file).toBe(name);
  });

  test("knows nothing that the first declared globally", () => {
    const folder = folderWith({ "main.ts": "declare global { interface Math { extra: 1 } } export {};" });
    outcome(folder);
    writeFileSync(join(folder, "main.ts"), "type Extra = Math['extra'];");
    expect(outcome(folder)).toBe("TS2339");
  });
});

test("a file with no import or export is a module all the same", () => {
  expect(outcome(folderWith({ "main.ts": 'import "./other"; x = 2;', "other.ts": "let x = 1;" }))).toBe("TS2304");
});

test("tells of every path that it reads or looks for, even if it then refuses one", () => {
  const folder = folderWith({ "main.ts": 'import "./gone"; import "./binary.js";', "binary.ts": "\0" });
  const paths = [];
  expect(() => load(join(folder, "main.ts"), new Diagnostics(), (path) => paths.push(path))).toThrow(/not text/);
  const names = paths.map((path) => relative(folder, path));
  expect(names).toEqual(["main.ts", "gone.ts", join("gone", "index.ts"), "binary.ts"]);
});
