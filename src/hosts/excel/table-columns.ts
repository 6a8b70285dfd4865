import { formatArea } from "../../formula/address.ts";
import { toPattern } from "../../formula/pattern.ts";
import { contains, type Position, positionsIn, type Rect } from "../../formula/rect.ts";
import { cellAt } from "../../workbook/cells.ts";
import { cellsWritten } from "../../workbook/moves.ts";
import { findSheet, type Sheet } from "../../workbook/snapshot.ts";
import { bodyOf } from "../../workbook/tables.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import { cutColumns } from "./ranges.ts";

/** Whether one of the cells has a formula that the rest of the column does not. */
function maySpread(sheet: Sheet | undefined, column: Rect, cells: readonly Position[]): boolean {
  const patternAt = (at: Position) => {
    const formula = sheet && cellAt(sheet, at.row, at.column)?.formula;
    return formula && toPattern(formula, at);
  };
  const entered = cells.find(patternAt);
  const pattern = entered && patternAt(entered);
  return pattern !== undefined && [...positionsIn(column)].some((at) => patternAt(at) !== pattern);
}

/** Excel makes a calculated column of a table's column that is given a formula, under conditions that vary. */
export function filledColumns(transaction: Transaction): string[] {
  const { edits, after } = transaction;
  const sheets = after.sheets.filter(({ tables }) => tables.length > 0);
  const written = sheets.length > 0 ? cellsWritten(edits) : [];
  return sheets.flatMap((sheet) => {
    const own = written.filter((cell) => findSheet(after, cell.sheet) === sheet);
    return sheet.tables.flatMap((table) =>
      cutColumns(bodyOf(table), 1).flatMap((rect, offset) => {
        const cells = own.filter(({ row, column }) => contains(rect, row, column));
        if (cells.length === 0) return [];
        const column = `${formatArea({ sheet: sheet.name, ...rect })}, the column ${table.columns[offset]} of the table ${table.name}`;
        if (maySpread(sheet, rect, cells))
          return `Excel may fill ${column}, with one formula. Undo puts back what that replaces, unless it held differing formulas.`;
        const mayOnUndo = maySpread(findSheet(transaction.aligned, sheet.name), rect, cells);
        return mayOnUndo ? `When undo enters the old formula, Excel may fill ${column}, with it.` : [];
      }),
    );
  });
}
