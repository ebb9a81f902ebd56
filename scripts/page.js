// Bundles the dashboard's page with its libraries, so that it needs no network and they need not be installed.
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
