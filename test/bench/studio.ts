// The exported studio in Chromium, on the wall clock, beside the command doing the same work.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { packageFile } from "../../host/node/disk.js";
import { chromiumPath } from "../support/dashboard.js";
import { folderWith } from "../support/files.js";
import { serveStatic } from "../support/studio.js";
import { note, report } from "./report.js";

const GOALS = { megabytes: 2.5, errorMs: 300, runMs: 1000 };
const RUNS = 7;
const LESSONS = ["1-motor", "2-square", "5-pid"];
/** As between a person's edits. */
const PAUSE_MS = 700;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const rcxc = (...args) => execFileSync(process.execPath, [packageFile("bin", "rcxc.js"), ...args], { stdio: "ignore" });

function commandMs(...args) {
  const times = Array.from({ length: RUNS }, () => {
    const startMs = performance.now();
    rcxc(...args);
    return performance.now() - startMs;
  });
  return median(times);
}

/** From the next key until `selector` shows `text`, by the page's own clock. */
async function timed(page, key, selector, text) {
  await page.evaluate(`globalThis.took = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    const look = () => document.querySelector(${JSON.stringify(selector)})?.textContent.includes(${JSON.stringify(text)})
      ? resolve(performance.now() - timeStamp) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  }, { capture: true, once: true })), 0`);
  await page.keyboard.press(key);
  return page.evaluate("took");
}

async function firstVisit(browser, url) {
  const page = await browser.newPage();
  const held = [];
  await page.context().route("**/compiler.js", (route) => held.push(route));
  await page.goto(url);
  await page.locator(".cm-line").last().click();
  await page.keyboard.type("// typed");
  await page.getByText("// typed").waitFor();
  const isWaiting = (await page.getByText("No problems").count()) === 0;
  report(isWaiting && held.length > 0, "the editor takes typing while the compiler is held back");
  await page.close();
}

async function edits(page, lesson) {
  const file = packageFile("lessons", `${lesson}.ts`);
  const source = readFileSync(file, "utf8");
  await page.getByRole("button", { name: `${lesson}.ts`, exact: true }).click();
  await page.locator(".cm-content").click();
  const [errorMs, runMs] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    // Each edit prints its own line first, so no earlier build or run can pass for it.
    await page.keyboard.press("Control+a");
    await page.keyboard.insertText(`console.log("edit ${run}");\n${source}`);
    runMs.push(await timed(page, "Control+Enter", ".console", `edit ${run}`));
    await page.getByText("No problems").waitFor();
    await sleep(PAUSE_MS);
    errorMs.push(await timed(page, "@", "[aria-label=Problems]", "Line"));
    await sleep(PAUSE_MS);
  }
  const beside = (times, peerMs, peer) =>
    `${median(times).toFixed(0)} ms (at most ${Math.max(...times).toFixed(0)}), ${(median(times) / peerMs).toFixed(2)} of ${peer}`;
  const simMs = commandMs("sim", file, "--seconds", "0.1");
  report(
    median(errorMs) <= GOALS.errorMs,
    `${lesson}: an error in ${beside(errorMs, commandMs("check", file), "rcxc check")}`,
  );
  report(median(runMs) <= GOALS.runMs, `${lesson}: an edit runs in ${beside(runMs, simMs, "rcxc sim")}`);
}

const folder = join(folderWith(), "site");
rcxc("studio", "--export", folder);
const contents = readdirSync(folder, { recursive: true })
  .filter((name) => name.includes("."))
  .map((name) => readFileSync(join(folder, name)));
const megabytes = (sizes) => sizes.reduce((sum, { length }) => sum + length, 0) / 1e6;
const compressed = megabytes(contents.map((bytes) => gzipSync(bytes)));
report(compressed <= GOALS.megabytes, `all files are ${compressed.toFixed(2)} MB with gzip`);
note(`and ${megabytes(contents).toFixed(2)} MB without`);

const server = await serveStatic(folder);
const browser = await chromium.launch({ executablePath: chromiumPath() });
try {
  await firstVisit(browser, server.url);
  const page = await browser.newPage();
  await page.goto(server.url);
  await page.getByText("No problems").waitFor();
  for (const lesson of LESSONS) await edits(page, lesson);
} finally {
  await browser.close();
  server.close();
}
