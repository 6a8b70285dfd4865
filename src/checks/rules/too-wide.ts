import { columnWidth, displayedWidth, fittingWidth, widthTest } from "../../analysis/text-width.ts";
import { groupBy } from "../../base/lists.ts";
import { type CellAddress, coalesceCells, columnName } from "../../formula/address.ts";
import { covers, rectAt } from "../../formula/rect.ts";
import { type Cell, findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { ChangeSet } from "../change-set.ts";
import { defineRule, type Fault } from "../rule.ts";

/** Widths are estimated from font metrics, so a near miss in a cell that was not written is only a note. */
const CLEARLY_WIDER = 1.15;

/** Undefined where the host has not read the widths. */
function hashesIn(snapshot: Snapshot): (cell: CellAddress | undefined) => boolean | undefined {
  const isTooWide = widthTest(snapshot);
  return (cell) => {
    const sheet = cell && findSheet(snapshot, cell.sheet);
    if (!cell || !sheet) return false;
    if (sheet.formatsRead && !sheet.formatsRead.some((rect) => covers(rect, rectAt(cell)))) return undefined;
    return isTooWide(sheet, cell.row, cell.column);
  };
}

function wideNumbers(change: ChangeSet): Fault[] {
  const { snapshot } = change.copy;
  const [showsHashes, showedHashes] = [hashesIn(snapshot), hashesIn(change.earlier.snapshot)];
  const isWide = (address: CellAddress, { value, style }: Cell) =>
    typeof value === "number" && style?.numberFormat && showsHashes(address);
  return snapshot.sheets.flatMap((sheet) => {
    const areas = change.affected.areas.filter((area) => area.sheet === sheet.name);
    const stateOf = (address: CellAddress) => {
      if (change.written.has(address)) return "written";
      const was = showedHashes(change.origin(address));
      if (was) return "inherited";
      const cell = change.scan.cell(address);
      const isClear =
        was === false && cell && displayedWidth(snapshot, cell) > CLEARLY_WIDER * columnWidth(sheet, address.column);
      return isClear && change.sections.has(address) ? "clear" : "likely";
    };
    const wide = areas.flatMap((area) => change.scan.addressesIn(area, isWide));
    return [...groupBy(wide, stateOf)].map(([state, cells]) => {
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
