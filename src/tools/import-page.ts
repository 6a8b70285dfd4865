import { range } from "es-toolkit";
import { quote } from "../analysis/reading/notation.ts";
import type { PdfPage } from "../files/pdf/page.ts";
import { printedAt } from "../files/pdf/page.ts";
import type { Area } from "../formula/address.ts";
import { intersection, type Rect } from "../formula/rect.ts";
import { cellAt, cellsIn, type PlacedCell, styleAt, withCells } from "../workbook/cells.ts";
import type { Edit } from "../workbook/edit.ts";
import type { Sheet } from "../workbook/snapshot.ts";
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

/** The headings of the page's tables stand over their figures, unless the workbook has its own look there. */
export function headingFormats({ tables }: PdfPage, rect: Rect, target: Sheet, to: Area): Edit[] {
  const [down, across] = [to.top - rect.top, to.left - rect.left];
  return tables.flatMap(({ rect: table, headerRows }): Edit[] => {
    const own = headerRows > 0 && intersection(rect, { ...table, left: table.left + 1, bottom: table.top });
    if (!own || target.protected || styleAt(target, own.top + down, own.left + across)) return [];
    const area = {
      sheet: to.sheet,
      top: own.top + down,
      bottom: own.top + down,
      left: own.left + across,
      right: own.right + across,
    };
    return [{ kind: "format", area, change: HEADING }];
  });
}
