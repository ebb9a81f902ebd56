#!/usr/bin/env node
// Kept out of dist/, so that it stays executable through a rebuild.
import { existsSync } from "node:fs";

const main = new URL("../dist/bin/main.js", import.meta.url);
if (existsSync(main)) await import(main.href);
else {
  console.error('rcxc has not been built. Run "npm run build" in its folder, or install it without --ignore-scripts.');
  process.exitCode = 1;
}
