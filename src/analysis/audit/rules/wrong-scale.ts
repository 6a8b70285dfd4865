import { type Area, type CellAddress, cornerOf } from "../../../formula/address.ts";
import { heightOf, widthOf } from "../../../formula/rect.ts";
import { numbersIn } from "../evaluate.ts";
import { type Fault, figure, type Mend, quote, type Rule } from "../fault.ts";
import { isAmount, isPercentage } from "../items.ts";
import { cellsOf } from "../report.ts";
import type { Fill, Scan } from "../scan.ts";
import { linkAt, membersAt } from "../sums.ts";

const THOUSAND = 1000;
const MOST_COLUMNS = 24;
const NEARBY_ROWS = 60;
const IN_THOUSANDS = /\bthousands?\b|(?:^|[^\d,.])000s?\b|[$£€(]\s?k\b|\bk(?:usd|eur|gbp)\b/i;
const IN_MILLIONS = /\bmillions?\b|[$£€(]\s?m[mn]?\b|\b(?:usd|eur|gbp) ?m[mn]?\b|\bm(?:usd|eur|gbp)\b/i;

interface Line {
  readonly area: Area;
  /** The median size of its figures. */
  readonly size: number;
}

function lineAt(scan: Scan, block: Area, row: number): Line[] {
  const area = { ...block, top: row, bottom: row };
  const sizes = numbersIn(scan, { ...area, right: Math.min(area.right, area.left + MOST_COLUMNS) })
    .filter(Boolean)
    .map(Math.abs)
    .sort((a, b) => a - b);
  const size = sizes[sizes.length >> 1];
  const last = { ...cornerOf(area), column: area.right };
  return size && sizes.length > 1 && isAmount(scan, last) && !isPercentage(scan, last) ? [{ area, size }] : [];
}

/** A main line dwarfs its sundries too, but then other lines that owe it nothing are as large. */
function dwarfsSheet(scan: Scan, { area, size }: Line): boolean {
  const derived = scan.graph.downstream([area]).filter(({ sheet }) => sheet === area.sheet);
  const others = Array.from({ length: 2 * NEARBY_ROWS }, (_, by) => area.top - NEARBY_ROWS + by)
    .filter((row) => row !== area.top && !derived.some(({ top, bottom }) => top <= row && row <= bottom))
    .flatMap((row) => lineAt(scan, area, row));
  // What the line is worked out from, such as units and a price, is on any scale.
  const isWorkedOut = scan
    .formula({ ...cornerOf(area), column: area.right })
    ?.references.some(
      (reference) => reference.sheet === undefined && reference.rows[0].offset !== 0 && reference.rows[0].relative,
    );
  return !isWorkedOut && others.length >= 3 && others.every((other) => other.size * 10 < size);
}

/** Typed figures are rescaled, and the formulas that grow from them follow. */
function rescale(scan: Scan, area: Area, factor: number): Mend {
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

function* misfits(scan: Scan, { block, first }: Fill): Generator<Fault> {
  const members = [...(membersAt(scan, first)?.values() ?? [])].map(({ cell }) => cell);
  if (!members.every(({ sheet, column }) => sheet === first.sheet && column === first.column)) return;
  const lines = members.flatMap(({ row }) => lineAt(scan, block, row)).sort((a, b) => b.size - a.size);
  const labelOf = ({ area }: Line) => scan.rowLabel(cornerOf(area));
  const [largest, next] = lines;
  const [smallest, nextSmallest] = lines.toReversed();
  if (!largest || !next || !smallest || !nextSmallest) return;
  const compared = (line: Line, other: Line) =>
    `This line's figures are about ${figure(line.size)}, and it is added to lines such as ${quote(labelOf(other))} at about ${figure(other.size)}.`;
  const saysSo = IN_THOUSANDS.test(labelOf(largest)) && lines.some((line) => IN_MILLIONS.test(labelOf(line)));
  const isTotalItself = membersAt(scan, cornerOf(largest.area)) !== undefined;
  if (
    !isTotalItself &&
    (saysSo
      ? largest.size > 10 * next.size
      : largest.size > 60 * next.size && largest.size > 150 * smallest.size && dwarfsSheet(scan, largest))
  ) {
    const source = linkAt(scan, cornerOf(largest.area));
    const origin =
      source && scan.typedNumber(source.cell) !== undefined ? ` It comes from ${quote(source.cell.sheet)}.` : "";
    yield {
      severity: "warning",
      areas: [largest.area],
      message: `${compared(largest, next)} It looks like thousands among millions.${origin}`,
      mend: rescale(scan, largest.area, 1 / THOUSAND),
    };
  } else if (
    lines.length >= 3 &&
    largest.size < 30 * nextSmallest.size &&
    nextSmallest.size > 200 * smallest.size &&
    largest.size * 3 > THOUSAND * smallest.size &&
    nextSmallest.size < 5 * THOUSAND * smallest.size
  ) {
    // Small items are common, so this way round it is only worth a look.
    yield {
      severity: "note",
      areas: [smallest.area],
      message: `${compared(smallest, nextSmallest)} It may be in thousands where they are not.`,
      mend: rescale(scan, smallest.area, THOUSAND),
    };
  }
}

export const wrongScale: Rule = {
  name: "wrong-scale",
  *find(scan) {
    const seen = new Set<string>();
    for (const fill of scan.fills) {
      if (heightOf(fill.block) > 1 || widthOf(fill.block) < 2) continue;
      for (const fault of misfits(scan, fill)) {
        const key = JSON.stringify(fault.areas);
        if (!seen.has(key)) yield fault;
        seen.add(key);
      }
    }
  },
};
