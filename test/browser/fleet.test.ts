// A fleet in Chromium: in the dashboard, in its replay, and behind the studio's tower.
import { describe, expect, test } from "vitest";
import { fragmentOf } from "../../host/dashboard/studio/link.js";
import { disk } from "../../host/node/disk.js";
import { loadAgvs, storeAgvs } from "../../host/setup/simulated-fleet.js";
import { parseLot } from "../../host/world/lot.js";
import { towerForPage } from "../support/browser-tower.js";
import { startDashboard } from "../support/dashboard.js";
import { folderWith } from "../support/files.js";
import { serveStatic, studioInChromium } from "../support/studio.js";
import { lacks } from "../support/tools.js";

const WORLD = {
  version: 1,
  grid: { columns: 3, rows: 3 },
  robots: [{ start: "0,1,E" }, { start: "1,0,N" }],
  rides: [
    { from: "0,1", to: "2,1", boarding: 0 },
    { from: "1,0", to: "1,2", boarding: 0 },
  ],
};
const LOT = JSON.stringify(WORLD);
const WAIT = { timeout: 60_000, interval: 20 };

describe.skipIf(lacks("chromium"))("a fleet", { timeout: 180_000 }, () => {
  const openPage = studioInChromium();

  test("serves a shift in the dashboard, and its replay shows who waited", async ({ onTestFinished: finishing }) => {
    const cwd = folderWith({ "lot.yaml": LOT });
    const live = await startDashboard(["sim", "lot.yaml", "--ui", "--events", "run.jsonl"], { cwd, finishing });
    const { page, press, see, problems } = await openPage(finishing, { url: live.url });
    await press(/^#2/);
    expect(await page.getByLabel("Start of #2").inputValue()).toBe("1,0");
    await page.getByLabel("Speed").selectOption("25");
    await press(/^Go$/);
    await see("2 rides served");
    expect(await page.getByRole("list", { name: "Robots" }).innerText()).toMatch(/on 2,1.*on 1,2/s);

    const replay = await openPage(finishing, await startDashboard(["replay", "run.jsonl"], { cwd, finishing }));
    await replay.page
      .getByRole("button", { name: /wait for #/ })
      .first()
      .click();
    await replay.page
      .getByLabel("Map", { exact: true })
      .getByText(/#\d waits for #\d/)
      .waitFor();
    expect(await replay.page.getByRole("list", { name: "Rides" }).innerText()).toMatch(/on board\s+#1.*on board\s+#2/s);
    expect([...problems, ...replay.problems]).toEqual([]);
  });

  test("is simulated in the studio, guided through its tower, and stopped when the page goes", async ({
    onTestFinished: finishing,
  }) => {
    const programs = await loadAgvs(disk, parseLot(WORLD));
    const tower = towerForPage(finishing, { world: WORLD });
    const { bricks, robots } = tower.engine;
    storeAgvs(tower.engine, programs);
    const server = await serveStatic();
    finishing(() => server.close());
    const url = server.url + fragmentOf("Shuttles", new Map([["lot.yaml", new TextEncoder().encode(LOT)]]));
    const { page, press, open, see, problems } = await openPage(finishing, { url, prepare: tower.prepare });
    await page.getByLabel("The world").waitFor();
    await page.keyboard.press("Control+Enter");
    await page.getByLabel("Speed").selectOption("25");
    await press(/^Go$/);
    await see("2 rides served");

    await press("Real brick");
    await open("Connect a brick");
    await press("Connect a serial tower");
    // The bricks garble the answer to a handshake.
    await page.getByLabel("Checks").waitFor();
    await press("Connect the fleet");
    await press(/^Go$/);
    await expect.poll(() => Math.max(robots[0].pose.x, robots[1].pose.y), WAIT).toBeGreaterThan(50);
    page.on("dialog", (dialog) => dialog.accept());
    await page.reload();
    await expect.poll(() => bricks.some(({ machine }) => machine.isRunning), WAIT).toBe(false);
    expect([bricks.map((brick) => brick.drive(1).kind), problems]).toEqual([["brake", "brake"], []]);
  });
});
