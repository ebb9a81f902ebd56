// Bundles the studio as static files: the page, and its workers.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { slimTypeScript } from "./slim-typescript.js";

const texts = ["robot", "lessons", "worlds"]
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name.replaceAll("\\", "/")}`),
  )
  .filter((path) => /\.(ts|yaml|json)$/.test(path))
  .map((path) => [path, readFileSync(path, "utf8")]);

rmSync("dist/studio", { recursive: true, force: true });
await build({
  entryPoints: [
    ...["main.tsx", "index.html", "workers/compiler.ts", "workers/brick.ts", "workers/simulation.ts"].map(
      (name) => `host/browser/${name}`,
    ),
    "host/dashboard/page/icon.svg",
  ],
  outdir: "dist/studio",
  entryNames: "[name]",
  loader: { ".html": "copy", ".svg": "copy" },
  define: { PACKAGED_TEXTS: JSON.stringify(Object.fromEntries(texts)) },
  plugins: [slimTypeScript],
  bundle: true,
  splitting: true,
  format: "esm",
  minify: true,
  target: "es2022",
});
