/** Columns of figures, set right, after `labels` columns of words, set left. */
export function tableText(rows: readonly (readonly (string | number)[])[], labels: number = 1): string {
  const cells = rows.map((row) => row.map(String));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string => cell[column < labels ? "padEnd" : "padStart"](widths[column]);
  return cells.map((row) => row.map(pad).join("  ")).join("\n");
}
