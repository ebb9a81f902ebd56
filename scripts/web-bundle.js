// What the dashboard's page and the studio share: they are bundled with their libraries, so that they need no network.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";

/** Gives the text of each file by its name, with the licences of all that went into them. */
export async function bundleForWeb(entryPoints, options = {}) {
  const { outputFiles, metafile } = await build({
    entryPoints: [...entryPoints, "host/dashboard/page/icon.svg"],
    outdir: "dist",
    entryNames: "[name]",
    loader: { ".html": "copy", ".svg": "copy" },
    bundle: true,
    // The 3D view is a file of its own, loaded on demand.
    splitting: true,
    format: "esm",
    minify: true,
    target: "es2022",
    metafile: true,
    write: false,
    ...options,
  });
  const files = new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
  return files.set("licences.txt", licencesOf(metafile));
}

function licencesOf({ inputs }) {
  const folders = Object.keys(inputs).flatMap((path) => /[^:]*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  // @ts-morph/common has TypeScript inside it, and does not bring its licence.
  if (folders.includes("node_modules/@ts-morph/common")) folders.push("node_modules/typescript6");
  const licences = [...new Set(folders)].sort().map((folder) => {
    const { name } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|thirdpartynotice)/i.test(file));
    if (files.length === 0) throw new Error(`${name} is bundled, and has no licence file.`);
    return [name, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join("\n\n");
  });
  return [`rcxc\n\n${readFileSync("LICENSE", "utf8")}`, ...licences].join("\n\n");
}

export function writeFolder(folder, files) {
  rmSync(folder, { recursive: true, force: true });
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}
