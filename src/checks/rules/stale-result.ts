import { sourcesAmong } from "../../analysis/structure/scan.ts";
import { groupBy } from "../../base/lists.ts";
import { coalesceCells, formatCell } from "../../formula/address.ts";
import { displayText } from "../../workbook/display.ts";
import type { Value } from "../../workbook/snapshot.ts";
import { defineRule, quote } from "../rule.ts";

/**
 * Saved results that are not what their formulas give, reported where the difference starts.
 *
 *     Units     40
 *     Price     5
 *     Revenue   =B1*B2    saved as 150: found
 *     Tax       =B3*0.2   saved as 30: only follows from B3
 *
 * Where we get an error or other text, our calculation is as likely to be wrong as the file, so that is a note.
 */
export const staleResult = defineRule({
  name: "stale-result",
  needs: "calculation",
  *find(scan, { stale }) {
    const sources = sourcesAmong(scan.graph, [...stale.values()]);
    const isTelling = ({ value }: { value: Value }) => typeof value === "number" || typeof value === "boolean";
    // A file that was saved without calculating has thousands, and they are all one fault.
    for (const [isWarning, cells] of groupBy(sources, isTelling)) {
      const [first] = cells;
      const [saved, value] = [scan.cell(first)?.value ?? null, first.value].map((each) =>
        typeof each === "number" ? String(Number(each.toPrecision(9))) : quote(displayText(each)),
      );
      yield {
        severity: isWarning ? "warning" : "note",
        areas: coalesceCells(cells),
        message: `${formatCell(first)} was saved as ${saved}, and Crossfoot calculates ${value}. Recalculate in Excel (Ctrl+Alt+F9) before relying on these results or on what reads them.`,
      };
    }
  },
});
