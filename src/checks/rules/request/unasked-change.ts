import { shownIn } from "../../../analysis/structure/key-outputs.ts";
import { isHeading } from "../../../analysis/structure/lines.ts";
import { keyOf } from "../../../analysis/structure/sums.ts";
import { groupBy } from "../../../base/lists.ts";
import { areaOf, areasOverlap, type CellAddress } from "../../../formula/address.ts";
import type { ChangeSet } from "../../change-set.ts";
import { entriesOf, hasNumber } from "../../request/entries.ts";
import { defineRule, type Fault, quote } from "../../rule.ts";
import { entryOf, listsOf } from "../records/lists.ts";

/** More cells than this were changed by one operation, such as rounding, sorting or emptying a form. */
const FEW = 3;

function* changedInputs(change: ChangeSet): Generator<Fault> {
  const { scan, earlierScan, request } = change;
  // Something was asked for, so the only cell that was written is it.
  if (change.writtenCells().length === 1) return;
  const entries = new Map(entriesOf(change).map((entry) => [keyOf(entry.cell), entry]));
  const replaced = change.writtenCells().filter((cell) => {
    const origin = change.origin(cell);
    const was = origin && earlierScan.typedNumber(origin);
    if (!origin || !was || was === scan.number(cell) || scan.formula(cell) || isHeading(earlierScan, origin))
      return false;
    // Under another label it is another line, and the old one has moved or is for `damaged-records`.
    if (earlierScan.rowLabel(origin) !== scan.rowLabel(cell) && hasNumber(scan.snapshot, was)) return false;
    return scan.number(cell) !== undefined || !hasNumber(scan.snapshot, was);
  });
  const isAsked = (cell: CellAddress) => entries.get(keyOf(cell))?.isAsked;
  for (const cells of groupBy(replaced, ({ sheet }) => sheet).values()) {
    const unasked = cells.filter((cell) => {
      const isCited = request?.cited.some((area) => areasOverlap(area, areaOf(cell)));
      // "Butter's price is 8.40" names the column of prices, and only one of them.
      const isColumnNamed =
        request?.names(scan.columnLabel(cell)) &&
        !cells.some((other) => other.column === cell.column && isAsked(other));
      const isRowNamed =
        request?.names(scan.rowLabel(cell)) && !cells.some((other) => other.row === cell.row && isAsked(other));
      return !(isAsked(cell) || isCited || isColumnNamed || isRowNamed);
    });
    for (const cell of unasked.length > FEW ? [] : unasked) {
      const [was, now] = [change.earlierCell(cell), scan.cell(cell)].map(
        (each) => shownIn(scan.snapshot, cell, each?.value ?? null) || "nothing",
      );
      const message = `${change.name(cell)} went from ${was} to ${now}, which the request does not ask for.`;
      yield { severity: "note", sharesCells: true, areas: [areaOf(cell)], message };
    }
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
  find: (_, { change }) => (change.request ? [...changedInputs(change), ...wrongRecord(change)] : []),
});
