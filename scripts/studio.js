// Bundles the studio as static files: the page, and its workers.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { build } from "esbuild";
import { slimTypeScript } from "./slim-typescript.js";
import { bundleForWeb, writeFolder } from "./web-bundle.js";

const texts = ["robot", "lessons", "worlds"]
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name.replaceAll("\\", "/")}`),
  )
  .filter((path) => /\.(ts|yaml|json)$/.test(path))
  .map((path) => [path, readFileSync(path, "utf8")]);

const WORKERS = ["compiler", "brick", "simulation"];
const built = await bundleForWeb(
  ["main.tsx", "index.html", ...WORKERS.map((name) => `workers/${name}.ts`)].map((name) => `host/browser/${name}`),
  { define: { PACKAGED_TEXTS: JSON.stringify(Object.fromEntries(texts)) }, plugins: [slimTypeScript] },
);

// The code goes into a folder that is named by its content, so that no cache and no open tab can mix two versions.
const hashOf = (text, encoding) => createHash("sha256").update(text).digest(encoding);
const folder = `studio-${hashOf([...built.values()].join(), "hex").slice(0, 12)}`;
// These are named relative to the page, in double quotes. Imports are relative to their module, and stay as they are.
const FROM_PAGE = new RegExp(`"(main\\.css|(?:main|${WORKERS.join("|")})\\.js)"`, "g");
const files = new Map(
  [...built].map(([name, text]) => [
    /\.(js|css)$/.test(name) ? `${folder}/${name}` : name,
    text.replace(FROM_PAGE, `"${folder}/$1"`),
  ]),
);

const kept = [...files].filter(([path]) => !["index.html", "licences.txt"].includes(path));
const integrities = Object.fromEntries(kept.map(([path, text]) => [path, `sha256-${hashOf(text, "base64")}`]));
const { outputFiles } = await build({
  entryPoints: ["host/browser/workers/service-worker.ts"],
  define: { BUILD: JSON.stringify({ folder, files: integrities }) },
  bundle: true,
  target: "es2022",
  write: false,
});
writeFolder("dist/studio", files.set("service-worker.js", outputFiles[0].text));
