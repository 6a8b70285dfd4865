import { difference, sumBy } from "es-toolkit";
import { shownIn } from "../../../analysis/structure/key-outputs.ts";
import { isHeading } from "../../../analysis/structure/lines.ts";
import { groupBy } from "../../../base/lists.ts";
import { areaOf, areasOverlap, type CellAddress } from "../../../formula/address.ts";
import { CellSet } from "../../../formula/cell-set.ts";
import { sizeOf } from "../../../formula/rect.ts";
import type { ChangeSet } from "../../change-set.ts";
import { entriesOf, hasNumber } from "../../request/entries.ts";
import { namesIn } from "../../request/request.ts";
import { defineRule, type Fault, quote } from "../../rule.ts";
import { entryOf, listsOf } from "../records/lists.ts";

/** More cells than this were changed by one operation, such as rounding, sorting or emptying a form. */
const FEW = 3;

/** A typed number that the work changed or emptied. */
function isReplaced(change: ChangeSet, cell: CellAddress): boolean {
  const { scan, earlierScan } = change;
  const origin = change.origin(cell);
  const was = origin && earlierScan.typedNumber(origin);
  if (!origin || !was || was === scan.number(cell) || scan.formula(cell) || isHeading(earlierScan, origin))
    return false;
  // Under another label it is another line, and the old one has moved or is for `damaged-records`.
  if (earlierScan.rowLabel(origin) !== scan.rowLabel(cell) && hasNumber(scan.snapshot, was)) return false;
  return scan.number(cell) !== undefined || !hasNumber(scan.snapshot, was);
}

/** Those of a sheet's cells that were replaced though nobody asked, as far as it takes to know that they are many. */
function unaskedAmong(change: ChangeSet, cells: readonly [CellAddress, ...CellAddress[]]): CellAddress[] {
  const { scan, request } = change;
  const asked = entriesOf(change).flatMap(({ cell, isAsked }) =>
    isAsked && cell.sheet === cells[0].sheet && isReplaced(change, cell) ? cell : [],
  );
  const taken = asked.flatMap((cell) => namesIn(scan.rowLabel(cell)));
  const hasUnread = /\d[^\s\d.,]\d/.test(request?.asked.words ?? "");
  const isCovered = (cell: CellAddress) => {
    if (request?.cited.some((area) => areasOverlap(area, areaOf(cell)))) return true;
    if (asked.some(({ row, column }) => row === cell.row && column === cell.column)) return true;
    // "Butter's price is 8.40" names the column of prices, and only one of them.
    if (request?.names(scan.columnLabel(cell)) && !asked.some(({ column }) => column === cell.column)) return true;
    // A first name is enough, where the request gives figures in a form that code does not read, such as 41h30.
    const isMentioned = hasUnread && difference(namesIn(scan.rowLabel(cell)), taken).some((name) => request?.has(name));
    return (isMentioned || request?.names(scan.rowLabel(cell))) && !asked.some(({ row }) => row === cell.row);
  };
  const [seen, unasked] = [new CellSet(), [] as CellAddress[]];
  for (const cell of cells)
    if (seen.add(cell) && isReplaced(change, cell) && !isCovered(cell) && unasked.push(cell) > FEW) break;
  return unasked;
}

function* changedInputs(change: ChangeSet): Generator<Fault> {
  const { scan, earlierScan } = change;
  const isEmptied = (cell: CellAddress) => !scan.cell(cell);
  const emptied = change.hasMoves
    ? []
    : change.written.areas.flatMap((area) => earlierScan.addressesIn(area, isEmptied));
  for (const cells of groupBy([...change.writtenCells(), ...emptied], ({ sheet }) => sheet).values()) {
    const unasked = unaskedAmong(change, cells);
    const ratios = unasked.map((cell) =>
      ((scan.number(cell) ?? 0) / Number(change.earlierCell(cell)?.value)).toPrecision(6),
    );
    const isRescaled = unasked.length > 1 && new Set(ratios).size === 1;
    // Something was asked for, so what is all of the work is it.
    const isAll = unasked.length === sumBy(change.written.areas, sizeOf) && change.request?.claims.length === 0;
    for (const cell of unasked.length > FEW || isRescaled || isAll ? [] : unasked) {
      const [was, now] = [change.earlierCell(cell), scan.cell(cell)].map(
        (each) => shownIn(scan.snapshot, cell, each?.value ?? null) || "nothing",
      );
      const message = `${change.name(cell)} went from ${was} to ${now}, which the request does not ask for.`;
      yield { severity: "note", sharesCells: true, areas: [areaOf(cell)], message };
    }
  }
}

/** Asked only to enter figures, the work also cut something out of a formula. */
function* changedFormulas(change: ChangeSet): Generator<Fault> {
  const { scan, earlierScan, request, hasMoves } = change;
  const entries = entriesOf(change);
  if (hasMoves || !entries.some(({ holds, was }) => holds.length > 0 && was !== undefined)) return;
  for (const { block, first, formula } of change.fills.length > FEW ? [] : change.fills) {
    const [was, text] = [earlierScan.formula(first), earlierScan.cell(first)?.formula];
    const isNamed = [scan.rowLabel(first), scan.columnLabel(first)].some((label) => request?.mentions(label));
    if (!was || isNamed || earlierScan.rowLabel(first) !== scan.rowLabel(first)) continue;
    const message = `${change.name(first)} was ${text}, and the request does not ask for that to change.`;
    if (formula.references.length < was.references.length)
      yield { severity: "note", sharesCells: true, areas: [block], message };
  }
}

/** One record is gone that the request has no word of, and one that it names is still there. */
function* wrongRecord({ scan, earlierScan, request, written, hasMoves }: ChangeSet): Generator<Fault> {
  if (!request || !hasMoves || written.areas.length > 0) return;
  const left = new Set(scan.cellsWhere(({ value }) => typeof value === "string").map((at) => entryOf(scan.cell(at))));
  for (const { rows } of listsOf(earlierScan)) {
    const textsOf = (row: readonly CellAddress[]) =>
      row.map((cell) => entryOf(earlierScan.cell(cell))).filter((entry) => typeof entry === "string");
    const records = rows.map(textsOf).filter((texts) => texts.length > 0);
    const [gone, more] = records.filter(([name]) => !left.has(name));
    const [named, other] = records.filter(([name = ""]) => left.has(name) && request.names(name));
    if (!gone || more || !named || other || gone.some((text) => request.names(text))) continue;
    const message = `${quote(gone[0] ?? "")} was deleted, and the request names ${quote(named[0] ?? "")}, which is still there.`;
    yield { severity: "warning", areas: [], message };
  }
}

/**
 * What was changed though nobody asked. It may be the repair that was wanted, so a summary that tells of it settles it.
 *
 *     Price    25     was 24, and asked for: left
 *     Churn    2%     was 3%: found
 */
export const unaskedChange = defineRule({
  name: "unasked-change",
  needs: "change",
  find: (_, { change }) =>
    change.request ? [...changedInputs(change), ...changedFormulas(change), ...wrongRecord(change)] : [],
});
