// The studio's editor and its compiler, as they are bundled.
import { readdirSync, readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { sizeOfProgram } from "../../compiler/bytecode/program.js";
import { writeImage } from "../../compiler/index.js";
import { packageFile } from "../../host/node/disk.js";
import { folderWith } from "../support/files.js";
import { AGV_FILE, agvFiles, buildFile, TARGETS } from "../support/programs.js";
import { studioInChromium } from "../support/studio.js";
import { lacks } from "../support/tools.js";

const soon = (read) => expect.poll(read, { timeout: 30_000 });

function editorIn(page) {
  const lines = page.locator(".cm-line");
  return {
    lines,
    button: (name) => page.getByRole("button", { name, exact: true }),
    keys: page.keyboard,
    problems: page.getByRole("list", { name: "Problems" }).getByRole("listitem"),
    text: async () => (await lines.allTextContents()).join("\n"),
    breakpoints: () => page.getByRole("button", { name: /^Breakpoint at line/, pressed: true }).allTextContents(),
    show: (name) => page.getByRole("navigation", { name: "Files" }).getByRole("button", { name, exact: true }).click(),
    /** The cursor goes to the end of the line. */
    async goTo(line) {
      await lines.nth(line - 1).click();
      await page.keyboard.press("End");
    },
    async openFolder(files) {
      await page.getByRole("button", { name: /^Project: / }).click();
      await page.locator("input[webkitdirectory]").setInputFiles(folderWith(files));
    },
  };
}

describe.skipIf(lacks("chromium"))("the studio's editor", () => {
  const openStudio = studioInChromium();

  test("takes typing before the compiler has loaded, then finds errors and helps to write", async (context) => {
    let release = null;
    const released = new Promise((resolve) => (release = resolve));
    const prepare = (browser) => browser.route("**/compiler.js", (route) => released.then(() => route.continue()));
    const { page, see, problems: faults } = await openStudio(context.onTestFinished, { prepare });
    const { keys, goTo, text, problems, lines } = editorIn(page);
    await goTo(10);
    await keys.insertText("setTimeout();");
    expect(await text()).toContain("brake();\nsetTimeout();\n");
    await see("Checking…");
    release();
    await soon(() => problems.allTextContents()).toEqual([expect.stringMatching(/^Line 10.*Hint: use sleep\(ms\)/)]);
    expect(await page.locator(".cm-lintRange-error").allTextContents()).toEqual(["setTimeout"]);

    await keys.press("Control+z");
    await see("No problems");
    const size = page.locator(".size:not(.is-dimmed)");
    const bytes = sizeOfProgram(buildFile(packageFile("lessons", "1-motor.ts")));
    await soon(() => size.textContent()).toBe(`${bytes} of 6,100 bytes`);

    await page.evaluate('stops = 0; addEventListener("keydown", ({ key }) => key === "Escape" && stops++)');
    await keys.type("wheels.coa");
    await see("Cuts the power and lets the motor run out.");
    expect(await size.count()).toBe(0);
    await keys.press("Escape");
    expect(await page.evaluate("stops")).toBe(0);
    await keys.press("Escape");
    expect(await page.evaluate("stops")).toBe(1);
    await keys.type("st();\ntouchSens");
    await page.getByRole("option", { name: /^touchSensor/ }).click();
    await keys.type("(");
    await page.locator(".help b", { hasText: "input" }).waitFor();
    await keys.type("1);");
    expect(await text()).toMatch(/{ motor, sleep, touchSensor } from.*coast\(\);\ntouchSensor\(1\);\n/s);
    await see("No problems");
    await lines.nth(8).getByText("brake").hover();
    await see("Stops quickly and resists turning.");

    const before = await text();
    await keys.press("Control+Enter");
    await keys.press("Tab");
    expect(await page.locator(".cm-content:focus").count()).toBe(0);
    expect(await text()).toBe(before);
    expect(faults).toEqual([]);
  });

  test("keeps each file's history, cursor and breakpoints, also through a change in another tab", async (context) => {
    const { page, newTab, problems: faults } = await openStudio(context.onTestFinished);
    const { keys, goTo, text, button, breakpoints, show, problems } = editorIn(page);
    await button("Breakpoint at line 9").click();
    await goTo(7);
    await keys.press("F9");
    await keys.press("Home");
    await keys.press("Enter");
    await soon(breakpoints).toEqual(["8", "10"]);

    await show("1-motor.yaml");
    await goTo(2);
    await keys.insertText("\nsecnds: 3");
    await soon(() => problems.allTextContents()).toEqual([expect.stringMatching(/^Line 3.*secnds/)]);
    await show("1-motor.ts");
    await soon(breakpoints).toEqual(["8", "10"]);
    await problems.getByRole("button", { name: /1-motor.yaml:3/ }).click();
    await soon(() => page.locator(".cm-focused .cm-activeLine").textContent()).toBe("secnds: 3");
    await keys.press("Control+z");
    await soon(() => problems.count()).toBe(0);

    await show("1-motor.ts");
    await goTo(8);
    const other = editorIn((await newTab()).page);
    await other.show("1-motor.ts");
    await soon(other.text).toBe(await text());
    await other.goTo(1);
    await other.keys.insertText("\n// Above.");
    await other.keys.press("Control+End");
    await other.keys.insertText("// Below.");
    await page.bringToFront();
    await soon(text).toMatch(/Above.*Below/s);
    await keys.insertText(" // Here.");
    expect(await text()).toContain("wheels.forward(); // Here.\n");
    expect(await breakpoints()).toEqual(["9", "11"]);
    expect(faults).toEqual([]);
  });

  test("makes, renames and deletes files, and damages none", async (context) => {
    const { page, see, problems: faults } = await openStudio(context.onTestFinished);
    const { keys, goTo, text, button, show, openFolder } = editorIn(page);
    const image = Buffer.from([82, 67, 88, 73, 0, 255]);
    const main = '\ufeffimport { motor } from "rcxc/robot";\r\nmotor("A");\r\n';
    await openFolder({ "main.ts": main, "old.rcx": image });
    await show("old.rcx");
    await see("This file cannot be opened.");
    await show("main.ts");
    await goTo(2);
    await keys.insertText("\n// Mine.");
    await page.locator(".cm-content").evaluate((content) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", "x".repeat(1_000_000));
      content.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
    });
    await see("That was left out");

    await button("Rename file").click();
    await button("New file").click();
    await keys.type("Main.ts\n");
    await see("There is a file main.ts already.");
    await page.getByRole("dialog").getByLabel("Name").fill("dance.ts");
    await button("Create").click();
    await page.locator(".cm-content:focus").waitFor();
    await keys.insertText("sleep(5);");
    await button("Rename file").click();
    await keys.type("waltz\n");
    await page.getByRole("heading", { name: "waltz.ts", exact: true }).waitFor();
    expect(await text()).toMatch(/^import.*\n\nsleep\(5\);$/);
    await button("Delete file").click();
    await button("Cancel").click();
    await button("Delete file").click();
    await button("Delete").click();

    await page.getByRole("button", { name: /^Project: / }).click();
    const [download] = await Promise.all([page.waitForEvent("download"), button("Save to files").click()]);
    const saved = Object.values(unzipSync(readFileSync(await download.path()))).map((it) => Buffer.from(it));
    expect(saved.sort(Buffer.compare)).toEqual([image, Buffer.from(`${main}// Mine.\r\n`)]);
    expect(faults).toEqual([]);
  });

  test("builds the command's images, byte for byte", { timeout: 180_000 }, async (context) => {
    const { page } = await openStudio(context.onTestFinished);
    await page.evaluate(readFileSync(packageFile("node_modules", "comlink", "dist", "umd", "comlink.js"), "utf8"));
    const lessons = readdirSync(packageFile("lessons")).filter((name) => name.endsWith(".ts"));
    const mains = new Map([...lessons.map((name) => [name, packageFile("lessons", name)]), ["agv.ts", AGV_FILE]]);
    const texts = [
      ...Object.entries(agvFiles()),
      ...[...mains].map(([name, path]) => [name, readFileSync(path, "utf8")]),
    ];
    const jobs = [...mains.keys()].flatMap((name) => TARGETS.map((target) => [name, target]));
    const built = await page.evaluate(
      ({ texts, jobs }) => {
        const compiler = Comlink.wrap(
          new Worker(new URL("compiler.js", document.querySelector("script").src), { type: "module" }),
        );
        const files = new Map(texts.map(([path, text]) => [path, new TextEncoder().encode(text)]));
        return Promise.all(jobs.map(([name, target]) => compiler.compile(files, name, { target })));
      },
      { texts, jobs },
    );
    for (const [index, [name, target]] of jobs.entries()) {
      const wanted = writeImage(buildFile(mains.get(name), { target }));
      expect(writeImage(built[index].program), `${name} for ${target}`).toEqual(wanted);
    }
  });
});
