// Makes the command start quickly: one file in place of some hundred modules, and V8's compiled code for it.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";

// The decoder is many ES modules, which V8's cache cannot hold. Left outside, they would add 20 ms to every start.
const BUNDLED = "@exodus/bytes";
const { dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const packages = Object.keys({ ...dependencies, ...optionalDependencies });
writeFileSync("dist/bin/licences.txt", `${BUNDLED}\n\n${readFileSync(`node_modules/${BUNDLED}/LICENSE`, "utf8")}`);

buildSync({
  entryPoints: ["dist/bin/main.js", "dist/bin/start/launch.js", "dist/bin/start/compiler-thread.js"],
  outdir: "dist/bin",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  external: packages.filter((name) => name !== BUNDLED),
  platform: "node",
  // Code from V8's cache cannot use import().
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "bundleUrl" },
  banner: { js: '"use strict";\nconst bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
});

// The cache holds the functions that have been called, so it is made after compiling a range of programs.
const folders = ["robot", join("test", "bench", "programs")];
const programs = folders
  .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
  .filter((path) => path.endsWith(".ts"));
const scratch = mkdtempSync(join(tmpdir(), "rcxc-build-"));
const commands = programs.map((program, index) => [
  ...["build", program, "-o", join(scratch, "image.rcx")],
  ...["--target", index % 2 ? "rcx1" : "rcx2"],
]);
// These end at their flags, but load the code that people wait for before the first byte is sent.
commands.push(["download", "--slot", "0"], ["run", "--slot", "0"]);
// What these builds say, errors included, is of no interest.
console.log = console.error = process.stderr.write = () => true;
await createRequire(import.meta.url)("../dist/bin/start/launch.cjs").makeInstalledCache(commands);
rmSync(scratch, { recursive: true });
process.exitCode = 0;
