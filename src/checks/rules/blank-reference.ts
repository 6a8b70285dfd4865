import type { Scan } from "../../analysis/structure/scan.ts";
import { areaOver, isCall, isOneCell, operandsIn } from "../../analysis/structure/term.ts";
import { type Area, areasOverlap } from "../../formula/address.ts";
import { isFilled } from "../../workbook/cells.ts";
import { defineRule, place } from "../rule.ts";

function isBlank(scan: Scan, area: Area): boolean {
  for (const { cell } of scan.cellsIn(area)) if (isFilled(cell)) return false;
  return !scan.snapshot.unread.some((unread) => areasOverlap(unread.area, area));
}

/**
 * Arithmetic on a cell that is empty.
 *
 *     Units     540
 *     Price
 *     Revenue   =B1*B2    found. =IF(B2="",0,B1*B2) is left.
 */
export const blankReference = defineRule({
  name: "blank-reference",
  needs: "values",
  *find(scan) {
    for (const { block, first, formula } of scan.fills) {
      // A formula that tests its cells expects some to be empty.
      if (formula.calls.some((call) => isCall(call, "IF", "IFS", "ISBLANK", "N"))) continue;
      const blank = [formula.term, ...operandsIn(formula.parts)]
        .filter((term) => term.kind === "reference")
        .filter(isOneCell)
        .map((reference) => areaOver(reference, block))
        .find((area) => isBlank(scan, area));
      if (!blank) continue;
      const message = `This calculates with ${place(blank, first)}, which is empty and counts as 0.`;
      yield { severity: "note", areas: [block], message };
    }
  },
});
