import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { pack, readChosen, unpack } from "../../../host/dashboard/studio/archive.js";
import { nameProblem } from "../../../host/dashboard/studio/file-names.js";
import { lessonsOf, neededBy } from "../../../host/dashboard/studio/lessons.js";
import { fragmentOf, projectInFragment } from "../../../host/dashboard/studio/link.js";
import { disk } from "../../../host/node/disk.js";
import { lessonsTemplate, lotTemplate } from "../../../host/setup/templates.js";

const filesOf = (texts) => new Map(Object.entries(texts).map(([path, text]) => [path, new TextEncoder().encode(text)]));
const zipOf = (texts) => zipSync(Object.fromEntries(filesOf(texts)));
const lessons = lessonsTemplate(disk);

test("a project comes back from its archive byte for byte, whatever its name", () => {
  const files = filesOf({ "lessons/größe.ts": "\ufeffa\r\n", "lessons/b.yaml": "" });
  expect(unpack("a.zip", pack("../7b: Zoë", files))).toEqual({ name: "-7b- Zoë", files, leftOut: [] });
});

test("archives open as macOS and Windows make them", () => {
  const mac = Buffer.from(zipOf({ "bot/": "", "bot/eXX.ts": "a", "__MACOSX/bot/._e.ts": "", "bot/.DS_Store": "" }));
  // macOS writes a combining accent in UTF-8, and does not set the flag for UTF-8.
  while (mac.includes("XX.ts")) mac.write("\u0301", mac.indexOf("XX.ts"));
  expect(unpack("a.zip", new Uint8Array(mac))).toEqual({ name: "bot", files: filesOf({ "é.ts": "a" }), leftOut: [] });
  const windows = zipOf({ "a.ts": "a", "agv\\b.ts": "b", "me.jpg": "", "node_modules/c.ts": "" });
  const files = filesOf({ "a.ts": "a", "agv/b.ts": "b" });
  expect(unpack("bot.zip", windows)).toEqual({ name: "bot", files, leftOut: ["me.jpg"] });
});

test("a bad or huge archive is refused with its cause", async () => {
  for (const path of ["../a.ts", "/a.ts", "C:\\a.ts", "b\\..\\..\\a.ts"])
    expect(() => unpack("a.zip", zipOf({ [path]: "" }))).toThrow("outside its folder");
  expect(() => unpack("a.zip", zipOf({ "a.ts": " ".repeat(1_000_001) }))).toThrow("a.ts is over 1 MB");
  expect(() => unpack("a.zip", zipOf({ "a.ts": "a" }).slice(0, 40))).toThrow("a.zip is damaged");
  expect(() => unpack("a.zip", zipOf({ "a.doc": "" }))).toThrow("holds no program");
  const unread = (count, size, type = "ts") =>
    Array.from({ length: count }, (_, at) => ({ path: `${at}.${type}`, size }));
  await expect(readChosen(unread(1, 1e9, "zip"))).rejects.toThrow("over 50 MB");
  await expect(readChosen(unread(501, 1))).rejects.toThrow("over 500");
  await expect(readChosen(unread(6, 1e6))).rejects.toThrow("over 5 MB");
});

test("a link holds the parking lot, and says when it is cut off, newer or too long", () => {
  const files = filesOf(lotTemplate(disk));
  const fragment = fragmentOf("Lot", files);
  expect(projectInFragment(`${fragment}).`)).toEqual({ name: "Lot", files, leftOut: [] });
  for (const end of [9, 10, 15, 2000, -1]) expect(() => projectInFragment(fragment.slice(0, end))).toThrow("cut off");
  expect(() => projectInFragment(fragment.replace("=1.", "=2."))).toThrow("newer studio");
  const many = filesOf(Object.fromEntries(Array.from({ length: 499 }, (_, at) => [`program-${at}.ts`, ""])));
  expect(() => fragmentOf("Many", many)).toThrow("the limit is 64,000");
});

test("a lesson is shared with what it needs, and no more", () => {
  const all = lessonsOf(lessons);
  expect(all.flatMap(({ paths }) => paths)).toEqual(Object.keys(lessons).sort());
  for (const [at, lesson] of all.entries()) {
    expect(lesson.title).toMatch(`Lesson ${at + 1}: `);
    expect([...neededBy(lesson, filesOf(lessons)).keys()].sort()).toEqual(lesson.paths);
  }
  const own = {
    "lessons/1-motor.ts": 'import "../a.js";',
    "a.ts": 'import b from "./b.json";',
    "b.json": "",
    "c.ts": "",
  };
  const needed = neededBy(all[0], filesOf({ ...lessons, ...own }));
  expect([...needed.keys()]).toEqual([...all[0].paths, "a.ts", "b.json"]);
});

test("the editor makes no file that a folder, an archive or a link would leave out", () => {
  for (const path of ["notes.txt", "package.json", "a/tsconfig.json", "__MACOSX/a.ts"])
    expect(nameProblem(path, [])).toBeDefined();
});
