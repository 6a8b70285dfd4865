import { isUndefined, omitBy, range } from "es-toolkit";
import { z } from "zod";
import { proposeTool } from "../agent/tool.ts";
import { columnLabel, rowLabel } from "../analysis/structure/labels.ts";
import { type Area, formatArea } from "../formula/address.ts";
import { covers, heightOf, overlaps, type Rect, rectOf, sizeOf, WHOLE_SHEET, widthOf } from "../formula/rect.ts";
import { stretchOf, withStretch } from "../formula/shift.ts";
import { usedRect } from "../workbook/cells.ts";
import type { Edit } from "../workbook/edit.ts";
import { findChart } from "../workbook/edits/objects.ts";
import { refuse } from "../workbook/errors.ts";
import { CHART_TYPES, type Series } from "../workbook/objects.ts";
import { filledArea, requireSheet, resolveArea } from "../workbook/resolve.ts";
import { patched } from "../workbook/same-data.ts";
import type { Sheet, Snapshot } from "../workbook/snapshot.ts";
import { anchoredFormula, needed, objectNamed } from "./arguments.ts";

const SIZE = { rows: 16, columns: 8 };
const MOST_SERIES = 255;

const input = z.object({
  name: z.string(),
  type: z.enum(CHART_TYPES).optional(),
  series: z.array(z.string()).optional().describe("Ranges of numbers, without labels"),
  categories: z.string().optional(),
  title: z.string().optional(),
  x_title: z.string().optional(),
  y_title: z.string().optional(),
  at: z.string().optional().describe("Cells to cover"),
  remove: z.boolean().optional(),
});
type Input = z.infer<typeof input>;

/** A block is a series to each row or column, whichever lies as the categories do. Each is named by its label. */
function seriesIn(snapshot: Snapshot, area: Area, categories: Area | undefined): Series[] {
  const shape = categories && Math.min(heightOf(area), widthOf(area)) > 1 ? categories : area;
  const axis = widthOf(shape) >= heightOf(shape) ? "rows" : "columns";
  const [first, last] = stretchOf(area, axis);
  if (last - first >= MOST_SERIES) refuse(`${formatArea(area)} would make over ${MOST_SERIES} series. Name fewer.`);
  return range(first, last + 1).map((line) => {
    const values = withStretch(area, axis, [line, line]);
    if (categories && sizeOf(categories) !== sizeOf(values))
      refuse(
        `${formatArea(values)} has ${sizeOf(values)} values for ${sizeOf(categories)} categories. Make them agree, without labels.`,
      );
    const label = axis === "rows" ? rowLabel : columnLabel;
    const name = label(requireSheet(snapshot, area.sheet), values.top, values.left, snapshot.date1904);
    // A name that starts with = would be taken for a reference.
    return patched<Series>(
      { values: anchoredFormula(values) },
      { name: name?.replace(/^=+/, ""), categories: categories && anchoredFormula(categories) },
    );
  });
}

const sized = (top: number, left: number): Rect => ({
  top,
  left,
  bottom: top + SIZE.rows - 1,
  right: left + SIZE.columns - 1,
});

/** To the right of the cells, under any chart that is there. */
function freePlace(sheet: Sheet): Rect {
  let place = sized(1, (usedRect(sheet)?.right ?? -1) + 2);
  while (sheet.objects.some(({ rect }) => rect && overlaps(rect, place))) place = sized(place.bottom + 2, place.left);
  return place;
}

function editOf(snapshot: Snapshot, given: Input): Edit {
  const { home, name } = objectNamed(snapshot, given.name, findChart);
  const old = home && findChart(home, name);
  if (given.remove) {
    if (!old) refuse(`There is no chart "${name}". inspect_workbook lists them.`);
    return { kind: "set_chart", sheet: home.name, name, chart: null };
  }
  const categories = given.categories === undefined ? undefined : filledArea(snapshot, given.categories);
  const areas = (old ? given.series : needed(given.series, "series", "a new chart"))?.map((text) =>
    filledArea(snapshot, text),
  );
  if (categories && !areas) refuse("Give series too, when you change the categories.");
  const at = given.at === undefined ? undefined : resolveArea(snapshot, given.at, home?.name ?? areas?.[0]?.sheet);
  const sheet = home ?? requireSheet(snapshot, at?.sheet ?? areas?.[0]?.sheet ?? "");
  if (at && at.sheet !== sheet.name)
    refuse(`The chart "${name}" is on ${sheet.name}. Remove it and make it again to move it.`);
  const keptCategories = old?.series?.[0]?.categories;
  const series = areas
    ?.flatMap((area) => seriesIn(snapshot, area, categories))
    .map((one) => patched(one, { categories: one.categories ?? keptCategories }));
  const fresh = { type: "column", rect: freePlace(sheet), title: "", categoryTitle: "", valueTitle: "" } as const;
  const isSheet = at && covers(at, WHOLE_SHEET);
  const rect = isSheet ? fresh.rect : at && (sizeOf(at) === 1 ? sized(at.top, at.left) : rectOf(at));
  const settings = {
    type: given.type,
    title: given.title,
    categoryTitle: given.x_title,
    valueTitle: given.y_title,
    rect,
    series,
  };
  const chart = omitBy(settings, isUndefined);
  return { kind: "set_chart", sheet: sheet.name, name, chart: old ? chart : { ...fresh, ...chart } };
}

export const setChart = proposeTool({
  name: "set_chart",
  description: "Creates, changes or removes a chart.",
  input,
  label: ({ name, remove }) => `${remove ? "Remove the chart" : "Chart"} ${name}`,
  propose: async (given, { workbook, signal }) => ({
    edits: [editOf(await workbook.read({ fresh: [], details: true, signal }), given)],
  }),
});
