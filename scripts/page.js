// Bundles the dashboard's page with its libraries, so that it needs no network and they need not be installed.
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

buildSync({
  entryPoints: ["main.tsx", "index.html", "icon.svg"].map((name) => `host/dashboard/page/${name}`),
  outdir: "dist/page",
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  // The 3D view is a file of its own, loaded on demand.
  splitting: true,
  format: "esm",
  minify: true,
  target: "es2022",
});

const licences = ["preact", "three"].map(
  (name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`,
);
writeFileSync("dist/page/licences.txt", licences.join("\n"));
