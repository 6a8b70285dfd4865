import { says } from "../../analysis/lexicon/lexicon.ts";
import { areasAt, feedsBack } from "../../analysis/structure/evaluate.ts";
import { ACROSS, isVacant } from "../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { isTotal } from "../../analysis/structure/sums.ts";
import { areaAt, isOneCell, type Reference } from "../../analysis/structure/term.ts";
import { type CellAddress, cornerOf } from "../../formula/address.ts";
import { widthOf } from "../../formula/rect.ts";
import { doubtfulOutlier, outliersOf } from "../evidence/outliers.ts";
import { withReference } from "../rewrite.ts";
import { defineRule, type Fault, filledFrom, place, quote } from "../rule.ts";
import { periodOf } from "./schedule/periods.ts";

/** It reads the same row in another period too, as a change on the year does. */
function comparesPeriods({ first, formula }: Fill, reference: Reference): boolean {
  const { top, left } = areaAt(reference, first);
  const others = formula.references.filter(({ sheet }) => sheet === reference.sheet);
  return areasAt(others, first).some((area) => area.top === top && area.left !== left);
}

/** Whether its labels say that the line is meant to read another period, as an opening balance is. */
function isMeant(scan: Scan, { first, formula }: Fill, reference: Reference, lead: number): boolean {
  const [label, sourceLabel] = [scan.rowLabel(first), scan.rowLabel(cornerOf(areaAt(reference, first)))];
  if (lead > 0) return says("looksAhead", label) || says("opening", sourceLabel);
  if (says("looksBack", label) || says("balance", sourceLabel)) return true;
  const isLink = formula.references.length === 1 && formula.calls.length === 0;
  return !isLink && (says("accrues", label) || says("balance", label) || says("stock", sourceLabel));
}

/** A balance that rolls forward, whose last figure is what the next period opens with. */
const isCarried = (scan: Scan, cell: CellAddress): boolean =>
  feedsBack(scan, scan.areasReadBy(cell), ACROSS.step(cell, -1));

/** Within a sheet, reading another column is everyday work. It is only odd for another line's revenue, cost or profit. */
function isLocalFlow(scan: Scan, { first, formula }: Fill, reference: Reference): boolean {
  const rollsForward = formula.references.some(
    ({ sheet, rows: [row] }) => sheet === undefined && row.relative && row.offset === 0,
  );
  return (
    reference.columns[0].offset !== 0 &&
    !rollsForward &&
    says("flow", scan.rowLabel(cornerOf(areaAt(reference, first))))
  );
}

/** It passes over the first figure of the line that it reads, and ends on the empty cell after the last. */
function runsOffEnd(scan: Scan, { block, first }: Fill, reference: Reference): boolean {
  const [start, end] = [first, { ...first, column: block.right }].map((cell) => cornerOf(areaAt(reference, cell)));
  if (!start || !end || start.column !== first.column + 1 || start.row === first.row) return false;
  const figures = [start, end].map((cell) => scan.number(ACROSS.step(cell, -1)));
  return widthOf(block) > 2 && !figures.includes(undefined) && isVacant(scan, end);
}

/**
 * A whole row that reads another period than the one that it stands under.
 *
 *               FY26         FY27
 *     Revenue   =Sales!C5    =Sales!D5    found, if Sales has FY26 in column B
 *     Opening   =Debt!A9     =Debt!B9     a note, as it is meant to look back. Left if Debt rolls forward.
 */
function offsetRow(scan: Scan, fill: Fill, reference: Reference): Fault | undefined {
  const { block, first } = fill;
  if (!reference.columns[0].relative || !isOneCell(reference)) return;
  const isLocal = reference.sheet === undefined;
  if (isLocal && !isLocalFlow(scan, fill, reference) && !runsOffEnd(scan, fill, reference)) return;
  const samples = [first, ACROSS.step(first, 1), { ...first, column: block.right }];
  const readsWith = (lead: number) =>
    samples.every((cell) => {
      const own = periodOf(scan, cell);
      return own !== "" && own === periodOf(scan, ACROSS.step(cornerOf(areaAt(reference, cell)), -lead));
    });
  const lead = readsWith(0) ? undefined : [1, -1, 2, -2].find(readsWith);
  if (lead === undefined || comparesPeriods(fill, reference)) return;
  const isExcused = isMeant(scan, fill, reference, lead);
  const read = areaAt(reference, first);
  if (isExcused && lead === -1 && isCarried(scan, ACROSS.step(cornerOf(read), 1))) return;
  const column = read.left - lead;
  const fixed = withReference(scan.cell(first)?.formula ?? "", first, read, { left: column, right: column });
  const heading = scan.columnLabel(cornerOf(read));
  return {
    severity: isExcused || (isLocal && lead < 0 && !isTotal(fill.formula.term)) ? "note" : "warning",
    ifNew: "note",
    areas: [block],
    message: `Under ${quote(scan.columnLabel(first))} this reads ${place(read, first)}, which is ${heading ? `under ${quote(heading)}` : "outside that sheet's timeline"}. The whole run is ${lead > 0 ? "ahead" : "behind"}.`,
    ...(fixed && !isExcused && { fix: filledFrom(fixed, first) }),
  };
}

export const periodOffset = defineRule({
  name: "period-offset",
  needs: "values",
  *find(scan) {
    for (const outlier of outliersOf(scan)) {
      const { difference, direction, model } = outlier;
      if (difference.kind !== "period" || direction !== ACROSS) continue;
      const { found, expected } = difference;
      const problem = `This reads ${place(found, model)} where its period is in ${place(expected, model)}.`;
      yield doubtfulOutlier(scan, outlier, problem);
    }
    for (const fill of scan.fills.filter(({ block }) => widthOf(block) > 1)) {
      yield* fill.formula.references.flatMap((reference) => offsetRow(scan, fill, reference) ?? []);
    }
  },
});
