import { formatCell, quoteSheet } from "../../formula/address.ts";
import { contains, WHOLE_SHEET } from "../../formula/rect.ts";
import { cellsIn, isFilled } from "../../workbook/cells.ts";
import { findPivot, type SetChart, type SetPivot } from "../../workbook/edits/objects.ts";
import type { RemoveSheet } from "../../workbook/edits/sheets.ts";
import type { SetTable } from "../../workbook/edits/tables.ts";
import type { SetName } from "../../workbook/edits/workbook.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { findTable } from "../../workbook/tables.ts";
import { isStandIn } from "./objects/names.ts";
import { canPlot } from "./objects/write-charts.ts";

export function refusedTable({ name, table }: SetTable, sheet: Sheet): string | undefined {
  if (!table || table.partial) return undefined;
  const { hasHeader, hasTotals } = findTable(sheet, name) ?? { hasHeader: true, hasTotals: false };
  if (table.hasHeader === hasHeader && table.hasTotals === hasTotals) return undefined;
  return `Crossfoot cannot add or remove the header or totals row of the table ${name} in Excel, which would move the cells around it. Use Excel's Table Design tab.`;
}

export function refusedChart({ name, chart }: SetChart): string | undefined {
  if (!chart?.series || chart.partial || canPlot(chart.series)) return undefined;
  return `Each series of the chart ${name} needs the address of one range in Excel, as in =Model!$C$5:$H$5.`;
}

/** How large it will be is known only once Excel has written it over whatever was there. */
export function refusedPivot({ name, pivot }: SetPivot, sheet: Sheet): string | undefined {
  if (!pivot?.rect || pivot.partial) return undefined;
  const own = findPivot(sheet, name)?.rect;
  for (const { row, column, cell } of cellsIn(sheet, { ...WHOLE_SHEET, top: pivot.rect.top, left: pivot.rect.left })) {
    if (!isFilled(cell) || (own && contains(own, row, column))) continue;
    const place = formatCell({ sheet: sheet.name, row, column });
    return `The pivot table ${name} could overwrite ${place}. Put it where nothing lies below it or to its right, such as on a new sheet.`;
  }
  return undefined;
}

export const refusedRemoval = (_: RemoveSheet, { name, visibility }: Sheet): string | undefined =>
  visibility === "veryHidden"
    ? `Excel does not delete the very hidden sheet ${quoteSheet(name)}. Unhide it first.`
    : undefined;

export const refusedName = (edit: SetName, _: Sheet, before: Snapshot): string | undefined =>
  isStandIn(before, edit)
    ? `Excel gives the formula of the name ${edit.name} in its own language, so undo could not restore it. Change it in Excel's Name Manager.`
    : undefined;
