import { expect, test } from "vitest";
import { MAZE_NAMES, mazeOf, readMaze } from "../../../host/lab/mazes/maze.js";
import { DEFAULT_CAP, MazeRace } from "../../../host/lab/mazes/race.js";
import { WALKER_KINDS } from "../../../host/lab/mazes/rules.js";
import { disk } from "../../../host/node/disk.js";
import { parseLot } from "../../../host/world/lot.js";

const mazeWith = (map, start, exit) => mazeOf(parseLot({ map, robots: [{ start }], places: { exit } }), "test");
function raced(maze, slices, options = {}) {
  const race = new MazeRace(maze, { kinds: WALKER_KINDS, walkers: 20, seed: 1, ...options });
  for (const steps of slices) race.advance(steps);
  return race;
}

test("the left hand tries a side passage that going straight passes", () => {
  const maze = mazeWith(["@.@@", "...."], "0,0,E", "3,0");
  expect(raced(maze, [100], { kinds: ["left-hand", "straight"] }).standings).toEqual([
    { kind: "left-hand", left: 0, meanSteps: 5, mostSteps: 5 },
    { kind: "straight", left: 0, meanSteps: 3, mostSteps: 3 },
  ]);
});

test("the random choice gets every walker out of all seven mazes, and the plain rule only out of four", () => {
  const mazes = MAZE_NAMES.map((name) => readMaze(disk, name));
  expect(mazes.map(({ grid }) => grid)).toEqual(Array(7).fill({ columns: 31, rows: 31 }));
  const standings = mazes.map((maze) => raced(maze, [DEFAULT_CAP]).standings);
  expect(standings.map(([random]) => random.left)).toEqual([0, 0, 0, 0, 0, 0, 0]);
  expect(standings.map(([, plain]) => plain.left)).toEqual([0, 0, 0, 0, 20, 20, 20]);
});

test("one step in a hundred is a random choice", () => {
  // The rule goes east, and half of the random choices go west, to the exit.
  const [{ left }] = raced(mazeWith(["..."], "1,0,E", "0,0"), [1], { walkers: 20_000 }).standings;
  expect(Math.abs(20_000 - left - 100)).toBeLessThan(30);
});

test("the slices make no difference, though whole rounds are skipped in a long one", () => {
  const [whole, sliced] = [[3001], Array(3001).fill(1)].map((it) =>
    raced(readMaze(disk, "rooms"), it, { scatter: true }),
  );
  const summaryOf = (race) => [race.steps, race.standings, WALKER_KINDS.map((kind) => race.crowds(kind))];
  expect(summaryOf(sliced)).toEqual(summaryOf(whole));
  for (const { kind, left } of whole.standings) {
    expect(left).toBeGreaterThan(0);
    expect(whole.crowds(kind).reduce((a, b) => a + b)).toBe(left);
  }
});

test("a walker that is shut in stays, and one that starts on the exit is out", () => {
  expect(raced(mazeWith([".@."], "0,0,E", "2,0"), [1000]).standings.map(({ left }) => left)).toEqual([20, 20, 20]);
  expect(raced(mazeWith([".."], "0,0,E", "0,0"), []).standings[0]).toMatchObject({ left: 0, meanSteps: 0 });
});
