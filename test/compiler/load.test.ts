import { renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { Diagnostics } from "../../compiler/diagnostics/diagnostic.js";
import { load } from "../../compiler/frontend/source/load.js";
import { compile } from "../../compiler/index.js";
import { disk } from "../../host/node/disk.js";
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
    const again = () => load(disk, join(folder, "main.ts"), new Diagnostics());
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
  expect(() => load(disk, join(folder, "main.ts"), new Diagnostics(), (path) => paths.push(path))).toThrow(/not text/);
  const names = paths.map((path) => relative(folder, path));
  expect(names).toEqual(expect.arrayContaining(["main.ts", "gone.ts", join("gone", "index.ts"), "binary.ts"]));
});

test.each(["a.d.ts", "back\\slash.ts"])("%s is refused with its cause", (name) => {
  const { diagnostics } = compile(join(folderWith({ [name]: "export type N = 1;" }), name));
  expect(diagnostics).toMatchObject([{ code: "RCX1001", message: expect.stringMatching(/only types|backslash/) }]);
});

describe("an import", () => {
  const importing = (specifier) => `${IMPORTS}import { twice } from "${specifier}"; playSound(twice(2));`;
  const TWICE = "export const twice = (n: number): number => 2 * n;";
  const withPackage = (manifest, files, main = importing("gears")) =>
    folderWith({
      "main.ts": main,
      "node_modules/gears/package.json": JSON.stringify({ name: "gears", ...manifest }),
      ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`node_modules/gears/${name}`, text])),
    });

  test("may be a package of TypeScript", () => {
    expect(outcome(withPackage({ exports: { ".": "./src/all.ts" } }, { "src/all.ts": TWICE }))).toBe(4);
  });

  const BUILT = {
    "dist/index.js": 'export { twice } from "./twice.js"; export class Gear { teeth = 3; }',
    "dist/index.d.ts": `export * from "./twice.js"; export interface Size { n: number }
      export declare class Gear { teeth: number }`,
    "dist/twice.js": "export function twice(n) { return 2 * n; }",
    "dist/twice.d.ts": "export declare function twice(n: number): number;",
  };
  const MANIFEST = { type: "module", exports: { types: "./dist/index.d.ts", default: "./dist/index.js" } };

  test.each([
    ['import { twice, type Size } from "gears"; const size: Size = { n: 2 }; playSound(twice(size.n));', 4],
    ['import * as gears from "gears"; playSound(new gears.Gear().teeth);', 3],
    ['import { twice } from "gears"; playSound(twice(true));', "TS2345"],
  ])("of a built package is checked by its declarations, and runs its JavaScript: %s", (source, expected) => {
    expect(outcome(withPackage(MANIFEST, BUILT, IMPORTS + source))).toBe(expected);
  });

  test("of a package for both kinds of module takes the ES one", () => {
    const exports = { types: "./index.d.ts", import: "./index.mjs", require: "./index.js" };
    const files = {
      "index.d.ts": BUILT["dist/twice.d.ts"],
      "index.mjs": BUILT["dist/twice.js"],
      "index.js": "exports.a = 1;",
    };
    expect(outcome(withPackage({ exports }, files))).toBe(4);
  });

  test.each([
    ["./T.TS", "T.TS", 4],
    ["./t.js", "t.js", "RCX1002"],
    ["./t", "t.tsx", "RCX1002"],
  ])("of the program's own %s needs TypeScript, in any case", (specifier, name, expected) => {
    expect(outcome(folderWith({ "main.ts": importing(specifier), [name]: TWICE }))).toBe(expected);
  });

  test("of CommonJS or of mere declarations is refused, unless it is for types", () => {
    const declared = { "index.d.ts": "export declare function twice(n: number): number; export type N = 1;" };
    expect(outcome(withPackage({}, { ...declared, "index.js": "exports.twice = (n) => 2 * n;" }))).toBe("RCX1006");
    expect(outcome(withPackage({}, declared))).toBe("RCX1006");
    const forTypes = `${IMPORTS}import type { N } from "gears"; const n: N = 1; playSound(n);`;
    expect(outcome(withPackage({}, declared, forTypes))).toBe(1);
  });

  test("may be an alias from the nearest tsconfig.json, which cannot loosen the checks", () => {
    const files = {
      "tsconfig.json": '{ "extends": "./base/tsconfig.json", /* as people write it */ }',
      "base/tsconfig.json": '{ "compilerOptions": { "strict": false, "paths": { "@parts/*": ["../parts/*"] } } }',
      "main.ts": importing("@parts/twice"),
    };
    expect(outcome(folderWith({ ...files, "parts/twice.ts": TWICE }))).toBe(4);
    expect(outcome(folderWith({ ...files, "parts/twice.ts": "export const twice = (n) => 2 * n;" }))).toBe("TS7006");
  });

  test("is not kept from compiling by a broken tsconfig.json", () => {
    expect(outcome(folderWith({ "tsconfig.json": "{ oops", "main.ts": importing("./t"), "t.ts": TWICE }))).toBe(4);
    expect(outcome(folderWith({ "tsconfig.json": "{ oops", "main.ts": importing("t") }))).toBe("RCX1002");
  });
});
