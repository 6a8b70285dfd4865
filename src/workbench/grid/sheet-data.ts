import { BooleanNumber, type IRange, type IWorksheetData, RANGE_TYPE } from "@univerjs/core";
import { rowHeight } from "../../analysis/row-height.ts";
import { columnWidth, fittingWidth } from "../../analysis/text-width.ts";
import { enclose, LAST_COLUMN, LAST_ROW, type Position, type Rect, rectAt } from "../../formula/rect.ts";
import { chartsOn } from "../../render/chart/anchored.ts";
import { toPixels } from "../../render/frame.ts";
import { usedRect } from "../../workbook/cells.ts";
import type { Edit } from "../../workbook/edit.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { POINTS_PER_PIXEL } from "../../workbook/style.ts";

/** A browser's text runs about this much wider than Excel's, which fits each character to whole pixels. */
const WIDENING = 1.07;

const MOST_FROZEN = 0.6;
const NARROWEST = 6;

const columnPixels = (points: number): number => Math.round(toPixels(points) * WIDENING);
const rowPixels = (points: number): number => Math.round(toPixels(points));
const flag = (on: boolean | undefined) => (on ? BooleanNumber.TRUE : BooleanNumber.FALSE);

export type Layout = Partial<IWorksheetData> & Pick<IWorksheetData, "rowCount" | "columnCount">;

/** Univer measures every line that it has, so it gets those in use and a generous margin, not Excel's whole grid. */
const lineCount = (needed: number, step: number, last: number) =>
  Math.min((Math.ceil(needed / step) + 1) * step, last + 1);

/** Whole rows and columns end where Univer's grid does. */
export function toRange({ top, left, bottom, right }: Rect, { rowCount, columnCount }: Layout): IRange {
  const wholeRows = left === 0 && right === LAST_COLUMN;
  const wholeColumns = top === 0 && bottom === LAST_ROW;
  const [ofRows, ofParts] = wholeColumns ? [RANGE_TYPE.ALL, RANGE_TYPE.COLUMN] : [RANGE_TYPE.ROW, RANGE_TYPE.NORMAL];
  return {
    startRow: top,
    startColumn: left,
    endRow: Math.min(bottom, rowCount - 1),
    endColumn: Math.min(right, columnCount - 1),
    rangeType: wholeRows ? ofRows : ofParts,
  };
}

export function toRect({ startRow, startColumn, endRow, endColumn, rangeType }: IRange): Rect {
  return {
    top: startRow,
    left: startColumn,
    bottom: rangeType === RANGE_TYPE.COLUMN || rangeType === RANGE_TYPE.ALL ? LAST_ROW : endRow,
    right: rangeType === RANGE_TYPE.ROW || rangeType === RANGE_TYPE.ALL ? LAST_COLUMN : endColumn,
  };
}

function rowData(snapshot: Snapshot, sheet: Sheet, rowCount: number): IWorksheetData["rowData"] {
  const data: IWorksheetData["rowData"] = {};
  for (const row of [...sheet.rows.keys(), ...sheet.rowLines.keys()]) {
    const height = rowHeight(snapshot, sheet, row);
    if (row >= rowCount || height === sheet.defaultRowHeight) continue;
    data[row] = height === 0 ? { hd: BooleanNumber.TRUE } : { h: rowPixels(height), ia: BooleanNumber.FALSE };
  }
  return data;
}

/** How many of the lines to freeze: none if they would leave no room to scroll in, as in a narrow window. */
function frozenLines(count: number, room: number, pixelsOf: (index: number) => number): number {
  let pixels = 0;
  for (let index = 0; index < count && pixels <= room; index++) pixels += pixelsOf(index);
  return pixels > room * MOST_FROZEN ? 0 : count;
}

interface Circumstances {
  readonly selected: Position;
  readonly before: Layout | undefined;
  readonly container: Pick<HTMLElement, "clientWidth" | "clientHeight">;
}

/** All of a sheet but its cells, in Univer's terms. It reaches as far as `selected`, and never shrinks under the user. */
export function layoutOf(snapshot: Snapshot, sheet: Sheet, { selected, before, container }: Circumstances): Layout {
  const used = usedRect(sheet) ?? rectAt(selected);
  const { bottom, right } = [used, ...chartsOn(sheet).map(({ rect }) => rect)].reduce(enclose, rectAt(selected));
  const size = {
    rowCount: Math.max(before?.rowCount ?? 0, lineCount(bottom + 1, 500, LAST_ROW)),
    columnCount: Math.max(before?.columnCount ?? 0, lineCount(right + 1, 26, LAST_COLUMN)),
  };
  const frozen = sheet.frozen ?? { rows: 0, columns: 0 };
  const rows = frozenLines(frozen.rows, container.clientHeight, (row) => rowPixels(rowHeight(snapshot, sheet, row)));
  const columns = frozenLines(frozen.columns, container.clientWidth, (column) =>
    columnPixels(columnWidth(sheet, column)),
  );
  const columnData = [...sheet.columnLines]
    .filter(([column]) => column < size.columnCount)
    .map(([column, { size: width = sheet.defaultColumnWidth, hidden }]) => [
      column,
      { w: columnPixels(width), hd: flag(hidden || width === 0) },
    ]);
  return {
    ...size,
    defaultRowHeight: rowPixels(sheet.defaultRowHeight),
    defaultColumnWidth: columnPixels(sheet.defaultColumnWidth),
    showGridlines: flag(sheet.gridlines),
    freeze: { ySplit: rows, xSplit: columns, startRow: rows || -1, startColumn: columns || -1 },
    mergeData: sheet.merges
      .filter(({ top, left }) => top < size.rowCount && left < size.columnCount)
      .map((merge) => ({ ...toRange(merge, size), rangeType: RANGE_TYPE.NORMAL })),
    rowData: rowData(snapshot, sheet, size.rowCount),
    columnData: Object.fromEntries(columnData),
  };
}

/** The edit of dragging a column's edge by some pixels, or of double-clicking it to fit. */
export function resizeEdit(snapshot: Snapshot, sheet: Sheet, column: number, by: number | "fit"): Edit {
  const wanted =
    by === "fit"
      ? fittingWidth(snapshot, sheet, column)
      : columnWidth(sheet, column) + (by * POINTS_PER_PIXEL) / WIDENING;
  return {
    kind: "set_column_width",
    sheet: sheet.name,
    left: column,
    right: column,
    width: Math.max(Math.round(wanted), NARROWEST),
  };
}
