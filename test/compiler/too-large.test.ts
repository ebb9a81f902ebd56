import { expect, test } from "vitest";
import { compileProgram } from "../../compiler/compile.js";
import { disk } from "../../host/node/disk.js";
import { FAMILIES } from "../support/large-programs.js";
import { sourceFile } from "../support/programs.js";

/** Gives the error's code, if any, and how many plans were tried in their turn. */
function attempt(source: string): { readonly code: string | undefined; readonly plans: number } {
  let plans = 0;
  const printAfter = { pass: "two-address", print: () => void plans++ };
  return { code: compileProgram(disk, sourceFile(source), { printAfter }).diagnostics.at(0)?.code, plans };
}

test("a program that is far too large is spared the plans that cannot help", () => {
  expect(attempt(FAMILIES.table(1000))).toEqual({ code: "RCX4004", plans: 0 });
  expect(attempt(FAMILIES.variables(64))).toEqual({ code: "RCX4001", plans: 1 });
});

test("a program that only looks too large is built", () => {
  const source = FAMILIES.table(1000).replace("random(999)", "random(9)");
  expect(attempt(source)).toEqual({ code: undefined, plans: 1 });
});
