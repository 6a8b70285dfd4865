import { coalesceCells, formatArea, quoteSheet } from "../formula/address.ts";
import { positionsIn } from "../formula/rect.ts";
import { cellAt, styleAt } from "./cells.ts";
import { contentOf, type Edit, sameContent, sheetOf, writtenCells } from "./edit.ts";
import { invert } from "./invert.ts";
import { emptySheet, findSheet, type Snapshot } from "./snapshot.ts";
import { styleBefore, styleKey } from "./style.ts";

/** The places where the workbook is not as the edit would leave it, named for a reader. Empty when it would change nothing. */
export function differences(snapshot: Snapshot, edit: Edit): string[] {
  const name = sheetOf(edit) ?? "";
  const found = findSheet(snapshot, name);
  const sheet = found ?? emptySheet(name, "");
  switch (edit.kind) {
    case "set_cells": {
      const cells = [...writtenCells(edit)].filter(
        ({ row, column, content }) => !sameContent(contentOf(cellAt(sheet, row, column)), content),
      );
      return coalesceCells(cells).map(formatArea);
    }
    case "format": {
      const wanted = styleKey(edit.change);
      const cells = [...positionsIn(edit.area)].filter(
        ({ row, column }) => styleKey(styleBefore(styleAt(sheet, row, column), edit.change)) !== wanted,
      );
      return coalesceCells(cells.map((cell) => ({ sheet: name, ...cell }))).map(
        (area) => `the format of ${formatArea(area)}`,
      );
    }
    case "set_column_width": {
      const widths = Array.from(
        { length: edit.right - edit.left + 1 },
        (_, across) => sheet.columnLines.get(edit.left + across)?.size,
      );
      // Excel rounds a width to whole pixels.
      const differs = (width = sheet.defaultColumnWidth) =>
        Math.abs(width - (edit.width ?? sheet.defaultColumnWidth)) > 0.75;
      return widths.some((width) => differs(width)) ? [`column widths on ${quoteSheet(name)}`] : [];
    }
    case "add_sheet":
      return found ? [] : [`the sheet ${quoteSheet(name)}`];
    case "remove_sheet":
      return found ? [`the sheet ${quoteSheet(name)}`] : [];
    case "set_part":
      return (snapshot.parts[edit.name] ?? null) === edit.text ? [] : [`the stored ${edit.name}`];
    case "set_calculation":
      return JSON.stringify(invert(snapshot, edit)) === JSON.stringify([edit]) ? [] : ["the calculation settings"];
  }
}
