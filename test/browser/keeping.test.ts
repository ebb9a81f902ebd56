// Keeping work, in the files that `rcxc studio --export` writes and on a served folder.
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import { beforeAll, describe, expect, test } from "vitest";
import { builtFiles } from "../../host/node/dashboard/local-server.js";
import { exportStudio } from "../../host/node/studio/export.js";
import { rcxc, startRcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { serveStatic, studioInChromium } from "../support/studio.js";
import { lacks } from "../support/tools.js";

const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const editorOf = ({ page }) => page.locator(".cm-content");
const shows = (tab, text) => editorOf(tab).getByText(text).first().waitFor();
const isNamed = ({ page }, name) => page.getByRole("button", { name: `Project: ${name}`, exact: true }).waitFor();
const run = async ({ page }) => {
  await page.keyboard.press("Control+Enter");
  await page.locator(".clock").waitFor();
};

async function type(tab, text) {
  await editorOf(tab).focus();
  await tab.page.keyboard.press("Control+Home");
  await tab.page.keyboard.insertText(`/* ${text} */`);
}

async function choose({ page, press }, name) {
  if (!(await page.locator("#projects").isVisible())) await press("Project:");
  await page.locator("#projects").getByRole("button", { name }).first().click();
}

async function linkOf(tab) {
  await choose(tab, "Share as a link");
  return tab.page.getByLabel("Link", { exact: true }).inputValue();
}

describe.skipIf(lacks("chromium"))("keeping work", () => {
  const visit = studioInChromium();
  const exported = folderWith();
  beforeAll(async () => {
    const { status } = await rcxc(["studio", "--export", exported], { finishing: () => undefined });
    expect(status).toBe(0);
  }, 60_000);

  async function visitExport(finishing, { folder = exported, path = "", prepare } = {}) {
    const server = await serveStatic(folder);
    finishing(server.close);
    return { ...(await visit(finishing, { url: server.url + path, prepare })), server };
  }

  test("typing outlasts a reload, a crash and a second tab, and the studio runs offline", async ({
    onTestFinished,
  }) => {
    const first = await visitExport(onTestFinished);
    await shows(first, "Lesson 1");
    await choose(first, "Lesson 2: drive round a square");
    await shows(first, "Lesson 2");
    await type(first, "one");
    await first.page.reload();
    await shows(first, "/* one */");
    await first.page.waitForFunction(() => navigator.serviceWorker.controller);
    first.server.close();

    const second = await first.newTab();
    await type(second, "two");
    await shows(first, "/* two */");
    await type(first, "three");
    const devtools = await first.context.newCDPSession(first.page);
    await Promise.all([first.page.waitForEvent("crash"), void devtools.send("Page.crash").catch(() => undefined)]);
    const third = await first.newTab();
    await eventually(() => editorOf(third).textContent()).toMatch(/^\/\* three \*\/\/\* two \*\/\/\* one \*\//);
    await run(third);
    await choose(third, "Restore this lesson");
    await third.see("Your version is in my-lessons/");
    await eventually(() => editorOf(third).textContent()).toMatch(/^\/\/ Lesson 2/);
    expect(first.problems).toEqual([]);
  });

  test("a project goes out as a zip that the command takes, and comes in beside the others", async ({
    onTestFinished,
  }) => {
    const tab = await visitExport(onTestFinished);
    const { page } = tab;
    await choose(tab, "A new project");
    await isNamed(tab, "My project");
    await type(tab, "mine");
    const [download] = await Promise.all([page.waitForEvent("download"), choose(tab, "Save to files")]);
    const buffer = readFileSync(await download.path());
    const cwd = join(folderWith(unzipSync(buffer)), "My project");
    expect(readFileSync(join(cwd, "main.ts"), "utf8")).toMatch("/* mine */");
    expect(await rcxc(["sim", "main.yaml"], { cwd })).toMatchObject({ status: 0 });

    const upload = async (button, files) =>
      (await Promise.all([page.waitForEvent("filechooser"), choose(tab, button)]))[0].setFiles(files);
    await upload("Open a zip", { name: download.suggestedFilename(), mimeType: "application/zip", buffer });
    await isNamed(tab, "My project 2");
    await upload("Open a folder", cwd);
    await isNamed(tab, "My project 3");
    await shows(tab, "/* mine */");
    await tab.press("Project:");
    await page.getByLabel("Name", { exact: true }).fill("<b>Zoë");
    await page.keyboard.press("Enter");
    await choose(tab, "Delete My project 2");
    await tab.press("Delete it");
    const names = () => page.locator("#projects li .item").allTextContents();
    await eventually(names).toEqual(["<b>Zoë", "Lessons", "My project"]);
    await choose(tab, "Lesson 3");
    await shows(tab, "Lesson 3");
    await choose(tab, "The parking lot");
    await isNamed(tab, "Parking lot");
    await choose(tab, "<b>Zoë");
    await shows(tab, "/* mine */");
    expect(tab.problems).toEqual([]);
  });

  test("a link opens as a new project, whose host controller waits to be trusted", async ({ onTestFinished }) => {
    const tab = await visitExport(onTestFinished);
    const { page } = tab;
    await type(tab, "shared");
    const link = await linkOf(tab);
    expect(link.length).toBeLessThan(2000);
    await page.keyboard.press("Escape");
    await page.goto(link.slice(0, -20));
    await tab.see("This link has been cut off");
    await page.goto(link);
    await isNamed(tab, "Lesson 1");
    await shows(tab, "/* shared */");
    expect(page.url()).toBe(tab.url);

    const world = "version: 1\ntape: []\nrobots:\n  - { controller: a.ts }\n";
    const folder = folderWith({ "a.yaml": world, "a.ts": "export default () => ({ left: 50, right: 50 });" });
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), choose(tab, "Open a zip or files")]);
    await chooser.setFiles(["a.yaml", "a.ts"].map((name) => join(folder, name)));
    await isNamed(tab, "a");
    const other = await tab.newTab(await linkOf(tab));
    await isNamed(other, "a 2");
    await other.page.reload();
    await editorOf(other).click();
    await other.page.keyboard.press("Control+Enter");
    await other.press("I trust it");
    await other.page.locator(".clock").waitFor();
    await other.page.reload();
    await editorOf(other).click();
    await run(other);
  });

  test("a new export waits for a reload, and leaves another studio's files alone", async ({ onTestFinished }) => {
    const folder = folderWith();
    for (const path of ["a", "b"]) cpSync(exported, join(folder, path), { recursive: true });
    const tab = await visitExport(onTestFinished, { folder, path: "b/index.html" });
    const { page } = tab;
    const isKept = () => page.waitForFunction(() => navigator.serviceWorker.controller);
    const script = () => page.locator("script").getAttribute("src");
    await isKept();
    await page.goto(`${tab.server.url}a/index.html`);
    await isKept();
    const [old] = (await script()).split("/");
    const renamed = (text) => text.replaceAll(old, "studio-0123");
    const files = [...builtFiles("studio")].map(([path, bytes]) => [
      renamed(path),
      path.includes("/") ? bytes : Buffer.from(renamed(String(bytes))),
    ]);
    // This main.js still asks for the old workers, which is as good for the purpose.
    exportStudio(new Map(files), join(folder, "a"));
    await page.reload();
    await tab.see("A new version of the studio is ready");
    expect(await script()).toBe(`${old}/main.js`);
    await tab.press("Reload");
    const names = () => page.evaluate(async () => (await caches.keys()).map((name) => name.replace(/.*lego/, "")));
    await eventually(() => names().catch(() => [])).toEqual([`/b/ ${old}`, "/a/ studio-0123"]);
    expect(await script()).toBe("studio-0123/main.js");
  });

  test("with no secure context it keeps and simulates, and it says when storage is blocked", async ({
    onTestFinished,
  }) => {
    const prepare = (context) =>
      context.addInitScript(() => {
        for (const name of ["serviceWorker", "locks", "storage", "clipboard"]) delete Navigator.prototype[name];
        for (const name of ["subtle", "randomUUID"]) delete Crypto.prototype[name];
      });
    const tab = await visitExport(onTestFinished, { prepare });
    await type(tab, "plain");
    await tab.page.reload();
    await shows(tab, "/* plain */");
    await run(tab);

    await tab.context.addInitScript(() => {
      const get = () => {
        throw new DOMException("", "SecurityError");
      };
      for (const name of ["localStorage", "sessionStorage", "indexedDB"]) Object.defineProperty(window, name, { get });
    });
    await tab.page.reload();
    await tab.see("does not let the studio store anything");
    await type(tab, "unkept");
    await tab.see("is lost if you close this tab");
    expect(tab.problems).toEqual([]);
    const opened = await tab.newTab(pathToFileURL(join(exported, "index.html")).href);
    await opened.see("Put this folder on a web server");
  });

  test("a served folder is edited beside another editor, and gets what was typed while it was gone", async ({
    onTestFinished,
  }) => {
    const [folder, another] = [join(folderWith(), "robots"), folderWith({ "lessons/1-motor.ts": "another" })];
    const textOf = (name) =>
      existsSync(join(folder, "lessons", name)) && readFileSync(join(folder, "lessons", name), "utf8");
    async function serve(path, port) {
      const studio = startRcxc(["studio", path, "--ui-port", port], { finishing: onTestFinished });
      return { ...studio, url: (await studio.printed(/http:\S+/))[0] };
    }
    const first = await serve(folder, "0");
    const { port } = new URL(first.url);
    const tab = await visit(onTestFinished, { url: first.url });
    await tab.see("has no programs yet");
    expect(existsSync(folder)).toBe(false);
    await tab.press("Add the lessons");
    await type(tab, "typed");
    await eventually(() => textOf("1-motor.ts")).toMatch("/* typed */");
    await run(tab);
    writeFileSync(join(folder, "lessons/1-motor.ts"), "// elsewhere");
    await shows(tab, "// elsewhere");
    expect(tab.problems).toEqual([]);

    await first.interrupt();
    await type(tab, "meanwhile");
    await tab.see(/rcxc does not answer.*kept in this browser/);
    const second = await serve(another, port);
    await tab.see("now serves another folder");
    await tab.page.reload();
    await shows(tab, "another");
    await second.interrupt();
    writeFileSync(join(folder, "lessons/1-motor.ts"), "// theirs");
    await serve(folder, port);
    await tab.page.reload();
    await tab.see("yours is in lessons/1-motor-mine.ts");
    await eventually(() => textOf("1-motor-mine.ts")).toBe("/* meanwhile */// elsewhere");
    expect(textOf("1-motor.ts")).toBe("// theirs");
    expect(readdirSync(join(another, "lessons"))).toEqual(["1-motor.ts"]);
    expect(readFileSync(join(another, "lessons/1-motor.ts"), "utf8")).toBe("another");

    const before = readdirSync(folder, { recursive: true });
    await tab.page.goto(await linkOf(tab));
    await tab.see("in this browser, and not in robots");
    expect(readdirSync(folder, { recursive: true })).toEqual(before);
    expect(await tab.page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
  });
});
