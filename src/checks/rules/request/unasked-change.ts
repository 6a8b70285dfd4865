import { difference, sumBy, uniqBy } from "es-toolkit";
import { shownIn } from "../../../analysis/structure/key-outputs.ts";
import { isHeading } from "../../../analysis/structure/lines.ts";
import { keyOf } from "../../../analysis/structure/sums.ts";
import { groupBy } from "../../../base/lists.ts";
import { areaOf, areasOverlap, type CellAddress } from "../../../formula/address.ts";
import { sizeOf } from "../../../formula/rect.ts";
import type { ChangeSet } from "../../change-set.ts";
import { entriesOf, hasNumber } from "../../request/entries.ts";
import { namesIn } from "../../request/request.ts";
import { defineRule, type Fault, quote } from "../../rule.ts";
import { entryOf, listsOf } from "../records/lists.ts";

/** More cells than this were changed by one operation, such as rounding, sorting or emptying a form. */
const FEW = 3;

function* changedInputs(change: ChangeSet): Generator<Fault> {
  const { scan, earlierScan, request } = change;
  const entries = new Map(entriesOf(change).map((entry) => [keyOf(entry.cell), entry]));
  const emptied = change.hasMoves ? [] : change.written.areas.flatMap((area) => earlierScan.addressesIn(area));
  const replaced = uniqBy([...change.writtenCells(), ...emptied], keyOf).filter((cell) => {
    const origin = change.origin(cell);
    const was = origin && earlierScan.typedNumber(origin);
    if (!origin || !was || was === scan.number(cell) || scan.formula(cell) || isHeading(earlierScan, origin))
      return false;
    // Under another label it is another line, and the old one has moved or is for `damaged-records`.
    if (earlierScan.rowLabel(origin) !== scan.rowLabel(cell) && hasNumber(scan.snapshot, was)) return false;
    return scan.number(cell) !== undefined || !hasNumber(scan.snapshot, was);
  });
  const hasUnread = /\d[^\s\d.,]\d/.test(request?.asked.words ?? "");
  const isAsked = (cell: CellAddress) => entries.get(keyOf(cell))?.isAsked;
  for (const cells of groupBy(replaced, ({ sheet }) => sheet).values()) {
    const unasked = cells.filter((cell) => {
      const isCited = request?.cited.some((area) => areasOverlap(area, areaOf(cell)));
      // "Butter's price is 8.40" names the column of prices, and only one of them.
      const isColumnNamed =
        request?.names(scan.columnLabel(cell)) &&
        !cells.some((other) => other.column === cell.column && isAsked(other));
      // A first name is enough, where the request gives figures in a form that code does not read, such as 41h30.
      const taken = cells.filter(isAsked).flatMap((other) => namesIn(scan.rowLabel(other)));
      const isMentioned =
        hasUnread && difference(namesIn(scan.rowLabel(cell)), taken).some((name) => request?.has(name));
      const isRowNamed =
        (isMentioned || request?.names(scan.rowLabel(cell))) &&
        !cells.some((other) => other.row === cell.row && isAsked(other));
      return !(isAsked(cell) || isCited || isColumnNamed || isRowNamed);
    });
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
