import { range } from "es-toolkit";
import { type Area, areasOverlap, formatArea } from "../../formula/address.ts";
import { heightOf, overlaps, type Rect, rectAt } from "../../formula/rect.ts";
import { applyAll } from "../../workbook/apply.ts";
import { cellAt, cellsIn } from "../../workbook/cells.ts";
import { contentOf, setCellsOf } from "../../workbook/content.ts";
import { changesBetween } from "../../workbook/diff/compare.ts";
import { type Edit, targetOf } from "../../workbook/edit.ts";
import type { Carry } from "../../workbook/edits/carry.ts";
import { sheetOrEmpty } from "../../workbook/edits/kind.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { ReadOptions } from "../../workbook/workbook.ts";
import type { Link } from "./link.ts";
import { cutColumns, rangeOn } from "./ranges.ts";
import { hasMixedFonts } from "./styles.ts";
import { isTypeable } from "./write-cells.ts";

/** What a sort or a move needs of its host. */
export interface Carrier {
  readonly link: Link;
  read(options: ReadOptions): Promise<Snapshot>;
  write(edits: readonly Edit[]): Promise<void>;
  /** Excel has changed these sheets by itself. */
  outdate(sheets: readonly string[]): void;
}

/**
 * Excel sorts by keys only, and undo needs an order that no key gives. So one column holds each row's rank for a
 * moment, which takes a column whose contents can be entered again just as they are.
 */
function keyColumn(before: Snapshot, area: Area): Area | undefined {
  const sheet = sheetOrEmpty(before, area.sheet);
  const inTable = sheet.tables.some(({ rect }) => overlaps(rect, area));
  const isUnread = (rect: Rect) =>
    before.unread.some((entry) => entry.what === "values" && areasOverlap(entry.area, { ...rect, sheet: sheet.name }));
  return cutColumns(area, 1).find((column) =>
    [...cellsIn(sheet, column)].every(({ cell, ...at }) =>
      cell.formula === undefined
        ? isTypeable(cell.value) && !hasMixedFonts(cell) && cell.rich === undefined && !isUnread(rectAt(at))
        : !inTable && cell.mode === undefined,
    ),
  );
}

export const canCarry = ({ from, order }: Carry, before: Snapshot): boolean =>
  !sheetOrEmpty(before, from.sheet).protected && (!order || keyColumn(before, from) !== undefined);

const contentsOf = (snapshot: Snapshot, area: Area) =>
  setCellsOf(area, (row, column) => contentOf(cellAt(sheetOrEmpty(snapshot, area.sheet), row, column)));

async function sort({ link, write }: Carrier, { from, order = [] }: Carry, key: Area, before: Snapshot) {
  const ranks = range(heightOf(from));
  for (const [rank, row] of order.entries()) ranks[row] = rank;
  try {
    await write([setCellsOf(key, (row) => ({ value: ranks[row - key.top] ?? 0 }))]);
    await link.write(`sort ${formatArea(from)}`, ({ worksheets }) => {
      const fields = [{ key: key.left - from.left, ascending: true }];
      rangeOn(worksheets.getItem(from.sheet), from).sort.apply(fields, false, false, "Rows");
    });
  } catch (error) {
    await write([contentsOf(before, key)]);
    throw error;
  }
}

/**
 * Sorts or moves by Excel's own command, which takes along what an add-in cannot read, such as notes and theme
 * colours. Then it writes whatever still differs from what `edits` would have left, since that is what was approved.
 */
export async function carry(carrier: Carrier, start: Carry, edits: readonly Edit[], signal?: AbortSignal) {
  const { from, to, order } = start;
  const areas = order ? [from] : [from, to];
  const options = { fresh: areas, formats: areas, details: true };
  const before = await carrier.read({ ...options, freshFormulas: !order, signal });
  if (!canCarry(start, before)) return carrier.write(edits);
  const expected = applyAll(before, edits);
  const key = order && keyColumn(before, from);
  try {
    if (key) await sort(carrier, start, key, before);
    else
      await carrier.link.write(`move ${formatArea(from)}`, ({ worksheets }) => {
        rangeOn(worksheets.getItem(from.sheet), from).moveTo(rangeOn(worksheets.getItem(to.sheet), to));
      });
  } finally {
    carrier.outdate(areas.map(({ sheet }) => sheet));
  }
  if (key) await carrier.write([contentsOf(expected, key)]);
  // Formats and sizes were read in these areas only. A validation that reads the moved cells may lie anywhere.
  const validated = edits.flatMap((edit) => (edit.kind === "set_validation" ? edit.area : []));
  const isKnown = (edit: Edit) => {
    const target = edit.kind === "set_cells" ? undefined : targetOf(edit);
    const isLines = edit.kind === "set_lines" || edit.kind === "set_column_width";
    const known = edit.kind === "set_validation" ? [...areas, ...validated] : areas;
    return !isLines && (!target || known.some((area) => areasOverlap(area, target)));
  };
  await carrier.write(changesBetween(await carrier.read(options), expected).filter(isKnown));
}
