import { isEqual } from "es-toolkit";
import { lengthOf } from "../../../analysis/structure/lines.ts";
import { type Area, cornerOf, formatArea, formatPosition, formatRect, parseArea } from "../../../formula/address.ts";
import { isWaterfall } from "../../../workbook/charts.ts";
import { findChart } from "../../../workbook/edits/objects.ts";
import type { Chart, Series } from "../../../workbook/objects.ts";
import { findSheet } from "../../../workbook/snapshot.ts";
import type { ChangeSet } from "../../change-set.ts";
import { defineRule, type Fault, quote } from "../../rule.ts";
import { extentOf, isChosen, lineNamed, totalWithin, wholeOf } from "./lists.ts";

const areaIn = (formula: string | undefined): Area | undefined =>
  formula === undefined ? undefined : parseArea(formula.replace(/^=/, ""));

function problemOf(change: ChangeSet, chart: Chart, series: Series, isNew: boolean): string | undefined {
  const { scan, written, request } = change;
  const [values, categories] = [areaIn(series.values), areaIn(series.categories)];
  const extent = values && extentOf(scan, values);
  if (!values || !extent) return undefined;
  const { direction, sides, rest } = extent;
  const short = `plots ${formatArea(values)}, and its list is ${formatRect(wholeOf(extent))}`;
  if (!isNew) {
    // It had the whole list, until the work added to it.
    const isAdded = rest.every((cell) => written.has(cell) && typeof change.earlierCell(cell)?.value !== "number");
    return rest.length > 0 && isAdded ? short : undefined;
  }
  const lead = categories?.sheet === values.sheet ? direction.ends(categories)[0] - direction.ends(values)[0] : 0;
  if (categories && lengthOf(categories, direction) > 1 && lead !== 0 && Math.abs(lead) < 3)
    return `pairs ${formatRect(values)} with ${formatRect(categories)}, so each figure has another's name`;
  const meant = chart.series?.length === 1 ? lineNamed(scan, extent, chart.title ?? "") : undefined;
  if (meant && !request?.names(direction.label(scan, cornerOf(values))))
    return `plots ${formatRect(values)}, and its title names ${quote(direction.label(scan, meant))}`;
  const total = totalWithin(scan, extent);
  const isEnd = total && sides.some(([end]) => isEqual(end, total));
  // A whole is never a slice of itself, whatever the request says of totals.
  if (isEnd && (chart.type === "pie" || !request?.names(direction.cross.label(scan, total))))
    return `plots the total in ${formatPosition(total)} as one more item`;
  return rest.length > 0 && !isChosen(change, extent, `${chart.name} ${chart.title ?? ""}`.replace(/^\S+ \d\b/, ""))
    ? short
    : undefined;
}

/**
 * A chart that does not show its table as it is.
 *
 *     Jan to Dec in B2:B13, and their total in B14
 *     Plots B2:B10    found, unless its title or the request says "9" or "Sep"
 *     Plots B2:B14    found
 */
export const partialChart = defineRule({
  name: "partial-chart",
  needs: "change",
  find: (scan, { change }) =>
    scan.snapshot.sheets.flatMap((sheet) =>
      sheet.objects.flatMap((chart): Fault | [] => {
        // A waterfall plots its totals by design, from workings of its own.
        if (chart.kind !== "chart" || isWaterfall(chart)) return [];
        const home = findSheet(change.earlier.snapshot, sheet.name);
        const old = home && findChart(home, chart.name);
        const isNew = !old || (!change.hasMoves && old.series !== undefined && !isEqual(old.series, chart.series));
        const problem = chart.series?.map((series) => problemOf(change, chart, series, isNew)).find(Boolean);
        return problem ? { severity: "warning", areas: [], message: `The chart ${quote(chart.name)} ${problem}.` } : [];
      }),
    ),
});
