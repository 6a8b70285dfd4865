import type { Area } from "../../formula/address.ts";
import {
  contains,
  covers,
  enclose,
  LAST_COLUMN,
  LAST_ROW,
  positionsIn,
  type Rect,
  sizeOf,
} from "../../formula/rect.ts";
import { cellAt, cellsIn, type PlacedCell, withCells } from "../../workbook/cells.ts";
import type { Cell, Line, Sheet, Snapshot } from "../../workbook/snapshot.ts";
import type { Style } from "../../workbook/style.ts";
import { inChunks, whole } from "./batches.ts";
import type { Link } from "./link.ts";
import { readMerges } from "./merges.ts";
import { rangeOf } from "./ranges.ts";
import type { SheetReading } from "./read-sheets.ts";
import { STYLE_PROPERTIES, styleOf, withNumberFormat } from "./styles.ts";
import { pause } from "./waiting.ts";

/** A cell's properties take about 700 bytes of a response. */
const CELLS_PER_BATCH = 5000;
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

export function outermost<Piece extends Rect>(rects: readonly Piece[]): Piece[] {
  let kept: Piece[] = [];
  for (const rect of rects) {
    if (!kept.some((other) => covers(other, rect))) kept = [...kept.filter((other) => !covers(rect, other)), rect];
  }
  return kept;
}

function queueFormats(context: Excel.RequestContext, area: Area) {
  const range = rangeOf(context, area).load("numberFormat");
  const cells = range.getCellProperties(STYLE_PROPERTIES);
  const rows = range.getRowProperties({ rowHidden: true, format: { rowHeight: true } });
  const columns = range.getColumnProperties({
    columnHidden: true,
    format: { columnWidth: true, useStandardWidth: true },
  });
  return () => {
    const numberFormats: string[][] = whole(range.numberFormat);
    return { area, numberFormats, cells: whole(cells.value), rows: rows.value, columns: columns.value };
  };
}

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

function restyled({ style: _replaced, ...content }: Cell = { value: null }, style?: Style): Cell {
  return style ? { ...content, style } : content;
}

type Formats = ReturnType<ReturnType<typeof queueFormats>>;

async function withFormats(sheet: Sheet, formats: Formats, usual: Snapshot["defaultFont"]): Promise<Sheet> {
  const { top, left } = formats.area;
  const styles = new Map<string, Style | undefined>();
  const changed: PlacedCell[] = [];
  for (const { row, column } of positionsIn(formats.area)) {
    if (column === left) await pause();
    const format = formats.cells[row - top]?.[column - left]?.format ?? {};
    const numberFormat = formats.numberFormats[row - top]?.[column - left];
    const key = JSON.stringify([format, numberFormat]);
    if (!styles.has(key)) styles.set(key, withNumberFormat(styleOf(format, usual), numberFormat));
    const [cell, style] = [cellAt(sheet, row, column), styles.get(key)];
    if (cell?.style !== style) changed.push({ row, column, cell: restyled(cell, style) });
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
    rowLines: withLines(sheet.rowLines, top, rows),
    columnLines: withLines(sheet.columnLines, left, columns),
  };
}

/** The sheet with the formats, merges, sizes and hidden lines of the areas read afresh. */
export async function readFormats(
  link: Link,
  sheet: Sheet,
  areas: readonly Area[],
  { defaultFont, signal }: { defaultFont: Snapshot["defaultFont"]; signal: AbortSignal | undefined },
): Promise<Sheet> {
  let formatted = sheet;
  for await (const formats of inChunks(link, areas, { cellsPerBatch: CELLS_PER_BATCH, queue: queueFormats, signal })) {
    signal?.throwIfAborted();
    formatted = await withFormats(formatted, formats, defaultFont);
  }
  const rects = areas.map(({ sheet: _, ...rect }) => rect);
  return {
    ...formatted,
    merges: await readMerges(link, sheet.merges, areas, signal),
    formatsRead: outermost([...(sheet.formatsRead ?? []), ...rects]),
  };
}

/** A sheet whose cells were read again, with the formats that were known before. */
export function carryFormats(before: Sheet, { sheet, blocks }: SheetReading): Sheet {
  const { rowLines, columnLines, merges, formatsRead = [] } = before;
  const carried = formatsRead
    .flatMap((rect) => [...cellsIn(before, rect)])
    .filter(({ cell }) => cell.style)
    .map(({ row, column, cell: { style } }) => {
      const now = cellAt(sheet, row, column);
      const wasRead = blocks.some((block) => contains(block, row, column));
      return { row, column, cell: restyled(now, wasRead ? withNumberFormat(style, now?.style?.numberFormat) : style) };
    });
  return { ...withCells(sheet, carried), rowLines, columnLines, merges, formatsRead };
}
