import { columnWidth, displayedWidth, fittingWidth, isTooWide } from "../../analysis/text-width.ts";
import { groupBy } from "../../base/lists.ts";
import { type CellAddress, coalesceCells, columnName } from "../../formula/address.ts";
import { covers, rectAt } from "../../formula/rect.ts";
import { cellsIn } from "../../workbook/cells.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { ChangeSet } from "../change-set.ts";
import { defineRule, type Fault } from "../rule.ts";

/** Widths are estimated from font metrics, so a near miss in a cell that was not written is only a note. */
const CLEARLY_WIDER = 1.15;

/** Undefined where the host has not read the widths. */
function showsHashes(snapshot: Snapshot, cell: CellAddress | undefined): boolean | undefined {
  const sheet = cell && findSheet(snapshot, cell.sheet);
  if (!cell || !sheet) return false;
  if (sheet.formatsRead && !sheet.formatsRead.some((rect) => covers(rect, rectAt(cell)))) return undefined;
  return isTooWide(snapshot, sheet, cell.row, cell.column);
}

function wideNumbers(change: ChangeSet): Fault[] {
  const { snapshot } = change.copy;
  return snapshot.sheets.flatMap((sheet) => {
    const areas = change.affected.areas.filter((area) => area.sheet === sheet.name);
    const wide = areas
      .flatMap((area) => [...cellsIn(sheet, area)])
      .filter(
        ({ row, column, cell }) =>
          typeof cell.value === "number" &&
          cell.style?.numberFormat &&
          showsHashes(snapshot, { sheet: sheet.name, row, column }),
      )
      .map(({ row, column, cell }) => {
        const address = { sheet: sheet.name, row, column };
        const was = showsHashes(change.earlier.snapshot, change.origin(address));
        const isClear = was === false && displayedWidth(snapshot, cell) > CLEARLY_WIDER * columnWidth(sheet, column);
        if (change.written.has(address)) return { ...address, state: "written" };
        return { ...address, state: was ? "inherited" : isClear && change.sections.has(address) ? "clear" : "likely" };
      });
    return [...groupBy(wide, ({ state }) => state)].map(([state, cells]) => {
      const [{ column }] = cells;
      const need = `Column ${columnName(column)} needs about ${fittingWidth(snapshot, sheet, column)} points.`;
      const message = `These numbers are too wide for their columns, and show as ####. ${need}`;
      return {
        severity: state === "written" ? "error" : state === "clear" ? "warning" : "note",
        areas: coalesceCells(cells),
        message,
        inherited: state === "inherited",
      };
    });
  });
}

export const tooWide = defineRule({
  name: "too-wide",
  needs: "change",
  find(_, { change, log }) {
    log.checked.push("Numbers too wide for their columns.");
    return wideNumbers(change);
  },
});
