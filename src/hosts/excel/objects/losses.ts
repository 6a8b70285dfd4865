import { formatArea, formatCell, quoteSheet } from "../../../formula/address.ts";
import { apply } from "../../../workbook/apply.ts";
import { type Edit, sheetOf } from "../../../workbook/edit.ts";
import { invert } from "../../../workbook/invert.ts";
import type { SetChart } from "../../../workbook/object-edits.ts";
import { findChart, findComment } from "../../../workbook/set-objects.ts";
import { findSheet, type Sheet, type Snapshot } from "../../../workbook/snapshot.ts";
import { findTable } from "../../../workbook/tables.ts";
import { inTurn } from "../refusal.ts";
import { canPlot } from "./write-charts.ts";

/** Why this step of an undo would not bring back what was there. */
function shortfallOf(sheet: Sheet, step: Edit): string | false | undefined {
  switch (step.kind) {
    case "set_conditional_format": {
      const place = step.format?.rects.map((rect) => formatArea({ sheet: sheet.name, ...rect })).join(", ");
      return step.format?.partial && `The conditional format of ${place} has settings that undo cannot make again.`;
    }
    case "set_comment":
      return (
        step.comment?.partial &&
        !findComment(sheet, step.cell) &&
        `Undo would put back the comment on ${formatCell(step.cell)} in your name, and without any replies.`
      );
    case "set_table":
      return (
        step.table?.partial &&
        !findTable(sheet, step.name) &&
        `Undo cannot make the table ${step.name} again with its totals row, or without a header row.`
      );
    case "set_chart":
      return (
        step.chart?.partial &&
        !findChart(sheet, step.name) &&
        `Undo would bring back the chart ${step.name} without its styling, or not at all.`
      );
    case "set_pivot":
      return (
        step.pivot?.partial && `Undo would bring back the pivot table ${step.name} without its settings, or not at all.`
      );
    default:
      return undefined;
  }
}

/** Tries the undo on a copy, and lists the objects that it would have to make from less than they were. */
export function objectsLostBy(before: Snapshot, edit: Edit): string[] {
  return [...inTurn(apply(before, edit), invert(before, edit))].flatMap(([snapshot, step]) => {
    const sheet = findSheet(snapshot, sheetOf(step) ?? "");
    return (sheet && shortfallOf(sheet, step)) || [];
  });
}

export function lostByChangingChart(sheet: Sheet, { name, chart }: SetChart): string[] {
  const old = findChart(sheet, name);
  if (!old || !chart) return [];
  const place = `the chart ${name} on ${quoteSheet(sheet.name)}`;
  const losesSeries = chart.series && !(old.series && canPlot(old.series) && chart.series.length >= old.series.length);
  return [
    ...(chart.type && !old.type ? [`Undo could not give ${place} its type again.`] : []),
    ...(losesSeries ? [`Undo could not put back the series of ${place} as they are.`] : []),
  ];
}
