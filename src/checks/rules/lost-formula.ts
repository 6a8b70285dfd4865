import { periodShape } from "../../analysis/lexicon/lexicon.ts";
import {
  ACROSS,
  DIRECTIONS,
  type Direction,
  DOWN,
  isActual,
  isHeading,
  lengthOf,
} from "../../analysis/structure/lines.ts";
import { scanOf } from "../../analysis/structure/scan.ts";
import { type Area, coalesceCells, cornerOf } from "../../formula/address.ts";
import type { ChangeSet } from "../change-set.ts";
import { isCalculated } from "../evidence/series.ts";
import { defineRule } from "../rule.ts";

/** Actuals take the place of a forecast a period at a time: typed figures come before them, and the formulas go on after. */
function extendsHistory({ scan }: ChangeSet, area: Area): boolean {
  const first = cornerOf(area);
  const isSeamMoved = (direction: Direction) =>
    scan.typedNumber(direction.step(first, -1)) !== undefined &&
    !isHeading(scan, direction.step(first, -1)) &&
    isCalculated(scan, direction.step(first, lengthOf(area, direction)));
  const isTimeline =
    periodShape(scan.rowLabel(first)).includes("#") && !periodShape(scan.columnLabel(first)).includes("#");
  return isActual(scan, first) || (scan.columnLabel(first) !== "" && isSeamMoved(isTimeline ? DOWN : ACROSS));
}

/**
 * Formulas that the change typed over.
 *
 *               Jan   Feb      Mar
 *     Sales     90    95       =C2*1.1    Feb was a formula too: a note, as actuals go on from Jan
 *     Profit    =B2-B3   41    =D2-D3     found
 */
export const lostFormula = defineRule({
  name: "lost-formula",
  needs: "change",
  *find(scan, { change }) {
    const earlier = scanOf(change.earlier.snapshot);
    const lost = change.writtenCells().filter((cell) => {
      const origin = change.origin(cell);
      if (!origin || scan.typedNumber(cell) === undefined || change.sensitivities.has(cell)) return false;
      // Under another label it is another line, as when a list grows and its total is written further down.
      if (earlier.formula(origin)?.references[0] === undefined) return false;
      return DIRECTIONS.every((way) => way.label(scan, cell) === way.label(earlier, origin));
    });
    for (const area of coalesceCells(lost)) {
      const first = cornerOf(area);
      const message = `The formula in ${change.name(first)}, ${change.earlierCell(first)?.formula}, was typed over, so these cells will not move with the model.`;
      yield { severity: extendsHistory(change, area) ? "note" : "warning", areas: [area], message };
    }
  },
});
