// The dashboard's main flows in a real browser, on the wall clock.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, test } from "vitest";
import { readWorld } from "../../host/index.js";
import { packageFile } from "../../host/node/disk.js";
import { startRcxc } from "../support/cli.js";
import { chromiumPath, openPage, startDashboard } from "../support/dashboard.js";
import { folderWith } from "../support/files.js";
import { SMALL_AGV_FILE } from "../support/programs.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const LOT = `version: 1 # mine\nplaces: { "${MARKUP}": "3,0" }\ncameras: [{ source: sim }]\n`;
const COUNTER = `import { display, sleep, shared, touchSensor, waitUntil } from "rcxc/robot";
export const step = shared(1);
for (let total = 0; ; total += step.get()) {
  display(total);
  waitUntil(() => touchSensor(2).pressed());
  sleep(100);
}
`;
const SLOWLY = { timeout: 30_000 };

describe.skipIf(!process.env.CI && !chromiumPath())("in Chromium", { timeout: 120_000 }, () => {
  let browser = null;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: chromiumPath() });
  }, 60_000);
  afterAll(() => browser?.close());

  async function opening(args, finishing, files) {
    const cwd = folderWith(files);
    const rcxc = await startDashboard(args, { cwd, finishing });
    return { ...(await openPage(browser, rcxc.url, finishing)), rcxc, cwd };
  }

  test("a trip is set up by pointing, steered, reloaded and saved", async ({ onTestFinished, expect }) => {
    const ui = await opening(["navigate", "lot.yaml"], onTestFinished, { "lot.yaml": LOT });
    const { page, press, see, open, clickMap, dragMap } = ui;
    await see(MARKUP);
    await press(/^Start$/);
    await page.getByLabel("Map", { exact: true }).focus();
    await page.mouse.move(0, 0);
    for (const key of ["ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
    await press("Goal and blocks");
    await press("Zoom in");
    await dragMap([2, 1], [1, 1]);
    await clickMap(3, 0);
    await see("2 roads to go");
    await press("Show all");
    await page.getByLabel("Speed").selectOption("0.5");
    await page.getByLabel("Goal", { exact: true }).fill("9,9");
    await press(/^Go$/);
    await page.waitForTimeout(1100);
    await see("9,9 is outside");
    expect(await page.getByRole("status").innerText()).toContain("Ready. Press Go.");
    await page.getByRole("button", { name: /^Go$/ }).dblclick();
    await see("driving to 2,0");
    await page.getByLabel("Pick-up").fill("typo");
    await page.keyboard.press("Escape");
    expect(await page.getByLabel("Pick-up").inputValue()).toBe("");
    await clickMap(2.5, 0);
    await see("plans 2,0 > 2,1 > 3,1 > 3,0");
    await page.reload();
    await see("plans 1,0 > 2,0 > 3,0");
    await page.getByLabel("Speed").selectOption("25");
    await see("Arrived at 3,0");
    await page.getByLabel("Speed").selectOption("1");

    await press("Edit the lot");
    await clickMap(0, 1.5);
    await open("Camera");
    const corner = page.getByRole("button", { name: "The south-west corner" });
    await corner.dragTo(corner, { targetPosition: { x: 0, y: 0 }, force: true });
    await press("Undo");
    await see("Undid the move of a corner");
    await page.keyboard.press("Control+Shift+Z");
    await see("Redid the move of a corner");
    await page.getByLabel("Tape is darker than").fill("120");
    await press("Save to lot.yaml");
    await see("No changes to save");
    expect(readFileSync(join(ui.cwd, "lot.yaml"), "utf8")).toContain("# mine");
    expect(readWorld(join(ui.cwd, "lot.yaml"))).toMatchObject({
      robots: [{ start: "1,0,E" }],
      oneWay: ["0,1:0,2"],
      cameras: [{ darkBelow: 120, corners: expect.any(Array) }],
    });
    await open("Lot");
    await page.getByLabel("Pick-up").fill("0,0");
    await page.getByLabel("Drop-off").fill("1,1");
    await press("Add ride");
    expect((await page.getByLabel("Rides").getByRole("listitem").boundingBox()).height).toBeLessThan(30);
    appendFileSync(join(ui.cwd, "lot.yaml"), "seconds: 5\n");
    await press("Restart");
    await see("lot.yaml has changed");
    await open("Tape plan");
    await see("3 strips of 1,700 mm");
    await see("1,800 mm by 1,300 mm in all");
    for (const landscape of [false, true]) {
      const pdf = await page.pdf({ format: "A4", landscape });
      expect(pdf.toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(1);
    }
    await page.setViewportSize({ width: 390, height: 700 });
    for (const tab of ["Lot", "Brick", "Camera"]) {
      await open(tab);
      await page.locator(`main.${tab.toLowerCase()}-tab`).waitFor();
      await page.evaluate(() => scrollTo(0, 10_000));
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
      expect((await page.locator(".status").boundingBox()).y).toBeGreaterThan(0);
    }
    expect([await page.locator("main img").count(), ui.problems]).toEqual([0, []]);
    expect((await ui.rcxc.interrupt()).status).toBe(0);
    await see("rcxc does not answer");
  });

  test("a datalog's channels have a line each, and can be hidden", async ({ onTestFinished, expect }) => {
    const source = `import { datalog } from "rcxc/robot";
      const log = datalog(30);
      for (let turn = 0; turn < 10; turn++) log.add({ turn, square: turn * turn, rest: 40 - turn });`;
    const { page, open, problems } = await opening(["sim", "a.ts"], onTestFinished, { "a.ts": source });
    await open("Brick");
    const plot = page.getByLabel("The datalog: 10 samples of turn, square, rest");
    await plot.waitFor();
    expect(await plot.locator("polyline").count()).toBe(3);
    await page.getByRole("checkbox", { name: "square" }).uncheck();
    await expect.poll(() => plot.locator("..").locator(".top").textContent()).toBe("40");
    expect(problems).toEqual([]);
  });

  test("a program on the bench is fed, stepped, broken and mended", async ({ onTestFinished, expect }) => {
    const { page, press, see, open, cwd, problems } = await opening(["sim", "a.ts"], onTestFinished, {
      "a.ts": `${COUNTER}oops();`,
    });
    await see("nothing runs until it is mended");
    writeFileSync(join(cwd, "a.ts"), COUNTER);
    await see("Rebuilt and restarted");
    await page.getByLabel("step", { exact: true }).fill("7");
    await page.keyboard.press("Enter");
    await open("Code");
    await press("Breakpoint at line 6");
    await open("Brick");
    await page.getByLabel("Level of input 2").fill("50");
    await see("Held in the code");
    await press("Resume");
    await expect.poll(() => page.getByLabel("Display").textContent(), SLOWLY).toBe("7");
    await open("Code");
    const currentLine = () => page.locator(".source [aria-current]").textContent();
    await see("Held in the code");
    expect(await currentLine()).toContain("sleep(100)");
    await press("Step line");
    await expect.poll(currentLine, SLOWLY).toContain("total += step.get()");

    writeFileSync(join(cwd, "a.ts"), COUNTER.replace("(total)", "(totl)"));
    await see("a.ts:4:11: error TS2552");
    writeFileSync(join(cwd, "a.ts"), COUNTER.replace("(total)", "(total + 500)"));
    await see("display(total + 500)");
    expect([await page.getByRole("alert").count(), problems]).toEqual([0, []]);
  });

  test("a program of several files is stepped across them, and rebuilt when any is saved", async ({
    onTestFinished,
    expect,
  }) => {
    const padding = "\n".repeat(80);
    const beep = `import { playTone } from "rcxc/robot";${padding}export const beep = (): void => playTone(440, 10);\n`;
    const main = `import { sleep } from "rcxc/robot";\nimport { beep } from "./parts/a.js";${padding}while (true) {\nsleep(100);\nbeep();\n}\n`;
    const { page, press, see, open, cwd, problems } = await opening(["sim", "a.ts"], onTestFinished, {
      "a.ts": main,
      "parts/a.ts": beep,
    });
    await open("Code");
    await page.getByLabel("File").selectOption({ label: "parts/a.ts" });
    await press("Breakpoint at line 81");
    await see("Held in the code");
    await press("Step line");
    const current = page.locator(".source [aria-current]");
    await expect.poll(() => current.textContent(), SLOWLY).toContain("sleep(100)");
    await expect.poll(async () => (await current.boundingBox()).y, SLOWLY).toBeLessThan(720);
    expect(await page.getByLabel("File").locator("option").allTextContents()).toEqual([
      "a.ts",
      "parts/a.ts (1 breakpoint)",
    ]);
    writeFileSync(join(cwd, "parts", "a.ts"), `${beep}playTone(880, 10);\n`);
    await see("playTone(880, 10)");
    expect(problems).toEqual([]);
  });

  test("a brick behind a tower is downloaded to and driven, and stops when the tab closes", async ({
    onTestFinished: finishing,
    expect,
  }) => {
    const brick = startRcxc(["brick", "--tcp", "0"], { finishing });
    const [port] = await brick.printed(/tcp:\S+/);
    const { page, press, see, open, rcxc } = await opening(
      ["navigate", "--port", port, "--to", "1,0", "--program", SMALL_AGV_FILE],
      finishing,
    );
    await see("does not hold the AGV");
    await open("Brick");
    await press("Download");
    await see("agv-0.1.ts is on the brick");
    await press(/^Go$/);
    await see("Arrived at 1,0");
    await see("9.0 V");
    await page.getByRole("button", { name: "Drive forward" }).focus();
    await page.keyboard.down("ArrowUp");
    await see("Driving by hand");
    await page.waitForTimeout(2000);
    await page.close();
    const again = await openPage(browser, `${rcxc.url}#brick`, finishing);
    await again.see("Choose a goal");
    await expect.poll(() => again.page.getByLabel("Outputs").innerText(), SLOWLY).toMatch(/B\s+brake\s+C\s+brake/);
    await rcxc.interrupt();
    const [, east] = /ended (\d+) mm east/.exec((await brick.interrupt()).stdout);
    expect(Number(east)).toBeGreaterThan(530);
  });

  test("a world shows who hears whom, loads 3D on demand, and has the mazes", async ({ onTestFinished, expect }) => {
    const { page, press, see, open, problems } = await opening(
      ["sim", packageFile("worlds", "consensus.yaml")],
      onTestFinished,
    );
    await page.getByLabel("Speed").selectOption("10");
    await see("Finished after");
    await press("Pause");
    expect((await page.locator(".map .hearing").getAttribute("d")).match(/M/g)).toHaveLength(5);
    await page.locator(".map .robot").nth(2).click({ force: true });
    await see("Robot 3 of");
    await Promise.all([page.waitForRequest(/stage-/), press("3D")]);
    await page.getByLabel("3D view").waitFor();
    await open("Mazes");
    await page.getByLabel("Walkers of each kind").selectOption("10");
    await press("Let them walk");
    await page.getByRole("row", { name: "left-hand 0 120" }).waitFor();
    await open("World");
    await page.getByLabel("3D view").waitFor();
    await open("Mazes");
    await page.getByRole("row", { name: "left-hand 0 120" }).waitFor();
    expect(problems).toEqual([]);
  });

  test("a trip that was logged in the page is replayed, with a time slider", async ({ onTestFinished, expect }) => {
    const args = ["navigate", "lot.yaml", "--to", "1,0", "--program", SMALL_AGV_FILE, "--events", "run.jsonl"];
    const live = await opening(args, onTestFinished, { "lot.yaml": LOT });
    await live.see("Arrived at 1,0");
    await live.rcxc.interrupt();
    const files = { "run.jsonl": readFileSync(join(live.cwd, "run.jsonl")) };
    const { page, press, see, problems } = await opening(["replay", "run.jsonl"], onTestFinished, files);
    await see(MARKUP);
    const east = async () => {
      const transform = await page.locator(".map .robot").locator("..").getAttribute("transform");
      return Number(/translate\((\S+)/.exec(transform)[1]);
    };
    await press("result Arrived at 1,0");
    await expect.poll(east).toBeGreaterThan(420);
    await page.getByLabel("Time").fill("0");
    await expect.poll(east).toBe(0);
    await press(/^Play$/);
    await expect.poll(east, SLOWLY).toBeGreaterThan(50);
    expect(problems).toEqual([]);
  });
});
