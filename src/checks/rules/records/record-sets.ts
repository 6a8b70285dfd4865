import { countBy } from "es-toolkit";
import { isRoundingOf } from "../../../analysis/structure/evaluate.ts";
import { textOf } from "../../../analysis/structure/headings.ts";
import { DOWN } from "../../../analysis/structure/lines.ts";
import type { Scan } from "../../../analysis/structure/scan.ts";
import { groupBy } from "../../../base/lists.ts";
import { areaOf, type CellAddress, coalesceCells, formatCell } from "../../../formula/address.ts";
import { isFilled } from "../../../workbook/cells.ts";
import type { ChangeSet } from "../../change-set.ts";
import { entriesOf } from "../../request/entries.ts";
import { type Fault, figure, quote } from "../../rule.ts";
import { loosened } from "../matching/keys.ts";
import { isSubtotal } from "../short-range/omissions.ts";
import { entryOf, type List, listsOf } from "./lists.ts";

/** Typed figures that agree with their source this often are a copy of it. */
const MOSTLY = 0.75;
const FEWEST_COPIED = 4;
const MOST_INDEXED = 20_000;

const fieldsOf = (scan: Scan, row: readonly CellAddress[]): string[] =>
  row.map((cell) => loosened(entryOf(scan.cell(cell)) ?? ""));

/** Repeats were taken out of a list, and so was a record that was no repeat, or not all of them were. */
export function misdeduplicated({ scan, earlierScan, request }: ChangeSet, old: List): Fault | undefined {
  const now = listsOf(scan).find(
    ({ area }) => area.sheet === old.area.sheet && area.top === old.area.top && area.left === old.area.left,
  );
  if (!now || now.rows.length >= old.rows.length || now.columns.length !== old.columns.length) return undefined;
  const [before, after] = [
    groupBy(old.rows, (row) => fieldsOf(earlierScan, row).join("|")),
    countBy(now.rows, (row) => fieldsOf(scan, row).join("|")),
  ];
  if (![...before].some(([record, rows]) => (after[record] ?? 0) > 0 && (after[record] ?? 0) < rows.length)) return;
  for (const [record, [row]] of before) {
    const texts = row.flatMap((cell) => textOf(earlierScan.cell(cell)) ?? []);
    const [name] = texts;
    const isWhole = row.every((cell) => isFilled(earlierScan.cell(cell)));
    if (name === undefined || !isWhole || texts.some((text) => request?.names(text))) continue;
    // It may repeat another in the one field that now tells the records apart.
    const isKeyed = fieldsOf(earlierScan, row).some((field, at) => {
      const keys = new Set(fieldsOf(scan, now.columns[at] ?? []));
      return keys.size === now.rows.length && keys.has(field);
    });
    const problem =
      (after[record] ?? 0) > 1
        ? "is still in it twice"
        : !after[record] && !isKeyed && "is gone too, though it was none";
    if (problem)
      return {
        severity: "warning",
        areas: [now.area],
        sharesCells: true,
        message: `Repeats were taken out of this list, and ${quote(name)} ${problem}.`,
      };
  }
  return undefined;
}

/** A sort took in the header or the total, which now stands among the records. */
export function sortedIn({ scan, earlierScan, written, hasMoves }: ChangeSet, old: List): Fault | undefined {
  const [head = [], last = []] = [old.rows[0]?.map((cell) => DOWN.step(cell, -1)), old.rows.at(-1)];
  const keys = [head, ...old.rows].flatMap((row) => row[0] ?? []);
  const [was, now] = [earlierScan, scan].map((each) => keys.map((cell) => textOf(each.cell(cell)) ?? ""));
  if (hasMoves || !written.overlaps(old.area) || !was || !now || was.toSorted().join() !== now.toSorted().join())
    return;
  const isTotalled = last.some((cell) => isSubtotal(earlierScan, cell, DOWN));
  const moved = [0, ...(isTotalled ? [keys.length - 1] : [])].find((at) => was[at] !== "" && was[at] !== now[at]);
  const cell = moved === undefined ? undefined : keys[now.indexOf(was[moved] ?? "")];
  const message = `The ${moved === 0 ? "header" : "total"} was sorted in among the records.`;
  return cell && { severity: "warning", areas: [areaOf(cell)], message };
}

/** A figure that was typed again under the same two labels, either way round, and is not its source's. */
export function* miscopied(change: ChangeSet): Generator<Fault> {
  const { scan, earlierScan, request } = change;
  const entries = entriesOf(change).filter(({ was }) => was === undefined);
  if (entries.filter(({ isCopied }) => isCopied).length < FEWEST_COPIED || request?.asked.hasAttachments) return;
  const placeIn = (each: Scan, cell: CellAddress) =>
    each.rowLabel(cell) && [each.rowLabel(cell), each.columnLabel(cell)].map(loosened).sort().join("|");
  const numbers = earlierScan.cellsWhere(({ value }) => typeof value === "number").slice(0, MOST_INDEXED);
  const sources = groupBy(numbers, (cell) => placeIn(earlierScan, cell));
  const pairs = entries.flatMap((entry) => {
    const [source, other] = sources.get(placeIn(scan, entry.cell) || "|") ?? [];
    return source && !other ? { ...entry, source, due: earlierScan.number(source) ?? 0 } : [];
  });
  const wrong = pairs.filter(({ value, due, isAsked }) => !isRoundingOf(Math.abs(value), Math.abs(due)) && !isAsked);
  const dues = new Set(pairs.map(({ due }) => due));
  const isMixedUp = wrong.every(({ value }) => dues.has(value));
  const [first] = wrong;
  if (
    !first ||
    pairs.length < FEWEST_COPIED ||
    !(isMixedUp || pairs.filter(({ value, due }) => value === due).length >= MOSTLY * pairs.length)
  )
    return;
  const message = `${change.name(first.cell)} holds ${figure(first.value)}, and ${formatCell(first.source)}, which it copies, ${figure(first.due)}.`;
  yield { severity: "warning", areas: coalesceCells(wrong.map(({ cell }) => cell)), message };
}

/** A column was written over, header and all, and what it held is now nowhere. */
export function lostColumn({ scan, earlierScan, written, request, hasMoves }: ChangeSet, old: List): Fault | undefined {
  if (hasMoves || !written.overlaps(old.area)) return undefined;
  for (const cells of old.columns) {
    const head = cells[0] && DOWN.step(cells[0], -1);
    const [was, now] = [earlierScan, scan].map((each) => head && textOf(each.cell(head)));
    if (!was || !now || loosened(now).includes(loosened(was)) || request?.names(was)) continue;
    const entries = cells.flatMap((cell) => (written.has(cell) ? (entryOf(earlierScan.cell(cell)) ?? []) : []));
    const values = new Set(
      scan.cellsWhere(({ value }) => value !== null).map((cell) => loosened(String(scan.cell(cell)?.value))),
    );
    const isReplaced = cells.every(
      (cell) => scan.formula(cell) || typeof entryOf(scan.cell(cell)) !== typeof entryOf(earlierScan.cell(cell)),
    );
    if (
      entries.length > 1 &&
      isReplaced &&
      !values.has(loosened(was)) &&
      entries.filter((entry) => values.has(loosened(entry))).length * 2 < entries.length
    )
      return {
        severity: "warning",
        areas: coalesceCells(cells),
        sharesCells: true,
        message: `This was written over the column ${quote(was)}, which is now gone.`,
      };
  }
  return undefined;
}
