import { isUndefined, omitBy } from "es-toolkit";
import { isValidFormat } from "numfmt";
import { z } from "zod";
import { type Proposal, proposeTool } from "../agent/tool.ts";
import { describeSetup } from "../analysis/print/describe.ts";
import { knowsSizes, paginate } from "../analysis/print/pages.ts";
import { describePages, splitCharts } from "../analysis/print/splits.ts";
import { type Area, quoteSheet } from "../formula/address.ts";
import { covers, LAST_COLUMN, LAST_ROW, overlaps, type Rect, rectOf, sizeOf, WHOLE_SHEET } from "../formula/rect.ts";
import { apply } from "../workbook/apply.ts";
import { usedRect } from "../workbook/cells.ts";
import { isRound, isWaterfall, PLAIN_CHART, WATERFALL, waterfallAmounts } from "../workbook/charts.ts";
import { findChart, type SetChart } from "../workbook/edits/objects.ts";
import { refuse } from "../workbook/errors.ts";
import { CHART_TYPES, type Chart } from "../workbook/objects.ts";
import { filledArea, requireSheet, resolveArea } from "../workbook/resolve.ts";
import { patched } from "../workbook/same-data.ts";
import type { Sheet, Snapshot } from "../workbook/snapshot.ts";
import { needed, objectNamed } from "./arguments.ts";
import { MOST_BARS } from "./lowering/bridge.ts";
import { groupingOf, seriesIn } from "./lowering/chart-series.ts";
import { waterfallEdits, workingsOf } from "./lowering/waterfall.ts";
import { readFully } from "./read-fully.ts";

const SIZE = { rows: 16, columns: 8 };
/** Excel takes no longer title or name. */
const LONGEST_TITLE = 255;

const text = z.string().optional();
const numbers = z.array(z.number()).optional();

const input = z.object({
  name: z.string(),
  type: z.enum([...CHART_TYPES, "waterfall"]).optional(),
  series: z.array(z.string()).optional().describe("Ranges of numbers, without labels"),
  categories: text,
  line_series: numbers.describe("Series' numbers, from 1"),
  secondary_series: numbers.describe("On the y2 axis"),
  totals: numbers.describe("Waterfall bars that are not steps"),
  data_labels: z.boolean().optional(),
  title: text,
  x_title: text,
  y_title: text,
  y2_title: text,
  x_format: text,
  y_format: text.describe("Number format"),
  y2_format: text,
  at: text.describe("Cells to cover"),
  remove: z.boolean().optional(),
});
type Input = z.infer<typeof input>;

/** What a call makes of the chart's data, and what must come first. */
type Plotting = Partial<Proposal> & { readonly chart: Partial<Chart> };

/** At the edge of the grid, as near as it fits. */
function sized(row: number, column: number): Rect {
  const [top, left] = [Math.min(row, LAST_ROW + 1 - SIZE.rows), Math.min(column, LAST_COLUMN + 1 - SIZE.columns)];
  return { top, left, bottom: top + SIZE.rows - 1, right: left + SIZE.columns - 1 };
}

/** To the right of the cells, under any chart that is there. */
function freePlace(sheet: Sheet): Rect {
  let place = sized(1, (usedRect(sheet)?.right ?? -1) + 2);
  while (place.bottom < LAST_ROW && sheet.objects.some(({ rect }) => rect && overlaps(rect, place)))
    place = sized(place.bottom + 2, place.left);
  return place;
}

function plotting(snapshot: Snapshot, given: Input, old?: Chart, areas?: Area[], categories?: Area): Plotting {
  const { type, line_series: lines, secondary_series: secondary, data_labels: labelled } = given;
  if (type === "waterfall" || (old && isWaterfall(old))) return waterfall(snapshot, given, old, areas, categories);
  if (given.totals?.length) refuse("Only a waterfall has totals. Give that type, or leave them out.");
  const keptCategories = old?.series?.[0]?.categories;
  const series = areas
    ?.flatMap((area) => seriesIn(snapshot, area, categories))
    .map((one) => patched(one, { categories: one.categories ?? keptCategories }));
  return { chart: { series, ...groupingOf({ type, series, lines, secondary, labelled }, old) } };
}

function waterfall(snapshot: Snapshot, given: Input, old?: Chart, areas?: Area[], names?: Area): Plotting {
  const { name, type = "waterfall", totals, data_labels: labelled = old ? undefined : true } = given;
  if (type !== "waterfall" || (old && !isWaterfall(old)))
    refuse(
      `"${old?.name}" cannot be changed ${type === "waterfall" ? "into" : "from"} a waterfall. Remove it and make it again.`,
    );
  if (given.line_series?.length || given.secondary_series?.length || (areas && areas.length > 1))
    refuse("A waterfall has one series, and no lines or second axis. Give its figures as one row or column.");
  const carrier = [WATERFALL.length];
  const labelledSeries = labelled === undefined ? undefined : labelled ? carrier : [];
  const [amounts] = areas ?? [];
  if (!amounts && totals) refuse("Give series and categories too, when you change the totals.");
  if (!amounts) {
    // Its labels show cells, so those take the format.
    const area = old && waterfallAmounts(old);
    const edits =
      area && given.y_format ? [{ kind: "format", area, change: { numberFormat: given.y_format } } as const] : [];
    return { edits, chart: { labelledSeries } };
  }
  if (old && !names) refuse("Give categories too, when you change a waterfall's figures.");
  const format = given.y_format ?? old?.valueFormat;
  const { series, ...rest } = waterfallEdits(snapshot, old?.name ?? name, { amounts, names, totals }, old, format);
  return { ...rest, chart: { type: "stackedColumn", series, lineSeries: carrier, labelledSeries } };
}

