import { ACROSS } from "../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { isTotal } from "../../analysis/structure/sums.ts";
import { areaAt, isOneCell, type Reference } from "../../analysis/structure/term.ts";
import { type CellAddress, cornerOf } from "../../formula/address.ts";
import { widthOf } from "../../formula/rect.ts";
import { type Fault, filledFrom, place, quote, type Rule } from "../fault.ts";
import { outlierFault, outliersOf } from "../outliers.ts";
import { withReference } from "../rewrite.ts";

const LOOKS_BACK =
  /\b(?:open|begin|start|prior|prev|last|lag|b\/f|bop|brought|growth|change|increase|decrease|movement|paid|payment|collect|receipt|receivable|payable|arrears)|[Δ∆]/i;
const LOOKS_AHEAD =
  /\b(?:next|forward|following|exit|terminal|ntm|lead|advance|current portion|inventory|purchases|production|reserve|dsra|target)/i;
/** What is earned or charged on the balance that a period opens with. */
const ACCRUES = /\b(?:interest|depreciation|amorti|fee|yield|return|churn|dividend|repay)/i;
const BALANCE = /\b(?:clos|end|balance|c\/f|eop|cumulative|retained)/i;
const STOCK = /\b(?:debt|loan|revolver|pp&?e|assets?|cash|equity|capital|customers|subscribers|headcount)\b/i;
const FLOW = /\b(?:revenues?|sales|costs?|cogs|expenses?|opex|ebitda|ebit|profit|income)\b/i;

/** `FY2025E`, `2025` and `FY25` head the same period. */
function periodOf(scan: Scan, cell: CellAddress): string {
  const heading = scan.columnLabel(cell).toLowerCase();
  const year = /^(?:actual|forecast|budget|\s)*(?:fy|cy)?\s*(?:20)?(\d\d)\s*[aefbp]?$/.exec(heading)?.[1];
  return year ?? heading;
}

/** Whether the line is meant to read another period, as an opening balance or a growth rate is. */
function isMeant(scan: Scan, { first, formula }: Fill, reference: Reference, lead: number): boolean {
  const source = cornerOf(areaAt(reference, first));
  const [label, sourceLabel] = [scan.rowLabel(first), scan.rowLabel(source)];
  const sameRow = (other: Reference) =>
    other !== reference &&
    other.sheet === reference.sheet &&
    areaAt(other, first).top === source.row &&
    areaAt(other, first).left !== source.column;
  if (formula.references.some(sameRow)) return true;
  if (lead > 0) return LOOKS_AHEAD.test(label) || /\b(?:open|begin)/i.test(sourceLabel);
  if (LOOKS_BACK.test(label) || BALANCE.test(sourceLabel)) return true;
  const isLink = formula.references.length === 1 && formula.calls.length === 0;
  return !isLink && (ACCRUES.test(label) || BALANCE.test(label) || STOCK.test(sourceLabel));
}

/** Within a sheet, reading another column is everyday work. It is only odd for another line's revenue, cost or profit. */
function isLocalFlow(scan: Scan, { first, formula }: Fill, reference: Reference): boolean {
  const rollsForward = formula.references.some(
    ({ sheet, rows: [row] }) => sheet === undefined && row.relative && row.offset === 0,
  );
  return (
    reference.columns[0].offset !== 0 && !rollsForward && FLOW.test(scan.rowLabel(cornerOf(areaAt(reference, first))))
  );
}

function offsetRow(scan: Scan, fill: Fill, reference: Reference): Fault | undefined {
  const { block, first } = fill;
  if (!reference.columns[0].relative || !isOneCell(reference)) return;
  const isLocal = reference.sheet === undefined;
  if (isLocal && !isLocalFlow(scan, fill, reference)) return;
  const samples = [first, ACROSS.step(first, 1), { ...first, column: block.right }];
  const readsWith = (lead: number) =>
    samples.every((cell) => {
      const own = periodOf(scan, cell);
      return own !== "" && own === periodOf(scan, ACROSS.step(cornerOf(areaAt(reference, cell)), -lead));
    });
  const lead = readsWith(0) ? undefined : [1, -1, 2, -2].find(readsWith);
  if (lead === undefined || isMeant(scan, fill, reference, lead)) return;
  const read = areaAt(reference, first);
  const column = read.left - lead;
  const mended = withReference(scan.cell(first)?.formula ?? "", first, read, { left: column, right: column });
  const heading = scan.columnLabel(cornerOf(read));
  return {
    severity: isLocal && !isTotal(fill.formula.term) ? "note" : "warning",
    areas: [block],
    message: `Under ${quote(scan.columnLabel(first))} this reads ${place(read, first)}, which is ${heading ? `under ${quote(heading)}` : "outside that sheet's timeline"}. The whole run is ${lead > 0 ? "ahead" : "behind"}.`,
    ...(mended && { mend: filledFrom(mended, first) }),
  };
}

export const periodOffset: Rule = {
  name: "period-offset",
  *find(scan) {
    for (const outlier of outliersOf(scan)) {
      const { difference, direction, model } = outlier;
      if (difference.kind !== "period" || direction !== ACROSS) continue;
      const { found, expected } = difference;
      const problem = `This reads ${place(found, model)} where its period is in ${place(expected, model)}.`;
      yield outlierFault(outlier, problem);
    }
    for (const fill of scan.fills.filter(({ block }) => widthOf(block) > 1)) {
      yield* fill.formula.references.flatMap((reference) => offsetRow(scan, fill, reference) ?? []);
    }
  },
};
