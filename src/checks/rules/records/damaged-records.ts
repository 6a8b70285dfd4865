import { compact, partition, uniqBy, zip } from "es-toolkit";
import { textOf } from "../../../analysis/structure/headings.ts";
import { scanOf } from "../../../analysis/structure/scan.ts";
import { groupBy } from "../../../base/lists.ts";
import { type CellAddress, coalesceCells, formatArea, formatCell, formatRect } from "../../../formula/address.ts";
import type { ChangeSet } from "../../change-set.ts";
import { defineRule, type Fault, quote } from "../../rule.ts";
import { loosened } from "../matching/keys.ts";
import { entryOf, type List, listsOf } from "./lists.ts";
import { lostColumn, miscopied, misdeduplicated, sortedIn } from "./record-sets.ts";

const FEWEST_RECORDS = 4;
/** A copy that has this share of a list's keys was meant to have them all. */
const NEARLY_ALL = 0.75;
const MOST_LISTS = 50;

const sorted = (values: readonly unknown[]): string => JSON.stringify(values.map(String).sort());

/** Columns hold what they held, but some were put in another order than the others. */
function torn(change: ChangeSet, { columns }: List): Fault | undefined {
  const now = (cell: CellAddress) => entryOf(change.scan.cell(cell));
  const was = (cell: CellAddress) => entryOf(change.earlierCell(cell));
  const kept = columns.filter((cells) => sorted(cells.map(now)) === sorted(cells.map(was)));
  // Two entries may be swapped on purpose, unless that is what sorting their column does.
  const isAscending = (cells: readonly CellAddress[]) => JSON.stringify(cells.map(now)) === sorted(cells.map(now));
  const isReordered = (cells: readonly CellAddress[]) =>
    cells.filter((cell) => now(cell) !== was(cell)).length > (isAscending(cells) ? 0 : 2);
  const moved = kept.find(isReordered);
  if (!moved) return undefined;
  const pairs = (cells: readonly CellAddress[], read: typeof now) =>
    sorted(zip(moved, cells).map((pair) => pair.map(read)));
  // Row numbers and ranks rightly stay where they are.
  const isCounter = (cells: readonly CellAddress[]) =>
    cells.flatMap((cell) => now(cell) ?? []).every((value, index) => value === index + 1);
  const behind = kept.find((cells) => !isCounter(cells) && pairs(cells, now) !== pairs(cells, was));
  if (!behind) return undefined;
  const [one, other] = [moved, behind].map((cells) => coalesceCells(cells).map(formatRect));
  const message = `${one} was put in another order and ${other} did not follow, so the records are mixed up.`;
  return { severity: "warning", areas: coalesceCells(moved), message };
}

/** The same entry twice, in a list where one column otherwise tells every row apart. */
function doubled({ scan, written, earlier }: ChangeSet, { rows, columns }: List): Fault | undefined {
  const entries = (cells: readonly CellAddress[]) => cells.map((cell) => entryOf(scan.cell(cell)));
  const records = rows.filter((row) => new Set(compact(entries(row)).map((entry) => typeof entry)).size === 2);
  const [twins, more] = [...groupBy(records, (row) => JSON.stringify(entries(row))).values()].filter(
    (group) => group.length > 1,
  );
  const copy = twins?.findLast((row) => row.some((cell) => written.has(cell)));
  if (!twins || more || !copy || records.length < FEWEST_RECORDS) return undefined;
  const key = copy.find((cell, index) => {
    const keys = compact(entries(columns[index] ?? []));
    return textOf(scan.cell(cell)) && new Set(keys).size === keys.length - 1;
  });
  // A faithful copy or a sort keeps the repeats that the data had.
  const had = key && scanOf(earlier.snapshot).cellsWhere(({ value }) => value === scan.cell(key)?.value).length > 1;
  if (!key || had) return undefined;
  const message = `${quote(String(scan.cell(key)?.value))} is in this list twice, with the same figures.`;
  return { severity: "warning", areas: coalesceCells(copy), message };
}

