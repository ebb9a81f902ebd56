import { join } from "node:path";
import { expect, test } from "vitest";
import { writeImage } from "../../compiler/index.js";
import { rcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { buildWithNqc } from "../support/nqc.js";
import { build } from "../support/programs.js";
import { lacks } from "../support/tools.js";

const disasm = (name, content) => rcxc(["disasm", join(folderWith({ [name]: content }), name)]);

test.skipIf(lacks("nqc"))("lists NQC's image with its names, subs and loops", async () => {
  const source = "int n; sub step() { n++; } task main() { while (true) step(); }";
  const { status, stdout } = await disasm("a.rcx", writeImage(buildWithNqc(source, "rcx1")));
  expect(status).toBe(0);
  expect(stdout).toMatch(/sub 0 step: 5 bytes\n.* add n\[0\], 1\n/);
  expect(stdout).toMatch(/setDirection A\+B\+C forward\n {2}; loop @6: 7\.7 ms a turn\n.* call 0 \(step\)\n/);
  expect(stdout).toMatch(/a\.rcx: 15 bytes for rcx1, .* in 1 task and 1 sub, with 1 of 32 variables\n$/);
});

test.each([
  ["foreign.rcx", "GIF89a", /foreign\.rcx: This is not an \.rcx image/],
  ["short.rcx", writeImage(build("playSound(1);")).subarray(0, 17), /short\.rcx: The image is cut short/],
  ["main.ts", "let a = 1;", /use rcxc build --listing/],
])("refuses %s", async (name, content, message) => {
  expect(await disasm(name, content)).toEqual({ status: 1, stdout: "", stderr: expect.stringMatching(message) });
});
