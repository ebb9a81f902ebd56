import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { STUDIO_POLICY } from "../../../host/dashboard/policy.js";
import { versionOf } from "../../../host/dashboard/studio/project-rules.js";
import { builtFiles } from "../../../host/node/dashboard/local-server.js";
import { exportStudio } from "../../../host/node/studio/export.js";
import { ProjectFolder } from "../../../host/node/studio/project-folder.js";
import { serveStudio } from "../../../host/node/studio/server.js";
import { folderWith } from "../../support/files.js";

const draft = (path, text, over) => ({
  path,
  bytes: text === undefined ? undefined : Buffer.from(text),
  ancestors: [versionOf(over === undefined ? undefined : Buffer.from(over))],
});
const listing = (folder) => readdirSync(folder, { recursive: true }).sort();

test("it reads and writes only the project's own files, and follows no link", () => {
  const skipped = ["node_modules/a.ts", ".git/a.json", "package.json", "notes.txt"];
  const names = ["out/secret.ts", "in/sub/a.ts", ...skipped.map((path) => `in/${path}`)];
  const top = folderWith(Object.fromEntries(names.map((path) => [path, "old"])));
  symlinkSync(join(top, "out"), join(top, "in/linked"));
  symlinkSync(join(top, "out/secret.ts"), join(top, "in/linked.ts"));
  symlinkSync(join(top, "out/new.ts"), join(top, "in/dangling.ts"));
  const before = listing(top);
  const folder = new ProjectFolder(join(top, "in"));
  expect([...folder.read().keys()]).toEqual(["sub/a.ts"]);
  const outside = ["../out/secret.ts", join(top, "out/secret.ts"), "..\\out\\secret.ts", "sub/../../b.ts", "C:a.ts"];
  for (const path of [...outside, ...skipped, "linked/secret.ts", "linked/b.ts", "linked.ts", "dangling.ts"]) {
    expect(() => folder.save(draft(path, "new", "old"))).toThrow("Cannot save");
    expect(folder.save(draft(path, undefined, "old"))).toBe(true);
  }
  expect(listing(top)).toEqual(before);
  for (const path of names) expect(readFileSync(join(top, path), "utf8")).toBe("old");
});

test("it replaces or removes only the version that the page has seen", () => {
  const top = folderWith({ "a.ts": "theirs" });
  const folder = new ProjectFolder(top);
  for (const stale of [draft("a.ts", "mine", "old"), draft("a.ts", "mine"), draft("a.ts", undefined, "old")])
    expect(folder.save(stale)).toBe(false);
  expect(folder.save(draft("a.ts", "mine", "theirs"))).toBe(true);
  expect(readFileSync(join(top, "a.ts"), "utf8")).toBe("mine");
  expect(folder.save(draft("a.ts", undefined, "mine"))).toBe(true);
  expect(listing(top)).toEqual([]);
});

test("a missing folder is made by the first save, and keeps its identity", () => {
  const path = join(folderWith(), "new", "robots");
  const folder = new ProjectFolder(path);
  expect([folder.read().size, existsSync(path)]).toEqual([0, false]);
  folder.save(draft("lessons/a.ts", "a"));
  expect([[...folder.read().keys()], new ProjectFolder(path).id]).toEqual([["lessons/a.ts"], folder.id]);
});

test("the server takes requests only from its page and for its folder, and lets only the simulation run text", async () => {
  const top = folderWith();
  const folder = new ProjectFolder(top);
  const { url, close } = await serveStudio(folder, 0);
  onTestFinished(close);
  const request = { folder: folder.id, path: "a.ts", bytes: "YQ==", ancestors: [] };
  const save = async (change, headers) => {
    const body = JSON.stringify({ ...request, ...change });
    const response = await fetch(`${url}folder/save`, { method: "POST", body, headers });
    return `${response.status} ${await response.text()}`;
  };
  expect(await save({}, { origin: "http://example.test" })).toMatch(/^403/);
  expect(await save({}, { "sec-fetch-site": "cross-site" })).toMatch(/^403/);
  expect(await save({ folder: "other" })).toMatch(/^400 .*another folder/);
  expect(await save({ bytes: 1 })).toMatch(/^400 .*Reload/);
  for (const length of [1_400_000, 2_100_000]) expect(await save({ bytes: "A".repeat(length) })).toMatch("over 1 MB");
  expect(listing(top)).toEqual([]);
  expect(await save({})).toBe("200 true");

  const files = builtFiles("studio");
  const evaluating = [];
  for (const path of [...files.keys()].filter((it) => !it.includes("chunk"))) {
    const response = await fetch(url + path);
    await response.body.cancel();
    expect(response.ok).toBe(path !== "service-worker.js");
    if (response.headers.get("content-security-policy").includes("unsafe-eval")) evaluating.push(path);
  }
  expect(evaluating).toEqual([expect.stringMatching(/\/simulation.js$/)]);
  expect(String(files.get("index.html"))).toContain(`content="${STUDIO_POLICY}"`);
});

test("an export replaces only earlier exports, and keeps the last one's code for open tabs", () => {
  const version = (it) => new Map(["index.html", `v${it}/main.js`].map((path) => [path, Buffer.from(`${it}`)]));
  const top = folderWith({ "notes.txt": "mine" });
  for (const it of [1, 2]) exportStudio(version(it), top);
  writeFileSync(join(top, "v2/main.js"), "edited");
  for (const it of [3, 4, 4]) exportStudio(version(it), top);
  const code = [2, 3, 4].flatMap((it) => [`v${it}`, `v${it}/main.js`]);
  expect(listing(top)).toEqual(["index.html", "notes.txt", "rcxc-studio.json", ...code]);
  for (const name of ["index.html", "rcxc-studio.json"]) {
    const site = folderWith({ [name]: "mine" });
    expect(() => exportStudio(version(1), site)).toThrow(`its ${name} is not as an export wrote it`);
    expect([listing(site), readFileSync(join(site, name), "utf8")]).toEqual([[name], "mine"]);
  }
});
