#!/usr/bin/env node
// Kept out of dist/, so that it stays executable through a rebuild.
import { createRequire } from "node:module";

// Importing node:fs would load all of its lazy parts, which takes as long as checking a program.
const require = createRequire(import.meta.url);
const launcher = "../dist/bin/start/launch.cjs";
if (require("node:fs").existsSync(new URL(launcher, import.meta.url))) require(launcher).launch(process.argv.slice(2));
else {
  console.error('rcxc has not been built. Run "npm run build" in its folder, or install it without --ignore-scripts.');
  process.exitCode = 1;
}
