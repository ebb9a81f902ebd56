// A maze from above, with its walkers. Each kind has a shape of its own, which grows with their number on a cell.
import type { Maze } from "../../../lab/mazes/maze.js";
import type { MazeRace } from "../../../lab/mazes/race.js";
import { WALKER_KINDS } from "../../../lab/mazes/rules.js";
import { COLUMN_STEPS, type Crossing, crossingOf, HEADINGS, ROW_STEPS } from "../../../world/grid.js";

const CELL = 36;
const MARGIN = 4;
export const KIND_SIGNS: readonly string[] = ["●", "■", "▲"];
export const KIND_COLOURS: readonly string[] = ["--accent", "--warm", "--violet"];

export function drawMaze(canvas: HTMLCanvasElement, race: MazeRace, walkers: number): void {
  const { grid, start, exit } = race.maze;
  const width = grid.columns * CELL + 2 * MARGIN;
  const height = grid.rows * CELL + 2 * MARGIN;
  const pen = Object.assign(canvas, { width, height }).getContext("2d");
  if (!pen) return;
  const style = getComputedStyle(canvas);
  const use = (colour: string): void => {
    pen.fillStyle = pen.strokeStyle = style.getPropertyValue(colour);
  };
  const middleOf = ([column, row]: Crossing): [number, number] => [
    MARGIN + (column + 0.5) * CELL,
    height - MARGIN - (row + 0.5) * CELL,
  ];
  const cellAt = (cell: number): [number, number] => middleOf(crossingOf(grid, cell));

  use("--floor");
  pen.fillRect(0, 0, width, height);
  use("--line");
  drawWalls(pen, race.maze, cellAt);
  Object.assign(pen, {
    font: `bold ${0.75 * CELL}px system-ui, sans-serif`,
    textAlign: "center",
    textBaseline: "middle",
  });
  const mark = (letter: string, crossing: Crossing, colour: string): void => {
    const [x, y] = middleOf(crossing);
    use(colour);
    pen.fillRect(x - 0.45 * CELL, y - 0.45 * CELL, 0.9 * CELL, 0.9 * CELL);
    use("--card");
    pen.fillText(letter, x, y + 2);
  };
  mark("S", start.crossing, "--faint");
  mark("E", exit, "--good");
  pen.globalAlpha = 0.85;
  for (const [index, kind] of WALKER_KINDS.entries()) {
    use(KIND_COLOURS[index]);
    for (const [cell, count] of race.crowds(kind).entries()) {
      if (count === 0) continue;
      const radius = CELL * (0.2 + (0.26 * Math.log(count)) / Math.log(walkers + 1));
      const [x, y] = cellAt(cell);
      pen.beginPath();
      if (index === 0) pen.arc(x, y, radius, 0, 2 * Math.PI);
      else if (index === 1) pen.rect(x - 0.85 * radius, y - 0.85 * radius, 1.7 * radius, 1.7 * radius);
      else for (const side of [-1, 0, 1]) pen.lineTo(x + side * radius, y + (side === 0 ? -radius : 0.8 * radius));
      pen.fill();
    }
  }
}

function drawWalls(
  pen: CanvasRenderingContext2D,
  { walls, roads }: Maze,
  cellAt: (cell: number) => [number, number],
): void {
  Object.assign(pen, { lineWidth: 3, lineCap: "square" }).beginPath();
  for (const [cell, ways] of roads.entries()) {
    const [x, y] = cellAt(cell);
    if (walls[cell]) pen.fillRect(x - CELL / 2, y - CELL / 2, CELL, CELL);
    for (const heading of HEADINGS) {
      if (ways & (1 << heading)) continue;
      const dx = COLUMN_STEPS[heading];
      const dy = -ROW_STEPS[heading];
      pen.moveTo(x + ((dx + dy) * CELL) / 2, y + ((dy + dx) * CELL) / 2);
      pen.lineTo(x + ((dx - dy) * CELL) / 2, y + ((dy - dx) * CELL) / 2);
    }
  }
  pen.stroke();
}
