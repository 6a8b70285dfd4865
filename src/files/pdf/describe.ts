import { EXACT, quote, remark, valueText } from "../../analysis/reading/notation.ts";
import { splitWhere } from "../../base/lists.ts";
import { counted } from "../../base/wording.ts";
import { columnName, formatRect } from "../../formula/address.ts";
import { type Rect, WHOLE_SHEET } from "../../formula/rect.ts";
import { cellsIn } from "../../workbook/cells.ts";
import { type PageTable, type PdfPage, printedAt, tableAt } from "./page.ts";

// A PDF as a model reads it. Whatever the file says is in quotes, on one line.

export const KEY =
  'Key: a row a line, "text" or number. Figures are as printed and not scaled; brackets are negative and a dash is 0.';

const LONGEST_TITLE = 110;
const TITLES_A_PAGE = 3;

/** Each cell has its column's letter in a row of headings, and after a gap. */
export function rowText(page: PdfPage, row: number, { left, right }: Rect = WHOLE_SHEET): string {
  const table = tableAt(page, row);
  const isHeading = table !== undefined && row < table.rect.top + table.headerRows;
  const cells = [...cellsIn(page.sheet, { top: row, bottom: row, left, right })];
  return cells
    .map(({ column, cell }, index) => {
      const before = cells[index - 1];
      const place = columnName(column) + (before ? "" : row + 1);
      const marks = printedAt(page, row, column)?.marks;
      const value =
        valueText(cell, { digits: EXACT, date1904: false }) + remark(marks && `footnote ${marks.join(" ")}`);
      return before?.column === column - 1 && !isHeading ? value : `${place} ${value}`;
    })
    .join(" | ");
}

const tableLine = ({ rect, scale }: PageTable): string =>
  `Table ${formatRect(rect)}${scale ? `, stated in ${quote(scale.text)}` : ""}:`;

/** A part of a table comes with its headings and labels, wherever those are. */
export function describePage(page: PdfPage, rect: Rect = WHOLE_SHEET): string[] {
  const rows = [...page.sheet.rows.keys()].filter((row) => rect.top <= row && row <= rect.bottom);
  const lines = rows.flatMap((row, index) => {
    const table = tableAt(page, row);
    const opens = table && (index === 0 || row === table.rect.top);
    const headings = opens && table.headerRows > 0 && row > table.rect.top ? [rowText(page, table.rect.top, rect)] : [];
    const label = table && rect.left > 0 ? rowText(page, row, { ...rect, left: 0, right: 0 }) : "";
    const own = [label, rowText(page, row, rect)].filter(Boolean).join(" | ");
    return [...(opens ? [tableLine(table)] : []), ...headings, own].filter(Boolean);
  });
  const emptiness = page.sheet.rows.size > 0 ? `Nothing is in ${formatRect(rect)}.` : "It is blank.";
  return [...page.notes, ...(lines.length > 0 || page.isScan ? lines : [emptiness])];
}

function holdsFigures({ sheet }: PdfPage, { rect }: PageTable): boolean {
  return rect.bottom > rect.top && [...cellsIn(sheet, rect)].some(({ cell }) => typeof cell.value === "number");
}

function tableSummary(page: PdfPage, { rect, title, headerRows }: PageTable): string {
  const words = title ?? printedAt(page, rect.top + headerRows, 0)?.text ?? "";
  // What introduces a table ends with its subject.
  return `${formatRect(rect)} ${quote(words.length > LONGEST_TITLE ? `…${words.slice(-LONGEST_TITLE)}` : words)}`;
}

/** A line for each page that has tables of figures, and one for each run of other pages. */
export function outlineOf(pages: readonly PdfPage[]): string[] {
  const entries = pages.map((page) => {
    const tables = page.isScan ? [] : page.tables.filter((table) => holdsFigures(page, table));
    const kind = page.isScan ? "scanned" : page.sheet.rows.size > 0 ? "text" : "blank";
    return { page, tables, kind: tables.length > 0 ? undefined : kind };
  });
  return splitWhere(entries, (a, b) => !a.kind || a.kind !== b.kind).flatMap((run) => {
    const [first] = run;
    if (!first) return [];
    const { page, tables, kind } = first;
    if (kind) return `${run.length > 1 ? `Pages ${page.number}-${run.at(-1)?.page.number}` : page.sheet.name}: ${kind}`;
    const more = tables.length > TITLES_A_PAGE ? [counted(tables.length - TITLES_A_PAGE, "more table")] : [];
    return `${page.sheet.name}: ${[...tables.slice(0, TITLES_A_PAGE).map((table) => tableSummary(page, table)), ...more].join(", ")}`;
  });
}
