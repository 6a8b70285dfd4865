import { formatCell, quoteSheet } from "../../formula/address.ts";
import { contains, WHOLE_SHEET } from "../../formula/rect.ts";
import { apply } from "../../workbook/apply.ts";
import { cellsIn, isFilled } from "../../workbook/cells.ts";
import { type Edit, sheetOf } from "../../workbook/edit.ts";
import type { SetChart, SetPivot, SetTable } from "../../workbook/object-edits.ts";
import { findPivot } from "../../workbook/set-objects.ts";
import { findSheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { findTable } from "../../workbook/tables.ts";
import { canPlot } from "./objects/write-charts.ts";

function refusedTable(sheet: Sheet, { name, table }: SetTable): string | undefined {
  if (!table || table.partial) return undefined;
  const { hasHeader, hasTotals } = findTable(sheet, name) ?? { hasHeader: true, hasTotals: false };
  if (table.hasHeader === hasHeader && table.hasTotals === hasTotals) return undefined;
  return `Crossfoot cannot add or remove the header or totals row of the table ${name} in Excel, which would move the cells around it. Use Excel's Table Design tab.`;
}

function refusedChart({ name, chart }: SetChart): string | undefined {
  if (!chart?.series || chart.partial || canPlot(chart.series)) return undefined;
  return `Each series of the chart ${name} needs the address of one range in Excel, as in =Model!$C$5:$H$5.`;
}

/** How large it will be is known only once Excel has written it over whatever was there. */
function refusedPivot(sheet: Sheet, { name, pivot }: SetPivot): string | undefined {
  if (!pivot?.rect || pivot.partial) return undefined;
  const own = findPivot(sheet, name)?.rect;
  for (const { row, column, cell } of cellsIn(sheet, { ...WHOLE_SHEET, top: pivot.rect.top, left: pivot.rect.left })) {
    if (!isFilled(cell) || (own && contains(own, row, column))) continue;
    const place = formatCell({ sheet: sheet.name, row, column });
    return `The pivot table ${name} could overwrite ${place}. Put it where nothing lies below it or to its right, such as on a new sheet.`;
  }
  return undefined;
}

function refused(sheet: Sheet, edit: Edit): string | undefined {
  switch (edit.kind) {
    case "set_table":
      return refusedTable(sheet, edit);
    case "set_chart":
      return refusedChart(edit);
    case "set_pivot":
      return refusedPivot(sheet, edit);
    case "remove_sheet":
      return sheet.visibility === "veryHidden"
        ? `Excel does not delete the very hidden sheet ${quoteSheet(sheet.name)}. Unhide it first.`
        : undefined;
    default:
      return undefined;
  }
}

/** Each edit with the snapshot that those before it leave. */
export function* inTurn(before: Snapshot, edits: readonly Edit[]): Generator<[Snapshot, Edit]> {
  let snapshot = before;
  for (const [index, edit] of edits.entries()) {
    yield [snapshot, edit];
    if (index < edits.length - 1) snapshot = apply(snapshot, edit);
  }
}

/** What is partial comes from an inverse. It is put back as far as it can be, as `irreversible` said beforehand. */
export function refusal(before: Snapshot, edits: readonly Edit[]): string | undefined {
  for (const [snapshot, edit] of inTurn(before, edits)) {
    const sheet = findSheet(snapshot, sheetOf(edit) ?? "");
    const reason = sheet && refused(sheet, edit);
    if (reason) return reason;
  }
  return undefined;
}