/** One line's name and figures were both written over, and the name is now nowhere. */
function overwritten(change: ChangeSet, { rows }: List): Fault | undefined {
  const { scan, written } = change;
  const replaced = (row: readonly CellAddress[], type: string) =>
    row.find(
      (cell) =>
        written.has(cell) &&
        typeof entryOf(change.earlierCell(cell)) === type &&
        change.earlierCell(cell)?.value !== scan.cell(cell)?.value,
    );
  const lost = rows.filter((row) => replaced(row.slice(0, 1), "string") && replaced(row, "number"));
  if (lost.length === 0 || lost.length * 2 > rows.length) return undefined;
  const names = rows.flatMap(([cell]) => (cell && textOf(scan.cell(cell))) || []).map(loosened);
  for (const row of lost) {
    const name = (row[0] && textOf(change.earlierCell(row[0]))) ?? "";
    if (names.some((each) => each !== "" && (each.includes(loosened(name)) || loosened(name).includes(each)))) continue;
    return {
      severity: "warning",
      areas: coalesceCells(row),
      message: `This was written over the entry ${quote(name)}, which is now gone from its list.`,
    };
  }
  return undefined;
}

/** A typed copy of a list that lacks a record, which nothing in the record sets apart from those that were kept. */
function dropped({ scan, written }: ChangeSet, copy: List, source: List): Fault | undefined {
  const entry = (cell: CellAddress | undefined) => cell && entryOf(scan.cell(cell));
  const keyIn = (cell: CellAddress | undefined) => (typeof entry(cell) === "string" ? loosened(entry(cell) ?? "") : "");
  const copied = new Set(
    copy.rows
      .flat()
      .filter((cell) => written.has(cell))
      .map(keyIn),
  );
  const records = uniqBy(
    source.rows.filter((row) => keyIn(row[0]) && row.some((cell) => typeof entry(cell) === "number")),
    (row) => keyIn(row[0]),
  );
  const [kept, missing] = partition(records, (row) => copied.has(keyIn(row[0])));
  const figures = new Set(copy.rows.flat().map(entry));
  const isCopy = kept.every((row) => row.some((cell) => typeof entry(cell) === "number" && figures.has(entry(cell))));
  if (!isCopy || kept.length < Math.max(FEWEST_RECORDS, NEARLY_ALL * records.length)) return undefined;
  const setsApart = (cell: CellAddress, index: number) => {
    const [value, others] = [entry(cell), kept.map((row) => entry(row[index]))];
    if (typeof value !== "number") return !others.includes(value) && new Set(others).size < others.length;
    return others.every((other) => Number(other) < value) || others.every((other) => Number(other) > value);
  };
  const [name] = missing.find((row) => !row.some(setsApart)) ?? [];
  const message =
    name &&
    `This copies the list in ${formatArea(source.area)}, without ${quote(String(entry(name)))} (${formatCell(name)}).`;
  return message ? { severity: "warning", areas: [copy.area], message } : undefined;
}

/**
 * Records that the change tore apart, doubled, wrote over or dropped from a copy.
 *
 *     INV-7   120
 *     INV-8   310
 *     INV-8   310    found. Where names repeat anyway, as in a list of sales, it is left.
 */
export const damagedRecords = defineRule({
  name: "damaged-records",
  needs: "change",
  *find(scan, { change }) {
    yield* miscopied(change);
    const isTouched = ({ area }: List) => change.sections.areas.some(({ sheet }) => sheet === area.sheet);
    for (const old of listsOf(change.earlierScan).filter(isTouched).slice(0, MOST_LISTS))
      yield* compact([misdeduplicated(change, old), sortedIn(change, old), lostColumn(change, old)]);
    const [own, others] = partition(listsOf(scan), ({ area }) => change.written.overlaps(area));
    for (const list of own.slice(0, MOST_LISTS)) {
      yield* compact([torn(change, list), doubled(change, list), overwritten(change, list)]);
      yield* others.slice(0, MOST_LISTS).flatMap((source) => dropped(change, list, source) ?? []);
    }
  },
});
