import { partition } from "es-toolkit";
import { footTable } from "../../analysis/structure/footing.ts";
import { describeOrigin, exactly, labelText } from "../../analysis/ties/wording.ts";
import { counted, someOf } from "../../base/wording.ts";
import { coalesceCells, formatPosition } from "../../formula/address.ts";
import { cellAt } from "../../workbook/cells.ts";
import { defineRule } from "../rule.ts";
import { newSources } from "./new-sources.ts";

const MOST_TOLD = 4;

/** An imported total that its items do not come to: the document is wrong, or was read into the wrong rows or columns. */
export const unfootedImport = defineRule({
  name: "unfooted-import",
  needs: "change",
  *find(_, { change, log }) {
    for (const { origin, block } of newSources(change)) {
      if (origin.how !== "imported" || !block) continue;
      const where = describeOrigin(origin);
      const [footed, unexplained] = partition(footTable(block.sheet, block.area), ({ columns }) => columns.length > 0);
      // A total that has become a formula is held to the printed one by its tie.
      const off = footed.flatMap(({ row, label, items, columns }) =>
        columns.flatMap((total) =>
          total.foots || cellAt(block.sheet, row, total.column)?.formula
            ? []
            : { ...total, sheet: block.sheet.name, row, label, items },
        ),
      );
      if (footed.length > 0)
        log.checked.push(`The footing of ${counted(footed.length, "total")} imported from ${where}.`);
      if (unexplained.length > 0) {
        const names = unexplained.map(({ row, label }) => `${labelText(label)} in row ${row + 1}`);
        log.notChecked.push(`Of the totals imported from ${where}, no lines above add up to ${someOf(names)}.`);
      }
      if (off.length === 0) continue;
      const told = off.map(({ label, stated, sum, items, ...cell }) => {
        const rows = `rows ${(items[0]?.row ?? 0) + 1} to ${(items.at(-1)?.row ?? 0) + 1}`;
        return `${formatPosition(cell)} (${labelText(label)}) is ${exactly(stated)} and ${rows} come to ${exactly(Number(sum.toPrecision(13)))}`;
      });
      yield {
        severity: "warning",
        areas: coalesceCells(off),
        message: `What was imported from ${where} does not foot: ${someOf(told, MOST_TOLD, "; ")}. The document may be wrong, or have been misread.`,
        sharesCells: true,
      };
    }
  },
});
