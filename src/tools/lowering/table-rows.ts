import { maxBy, range } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import { type Area, sameName } from "../../formula/address.ts";
import { copyFormula, mapRanges, mayName, type RangeReference, rangesIn } from "../../formula/follow.ts";
import { toPattern } from "../../formula/pattern.ts";
import { contains, heightOf, type Position, positionsIn, type Rect } from "../../formula/rect.ts";
import { cellAt, isFilled, type PlacedCell, styleAt, withCells } from "../../workbook/cells.ts";
import { diffContents } from "../../workbook/diff/diff.ts";
import type { Edit } from "../../workbook/edit.ts";
import { mapFormulas } from "../../workbook/formulas.ts";
import type { Lines } from "../../workbook/lines.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { patched } from "../../workbook/same-data.ts";
import { type Sheet, type Snapshot, type Table, withSheet } from "../../workbook/snapshot.ts";
import { changeStyle } from "../../workbook/style.ts";
import { bodyOf } from "../../workbook/tables.ts";
import { withoutCellObjects, withRulesOver } from "./cell-objects.ts";

/** How many rows on each side of the new ones are asked for a column's formula. */
const NEIGHBOURS = 100;

/** A cell with the formula that most of the column holds. One row may be typed over, or open a running balance. */
function calculatedFrom(sheet: Sheet, body: Rect, added: Rect, column: number): Position | undefined {
  const rows = [
    ...range(Math.max(body.top, added.top - NEIGHBOURS), added.top),
    ...range(added.bottom + 1, Math.min(body.bottom, added.bottom + NEIGHBOURS) + 1),
  ].filter((row) => isFilled(cellAt(sheet, row, column)));
  const formulas = rows.flatMap((row) => {
    const formula = cellAt(sheet, row, column)?.formula;
    return formula === undefined ? [] : { row, pattern: toPattern(formula, { row, column }) };
  });
  const usual = maxBy([...groupBy(formulas, ({ pattern }) => pattern).values()], ({ length }) => length);
  return usual && usual.length * 2 > rows.length ? { row: usual[0].row, column } : undefined;
}

function withCalculatedColumns(sheet: Sheet, body: Rect, added: Rect): Sheet {
  const cells = range(added.left, added.right + 1).flatMap((column) => {
    const from = calculatedFrom(sheet, body, added, column);
    const { formula, mode } = (from && cellAt(sheet, from.row, column)) ?? {};
    if (!from || formula === undefined) return [];
    const empty = [...positionsIn({ ...added, left: column, right: column })].filter(
      ({ row }) => !isFilled(cellAt(sheet, row, column)),
    );
    return empty.map((at): PlacedCell => {
      const [copy, style] = [copyFormula(formula, from, at), styleAt(sheet, at.row, column)];
      return { ...at, cell: { value: null, formula: copy, style, ...(mode === "intersect" && { mode }) } };
    });
  });
  return withCells(sheet, cells);
}

/** `keepsOwn` lets a setting that a cell has already win over the model row's. */
function formattedLike(sheet: Sheet, added: Area, model: number, keepsOwn: boolean): Sheet {
  const cells = [...positionsIn(added)].map(({ row, column }): PlacedCell => {
    const [usual, own] = [styleAt(sheet, model, column), keepsOwn && styleAt(sheet, row, column)];
    const style = own ? changeStyle(usual, own) : usual;
    return { row, column, cell: patched(cellAt(sheet, row, column) ?? { value: null }, { style }) };
  });
  const formatted = withCells(sheet, cells);
  return withRulesOver(keepsOwn ? formatted : withoutCellObjects(formatted, added), model, added);
}

/** As in Excel, rows inserted in a table get its calculated columns, and those under its header look like records. */
export function insertedRowEdits(inserted: Snapshot, { sheet: name, axis, first, last }: Lines): Edit[] {
  const start = requireSheet(inserted, name);
  const filled = start.tables.map(bodyOf).reduce((sheet, body) => {
    if (axis !== "rows" || first < body.top || last > body.bottom) return sheet;
    const added = { ...body, sheet: sheet.name, top: first, bottom: last };
    const formatted = first === body.top && last < body.bottom ? formattedLike(sheet, added, last + 1, false) : sheet;
    return withCalculatedColumns(formatted, body, added);
  }, start);
  return diffContents(inserted, withSheet(inserted, filled));
}

/** A range over all of a table's rows grows with it, unless it is paired with one that does not. */
function withRangesGrown(snapshot: Snapshot, old: Area, bottom: number): Snapshot {
  return mapFormulas(snapshot, (formula, home, at) => {
    if (!formula.includes(":") || !(home === old.sheet || mayName(formula, old.sheet))) return formula;
    const isInside = home === old.sheet && at && contains({ ...old, bottom }, at.row, at.column);
    const takesAll = ({ sheet, isSpan, range: { top, left, right, bottom: end, $bottom } }: RangeReference) =>
      isSpan &&
      sameName(sheet ?? home ?? "", old.sheet) &&
      end === old.bottom &&
      (top === old.top || top === old.top - 1) &&
      (left ?? -1) >= old.left &&
      (right ?? Infinity) <= old.right &&
      // A running total ends at its own row, and a total that the table now covers must not add itself.
      (!isInside || ($bottom && at.row <= old.bottom)) &&
      ($bottom || (at && heightOf(old) > 1));
    const references = rangesIn(formula);
    const lengthOf = ({ range }: RangeReference) => (range.bottom ?? 0) - (range.top ?? 0);
    const lengths = references.filter(takesAll).map(lengthOf);
    if (references.some((one) => one.isSpan && !takesAll(one) && lengths.includes(lengthOf(one)))) return formula;
    return mapRanges(formula, (one) => (takesAll(one) ? { ...one, range: { ...one.range, bottom } } : undefined));
  });
}

/** What the rows that a table has been extended over get from it. What they hold already stays. */
export function appendedRowEdits(resized: Snapshot, name: string, old: Table, table: Table): Edit[] {
  const body = { ...bodyOf(old), sheet: name, right: Math.min(old.rect.right, table.rect.right) };
  const added = { ...body, top: body.bottom + 1, bottom: table.rect.bottom };
  if (added.bottom < added.top) return [];
  const grown = withRangesGrown(resized, body, added.bottom);
  const formatted = formattedLike(requireSheet(grown, name), added, body.bottom, true);
  return diffContents(resized, withSheet(grown, withCalculatedColumns(formatted, body, added)));
}
