import { sumBy } from "es-toolkit";
import { areasAt } from "../../analysis/structure/evaluate.ts";
import {
  beside,
  between,
  cellsAlong,
  DIRECTIONS,
  type Direction,
  isInLine,
  lengthOf,
  moveTo,
} from "../../analysis/structure/lines.ts";
import { cellsOf, type Scan } from "../../analysis/structure/scan.ts";
import { isTotal } from "../../analysis/structure/sums.ts";
import { areaOf, type CellAddress, formatRect } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { closeValue } from "../../workbook/snapshot.ts";
import { defineRule, type Fault, figure } from "../rule.ts";

/** The one range of its own line that the cell sums. */
function summedRange(scan: Scan, cell: CellAddress, direction: Direction) {
  const formula = scan.formula(cell);
  const [range, other] = formula && isTotal(formula.term) ? areasAt(formula.references, cell) : [];
  return range && !other && sizeOf(range) > 1 && isInLine(range, cell, direction) ? range : undefined;
}

/**
 * A grand total adds one edge of its table, and the totals along the other edge must come to the same.
 *
 *     North   10            20            =SUM(B1:C1)
 *     South   30            40            75
 *     Total   =SUM(B1:B2)   =SUM(C1:C2)   =SUM(D1:D2)    found, unless another rule has explained D2
 */
function mismatch(
  scan: Scan,
  corner: CellAddress,
  direction: Direction,
  isReported: (cell: CellAddress) => boolean,
): Fault | undefined {
  const edge = summedRange(scan, corner, direction);
  if (!edge || sizeOf(edge) > 5000) return undefined;
  const totals = cellsOf([edge]).filter((cell) => scan.number(cell) !== undefined);
  const across = totals.flatMap((cell) => summedRange(scan, cell, direction.cross) ?? []);
  const [sample] = across;
  if (!sample || across.length * 2 <= totals.length) return undefined;
  const [start, end] = direction.cross.ends(sample);
  const others = cellsAlong(corner, direction.cross, start, end);
  const filled = others.filter((cell) => scan.number(cell) !== undefined);
  const isEdge = filled.filter((cell) => summedRange(scan, cell, direction)).length * 2 > others.length;
  if (!isEdge || [...totals, ...others].some(isReported)) return undefined;
  const [own, other] = [scan.number(corner) ?? 0, sumBy(filled, (cell) => scan.number(cell) ?? 0)];
  if (closeValue(own, other, 1e-6)) return undefined;
  const otherEdge = between(moveTo(corner, direction.cross, start), moveTo(corner, direction.cross, end));
  const message = `The table does not crossfoot: ${formatRect(edge)} comes to ${figure(own)} and ${formatRect(otherEdge)} to ${figure(other)}.`;
  return { severity: "warning", areas: [areaOf(corner)], message };
}

export const crossfoot = defineRule({
  name: "crossfoot",
  needs: "values",
  *find(scan, { isReported }) {
    for (const { block, first, formula } of scan.fills) {
      if (!isTotal(formula.term)) continue;
      for (const direction of DIRECTIONS.filter((way) => lengthOf(block, way) === 1)) {
        const last = moveTo(first, direction.cross, direction.cross.ends(block)[1]);
        const fault = beside(scan, last, direction.cross, -1) && mismatch(scan, last, direction, isReported);
        if (fault) yield fault;
      }
    }
  },
});
