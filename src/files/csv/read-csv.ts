import { fittingWidth } from "../../analysis/text-width.ts";
import { WHOLE_SHEET } from "../../formula/rect.ts";
import { usedRect, withCells } from "../../workbook/cells.ts";
import { emptySheet, emptySnapshot, type Line, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { UnreadableFile } from "../xlsx/limits.ts";
import type { OpenedFile } from "../xlsx/opened-file.ts";
import { typedCells } from "./cells.ts";
import { decode, splitRecords } from "./records.ts";

const MEASURED_ROWS = 200;
const WIDEST_COLUMN = 300;

/** Like Excel, after the file. */
function sheetName(fileName: string): string {
  const stem = fileName.replace(/^.*[\\/]/, "").replace(/\.[^.]*$/, "");
  return (
    stem
      .replace(/[:?*[\]]/g, "_")
      .slice(0, 31)
      .replace(/^'+|'+$/g, "") || "Sheet1"
  );
}

function withFittedColumns(snapshot: Snapshot, sheet: Sheet): Sheet {
  const columnLines = new Map<number, Line>();
  for (let column = 0; column <= (usedRect(sheet)?.right ?? -1); column++) {
    const size = Math.min(
      WIDEST_COLUMN,
      fittingWidth(snapshot, sheet, column, { ...WHOLE_SHEET, bottom: MEASURED_ROWS }),
    );
    if (size > sheet.defaultColumnWidth) columnLines.set(column, { size });
  }
  return { ...sheet, columnLines };
}

/** A CSV or TSV file as a workbook of one sheet. Every line keeps its place, title rows too. */
export function readCsv(bytes: Uint8Array, name: string): OpenedFile {
  const text = decode(bytes);
  if (text.trim() === "") throw new UnreadableFile("it holds no text. Export it again.");
  if (text.includes("\0")) throw new UnreadableFile("it is not a text file. Export it again as CSV, or as .xlsx.");
  const { records, separator } = splitRecords(text);
  const { cells, notes } = typedCells(records, separator);
  const blank = emptySnapshot(name);
  const sheet = withFittedColumns(blank, withCells(emptySheet(sheetName(name), "csv"), cells));
  return { snapshot: { ...blank, sheets: [sheet] }, format: "csv", notes, otherTabs: [], structureProtected: false };
}
