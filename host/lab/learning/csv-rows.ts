// The cells of a CSV file, as spreadsheets in any country save it.

import { readFileSync } from "node:fs";
import { CsvError, parse } from "csv-parse/sync";
import { decodeText } from "../../../common/decode-text.js";
import { causeOf, UserError } from "../../../common/user-error.js";
import { disk } from "../../node/disk.js";

const MAX_FILE_MB = 20;
/** In order of how surely each parts the cells if it is there: a comma may be a decimal one. */
const DELIMITERS = ["\t", ";", "|", ","];
/** But not a first cell that is a number sign, or a spreadsheet's error such as #DIV/0!. */
const COMMENT = /^ *#(?!(#*|[A-Z][A-Z/0_]*[!?]?) *[\t;|,]).*/gm;

export interface Row {
  readonly line: number;
  /** Trimmed, and with no empty ones at the end. */
  readonly cells: readonly string[];
}

function readText(file: string): string {
  try {
    if (disk.sizeOf(file) > MAX_FILE_MB * 1_000_000) throw new Error(`it is over ${MAX_FILE_MB} MB`);
    const text = decodeText(readFileSync(file));
    if (text.includes("\0")) throw new Error("it is not text in UTF-8");
    return text.replace(/\r\n?/g, "\n");
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${causeOf(error)}. Give the path of a table that is saved as CSV.`);
  }
}

/** The rows that are neither empty nor comments. */
export function readRows(file: string): { readonly rows: Row[]; readonly delimiter: string } {
  const text = readText(file).replace(COMMENT, "");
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
