// A table of readings and results, from a CSV file.
import type { Files } from "../../../common/files.js";
import { UserError } from "../../../common/user-error.js";
import { type Row, readRows } from "./csv-rows.js";
import { MAX_PATTERNS, type Table, tableOf } from "./table.js";

const MAX_COLUMNS = 100;
const MAX_VALUE = 1e12;
const NUMBER = /^[-+−]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i;
const MAY_BE_THOUSANDS = /^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/;

/** Each by its name or its number from 1. By default the last two are the outputs, and all others the inputs. */
export interface ChosenColumns {
  readonly inputs?: readonly string[];
  readonly outputs?: readonly string[];
}

type Refuse = (row: Row, message: string) => UserError;

const filled = ({ cells }: Row): number => cells.filter((cell) => cell !== "").length;
const words = ({ cells }: Row): number => cells.filter((cell) => cell !== "" && !NUMBER.test(cell)).length;

export function readTable(files: Files, file: string, chosen: ChosenColumns = {}): Table {
  const refuse: Refuse = ({ line }, message) => new UserError(`${file}:${line}: ${message}`);
  const { rows, delimiter } = readRows(files, file);
  const { header, body } = withoutTitles(rows);
  if (body.length < 2)
    throw new UserError(
      `${file} has fewer than two rows of numbers. Give a row for each pattern, with commas between its cells.`,
    );
  if (body.length > MAX_PATTERNS)
    throw refuse(body[MAX_PATTERNS], `A table can have ${MAX_PATTERNS} rows. Keep a sample.`);
  const top = header ?? body[0];
  if (top.cells.length > MAX_COLUMNS) throw refuse(top, `A table can have ${MAX_COLUMNS} columns. Remove some.`);
  const long = body.find(({ cells }) => cells.length > top.cells.length);
  if (long)
    throw refuse(
      long,
      `This row has ${long.cells.length} cells, and line ${top.line} has ${top.cells.length}. Give every row the same columns.`,
    );

  const names = top.cells.map((cell, index) => (header && cell.replace(/\s+/g, " ")) || `column ${index + 1}`);
  const used = [...names.keys()].filter((index) => header?.cells[index] || body.some(({ cells }) => cells[index]));
  const find = (wanted: string): number => {
    const byName = names.findIndex((name) => name.toLowerCase() === wanted.toLowerCase());
    const index = byName < 0 && /^\d+$/.test(wanted) ? Number(wanted) - 1 : byName;
    if (index in names) return index;
    throw refuse(
      top,
      `There is no column "${wanted}". Use ${names.join(", ")}, or a number from 1 to ${names.length}.`,
    );
  };
  const named = chosen.inputs?.map(find);
  const outputs = chosen.outputs?.map(find) ?? used.filter((index) => !named?.includes(index)).slice(-2);
  const inputs = named ?? used.filter((index) => !outputs.includes(index));
  if (inputs.length === 0 || outputs.length === 0 || inputs.some((index) => outputs.includes(index)))
    throw refuse(
      top,
      "The table needs columns of readings, and others of results: by default the last two. Name them with --inputs and --outputs.",
    );
  const unnamed = inputs.find((index) => !named && header && ["", "#"].includes(header.cells[index]));
  if (unnamed !== undefined)
    throw refuse(
      top,
      `Column ${unnamed + 1} has no name, so it may only number the rows. Name it, or choose the readings with --inputs.`,
    );

  checkDecimalMarks(body, [...inputs, ...outputs], delimiter, refuse);
  const numberAt = (row: Row, index: number): number => {
    const cell = row.cells[index] ?? "";
    const value = NUMBER.test(cell) ? Number(cell.replace(",", ".").replace("−", "-")) : Number.NaN;
    if (Math.abs(value) <= MAX_VALUE) return value;
    const found =
      cell === ""
        ? "is empty"
        : `is "${cell.slice(0, 40)}", which is ${Number.isNaN(value) ? "no plain number" : "too large"}`;
    throw refuse(
      row,
      `"${names[index]}" ${found}. Mend or remove the row, or choose other columns with --inputs and --outputs.`,
    );
  };
  const patterns = body.map((row) => ({
    readings: inputs.map((index) => numberAt(row, index)),
    results: outputs.map((index) => numberAt(row, index)),
  }));
  const namesOf = (indexes: readonly number[]): string[] => indexes.map((index) => names[index]);
  return tableOf(namesOf(inputs), namesOf(outputs), patterns);
}

/** A title has words, and is narrower than the table. A header has two words or more: one would be a slip in a row. */
function withoutTitles(rows: readonly Row[]): { readonly header?: Row; readonly body: readonly Row[] } {
  if (rows.length === 0) return { body: [] };
  const width = filled(rows[Math.floor(rows.length / 2)]);
  const first = rows.findIndex((row) => words(row) === 0 || filled(row) >= Math.max(2, width - 1));
  if (first < 0) return { body: [] };
  return words(rows[first]) >= 2 ? { header: rows[first], body: rows.slice(first + 1) } : { body: rows.slice(first) };
}

/** 1,250 is a fraction only if another number shows that the mark is a decimal one. So is 1.250 between semicolons. */
function checkDecimalMarks(body: readonly Row[], columns: readonly number[], delimiter: string, refuse: Refuse): void {
  const numbers = body.flatMap((row) => columns.map((index) => ({ row, cell: row.cells[index] ?? "" })));
  for (const mark of delimiter === ";" ? [",", "."] : [","]) {
    const marked = numbers.filter(({ cell }) => cell.includes(mark) && NUMBER.test(cell));
    if (marked.length === 0 || marked.some(({ cell }) => !MAY_BE_THOUSANDS.test(cell))) continue;
    const [{ row, cell }] = marked;
    throw refuse(
      row,
      `${cell} may be a fraction or thousands. Save the table with no thousands separators, and not with exactly three decimals.`,
    );
  }
}
