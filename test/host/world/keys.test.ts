import { expect, test } from "vitest";
import { findCrossing, lastCrossing, parseLot } from "../../../host/world/lot.js";
import { hasRoad, mayDrive } from "../../../host/world/road-network.js";
import { worldFromText } from "../../../host/world/world-file.js";

const LOT = `version: 1
missing:
  - 1,1:2,1
oneWay:
  - 1,2:0,2
places:
  gate: 0,0
  Main Hall: 3,2
robots:
  - start: gate,N
cars:
  - road: 1,0:2,0
    from: 2
    until: 30
    moves:
      - { at: 10.5, road: "2,0:3,0" }
    every: 40
  - { road: "0,0:0,1", shade: dark }
rides:
  - { from: gate, to: Main Hall }
  - { from: "1,1", to: gate, at: 20, boarding: 0.5 }
`;
const lotOf = (text) => parseLot(worldFromText(text, "lot.yaml"));
const road = (text) => text.split(":").map((end) => end.split(",").map(Number));
const lot = lotOf(LOT);

test("a missing road is gone both ways, and a one-way road leads from its first crossing", () => {
  const ways = ["1,1:2,1", "2,1:1,1", "1,2:0,2", "0,2:1,2"].map(road);
  expect(ways.map((way) => hasRoad(lot, way))).toEqual([false, false, true, true]);
  expect(ways.map((way) => mayDrive(lot, way))).toEqual([false, false, true, false]);
  expect(parseLot({ missing: ["1,1:2,1", "2,1:1,1"] }).roadCount).toBe(16);
});

test("a place stands for its crossing, whatever its letter case and spaces", () => {
  expect(findCrossing(" main   HALL ", lot)).toEqual([3, 2]);
  expect(lot.robots[0].start).toEqual({ crossing: [0, 0], heading: 1 });
  expect(() => findCrossing("exit", lot)).toThrow(/or a place: gate, Main Hall\./);
});

test("a car makes a stay on each of its roads", () => {
  expect(lot.cars).toEqual([
    { road: road("1,0:2,0"), shade: "light", fromMs: 2000, untilMs: 10_500, everyMs: 40_000 },
    { road: road("2,0:3,0"), shade: "light", fromMs: 10_500, untilMs: 30_000, everyMs: 40_000 },
    { road: road("0,0:0,1"), shade: "dark", fromMs: 0, untilMs: Infinity },
  ]);
});

test("a ride is due at once and boards for 5 s, unless it says otherwise", () => {
  expect(lot.rides).toMatchObject([
    { from: [0, 0], to: [3, 2], atMs: 0, boardingMs: 5000 },
    { from: [1, 1], to: [0, 0], atMs: 20_000, boardingMs: 500 },
  ]);
});

test("on a map, the default start and goal keep off the walls", () => {
  const walled = parseLot({ map: ["..@", "@.."] });
  expect(`${walled.robots[0].start.crossing} ${lastCrossing(walled)}`).toBe("1,0 1,1");
});

test.each([
  ["CRLF and a byte-order mark", `\ufeff${LOT.replaceAll("\n", "\r\n")}`],
  ["JSON", JSON.stringify(worldFromText(LOT, "lot.yaml"))],
  ["spaces in coordinates", LOT.replace(/(\d),(\d)/g, "$1 , $2")],
  ["another spelling of the start", LOT.replace("gate,N", "GATE, north")],
])("the lot is the same with %s", (_, text) => {
  const meaningOf = (it) => ({ ...it, rides: it.rides.map(({ ride: _text, ...read }) => read) });
  expect(meaningOf(lotOf(text))).toEqual(meaningOf(lot));
});

test.each([
  ["1,1:2,1", "1,1:3,1", /:3: A missing road: "1,1:3,1" is not a road/],
  ["1,1:2,1", "1,1: 2,1", /:3: .* is not a road.*in quotes/],
  ["1,2:0,2", "1,1:2,1", /:5: A one-way road: The lot has no road 1,1:2,1/],
  ["1,2:0,2", "1,2:0,2\n  - 0,2:1,2", /:6: 0,2:1,2 is one-way in both directions/],
  ["Hall: 3,2", "Hall: 4,2", /:8: Main Hall: 4,2 is outside the 4x3 lot/],
  ["Main Hall:", "GATE:", /:8: "GATE" and "gate" are the same name/],
  ["Main Hall:", "a,b:", /:8: A place cannot be named "a,b"/],
  ["gate,N", "door,N", /:10: The robot's start: "door" is not a crossing/],
  ["road: 1,0:2,0", "road: 1,1:2,1", /:12: The car on 1,1:2,1: The lot has no road/],
  ["from: 2", "from: -2", /:13: A time cannot be -2/],
  ["until: 30", "until: 10", /:14: .*leaves 2,0:3,0 at 10 s, but comes only at 10.5 s/],
  ["at: 10.5", "at: 1", /:16: .*Put its times in order/],
  ["every: 40", "every: 20", /:17: .*comes again at 22 s, before it has left/],
  ["dark", "red", /:18: A shade cannot be "red"/],
  ["to: Main Hall", "to: exit", /:20: A ride's to: "exit" is not a crossing/],
  ["missing:", "grid: { columns: 700000 }\nmissing:", /:2: A lot cannot be 700000x3. Use at most 2 million/],
  ["missing:", 'map: ["....", "....", "@..."]\nmissing:', /:8: gate: 0,0 is a wall/],
  ["missing:", 'map: ["..."]\ngrid: { rows: 3 }\nmissing:', /:3: The map is 3x1/],
])("%j written as %j is named with its line", (right, wrong, message) => {
  expect(() => lotOf(LOT.replace(right, wrong))).toThrow(message);
});
