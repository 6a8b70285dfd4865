import { parseStructRef, stringifyStructRef, tokenize, tokenTypes } from "@borgar/fx";
import { sameName } from "../../formula/address.ts";
import type { Table } from "../../workbook/snapshot.ts";

/** The formula with the table's columns called `columns`. One that stands inside the table need not name it. */
export function renameColumns(formula: string, table: Table, columns: readonly string[], isInside: boolean): string {
  if (!formula.includes("[")) return formula;
  const rename = (old: string) => columns[table.columns.findIndex((column) => sameName(column, old))] ?? old;
  const texts = tokenize(formula).map(({ type, value }) => {
    const reference = type === tokenTypes.REF_STRUCT ? parseStructRef(value) : undefined;
    const isOurs = reference?.table ? sameName(reference.table, table.name) : isInside;
    if (!isOurs || !reference?.columns?.some((column) => !sameName(rename(column), column))) return value;
    return stringifyStructRef({ ...reference, columns: reference.columns.map(rename) });
  });
  return texts.join("");
}
