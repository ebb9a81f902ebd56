import { join } from "node:path";
import { expect, test } from "vitest";
import { readWorld } from "../../../host/index.js";
import { calibrationChanges, withChanges } from "../../../host/world/editing/changes.js";
import { worldFromText } from "../../../host/world/world-file.js";
import { folderWith } from "../../support/files.js";

const LOT = `# A lot
version: 1
grid: { columns: 5, rows: 2 } # small
robots:
  - start: 1,0,n
cars:
  - road: 1,0:2,0
`;
const WORLD = { version: 1, grid: { columns: 5, rows: 2 }, robots: [{ start: "1,0,n" }], cars: [{ road: "1,0:2,0" }] };
const CALIBRATION = { leftEye: { floor: 700, tape: 800 }, rightEye: { floor: 710, tape: 810 }, speed: 99 };
const read = (text) => readWorld(join(folderWith({ "lot.yaml": text }), "lot.yaml"));
const saved = (text) => withChanges(text, "lot.yaml", calibrationChanges(CALIBRATION));

test.each([
  LOT,
  LOT.replaceAll(" ", "\u00a0"),
  LOT.replaceAll("\n", "\r"),
  `\ufeff${LOT.replaceAll("\n", "\r\n")}`,
  JSON.stringify(WORLD, undefined, "\t"),
])("a lot is read: %#", (text) => {
  expect(read(text)).toEqual(WORLD);
});

test("a program lies beside its lot file, and an empty key is as good as none", () => {
  const folder = folderWith({ "lot.yaml": "version: 1\ncars:\nrobots: [{ program: a.ts }]" });
  expect(readWorld(join(folder, "lot.yaml"))).toEqual({ version: 1, robots: [{ program: join(folder, "a.ts") }] });
});

test.each([
  ["", /lot\.yaml:1: .*version: 1/],
  ["version: 2", /:1: .*newer rcxc/],
  ["- 1", /:1: A world cannot be \[1\]/],
  [`${LOT}plaecs: {}`, /:8: A world has no key "plaecs"/],
  [LOT.replace("columns: 5", "columns:5"), /:3: A grid has no key "columns:5". Put a space/],
  [`${LOT}mising:`, /:8: A world has no key "mising"/],
  [LOT.replace("1,0,n", "9,0,n"), /:5: The robot's start: 9,0 is outside/],
  [LOT.replace("start: 1,0,n", "{ start: 1,0,n }"), /:5: .*in quotes/],
  [LOT.replace("2,0\n", "3,0\n"), /:7: .*is not a road/],
  [LOT.replace("rows: 2", "rows: 2.5"), /:3: A lot cannot be 5x2\.5/],
  [LOT.replace("  - start", "\t- start"), /:5: Tabs/],
  [`${LOT}places: *none`, /:8: .*without aliases/],
  ['// exported\n{\n  "version": 1\n}', /:1: A line of a lot cannot begin with \/\//],
  [`\`\`\`yaml\n${LOT}\`\`\``, /:1: A line of a lot cannot begin with ```/],
  [`${LOT}---\n${LOT}`, /:8: A file holds one lot/],
  [`${LOT}version: 1`, /:8: Map keys must be unique/],
  ["version: 1\nrobots:\n  - calibration:\n      leftEye: { floor: 800, tape: 700 }", /:4: The tape must read/],
  ["version: 1\nrobots:\n  - calibration:\n      speed: fast", /:4: A speed cannot be "fast"/],
  ["version: 1\nrobots:\n  -\n", /:3: A robot cannot be/],
  ["version: 1\ncars: &a [*a]", /lot\.yaml:\d: /],
  [Buffer.from("version: 1", "utf16le"), /not UTF-8/],
  [Buffer.from('version: 1\nplaces: { café: "0,0" }', "latin1"), /:2: "caf." has a character that is not UTF-8/],
  ["#".repeat(1_000_001), /over 1 MB/],
])("a mistake is named with its line: %#", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test.each([
  LOT,
  "version: 1",
  "version: 1\nrobots: # none yet\n",
  "version: 1\nrobots: [] # none yet\n",
  'version: 1\nrobots:\n  - { start: "0,0,E" } # body, wiring and calibration go here too\n  - start: 1,1,N\n',
  "version: 1\nrobots:\n  - calibration: # of March\n      # dim\n      leftEye: { floor: 1, tape: 99 } # left\n      speed: 50 # slow\n",
])("a calibration is saved, and every comment and other key kept: %#", (text) => {
  const after = saved(text);
  const [{ calibration, ...first }, ...others] = worldFromText(after, "").robots;
  const before = worldFromText(text, "");
  expect(calibration).toEqual(CALIBRATION);
  expect([first.start, ...others]).toEqual([before.robots?.[0]?.start, ...(before.robots?.slice(1) ?? [])]);
  expect(after.match(/#.*/g)).toEqual(text.match(/#.*/g));
  expect(saved(after)).toBe(after);
});

test("saving keeps the line ends, the byte-order mark and JSON", () => {
  expect(saved(LOT.replaceAll("\n", "\r\n"))).toBe(saved(LOT).replaceAll("\n", "\r\n"));
  expect(JSON.parse(saved(JSON.stringify(WORLD)))).toEqual({
    ...WORLD,
    robots: [{ start: "1,0,n", calibration: CALIBRATION }],
  });
});
