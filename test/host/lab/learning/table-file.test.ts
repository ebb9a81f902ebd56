import { join } from "node:path";
import { expect, test } from "vitest";
import { readTable } from "../../../../host/lab/learning/table-file.js";
import { disk } from "../../../../host/node/disk.js";
import { folderWith } from "../../../support/files.js";

const read = (text, chosen) => readTable(disk, join(folderWith({ "t.csv": text }), "t.csv"), chosen);

test.each([
  ["a header", "a,left,right\n1.5,-2,3\n4,5,6\n"],
  ["no header", "1.5,-2,3\n4,5,6"],
  ["a number in the header", "-30,left,right\n1.5,-2,3\n4,5,6\n"],
  ["semicolons and decimal commas", "\ufeffsep=;\r\na;left;right\r\n1,5;-2;3\r\n4;5;6\r\n"],
  ["UTF-16 and tabs", Buffer.from("\ufeffa\tleft\tright\n1.5\t−2\t3\n4\t5\t6\n", "utf16le")],
  [
    "a title, a comment and empty cells",
    ',Run 3,,,\n# Ann\'s "best\n,a,left,right,\n,"1.5", -2 ,+3,\n,,,,\n\n,4,5,6e0,\n',
  ],
])("a table with %s is read", (_, text) => {
  expect(read(text).patterns).toEqual([
    { readings: [1.5], results: [-2, 3] },
    { readings: [4], results: [5, 6] },
  ]);
});

test("columns are chosen by name or number", () => {
  const table = read("time,Left,eye,right\n9:00,1,2,3\n9:01,4,5,6\n", { inputs: ["3"], outputs: ["left", "right"] });
  expect(table.inputs).toEqual([{ name: "eye", min: 2, max: 5 }]);
  expect(table.patterns[1]).toEqual({ readings: [5], results: [4, 6] });
});

test.each([
  ["", /fewer than two rows/],
  ["a,l,r\n1,2,3\n\n4,,6\n", /t.csv:4: "l" is empty/],
  ["1,2O,3\n4,5,6\n7,8,9\n", /t.csv:1: "column 2" is "2O"/],
  ["a,l,r\n1,2,3\n4,5,1e999\n", /:3: .*too large/],
  ["a,l,r\n1,2,3\n4,5,6,7\n", /:3: This row has 4 cells/],
  ['a,l,r\n1,2,3\n"4,5,6\n7,8,9\n', /:3: .*quotes/],
  ["a,b,l,r\n1,2,3,\n4,5,6,\n", /:2: "r" is empty/],
  ["l,r\n1,2\n3,4\n", /needs columns of readings/],
  [",a,l,r\n0,1,2,3\n1,4,5,6\n", /Column 1 has no name/],
  ["#,a,l,r\n0,1,2,3\n1,4,5,6\n", /Column 1 has no name/],
  ["a,l,r\n#1,2,3\n1,2,3\n#DIV/0!,5,6\n4,5,6\n", /:4: "a" is "#DIV\/0!"/],
  ["a;l;r\n1.250;2;3\n4;5;6\n", /:2: 1.250 may be a fraction or thousands/],
  ["PK\x03\x04\0", /not text/],
])("%j is refused", (text, message) => {
  expect(() => read(text)).toThrow(message);
});
