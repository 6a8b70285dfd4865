import { memoize } from "es-toolkit";
import type { Area } from "../../formula/address.ts";
import { contains, enclose, LAST_COLUMN, LAST_ROW, positionsIn, type Rect, sizeOf } from "../../formula/rect.ts";
import { cellAt, cellsIn, type PlacedCell, withCells } from "../../workbook/cells.ts";
import { boundOutside } from "../../workbook/edits/cell-bound.ts";
import type { Cell, Line, Sheet, Snapshot } from "../../workbook/snapshot.ts";
import type { Style } from "../../workbook/style.ts";
import { whole } from "./failure.ts";
import { linksAt } from "./objects/links.ts";
import type { CellQuestion } from "./queries.ts";
import type { SheetReading } from "./read-sheets.ts";
import { richOf } from "./rich-text.ts";
import { STYLE_PROPERTIES, styleOf, withNumberFormat } from "./styles.ts";
import { pause } from "./waiting.ts";

export const MOST_FORMATS = 250_000;
export const FORMATS_LIMIT = `Crossfoot reads the formats of at most ${MOST_FORMATS.toLocaleString("en-US")} cells of a sheet at once`;

const SPARE_COLUMNS = 64;
const A1: Rect = { top: 0, left: 0, bottom: 0, right: 0 };

/** Whole rows and columns end where the sheet's formats do, or if that is too far, where its contents do. */
export function clipToUsed(area: Area, blocks: readonly Rect[], formatted = A1): Area[] {
  const allRows = area.top === 0 && area.bottom === LAST_ROW;
  const allColumns = area.left === 0 && area.right === LAST_COLUMN;
  if (!allRows && !allColumns) return [area];
  const used = blocks.reduce(enclose, A1);
  const clipTo = ({ top, left, bottom, right }: Rect) => ({
    ...area,
    ...(allRows && { top, bottom }),
    ...(allColumns && { left, right }),
  });
  const fitting = [enclose(used, formatted), used].map(clipTo).find((clipped) => sizeOf(clipped) <= MOST_FORMATS);
  const clipped = fitting ? [fitting] : blocks.map(clipTo);
  // A column with nothing but a width is outside the used range.
  const widths = { ...area, bottom: 0, right: Math.min(LAST_COLUMN, used.right + SPARE_COLUMNS) };
  return allRows && allColumns ? [...clipped, widths] : clipped;
}

/** The formats of an area, however they were asked for. */
export interface Formats {
  readonly area: Area;
  /** Absent where reading the cells has told them. */
  readonly numberFormats?: readonly (readonly string[])[] | undefined;
  readonly cells: readonly (readonly Excel.CellProperties[])[];
  /** `cells` has links and the runs of rich text too. */
  readonly hasExtras?: true;
  readonly rows: readonly Excel.RowProperties[];
  readonly columns: readonly Excel.ColumnProperties[];
}

/** Exact and quick, but Office.js counts these calls as writes, which can clear the user's undo history. */
export const cellProperties = (textRuns: boolean): CellQuestion<Formats> => ({
  bytesPerCell: 1000,
  queue(range, area) {
    const cells = range
      .load("numberFormat")
      .getCellProperties({ ...STYLE_PROPERTIES, hyperlink: true, ...(textRuns && { textRuns }) });
    const rows = range.getRowProperties({ rowHidden: true, format: { rowHeight: true } });
    const columns = range.getColumnProperties({
      columnHidden: true,
      format: { columnWidth: true, useStandardWidth: true },
    });
    return () => {
      const numberFormats: string[][] = whole(range.numberFormat);
      return {
        area,
        numberFormats,
        cells: whole(cells.value),
        rows: rows.value,
        columns: columns.value,
        hasExtras: true,
      };
    };
  },
});

/** A hidden line reports a size of 0, whatever it will have when shown. */
function withLines(known: ReadonlyMap<number, Line>, first: number, read: { hidden?: boolean; size?: number }[]) {
  const lines = new Map(known);
  for (const [offset, { hidden, size }] of read.entries()) {
    if (hidden) lines.set(first + offset, { hidden });
    else if (size) lines.set(first + offset, { size });
    else lines.delete(first + offset);
  }
  return new Map([...lines].sort(([a], [b]) => a - b));
}

function restyled({ style: _, rich: __, ...content }: Cell = { value: null }, style?: Style, rich?: string): Cell {
  return { ...content, ...(style && { style }), ...(rich !== undefined && { rich }) };
}

export async function withFormats(sheet: Sheet, formats: Formats, usual: Snapshot["defaultFont"]): Promise<Sheet> {
  const { top, left } = formats.area;
  const styles = new Map<string, Style | undefined>();
  const spelled = memoize((format: Excel.CellPropertiesFormat) => JSON.stringify(format));
  const changed: PlacedCell[] = [];
  const links = formats.hasExtras ? boundOutside(sheet.links, formats.area) : [...sheet.links];
  for (const { row, column } of positionsIn(formats.area)) {
    if (column === left) await pause();
    const { format = {}, hyperlink, textRuns } = formats.cells[row - top]?.[column - left] ?? {};
    const cell = cellAt(sheet, row, column);
    const numberFormat = formats.numberFormats?.[row - top]?.[column - left] ?? cell?.style?.numberFormat;
    const key = spelled(format) + numberFormat;
    if (!styles.has(key)) styles.set(key, withNumberFormat(styleOf(format, usual), numberFormat));
    const style = styles.get(key);
    const isText = typeof cell?.value === "string" && cell.formula === undefined;
    const rich = formats.hasExtras ? (isText ? richOf(textRuns) : undefined) : cell?.rich;
    if (cell?.style !== style || cell?.rich !== rich) changed.push({ row, column, cell: restyled(cell, style, rich) });
    links.push(...linksAt({ row, column }, hyperlink));
  }
  const rows = formats.rows.map(({ rowHidden, format }) => ({
    hidden: rowHidden,
    size: format?.rowHeight === sheet.defaultRowHeight ? undefined : format?.rowHeight,
  }));
  const columns = formats.columns.map(({ columnHidden, format }) => ({
    hidden: columnHidden,
    size: format?.useStandardWidth ? undefined : format?.columnWidth,
  }));
  return {
    ...withCells(sheet, changed),
    links: links.sort((a, b) => a.rect.top - b.rect.top || a.rect.left - b.rect.left),
    rowLines: withLines(sheet.rowLines, top, rows),
    columnLines: withLines(sheet.columnLines, left, columns),
  };
}

/** A sheet whose cells were read again, with the formats that were known before. */
export function carryFormats(before: Sheet, { sheet, blocks }: SheetReading): Sheet {
  const { rowLines, columnLines, merges, links, formatsRead = [] } = before;
  const carried = formatsRead
    .flatMap((rect) => [...cellsIn(before, rect)])
    .filter(({ cell }) => cell.style || cell.rich)
    .map(({ row, column, cell: { style, rich, value } }) => {
      const now = cellAt(sheet, row, column);
      const wasRead = blocks.some((block) => contains(block, row, column));
      const kept = wasRead ? withNumberFormat(style, now?.style?.numberFormat) : style;
      return { row, column, cell: restyled(now, kept, now?.value === value && !now?.formula ? rich : undefined) };
    });
  return { ...withCells(sheet, carried), rowLines, columnLines, merges, links, formatsRead };
}
