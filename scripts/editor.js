// Makes what editors load: the robot programs' standard library, and the plugin with its thread.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { LIB_SOURCE } from "../dist/compiler/frontend/source/lib.js";

const HEADING = "// The standard library that rcxc checks robot programs against.";
// tsc asks for this type at `with { type: "json" }`. The compiler ignores errors that belong to no file.
const FOR_TSC = "interface ImportAttributes {}\n";
mkdirSync("dist/editor");
writeFileSync("dist/editor/lib.d.ts", HEADING + LIB_SOURCE + FOR_TSC);

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
// tsserver can load only CommonJS, and the decoder has only ES modules. Its licence is in dist/bin.
const options = {
  bundle: true,
  external: Object.keys(dependencies).filter((name) => name !== "@exodus/bytes"),
  platform: "node",
  define: { "import.meta.url": "bundleUrl" },
  banner: { js: '"use strict";\nconst bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
};
buildSync({ ...options, entryPoints: ["dist/host/node/editor/worker.js"], outfile: "dist/editor/worker.cjs" });
buildSync({
  ...options,
  entryPoints: ["dist/host/node/editor/plugin.js"],
  outfile: "dist/editor/plugin.cjs",
  // tsserver calls the module itself.
  footer: { js: "module.exports = module.exports.plugin;" },
});
