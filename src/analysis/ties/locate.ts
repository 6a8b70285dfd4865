import { groupBy } from "../../base/lists.ts";
import { heightOf, type Rect, widthOf } from "../../formula/rect.ts";
import { cellAt, cellsIn, entriesBetween } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { labelsAt, lineAt } from "./labels.ts";
import type { SourceRecord } from "./record.ts";

// An anchor follows a block as a whole. Inside it, lines are inserted, deleted and sorted, in Excel too and with the pane
// closed, so each row and column is told again by what it holds, as a diff tells lines.

type Figures = SourceRecord["figures"];

/** How far a sort may have carried a row out of its block, into the list that the block is part of. */
const LONGEST_LIST = 10_000;

/** Excel keeps 15 digits. Most numbers are seen to have no more, which is far quicker than rounding them. */
export function keyOf(value: unknown): number | undefined {
  if (typeof value !== "number") return undefined;
  const isShort = Number.isInteger(value) || (Math.abs(value) < 1e9 && Math.round(value * 1e6) / 1e6 === value);
  return isShort ? value : Number(value.toPrecision(15));
}

/** The present column of each offset, by the figures that they share, and failing those by heading or position. */
function locateColumns(record: SourceRecord, sheet: Sheet, rect: Rect): Map<number, number> {
  const holders = groupBy(cellsIn(sheet, rect), ({ cell }) => keyOf(cell.value));
  const headingOf = (column: number) => labelsAt(sheet, rect.top, column).heading;
  const stored = groupBy(record.figures, ({ across }) => across);
  const pairs = [...stored].flatMap(([across, figures]) => {
    const telling = new Set(figures.map(({ value }) => keyOf(value)).filter(Boolean));
    const votes = [...telling].flatMap((key) => [...new Set(holders.get(key)?.map(({ column }) => column))]);
    return [...groupBy(votes, (column) => column)].map(([column, { length }]) => ({
      across,
      column,
      score: length + Number(headingOf(column) === record.headings[across]) / 2,
      distance: Math.abs(column - rect.left - across),
    }));
  });
  const found = new Map<number, number>();
  const free = new Set(Array.from({ length: widthOf(rect) }, (_, across) => rect.left + across));
  const take = (across: number, column: number | undefined) => {
    if (column !== undefined && !found.has(across) && free.delete(column)) found.set(across, column);
  };
  for (const { across, column } of pairs.sort((a, b) => b.score - a.score || a.distance - b.distance))
    take(across, column);
  const left = () => [...stored.keys()].filter((across) => !found.has(across));
  if (widthOf(rect) === record.width) for (const across of left()) take(across, rect.left + across);
  for (const across of left()) {
    const isIt = (column: number) =>
      headingOf(column) === record.headings[across] &&
      (widthOf(rect) >= record.width || record.headings[across] !== "");
    take(across, [...free].find(isIt) ?? (widthOf(rect) === record.width ? [...free][0] : undefined));
  }
  return found;
}

/** The rows that run on from the block, above and below. */
function rowsAround(sheet: Sheet, { top, bottom }: Rect): number[] {
  const rows: number[] = [];
  for (let row = top - 1; sheet.rows.has(row) && top - row <= LONGEST_LIST; row--) rows.push(row);
  for (let row = bottom + 1; sheet.rows.has(row) && row - bottom <= LONGEST_LIST; row++) rows.push(row);
  return rows;
}

/** The present row of each offset. One that is absent has been deleted. */
function locateRows(record: SourceRecord, sheet: Sheet, rect: Rect, columns: ReadonlyMap<number, number>) {
  const left = groupBy(
    record.figures.filter(({ across }) => columns.has(across)),
    ({ down }) => down,
  );
  const [found, taken] = [new Map<number, number>(), new Set<number>()];
  const held = (row: number, across: number) => keyOf(cellAt(sheet, row, columns.get(across) ?? -1)?.value);
  const hasAll = (row: number, figures: Figures) =>
    figures.every(({ across, value }) => held(row, across) === keyOf(value));
  const hasSome = (row: number, figures: Figures) =>
    figures.some(({ across, value }) => value !== 0 && held(row, across) === keyOf(value));
  const hasNumber = (row: number, figures: Figures) => figures.some(({ across }) => held(row, across) !== undefined);
  const pair = (rowsFor: (down: number) => readonly number[], fits: (row: number, figures: Figures) => boolean) => {
    for (const [down, figures] of left) {
      const row = rowsFor(down).find((other) => !taken.has(other) && fits(other, figures));
      if (row === undefined) continue;
      found.set(down, row);
      taken.add(row);
      left.delete(down);
    }
  };
  const labelOf = (row: number) => lineAt(sheet, row, rect.left);
  const inPlace = (down: number) => (heightOf(rect) === record.height ? [rect.top + down] : []);
  pair((down) => inPlace(down).filter((row) => labelOf(row) === record.labels[down]), hasAll);
  if (left.size === 0) return found;

  const inside = Array.from(entriesBetween(sheet.rows, rect.top, rect.bottom), ([row]) => row);
  const namesakesAmong = (rows: readonly number[]) => {
    const byLabel = groupBy(rows, labelOf);
    return (down: number) => byLabel.get(record.labels[down] ?? "") ?? [];
  };
  const [namesakes, strays] = [namesakesAmong(inside), namesakesAmong(rowsAround(sheet, rect))];
  const ifLabelled = (rowsFor: typeof strays) => (down: number) => (record.labels[down] ? rowsFor(down) : []);
  pair(namesakes, hasAll);
  pair(strays, hasAll);
  pair(namesakes, hasSome);
  pair(ifLabelled(strays), hasSome);
  // With namesakes left on both sides, the one that has not moved is the likelier.
  pair(
    (down) => inPlace(down).filter((row) => record.labels[down] && labelOf(row) === record.labels[down]),
    () => true,
  );
  pair(ifLabelled(namesakes), () => true);
  pair(() => inside, hasAll);
  pair(() => inside, hasSome);
  pair(inPlace, hasNumber);
  if (heightOf(rect) > record.height) pair(namesakes, hasNumber);
  // An emptied cell with no label has nothing but its place.
  pair(
    (down) => (record.labels[down] ? [] : inPlace(down)),
    (row) => sheet.rows.has(row),
  );
  return found;
}

/** Each figure that still has a cell, with where that is now. */
export function locate(record: SourceRecord, sheet: Sheet, rect: Rect) {
  const columns = locateColumns(record, sheet, rect);
  const rows = locateRows(record, sheet, rect, columns);
  return record.figures.flatMap(({ down, across, ...claim }) => {
    const [row, column] = [rows.get(down), columns.get(across)];
    return row === undefined || column === undefined ? [] : { row, column, claim };
  });
}
