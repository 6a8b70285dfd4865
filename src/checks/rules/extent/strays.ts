import { ACROSS, DOWN } from "../../../analysis/structure/lines.ts";
import { regionsOf } from "../../../analysis/structure/regions.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { addendsOf, areaAt, type Call, isCall } from "../../../analysis/structure/term.ts";
import { type CellAddress, cornerOf, formatPosition } from "../../../formula/address.ts";
import { contains, heightOf, widthOf } from "../../../formula/rect.ts";
import { isFilled } from "../../../workbook/cells.ts";

function miscounted(
  scan: Scan,
  { first, formula }: Fill,
  { name, operands: [range, other] }: Call,
): string | undefined {
  if (range?.kind !== "reference" || other) return undefined;
  const area = areaAt(range, first);
  const cells = scan.addressesIn(area).filter((cell) => isFilled(scan.cell(cell)));
  const [head] = cells;
  const sheet = scan.sheet(area.sheet);
  if (!head || !sheet || cells.length < 3 || widthOf(area) > 1 || formula.term.kind === "sum") return undefined;
  if (name === "COUNT")
    return formula.calls.length === 1 && cells.every((cell) => typeof scan.cell(cell)?.value === "string")
      ? "COUNT counts numbers, and this list is of text."
      : undefined;
  const isHeader = regionsOf(sheet).some(
    ({ rect, headerRow }) => headerRow === head.row && contains(rect, head.row, head.column),
  );
  const hasFigures = [-1, 0, 1, 2, 3].some((by) => scan.number(DOWN.step(ACROSS.step(head, by), 1)) !== undefined);
  return isHeader && hasFigures && formula.parts.every(({ kind }) => kind !== "sum")
    ? `COUNTA counts the heading in ${formatPosition(head)} as an entry.`
    : undefined;
}

/** The periods still to come have formulas, which make noughts of their empty inputs. */
function withFuture(scan: Scan, { first }: Fill, { name, operands: [range, other] }: Call): string | undefined {
  if (range?.kind !== "reference" || other) return undefined;
  const cells = scan.addressesIn(areaAt(range, first));
  const [head, last] = [cells[0], cells.at(-1)];
  const isAwaited = (cell: CellAddress) => {
    const inputs = scan
      .formula(cell)
      ?.references.filter(({ rows, columns }) => rows[0].relative && columns[0].relative);
    const isEmpty = inputs?.every((input) =>
      scan.addressesIn(areaAt(input, cell)).every((at) => !isFilled(scan.cell(at))),
    );
    return scan.number(cell) === 0 && inputs?.length && isEmpty;
  };
  return head && last && scan.number(head) && isAwaited(last)
    ? `${name} takes in ${formatPosition(last)} as a nought, though its inputs are still empty.`
    : undefined;
}

/** A total of two columns, one of which is a factor of the other. */
function withFactors(scan: Scan, { first, formula }: Fill): string | undefined {
  const [only, more] = addendsOf(formula.term);
  const area = only?.summed && !more && only.term.kind === "reference" ? areaAt(only.term, first) : undefined;
  if (!area || heightOf(area) < 2 || widthOf(area) < 2) return undefined;
  const last = { ...cornerOf(area), column: area.right };
  const factors = isCall(scan.formula(last)?.term, "*") ? scan.areasReadBy(last) : [];
  const isOfRecord = factors.length > 1 && factors.every(({ top, sheet }) => top === last.row && sheet === last.sheet);
  return isOfRecord && factors.some(({ left }) => left === last.column - 1)
    ? "This adds up amounts together with the quantities or prices that they come from."
    : undefined;
}

/** What a count, an average or a total takes in that is no entry of its list. */
export function strayIn(scan: Scan, fill: Fill): string | undefined {
  const problemOf = (call: Call) => {
    if (/^COUNTA?$/.test(call.name)) return miscounted(scan, fill, call);
    return /^(?:AVERAGE|MIN|MEDIAN)$/.test(call.name) ? withFuture(scan, fill, call) : undefined;
  };
  return fill.formula.calls.map(problemOf).find(Boolean) ?? withFactors(scan, fill);
}
