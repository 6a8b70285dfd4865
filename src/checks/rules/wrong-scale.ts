import { says } from "../../analysis/lexicon/lexicon.ts";
import { feedsBack, numbersIn } from "../../analysis/structure/evaluate.ts";
import { isAmount, isPercentage } from "../../analysis/structure/lines.ts";
import { cellsOf, type Fill, type Scan } from "../../analysis/structure/scan.ts";
import { membersAt } from "../../analysis/structure/sums.ts";
import type { Reference } from "../../analysis/structure/term.ts";
import { type Area, type CellAddress, cornerOf } from "../../formula/address.ts";
import { heightOf, widthOf } from "../../formula/rect.ts";
import { defineRule, type Fault, type Fix, figure, quote } from "../rule.ts";

const THOUSAND = 1000;
const MOST_COLUMNS = 24;
const NEARBY_ROWS = 60;
const FEWEST_OTHERS = 3;
const TRACED_CELLS = 3000;

interface LineItem {
  readonly area: Area;
  /** The median size of its figures. */
  readonly size: number;
}

function lineAt(scan: Scan, block: Area, row: number): LineItem[] {
  const area = { ...block, top: row, bottom: row };
  const sizes = numbersIn(scan, { ...area, right: Math.min(area.right, area.left + MOST_COLUMNS) })
    .filter(Boolean)
    .map(Math.abs)
    .sort((a, b) => a - b);
  const size = sizes[sizes.length >> 1];
  const last = { ...cornerOf(area), column: area.right };
  return size && sizes.length > 1 && isAmount(scan, last) && !isPercentage(scan, last) ? [{ area, size }] : [];
}

/**
 * Whether every nearby row of this size is calculated from this one. If not, it is just the sheet's largest item.
 *
 *     Licences   48,000   51,000
 *     Services   12       14
 *     Total      48,012   51,014    as large, but only through Licences
 */
function dwarfsSheet(scan: Scan, { area, size }: LineItem, margin: number): boolean {
  const asLarge: LineItem[] = [];
  let smaller = 0;
  for (let row = area.top - NEARBY_ROWS; row <= area.top + NEARBY_ROWS; row++) {
    for (const line of row === area.top ? [] : lineAt(scan, area, row)) {
      if (line.size * margin < size) smaller++;
      else asLarge.push(line);
    }
  }
  const isDerived = ({ area: other }: LineItem) =>
    feedsBack(scan, [{ ...other, left: other.right }], { ...cornerOf(area), column: area.right }, TRACED_CELLS);
  return smaller >= FEWEST_OTHERS && asLarge.every(isDerived);
}

/** A row calculated from other rows, as revenue is from units and price, has the scale that they give it. */
function isWorkedOut(scan: Scan, { area }: LineItem, isFirst: boolean): boolean {
  const formula = scan.formula({ ...cornerOf(area), column: area.right });
  const readsOtherRows = ({ sheet, rows: [row] }: Reference) => sheet === undefined && row.relative && row.offset !== 0;
  return formula?.references.some(readsOtherRows) === true && (isFirst || formula.calls.length === 0);
}

/** Typed figures are rescaled, and the formulas that grow from them follow. */
function rescale(scan: Scan, area: Area, factor: number): Fix {
  const isTyped = (cell: CellAddress) => scan.typedNumber(cell) !== undefined;
  const hasTyped = cellsOf([area]).some(isTyped);
  return (cell) => {
    const { formula } = scan.cell(cell) ?? {};
    if (cell.sheet !== area.sheet || cell.row !== area.top) return undefined;
    if (isTyped(cell)) return { value: Number(((scan.number(cell) ?? 0) * factor).toPrecision(15)) };
    if (formula === undefined || hasTyped) return undefined;
    if (factor < 1 && /\*1000$/.test(formula)) return { formula: formula.replace(/\*1000$/, "") };
    return { formula: `=(${formula.slice(1)})${factor < 1 ? "/" : "*"}${THOUSAND}` };
  };
}

const labelOf = (scan: Scan, { area }: LineItem): string => scan.rowLabel(cornerOf(area));

const compared = (scan: Scan, line: LineItem, other: LineItem): string =>
  `This line's figures are about ${figure(line.size)}, and it is added to lines such as ${quote(labelOf(scan, other))} at about ${figure(other.size)}.`;

/** `lines` are the members of one total, largest first. */
function tooLarge(scan: Scan, lines: readonly LineItem[]): Fault | undefined {
  const [line, next] = lines;
  if (!line || !next || membersAt(scan, cornerOf(line.area))) return undefined;
  const saysSo =
    says("thousands", labelOf(scan, line)) && lines.some((other) => says("millions", labelOf(scan, other)));
  // The main line of a list comes first, and is given more room.
  const isFirst = lines.every(({ area }) => area.top >= line.area.top);
  if (!saysSo && isWorkedOut(scan, line, isFirst)) return undefined;
  const standsOut =
    line.size > 20 * next.size && (line.size > 150 * (lines.at(-1)?.size ?? 0) || (lines.length === 2 && !isFirst));
  if (saysSo ? line.size < 10 * next.size : !standsOut || !dwarfsSheet(scan, line, isFirst ? 10 : 1.5))
    return undefined;
  const message = `${compared(scan, line, next)} It looks like thousands among millions.`;
  return {
    severity: "warning",
    ifNew: "note",
    areas: [line.area],
    message,
    fix: rescale(scan, line.area, 1 / THOUSAND),
  };
}

/** Small items are common, so a line that would fit its list at a thousand times the size is only worth a look. */
function tooSmall(scan: Scan, lines: readonly LineItem[]): Fault | undefined {
  const [largest, next, line] = [lines[0], lines.at(-2), lines.at(-1)];
  if (!largest || !next || !line || largest === next || largest.size > 30 * next.size) return undefined;
  const scaled = THOUSAND * line.size;
  if (scaled < next.size / 5 || scaled > largest.size * 3 || next.size < 200 * line.size) return undefined;
  const message = `${compared(scan, line, next)} It may be in thousands where they are not.`;
  return { severity: "note", areas: [line.area], message, fix: rescale(scan, line.area, THOUSAND) };
}

function misfit(scan: Scan, { block, first }: Fill): Fault | undefined {
  if (heightOf(block) > 1 || widthOf(block) < 2) return undefined;
  const members = [...(membersAt(scan, first)?.values() ?? [])].map(({ cell }) => cell);
  if (!members.every(({ sheet, column }) => sheet === first.sheet && column === first.column)) return undefined;
  const lines = members.flatMap(({ row }) => lineAt(scan, block, row)).sort((a, b) => b.size - a.size);
  return tooLarge(scan, lines) ?? tooSmall(scan, lines);
}

/**
 * A row about a thousand times the size of those that it is added to.
 *
 *     Rent    12       13
 *     Staff   48,000   51,000    found. It is left if unrelated rows nearby are as large.
 *     Power   3        4
 */
export const wrongScale = defineRule({
  name: "wrong-scale",
  needs: "values",
  find(scan) {
    const faults = scan.fills.flatMap((fill) => misfit(scan, fill) ?? []);
    // A line may be a member of several totals.
    return new Map(faults.map((fault) => [JSON.stringify(fault.areas), fault])).values();
  },
});
