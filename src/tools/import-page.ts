import { range } from "es-toolkit";
import { quote } from "../analysis/reading/notation.ts";
import { groupBy } from "../base/lists.ts";
import type { PdfPage } from "../files/pdf/page.ts";
import { printedAt } from "../files/pdf/page.ts";
import { type Area, coalesceCells } from "../formula/address.ts";
import { intersection, type Rect } from "../formula/rect.ts";
import { cellAt, cellsIn, type PlacedCell, styleAt, withCells } from "../workbook/cells.ts";
import type { Edit } from "../workbook/edit.ts";
import { requireSheet } from "../workbook/resolve.ts";
import type { Sheet, Snapshot } from "../workbook/snapshot.ts";
import { importFormats } from "./import-formats.ts";
import { unitOf } from "./ties/origin.ts";

// What an import from a PDF needs besides its values, so that it reads as the statement did.

const PLAIN_AMOUNT = /^[#,0.]+(?:_\);.*)?$|^General$/;
const HEADING = { bold: true, horizontal: "right", wrap: true } as const;

/** Amounts line up whatever their sign, with the decimals that were printed. */
function restyled(page: PdfPage, { row, column, cell }: PlacedCell): PlacedCell[] {
  const { value, style } = cell;
  if (typeof value !== "number" || !PLAIN_AMOUNT.test(style?.numberFormat ?? "General")) return [];
  const isYear = /^(19|20)\d\d$/.test(printedAt(page, row, column)?.text ?? "") && !style?.numberFormat;
  const decimals =
    /\.0+/.exec(style?.numberFormat ?? "")?.[0] ?? /\.\d+/.exec(`${value}`)?.[0].replace(/\d/g, "0") ?? "";
  const numberFormat = `#,##0${decimals}_);(#,##0${decimals});"–"_)`;
  return isYear ? [] : [{ row, column, cell: { value, style: { numberFormat } } }];
}

/** The page as it is imported. A scale that is printed above a table goes in the table's corner, if that is free. */
export function importedPage(page: PdfPage, rect: Rect): { sheet: Sheet; notes: string[] } {
  const corners = page.tables.flatMap(({ rect: { top }, headerRows, scale }): PlacedCell[] =>
    scale && headerRows > 0 && !cellAt(page.sheet, top, rect.left)
      ? [{ row: top, column: rect.left, cell: { value: scale.text } }]
      : [],
  );
  const amounts = [...cellsIn(page.sheet, rect)].flatMap((placed) => restyled(page, placed));
  const sheet = withCells(withCells(page.sheet, amounts), corners);
  const unit = unitOf(page, range(rect.top, rect.bottom + 1));
  if (unit === undefined) return { sheet, notes: [] };
  const isKept = [...cellsIn(sheet, rect)].some(
    ({ cell }) => typeof cell.value === "string" && cell.value.includes(unit),
  );
  const stated = `Its figures are as printed, stated in ${quote(unit)}.`;
  return {
    sheet,
    notes: [isKept ? stated : `${stated} The range leaves those words out, so a heading should say so.`],
  };
}

/** So many characters of a heading decide its column's width, and the rest wraps. A label wraps past `label`. */
const WIDEST = { heading: 18, label: 60 };

/** `importFormats`, with headings that stand over their figures and long labels wrapped, unless the workbook has its own look. */
export function pageFormats({ tables }: PdfPage, from: Sheet, rect: Rect, snapshot: Snapshot, to: Area) {
  const target = requireSheet(snapshot, to.sheet);
  const texts = tables.flatMap(({ rect: table, headerRows }) => {
    const own = intersection(rect, table);
    return [...(own ? cellsIn(from, own) : [])].flatMap(({ row, column, cell: { value } }) => {
      const at = { sheet: to.sheet, row: row + to.top - rect.top, column: column + to.left - rect.left };
      if (typeof value !== "string" || target.protected || styleAt(target, at.row, at.column)) return [];
      if (row < table.top + headerRows && column > table.left)
        return { at, isHeading: true, measured: { row, column, cell: { value: value.slice(-WIDEST.heading) } } };
      const isCut = value.length > WIDEST.label && cellAt(from, row, column + 1) !== undefined;
      return isCut
        ? { at, isHeading: false, measured: { row, column, cell: { value: value.slice(0, WIDEST.label) } } }
        : [];
    });
  });
  const { edits, notes } = importFormats(
    withCells(
      from,
      texts.map(({ measured }) => measured),
    ),
    rect,
    snapshot,
    to,
  );
  const looks = [...groupBy(texts, ({ isHeading }) => isHeading)].flatMap(([isHeading, own]) =>
    coalesceCells(own.map(({ at }) => at)).map(
      (area): Edit => ({ kind: "format", area, change: isHeading ? HEADING : { wrap: true } }),
    ),
  );
  return { edits: [...edits, ...looks], notes };
}
