import { hasInvisibleCharacters, invisibleFormat, isHiddenLine } from "../../analysis/invisible.ts";
import { groupBy } from "../../base/lists.ts";
import { type CellAddress, coalesceCells } from "../../formula/address.ts";
import { isFilled, usedRect } from "../../workbook/cells.ts";
import type { Cell, Sheet } from "../../workbook/snapshot.ts";
import { defineRule, type Fault, quote } from "../rule.ts";

function concealment(sheet: Sheet, row: number, column: number, cell: Cell): string | undefined {
  if (isHiddenLine(sheet.rowLines.get(row))) return "are in hidden rows";
  if (isHiddenLine(sheet.columnLines.get(column))) return "are in hidden columns";
  const format = invisibleFormat(cell);
  if (format) return `cannot be seen: ${format}`;
  return typeof cell.value === "string" && hasInvisibleCharacters(cell.value)
    ? "hold characters that draw nothing"
    : undefined;
}

function* hiddenIn(sheet: Sheet): Generator<Fault> {
  const used = usedRect(sheet);
  if (used && sheet.visibility !== "visible") {
    const how = sheet.visibility === "veryHidden" ? "very hidden, so Excel's Unhide does not list it" : "hidden";
    yield {
      severity: "note",
      sharesCells: true,
      areas: [{ sheet: sheet.name, ...used }],
      message: `The sheet ${quote(sheet.name)} is ${how}.`,
    };
    return;
  }
  const hidden: (CellAddress & { reason: string })[] = [];
  for (const [row, cells] of sheet.rows) {
    for (const [column, cell] of cells) {
      const reason = isFilled(cell) ? concealment(sheet, row, column, cell) : undefined;
      if (reason) hidden.push({ sheet: sheet.name, row, column, reason });
    }
  }
  for (const [reason, cells] of groupBy(hidden, (cell) => cell.reason)) {
    yield { severity: "note", sharesCells: true, areas: coalesceCells(cells), message: `These cells ${reason}.` };
  }
}

export const hiddenContent = defineRule({
  name: "hidden-content",
  needs: "values",
  find: (scan) => scan.snapshot.sheets.flatMap((sheet) => [...hiddenIn(sheet)]),
});
