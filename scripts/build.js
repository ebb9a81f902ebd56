// Installs what is missing and builds dist/. Plain JavaScript, since it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const typescript = join(root, "node_modules", "typescript");

function run(command, args, options = {}) {
  // All to standard error: `npm pack` and `npm start` own standard output.
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ["ignore", 2, 2], ...options });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function isPreparedForAnotherProject() {
  const { npm_lifecycle_event, npm_command, npm_config_global, npm_config_local_prefix: project } = process.env;
  const isShipped = npm_command === "pack" || npm_command === "publish" || npm_config_global === "true";
  if (npm_lifecycle_event !== "prepare" || isShipped || project === undefined) return false;
  return realpathSync(project) !== realpathSync(root);
}

// npm runs this for an installed copy too, when a project links to it. That is built, and has no sources.
if (!existsSync(join(root, "tsconfig.build.json"))) process.exit(0);

// It also runs this for a clone that a project links to. Building that again would break its other uses meanwhile.
if (isPreparedForAnotherProject() && existsSync(join(root, "dist", "bin", "start", "launch.cjs"))) process.exit(0);

// The plugin is built against the types of TypeScript 6, which an older install lacks.
if (!existsSync(typescript) || !existsSync(`${typescript}6`)) {
  // A global install from git passes its global mode down to this one, unless told otherwise.
  const flags = ["--global=false", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  run("npm", ["ci", ...flags], { shell: process.platform === "win32" });
}
rmSync(join(root, "dist"), { recursive: true, force: true });
run(process.execPath, [join(typescript, "bin", "tsc"), "-p", "tsconfig.build.json"]);
run(process.execPath, [join("scripts", "page.js")]);
run(process.execPath, [join("scripts", "studio.js")]);
run(process.execPath, [join("scripts", "editor.js")]);
run(process.execPath, [join("scripts", "bundle.js")]);
