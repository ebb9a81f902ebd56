import { readdirSync, readFileSync } from "node:fs";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { expect, test } from "vitest";
import { writeImage } from "../../compiler/index.js";
import { packageFile } from "../../host/node/disk.js";
import { chromiumPath } from "../support/dashboard.js";
import { AGV_FILE, buildFile } from "../support/programs.js";
import { lacks } from "../support/tools.js";

const robotFiles = readdirSync(packageFile("robot"), { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => [`/rcxc/robot/${name}`, readFileSync(packageFile("robot", name), "utf8")]);
const CONTENTS = {
  ...Object.fromEntries(robotFiles),
  "wrong.ts": 'import { motor } from "rcxc/robot";\nmotor("D");',
  "lot.yaml": 'version: 1\ngrid: { columns: 3, rows: 2 }\ncars: [{ road: "1,0:2,0" }]\n',
};

test.skipIf(lacks("chromium"))("the core, bundled for a browser, compiles the AGV and guides it", async (context) => {
  const { outputFiles } = await build({
    entryPoints: [packageFile("test", "browser", "scenario.ts")],
    bundle: true,
    platform: "browser",
    globalName: "core",
    write: false,
  });
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  context.onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  const { errors, image, trip, parts } = await page.evaluate(`core.scenario(${JSON.stringify(CONTENTS)})`);

  expect(errors).toEqual([expect.stringMatching(/^wrong\.ts:2:7: error TS2345.*> 2 \| motor\("D"\);/s)]);
  expect(image).toEqual([...writeImage(buildFile(AGV_FILE))]);
  expect(trip).toMatchObject({ arrived: true, bumps: 1 });
  expect(trip.route.at(-1)).toEqual([2, 0]);
  expect(parts).toEqual(expect.arrayContaining(["lot", "brick", "program"]));
});
