import { difference, range, union, uniq } from "es-toolkit";
import { columnLabel, rowLabel } from "../../analysis/structure/labels.ts";
import { type Area, anchoredFormula, formatArea } from "../../formula/address.ts";
import { heightOf, sizeOf, widthOf } from "../../formula/rect.ts";
import { stretchOf, withStretch } from "../../formula/shift.ts";
import { canCombine, numbersWhere, SERIES_LISTS } from "../../workbook/charts.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Chart, Series } from "../../workbook/objects.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { patched } from "../../workbook/same-data.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";

const MOST_SERIES = 255;

/** A block is a series to each row or column, whichever lies as the categories do. Each is named by its label. */
export function seriesIn(snapshot: Snapshot, area: Area, categories: Area | undefined): Series[] {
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

type Lists = Pick<Chart, (typeof SERIES_LISTS)[number]>;

/** What the old chart's lists become with other series. Each keeps its part, and a new one takes that of one that it replaces. */
function carriedOver(old: Chart | undefined, series: readonly Series[] | undefined): Lists {
  if (!old || !series) return old ?? {};
  const numberIn = (list: readonly Series[] = [], one?: Series) =>
    list.findIndex(({ values }) => values === one?.values) + 1;
  const was = series.map(
    (one, index) => numberIn(old.series, one) || (numberIn(series, old.series?.[index]) ? 0 : index + 1),
  );
  const isAllLabelled = old.labelledSeries?.length === old.series?.length;
  const lists = SERIES_LISTS.map((key) => [
    key,
    numbersWhere(was, (number) => old[key]?.includes(number) || (key === "labelledSeries" && isAllLabelled)),
  ]);
  return Object.fromEntries(lists);
}

function checked(given: readonly number[] | undefined, name: string, count: number): number[] | undefined {
  const stray = given?.find((number) => !Number.isInteger(number) || number < 1 || number > count);
  if (stray !== undefined)
    refuse(`${name} cannot hold ${stray}. The chart has ${count} series, so give numbers from 1 to ${count}.`);
  return given && uniq(given).sort((a, b) => a - b);
}

export interface Grouping {
  readonly type?: Chart["type"];
  readonly series?: readonly Series[];
  readonly lines?: readonly number[];
  readonly secondary?: readonly number[];
  readonly labelled?: boolean;
}

/** The type, and which series are lines, on the second axis or labelled. Empty if the call bears on none of those. */
export function groupingOf(given: Grouping, old: Chart | undefined): Pick<Chart, "type"> & Lists {
  if (Object.values(given).every((setting) => setting === undefined)) return {};
  const [count, type] = [
    (given.series ?? old?.series)?.length,
    given.type ?? old?.type ?? (old ? undefined : "column"),
  ];
  if (count === undefined) {
    if ((given.lines ?? given.secondary ?? given.labelled) === undefined) return { type };
    refuse(`The series of "${old?.name}" cannot be read here. Give series too.`);
  }
  const kept = carriedOver(old, given.series);
  const labelledSeries = given.labelled === undefined ? kept.labelledSeries : given.labelled ? range(1, count + 1) : [];
  const [lines, secondary] = [
    checked(given.lines, "line_series", count),
    checked(given.secondary, "secondary_series", count),
  ];
  if (!canCombine(type)) {
    if (lines?.length || secondary?.length)
      refuse(
        `${type ? `A ${type} chart` : "This chart"} cannot have line_series or secondary_series. Give the type column, stackedColumn, area or line.`,
      );
    return { type, labelledSeries, ...(type && type !== old?.type && { lineSeries: [], secondarySeries: [] }) };
  }
  if (secondary?.length === count)
    refuse(
      "secondary_series lists every series, which leaves none for the first axis. List only those on another scale.",
    );
  const secondarySeries = secondary ?? (kept.secondarySeries?.length === count ? [] : (kept.secondarySeries ?? []));
  // Columns on a second axis hide those on the first, so a series that goes there is a line unless the call says not.
  const moved = difference(secondary ?? [], kept.secondarySeries ?? []);
  const lineSeries = lines ?? union((old?.type && kept.lineSeries) || [], moved).sort((a, b) => a - b);
  if (type === "line" && lines?.length && lines.length < count && !given.type)
    refuse("This is a line chart. Give a type for the series that are not in line_series, such as column.");
  const isAllLines = type === "line" || lineSeries.length === count;
  return {
    type: isAllLines ? "line" : type,
    lineSeries: isAllLines ? [] : lineSeries,
    secondarySeries,
    labelledSeries,
  };
}
