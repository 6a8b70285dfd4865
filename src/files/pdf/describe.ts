import { uniq } from "es-toolkit";
import { EXACT, quote, remark, shortQuote, valueText } from "../../analysis/reading/notation.ts";
import { groupBy, splitWhere } from "../../base/lists.ts";
import { counted } from "../../base/wording.ts";
import { columnName, formatRect } from "../../formula/address.ts";
import { type Rect, WHOLE_SHEET } from "../../formula/rect.ts";
import { cellsIn } from "../../workbook/cells.ts";
import { type PageTable, type PdfPage, type Printed, printedAt, tableAt } from "./page.ts";

// A PDF as a model reads it. Whatever the file says is in quotes, on one line.

export const KEY =
  'Key: a row a line, "text" or number. Figures are as printed and not scaled; brackets are negative and a dash is 0.';

const LONGEST_TITLE = 110;
const TITLES_A_PAGE = 3;

/** What is printed with a figure besides its sign, as "$", "EUR", "x" or "CR". */
const unitOf = (printed: Printed | undefined): string => printed?.text.match(/[\p{L}\p{Sc}]+/gu)?.join(" ") ?? "";

/** Each cell has its column's letter in a row of headings, and after a gap. A unit is given once for a run of figures. */
export function rowText(page: PdfPage, row: number, { left, right }: Rect = WHOLE_SHEET): string {
  const table = tableAt(page, row);
  const isHeading = table !== undefined && row < table.rect.top + table.headerRows;
  const cells = [...cellsIn(page.sheet, { top: row, bottom: row, left, right })];
  const units = cells.map(({ column, cell }) =>
    typeof cell.value === "number" ? unitOf(printedAt(page, row, column)) : "",
  );
  return cells
    .map(({ column, cell }, index) => {
      const before = cells[index - 1];
      const place = columnName(column) + (before ? "" : row + 1);
      const marks = printedAt(page, row, column)?.marks;
      const unit = units[index] === units[index - 1] ? undefined : units[index] || undefined;
      const value =
        valueText(cell, { digits: EXACT, date1904: false }) +
        remark(unit) +
        remark(marks && `footnote ${marks.join(" ")}`);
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
  const emptiness =
    page.sheet.rows.size > 0 ? `Nothing is in ${formatRect(rect)}.` : "It shows nothing: it is blank, or damaged.";
  return [...page.notes, ...(lines.length > 0 || page.isScan ? lines : [emptiness])];
}

function holdsFigures({ sheet }: PdfPage, { rect }: PageTable): boolean {
  return rect.bottom > rect.top && [...cellsIn(sheet, rect)].some(({ cell }) => typeof cell.value === "number");
}

/** What stands on many pages, as a company's name or "Contents" does, says nothing of any. */
function runningHeads(pages: readonly PdfPage[]): Set<string> {
  const tops = pages.flatMap((page) => uniq([0, 1, 2].flatMap((row) => printedAt(page, row, 0)?.text ?? [])));
  return new Set(
    [...groupBy(tops, (text) => text)].flatMap(([text, { length }]) =>
      length > Math.max(2, pages.length / 4) ? text : [],
    ),
  );
}

const firstLabel = ({ printed }: PdfPage, row: number): string =>
  [...(printed.get(row)?.values() ?? [])][0]?.text ?? "";

function summariesOf(page: PdfPage, running: ReadonlySet<string>): string[] {
  const own = (texts: readonly string[]) => texts.filter((text) => !running.has(text));
  const tables = page.tables.filter((table) => holdsFigures(page, table));
  const summaries = tables.slice(0, TITLES_A_PAGE).map(({ rect, title, headerRows }) => {
    const lines = own(title?.split(" · ") ?? []);
    // A sentence that introduces a table ends with its subject.
    const ends = (lines.length > 0 ? lines : [firstLabel(page, rect.top + headerRows)]).map((text) =>
      text.length > LONGEST_TITLE ? `…${text.slice(-LONGEST_TITLE)}` : text,
    );
    return `${formatRect(rect)} ${quote(ends.join(" · "))}`;
  });
  const more = tables.length > TITLES_A_PAGE ? [counted(tables.length - TITLES_A_PAGE, "more table")] : [];
  const title = own(page.titles).find((text) => !tables.some((table) => table.title?.includes(text)));
  return [...(title ? [shortQuote(title, LONGEST_TITLE / 2)] : []), ...summaries, ...more];
}

/** A line for each page that has a title or tables of figures, and one for each run of other pages. */
export function outlineOf(pages: readonly PdfPage[]): string[] {
  const running = runningHeads(pages);
  const entries = pages.map((page) => {
    const kind = page.isScan ? "scanned" : page.sheet.rows.size > 0 ? "text" : "blank";
    return { number: page.number, text: (kind === "text" && summariesOf(page, running).join(", ")) || kind };
  });
  return splitWhere(entries, (a, b) => a.text !== b.text || a.number + 1 !== b.number).map((run) => {
    const [first, last] = [run[0], run.at(-1)];
    return `${first === last ? `Page ${first?.number}` : `Pages ${first?.number}-${last?.number}`}: ${first?.text}`;
  });
}