const TEXTS = {
  title: "title",
  x_title: "categoryTitle",
  y_title: "valueTitle",
  y2_title: "secondaryTitle",
  x_format: "categoryFormat",
  y_format: "valueFormat",
  y2_format: "secondaryFormat",
} as const;

/** The titles and number formats, for a chart that will be as `chart` says. An axis that goes takes its own. */
function textsOf(given: Input, chart: Partial<Chart>, old: Chart | undefined): Partial<Chart> {
  const { type, secondarySeries } = { ...old, ...chart };
  const texts = Object.entries(TEXTS).map(([argument, key]) => {
    const text = given[argument as keyof typeof TEXTS];
    const lacksAxis = argument.startsWith("y2") ? secondarySeries?.length === 0 : key !== "title" && isRound(type);
    if (lacksAxis && text) {
      refuse(
        isRound(type)
          ? `A ${type} chart has no axes, so leave out ${argument}. Its labels have the number format of their cells.`
          : `${argument} needs a second axis. List its series in secondary_series.`,
      );
    }
    if (text && argument.endsWith("format") && !isValidFormat(text))
      refuse(`${argument} is not an Excel number format. Give one such as #,##0 or 0.0%.`);
    if (text && text.length > LONGEST_TITLE) refuse(`${argument} is over ${LONGEST_TITLE} characters. Shorten it.`);
    return [key, lacksAxis && old?.[key] ? "" : text];
  });
  return Object.fromEntries(texts);
}

function removal(home: Sheet | undefined, name: string): Proposal {
  const old = (home && findChart(home, name)) ?? refuse(`There is no chart "${name}". inspect_workbook lists them.`);
  const workings = isWaterfall(old) ? workingsOf(old) : undefined;
  return {
    edits: [{ kind: "set_chart", sheet: home?.name ?? "", name, chart: null }],
    notes: workings && [`Its workings stay on ${quoteSheet(workings.sheet)}.`],
  };
}

/** On a sheet that has been set up for printing, whether the chart's new place will print. */
function printNotes(before: Snapshot, edit: SetChart): string[] {
  const after = apply(before, edit);
  const [sheet, rect] = [requireSheet(after, edit.sheet), edit.chart?.rect];
  if (!rect || !describeSetup(after, sheet) || !knowsSizes(after, sheet)) return [];
  const pagination = paginate(after, sheet);
  if (!pagination.ranges.some((printed) => overlaps(printed.rect, rect)))
    return ["The chart is outside the sheet's print area, so it will not print."];
  const isSplit = splitCharts({ ...sheet, objects: [{ kind: "chart", name: edit.name, rect }] }, pagination).length > 0;
  return [
    `${quoteSheet(sheet.name)} will print on ${describePages(pagination)}.${isSplit ? " A page's edge runs through the chart." : ""}`,
  ];
}

function proposalOf(snapshot: Snapshot, given: Input): Proposal {
  const { home, name } = objectNamed(snapshot, given.name, findChart);
  if (given.remove) return removal(home, name);
  const old = home && findChart(home, name);
  if (!old && (name.trim() === "" || name.length > LONGEST_TITLE))
    refuse(`Give the chart a name of 1 to ${LONGEST_TITLE} characters.`);
  const categories = given.categories === undefined ? undefined : filledArea(snapshot, given.categories);
  const ranges = given.series?.length ? given.series : undefined;
  const areas = (old ? ranges : needed(ranges, "series", "a new chart"))?.map((text) => filledArea(snapshot, text));
  if (categories && !areas) refuse("Give series too, when you change the categories.");
  const at = given.at === undefined ? undefined : resolveArea(snapshot, given.at, home?.name ?? areas?.[0]?.sheet);
  const sheet = home ?? requireSheet(snapshot, at?.sheet ?? areas?.[0]?.sheet ?? "");
  if (at && at.sheet !== sheet.name)
    refuse(`The chart "${name}" is on ${sheet.name}. Remove it and make it again to move it.`);
  const { edits = [], notes = [], chart: data } = plotting(snapshot, { ...given, name }, old, areas, categories);
  const fresh = { ...PLAIN_CHART, rect: freePlace(sheet) };
  const isSheet = at && covers(at, WHOLE_SHEET);
  const rect = isSheet ? fresh.rect : at && (sizeOf(at) === 1 ? sized(at.top, at.left) : rectOf(at));
  const plotted = { ...(!old && fresh), ...omitBy({ ...data, rect }, isUndefined) };
  const chart = { ...plotted, ...omitBy(textsOf(given, plotted, old), isUndefined) };
  const edit = { kind: "set_chart", sheet: sheet.name, name, chart } as const;
  return { edits: [...edits, edit], notes: [...notes, ...printNotes(snapshot, edit)] };
}

export const setChart = proposeTool({
  name: "set_chart",
  description: "Creates, changes or removes a chart. A waterfall adds a workings sheet.",
  input,
  label: ({ name, remove }) => `${remove ? "Remove the chart" : "Chart"} ${name}`,
  async propose(given, context) {
    // A waterfall goes by the values and number formats of its cells.
    const glanced = await context.workbook.read({ signal: context.signal });
    const ranges = given.remove ? [] : [given.series ?? [], given.categories ?? []].flat();
    const areas = ranges.map((range) => filledArea(glanced, range)).filter((area) => sizeOf(area) <= MOST_BARS);
    return proposalOf(await readFully(context, areas), given);
  },
});
