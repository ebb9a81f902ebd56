// The cells of a CSV file, as spreadsheets in any country save it.

import { CsvError, parse } from "csv-parse/browser/esm/sync";
import type { Files } from "../../../common/files.js";
import { readText } from "../../../common/read-text.js";
import { UserError } from "../../../common/user-error.js";

const MAX_FILE_MB = 20;
/** The comma is tried last, since it may be a decimal mark. */
const DELIMITERS = ["\t", ";", "|", ","];
/** A line that begins with #, unless that is a cell of its own or a spreadsheet's error such as #DIV/0!. */
const COMMENT = /^ *#(?!(#*|[A-Z][A-Z/0_]*[!?]?) *[\t;|,]).*/gm;

export interface Row {
  readonly line: number;
  /** Trimmed, and with no empty ones at the end. */
  readonly cells: readonly string[];
}

/** The rows that are neither empty nor comments. */
export function readRows(files: Files, file: string): { readonly rows: Row[]; readonly delimiter: string } {
  const text = readText(files, file, MAX_FILE_MB, "Give the path of a table that is saved as CSV.")
    .replace(/\r\n?/g, "\n")
    .replace(COMMENT, "");
  const sample = text.split("\n", 200).filter((line) => /\d/.test(line));
  const delimiter =
    DELIMITERS.find((it) => sample.filter((line) => line.trim().includes(it)).length > sample.length / 2) ?? ",";
  const rows: Row[] = [];
  try {
    parse(text, {
      delimiter,
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== "\t",
      on_record(record: string[], { lines }): undefined {
        const cells = record.map((cell) => cell.trim());
        while (cells.at(-1) === "") cells.pop();
        if (cells.length > 0) rows.push({ line: lines, cells });
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new UserError(`${file}:${(rows.at(-1)?.line ?? 0) + 1}: ${error.message}. Check the quotes from there on.`);
  }
  return { rows, delimiter };
}
