import { memoize, range } from "es-toolkit";
import type { Proposal } from "../../agent/tool.ts";
import { sortByKeys } from "../../calc/values/comparison.ts";
import { type Area, areasOverlap, formatArea, parseRect, sameName } from "../../formula/address.ts";
import { contains, heightOf, intersection, overlaps, sizeOf } from "../../formula/rect.ts";
import { cellAt, cellsIn, drafted, isFilled, styleAt } from "../../workbook/cells.ts";
import { cellOf } from "../../workbook/content.ts";
import { diffContents } from "../../workbook/diff/diff.ts";
import { contentOf } from "../../workbook/edit.ts";
import { carried } from "../../workbook/edits/carry.ts";
import { boundOutside } from "../../workbook/edits/cell-bound.ts";
import { requireWritableSize } from "../../workbook/edits/limits.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Link } from "../../workbook/objects.ts";
import { anchoredArea, isAnchor, setAnchor } from "../../workbook/parts/anchors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { type Sheet, type Snapshot, withSheet } from "../../workbook/snapshot.ts";
import { changeStyle, type Style } from "../../workbook/style.ts";
import { formulaSorter } from "./sorted-formulas.ts";

/** A column of the area, by its heading in `headerRow` or by its letters. */
export function columnIn(sheet: Sheet, area: Area, headerRow: number, given: string): number {
  const headings = [...cellsIn(sheet, { ...area, top: headerRow, bottom: headerRow })];
  const headed = headings.find(({ cell }) => sameName(String(cell.value).trim(), given.trim()))?.column;
  const lettered = /^[A-Z]{1,3}$/i.test(given) ? parseRect(`${given}1`)?.left : undefined;
  const column = headed ?? lettered ?? -1;
  if (column < area.left || column > area.right)
    refuse(`"${given}" is not a column of ${formatArea(area)}. Give its letters or its heading.`);
  return column;
}

function orderOf(sheet: Sheet, area: Area, rows: readonly number[], by: readonly string[]): number[] {
  const keys = by.map((key) => {
    const column = columnIn(sheet, area, area.top - 1, key.replace(/\s+(asc|desc)(ending)?$/i, ""));
    const valueAt = (row: number) => cellAt(sheet, row, column)?.value ?? null;
    return { valueAt, direction: /\sdesc(ending)?$/i.test(key) ? -1 : 1 };
  });
  return sortByKeys(rows, keys);
}

/** Links are cut into rows, so that each piece can go with its record. */
function sortedLinks({ links }: Sheet, area: Area, newRows: ReadonlyMap<number, number>): Link[] {
  const moved = links.flatMap((link) => {
    const rect = intersection(link.rect, area);
    const rows = rect ? range(rect.top, rect.bottom + 1).map((row) => newRows.get(row) ?? row) : [];
    return rows.map((row) => ({ ...link, rect: { ...(rect ?? link.rect), top: row, bottom: row } }));
  });
  return [...boundOutside(links, area), ...moved];
}

function leftBehind(sheet: Sheet, area: Area): string[] {
  return [area.left - 1, area.right + 1].flatMap((column) => {
    const beside = { ...area, left: column, right: column };
    const filled = [...cellsIn(sheet, beside)].filter(({ cell }) => isFilled(cell));
    return filled.length * 2 > heightOf(area)
      ? `${formatArea(beside)} is NOT sorted. If it belongs to these records, undo this and sort the whole range.`
      : [];
  });
}

/** `area` is without its header. Hidden rows and borders stay where they are. */
export function proposeSort(snapshot: Snapshot, area: Area, by: readonly string[]): Proposal {
  const sheet = requireSheet(snapshot, area.sheet);
  requireWritableSize(sizeOf(area), formatArea(area));
  let isSolid = sheet.merges.some((merge) => overlaps(merge, area));
  for (const { cell } of cellsIn(sheet, area)) isSolid ||= cell.spilled === true;
  if (isSolid || heightOf(area) < 1)
    refuse(`${formatArea(area)} cannot be sorted: it is empty, or has merged cells or an array.`);
  const rows = range(area.top, area.bottom + 1).filter((row) => !sheet.rowLines.get(row)?.hidden);
  const newRows = new Map(orderOf(sheet, area, rows, by).map((row, index) => [row, rows[index] ?? row]));
  const notes = new Set<string>();
  const warn = () => notes.add("Some formulas refer to other rows, and after sorting will refer to different records.");
  const sortedFormula = formulaSorter(sheet, area, warn);
  const withBordersOf = memoize((place: Style | undefined) => {
    const { borderTop = null, borderBottom = null, borderLeft = null, borderRight = null } = place ?? {};
    const borders = { borderTop, borderBottom, borderLeft, borderRight };
    return memoize((style: Style | undefined) => (style === place ? style : changeStyle(style, borders)));
  });
  const withRecords = drafted(sheet, (draft) => {
    for (const [from, row] of newRows) {
      for (let column = area.left; from !== row && column <= area.right; column++) {
        const content = contentOf(cellAt(sheet, from, column));
        const style = withBordersOf(styleAt(sheet, row, column))(styleAt(sheet, from, column));
        const moved =
          "formula" in content ? { ...content, formula: sortedFormula(content.formula, from, row) } : content;
        draft.setCell(row, column, cellOf(moved, style));
      }
    }
  });
  const comments = sheet.comments.map((comment) =>
    contains(area, comment.row, comment.column)
      ? { ...comment, row: newRows.get(comment.row) ?? comment.row }
      : comment,
  );
  // A check or a pin is about a record, so it goes with it, though Excel leaves every other reference behind.
  const anchors = snapshot.names.filter(isAnchor).flatMap(({ name }) => {
    const held = anchoredArea(snapshot, name);
    const isInRecord =
      held && heightOf(held) === 1 && areasOverlap(held, area) && held.left >= area.left && held.right <= area.right;
    const row = isInRecord ? newRows.get(held.top) : undefined;
    return held && row !== undefined && row !== held.top
      ? setAnchor(name, formatArea({ ...held, top: row, bottom: row }))
      : [];
  });
  if (rows.length < heightOf(area)) notes.add("Hidden rows stay where they are.");
  const sorted = { ...withRecords, comments, links: sortedLinks(sheet, area, newRows) };
  const order = range(heightOf(area));
  for (const [from, to] of newRows) order[to - area.top] = from - area.top;
  const edits = carried(diffContents(snapshot, withSheet(snapshot, sorted)), { from: area, to: area, order });
  return { edits: [...edits, ...anchors], notes: [...notes, ...leftBehind(sheet, area)] };
}
