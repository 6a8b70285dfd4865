import { once, range } from "es-toolkit";
import type { Attachment } from "../../agent/attachment.ts";
import { isDate } from "../../analysis/structure/headings.ts";
import { controlTotalOf, numbersDown } from "../../analysis/ties/control-totals.ts";
import { isPeriodAt } from "../../analysis/ties/labels.ts";
import { MOST_FIGURES, type Origin } from "../../analysis/ties/record.ts";
import { recordFigures } from "../../analysis/ties/recording.ts";
import { saveSource, sizeOfSources } from "../../analysis/ties/sources.ts";
import type { Area } from "../../formula/address.ts";
import { heightOf, type Rect, widthOf } from "../../formula/rect.ts";
import { applyAll } from "../../workbook/apply.ts";
import { cellAt, cellsIn } from "../../workbook/cells.ts";
import type { Edit, SetCells } from "../../workbook/edit.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import type { AttachedRange } from "../attached-range.ts";
import { originOf, pageOf } from "./origin.ts";
import { supersede } from "./superseding.ts";

/** In characters. Past this, imports keep control totals, since Excel for the web has failed on large parts. */
const MOST_STORED = 400_000;

/** Undefined if there are too many to keep. */
function figuresOn(sheet: Sheet, rect: Rect) {
  const figures: { row: number; column: number; value: number }[] = [];
  for (const { row, column, cell } of cellsIn(sheet, rect)) {
    if (typeof cell.value !== "number" || isDate(cell) || isPeriodAt(sheet, row, column)) continue;
    if (figures.push({ row, column, value: cell.value }) > MOST_FIGURES) return undefined;
  }
  return figures;
}

function recordTotals(sheet: Sheet, rect: Rect, origin: Origin, to: Area): Edit[] {
  const hasDate = (column: number) => {
    const [first] = numbersDown(sheet, rect, column);
    return first !== undefined && isDate(cellAt(sheet, first[0], column));
  };
  const totals = range(rect.left, rect.right + 1)
    .filter((column) => !hasDate(column))
    .map((column) => controlTotalOf(sheet, rect, column))
    .filter(({ count }) => count > 0);
  const bulk = { row: rect.top, column: rect.left, totals };
  return saveSource(to, {
    origin,
    height: heightOf(to),
    width: widthOf(to),
    labels: {},
    headings: {},
    figures: [],
    bulk,
  });
}

/** The edits that record where an import's numbers came from. `edits` are the import's own, with `write` among them. */
export async function tieImport(
  file: Attachment,
  from: AttachedRange,
  before: Snapshot,
  write: SetCells,
  edits: readonly Edit[],
): Promise<Edit[]> {
  const [page, table] = [pageOf(from), requireSheet(from.source, from.area.sheet)];
  const figures = from.page || sizeOfSources(before) < MOST_STORED ? figuresOn(table, from.area) : undefined;
  const rows = figures?.map(({ row }) => row) ?? [];
  const origin = await originOf(file, from, page, { how: "imported", scale: 1, rows });
  const after = once(() => applyAll(before, edits));
  const old = supersede(before, after, write);
  if (!figures) return [...old, ...recordTotals(table, from.area, origin, write.area)];
  const { sheet, top, left } = write.area;
  const claimed = figures.map((figure) => ({
    cell: { sheet, row: top + figure.row - from.area.top, column: left + figure.column - from.area.left },
    claim: { value: figure.value, from: page ? [page.place(figure)] : [] },
  }));
  return [...old, ...(claimed.length > 0 ? recordFigures(after(), origin, claimed) : [])];
}
