// Every kind of file that users write is read alike, however their editor encodes it.

import { join } from "node:path";
import { PassThrough } from "node:stream";
import { finished } from "node:stream/promises";
import { describe, expect, test } from "vitest";
import { readLines } from "../../bin/read-lines.js";
import { readWorld } from "../../host/index.js";
import { readRows } from "../../host/lab/learning/csv-rows.js";
import { disk } from "../../host/node/disk.js";
import { loadController } from "../../host/programs/load-controller.js";
import { checkEditable } from "../../host/world/editing/changes.js";
import { readWorldText } from "../../host/world/world-file.js";
import { folderWith } from "../support/files.js";
import { buildFile } from "../support/programs.js";

const ENCODINGS = {
  "UTF-8 with a mark": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};
const TUNE = '{ "hz": 440 }';
const codeOf = (file) => [...loadController(disk, file).modules.values()].map(({ code }) => code.split("//#")[0]);

/** The first file is the one to read. */
const KINDS = [
  ["a lot", readWorld, { "lot.yaml": 'version: 1\nplaces: { café: "1,1" }\n' }],
  ["a map", readWorld, { "a.map": "type octile\nheight 1\nwidth 3\nmap\n.@.\n" }],
  ["a table", (file) => readRows(disk, file), { "a.csv": "é,left\n1,2\n" }],
  [
    "a program and its JSON",
    (file) => buildFile(file).chunks,
    {
      "main.ts": 'import tune from "./tune.json";\nimport { sleep } from "rcxc/robot";\nsleep(tune.hz);',
      "tune.json": TUNE,
    },
  ],
  [
    "a controller and its JSON",
    codeOf,
    { "main.ts": 'import tune from "./tune.json";\nexport default () => tune.hz;', "tune.json": TUNE },
  ],
];

function saved(files, encode) {
  const entries = Object.entries(files).map(([name, text]) => [name, encode(text)]);
  return join(folderWith(Object.fromEntries(entries)), entries[0][0]);
}

describe.each(Object.entries(ENCODINGS))("in %s", (_, encode) => {
  test.each(KINDS)("%s is the same as in plain UTF-8", (_, read, files) => {
    expect(read(saved(files, encode))).toEqual(read(saved(files, String)));
  });

  test("a stream gives each line once it is whole, wherever its chunks end", async () => {
    const input = new PassThrough();
    const heard = [];
    readLines(
      input,
      (line) => heard.push(line),
      () => heard.push("the end"),
    );
    for (const byte of encode("café:gate\r\n\r\na:b\rc:d")) input.write(Buffer.of(byte));
    await new Promise(setImmediate);
    expect(heard).toEqual(["café:gate", "", "a:b"]);
    await finished(input.end());
    expect(heard.slice(3)).toEqual(["c:d", "the end"]);
  });
});

test("a lot with a comment in an old code page is read, but not saved over", () => {
  const file = saved({ "lot.yaml": "# café\nversion: 1\n" }, (text) => Buffer.from(text, "latin1"));
  expect(readWorld(file)).toEqual({ version: 1 });
  expect(() => checkEditable(readWorldText(disk, file), file)).toThrow(/saving would spoil. Save it as UTF-8/);
});
