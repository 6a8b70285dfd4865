import type { Scan } from "../../analysis/structure/scan.ts";
import { isTotal, linkAt } from "../../analysis/structure/sums.ts";
import { areaAt, areaOver, isCall, isOneCell, operandsIn } from "../../analysis/structure/term.ts";
import { type Area, areasOverlap } from "../../formula/address.ts";
import { WHOLE_SHEET } from "../../formula/rect.ts";
import { isFilled } from "../../workbook/cells.ts";
import { defineRule, place } from "../rule.ts";
import { factorsOf } from "./lost-anchor.ts";

function isBlank(scan: Scan, area: Area): boolean {
  for (const { cell } of scan.cellsIn(area)) if (isFilled(cell)) return false;
  return !scan.snapshot.unread.some((unread) => !unread.what && areasOverlap(unread.area, area));
}

/** No label or heading awaits a figure there: the whole row or column is empty, on a sheet that is in use. */
function pointsNowhere(scan: Scan, { sheet, top, left }: Area): boolean {
  const whole = { sheet, ...WHOLE_SHEET };
  const lines = [
    { ...whole, top, bottom: top },
    { ...whole, left, right: left },
  ];
  return lines.some((line) => isBlank(scan, line)) && !isBlank(scan, whole);
}

/**
 * Arithmetic on a cell that is empty. A link or a factor in a row or column that is wholly empty is a warning.
 *
 *     Units     540
 *     Price
 *     Revenue   =B1*B2    found. =IF(B2="",0,B1*B2) is left.
 */
export const blankReference = defineRule({
  name: "blank-reference",
  needs: "values",
  *find(scan, { isAudit }) {
    for (const fill of scan.fills) {
      const { block, first, formula } = fill;
      // A formula that tests its cells expects some to be empty.
      if (formula.calls.some((call) => isCall(call, "IF", "IFS", "ISBLANK", "N"))) continue;
      const blank = [formula.term, ...operandsIn(formula.parts)]
        .filter((term) => term.kind === "reference")
        .filter(isOneCell)
        .map((reference) => areaOver(reference, block))
        .find((area) => isBlank(scan, area));
      if (!blank) continue;
      const message = `This calculates with ${place(blank, first)}, which is empty and counts as 0.`;
      const isAstray = factorsOf(fill)
        .concat(linkAt(scan, first) && !isTotal(formula.term) ? formula.references : [])
        .some((reference) => pointsNowhere(scan, areaAt(reference, first)));
      yield { severity: isAudit && isAstray ? "warning" : "note", areas: [block], message };
    }
  },
});
