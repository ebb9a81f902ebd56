import { expect, test } from "vitest";
import { drawRoute, legendOf } from "../../../host/navigator/route-map.js";
import { parseLot } from "../../../host/world/lot.js";

const crossings = (text) => text.split(" ").map((it) => it.split(",").map(Number));

test("the map shows the route, blocks, walls, and missing and one-way roads, north up", () => {
  const oneWay = ["0,2:1,2", "2,2:1,2", "0,1:0,2", "2,2:2,1"];
  const lot = parseLot({ map: ["...@", "....", "...."], missing: ["1,1:1,2"], oneWay });
  const blocked = [crossings("1,0 0,0"), crossings("3,0 3,1")];
  expect(`\n${drawRoute(lot, crossings("1,0 2,0 2,1 1,1 0,1 0,0"), [0, 0], blocked)}`).toBe(`
 2  +-→-+-←-+   #
    ↑       ↓
 1  +<<<+<<<+---+
    v   |   ^   X
 0  G-X-S>>>+---+
    0   1   2   3`);
  expect(legendOf(lot)).toMatch(/# wall .* one-way$/);
});

test("the legend leaves out what the lot lacks", () => {
  expect(legendOf(parseLot({}))).toBe("S start   G goal   > ^ < v route   X blocked");
});

test("a lot of over 25 crossings either way is not drawn", () => {
  const isDrawn = (grid) => drawRoute(parseLot({ grid }), [], [0, 0], []) !== undefined;
  expect([{ columns: 25, rows: 25 }, { columns: 26 }, { rows: 26 }].map(isDrawn)).toEqual([true, false, false]);
});
