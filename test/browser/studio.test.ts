// Running in the studio, from its static files.
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/files.js";
import { studioInChromium } from "../support/studio.js";
import { lacks } from "../support/tools.js";

const soon = (read) => expect.poll(read, { timeout: 30_000 });
const WORLD = "version: 1\ntape: []\nrobots: [{ controller: pilot.ts }]\nfinish: { at: [100, 0], radius: 30 }\n";
const pilot = (line) => `export default function () {\n  ${line}\n  return { left: 120, right: 120 };\n}\n`;

function studioIn(page) {
  const button = (name) => page.getByRole("button", { name, exact: true });
  return {
    button,
    run: () => page.keyboard.press("Control+Enter"),
    variable: (name) => page.getByRole("row", { name }).getByRole("cell").textContent(),
    pausedLine: () => page.locator(".cm-line.paused").textContent(),
    async append(line, text) {
      await page
        .locator(".cm-line")
        .nth(line - 1)
        .click();
      await page.keyboard.press("End");
      await page.keyboard.insertText(text);
    },
    async retype(text) {
      await page.locator(".cm-content").click();
      await page.keyboard.press("Control+a");
      await page.keyboard.insertText(text);
    },
    async choose(item) {
      await page.getByRole("button", { name: /^Project: / }).click();
      await page.locator("#projects").getByRole("button", { name: item }).click();
    },
    async openFolder(files) {
      await page.getByRole("button", { name: /^Project: / }).click();
      await page.locator("input[webkitdirectory]").setInputFiles(folderWith(files));
    },
  };
}

describe.skipIf(lacks("chromium"))("the studio", { timeout: 180_000 }, () => {
  const openStudio = studioInChromium();

  test("a new user mends a lesson, stops at a breakpoint, and finds it all again offline", async (context) => {
    const { page, see, problems, server } = await openStudio(context.onTestFinished);
    const { button, run, append, variable, pausedLine } = studioIn(page);
    await button("2-square.ts").click();
    await page.getByLabel("The world").waitFor();
    await append(9, '\n  console.log("corner", sid);');
    await see("Did you mean 'side'?");
    await run();
    await see("Mend it, and run again");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.insertText("e");
    await see("No problems");

    await button("Breakpoint at line 9").click();
    await run();
    await page.getByLabel("Speed").selectOption("10");
    await see("Held in the code");
    await soon(pausedLine).toContain("robot.turn(90)");
    expect(await page.locator(".variables th").allInnerTexts()).toEqual(["side"]);
    await button("Step line").click();
    await soon(pausedLine).toContain("console.log");
    await button("Resume").click();
    await soon(pausedLine).toContain("robot.turn(90)");
    await soon(() => variable("side")).toBe("1");
    await see("corner 0");
    await button("Breakpoint at line 9").click();
    await button("Resume").click();
    await see("Finished after");

    await page.evaluate(() => navigator.serviceWorker.ready);
    server.close();
    await page.reload();
    await see('console.log("corner", side);');
    await run();
    await page.getByLabel("Speed").selectOption("25");
    await see("corner 3");
    await button("1-motor.ts").click();
    await see("Press Run");
    expect(problems).toEqual([]);
  });

  test("a breakpoint moves to the next line with code, and holds the robot that runs its file", async (context) => {
    const { page, see, problems } = await openStudio(context.onTestFinished);
    const { button, run } = studioIn(page);
    await button("7-talk-partner.ts").click();
    await button("Breakpoint at line 1").click();
    await run();
    await see("Held in the code");
    expect(await page.getByLabel("Look at").inputValue()).toBe("1");
    await soon(() => button("Breakpoint at line 1").getAttribute("aria-pressed")).toBe("false");
    expect(problems).toEqual([]);
  });

  test("a run shows its warnings, restarts with the new text, and keeps to its own breakpoints", async (context) => {
    const { page, see, problems } = await openStudio(context.onTestFinished);
    const { button, run, retype, pausedLine } = studioIn(page);
    const counting = (first) =>
      `import { sleep } from "rcxc/robot";\nlet x = ${first};\nwhile (x > 0) {\n  x += 1000;\n  console.log("x", x);\n  sleep(10);\n}\n`;
    await button("2-square.ts").click();
    await button("Breakpoint at line 9").click();
    await button("1-motor.ts").click();
    await retype(counting(30000));
    await run();
    await see("x 31000");
    expect(await page.getByLabel("Debug build").isChecked()).toBe(false);
    await soon(() => page.locator(".run-warnings").textContent()).toContain("1-motor.ts:4");

    await retype(counting(5));
    await see("Before your edit: ");
    await button("Restart").click();
    await see("x 4005");
    await soon(() => page.getByText("before your edit").count()).toBe(0);

    // The optimiser leaves this line no code.
    await retype(`let y = 2;\ny++;\nconsole.log("y", y);\n`);
    await run();
    await see("y 3");
    await button("Breakpoint at line 2").click();
    await page.waitForTimeout(300);
    await run();
    await soon(pausedLine).toBe("y++;");
    expect(problems).toEqual([]);
  });

  test("the AGV is guided round a car, and an edit of the map goes into the lot file", async (context) => {
    const { page, see, open, press, problems } = await openStudio(context.onTestFinished);
    const { button, run, choose } = studioIn(page);
    await choose("The parking lot");
    await button("lot.yaml").click();
    await run();
    await open("Choose a goal under Lot");
    await page.getByLabel("Speed").selectOption("25");
    await page.getByLabel("Goal", { exact: true }).fill("3,0");
    await button("Go").click();
    await see(/Arrived at 3,0 .* with 1 bump/);
    await page.getByLabel("Pick-up").fill("gate");
    await page.getByLabel("Drop-off").fill("1,1");
    await press("Add ride");
    await press("Save to lot.yaml");
    await open("Write");
    await see("from: gate");
    expect(await page.getByText("before your edit").count()).toBe(0);

    // Nothing ends the run unasked while the map has changes of its own.
    await open("Choose a goal under Lot");
    await page.getByLabel("Pick-up").fill("1,0");
    await page.getByLabel("Drop-off").fill("gate");
    await press("Add ride");
    await button("Save to lot.yaml").waitFor();
    await open("Write");
    await run();
    await press("Save the changes");
    await see("to: gate");
    await open("Choose a goal under Lot");
    await soon(() => page.getByText("Building…").count()).toBe(0);
    await press("Clear");
    await button("Save to lot.yaml").waitFor();
    await press(/^Project: /);
    await press("Discard them");
    await page.locator("#projects").waitFor();
    await see("to: gate");
    expect(problems).toEqual([]);
  });

  test("a host controller runs only once it is trusted, and cannot hang the studio", async (context) => {
    const { page, see, press, problems } = await openStudio(context.onTestFinished);
    const { button, run, retype, openFolder } = studioIn(page);
    const logged = [];
    page.on("console", (message) => logged.push(message.text()));
    await openFolder({ "pilot.ts": `console.log("loaded");\n${pilot("")}`, "world.yaml": WORLD });
    await button("pilot.ts").click();
    await page.getByLabel("The world").waitFor();
    await run();
    await see("Run it only if you trust");
    expect(logged).toEqual([]);
    await press("I trust it");
    await see("Finished after");
    expect(logged).toEqual(["loaded"]);

    await retype(pilot('throw new Error("no way");'));
    await run();
    await see(/pilot\.ts:2: the controller failed .*no way/);
    await retype(pilot("while (true);"));
    await run();
    await see("Look for an endless loop");
    await retype(pilot(""));
    await run();
    await see("Finished after");
    expect(problems).toEqual([]);
  });
});
