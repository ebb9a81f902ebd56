// The table that `rcxc train --save-table` writes.

import { WEIGHTS } from "../../robot/avoid-rule.js";
import { ruleTable, type Table } from "../lab/learning/table.js";
import { toCsv } from "./csv.js";
import type { OutputKind } from "./output-file.js";

export function tableBytes({ inputs, outputs, patterns }: Table): Buffer {
  const names = [...inputs, ...outputs].map(({ name }) => name);
  const rows = patterns.map(({ readings, results }) => [...readings, ...results]);
  return Buffer.from(toCsv([names, ...rows]));
}

/** A saved table is a start for the user's own, and looks the same. So only one that can be made again is replaced. */
export function tableKind(table: Table): OutputKind {
  return {
    name: "a table just as rcxc saves it",
    extension: ".csv",
    recognises: (content) => content.equals(tableBytes(table)) || isRuleTable(content),
  };
}

function isRuleTable(content: Buffer): boolean {
  const [header, ...rows] = content.toString().trimEnd().split("\n");
  const sensors = header.split(",").length - 2;
  if (!(sensors in WEIGHTS)) return false;
  const levels = Math.round(rows.length ** (1 / sensors));
  return levels > 1 && levels ** sensors === rows.length && content.equals(tableBytes(ruleTable(sensors, levels)));
}
