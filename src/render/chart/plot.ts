import { formatArea } from "../../formula/address.ts";
import { intersection, positionsIn, sizeOf } from "../../formula/rect.ts";
import { cellAt, usedRect } from "../../workbook/cells.ts";
import { SERIES_LISTS, waterfallAmounts } from "../../workbook/charts.ts";
import { displayText } from "../../workbook/display.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Chart } from "../../workbook/objects.ts";
import { requireSheet, resolveArea } from "../../workbook/resolve.ts";
import type { Cell, Snapshot } from "../../workbook/snapshot.ts";

/** Numbers along an axis, which shows them in the format of the first. A null is a gap. */
export interface Measures {
  readonly numbers: readonly (number | null)[];
  readonly numberFormat?: string;
}

export interface PlottedSeries {
  readonly name: string;
  readonly type: NonNullable<Chart["type"]>;
  readonly isSecondary: boolean;
  readonly x: Measures;
  readonly y: Measures;
  /** Its data labels, point by point. */
  readonly labels?: readonly string[];
}

/** What a chart shows, read from the cells that it refers to. */
export interface Plot {
  readonly type: NonNullable<Chart["type"]>;
  readonly categories: readonly string[];
  readonly series: readonly PlottedSeries[];
}

const MOST_POINTS = 32_000;

/** As in Excel, hidden rows and columns are not plotted. */
function plottedCells(snapshot: Snapshot, home: string, reference: string): (Cell | undefined)[] {
  const area = resolveArea(snapshot, reference, home);
  const sheet = requireSheet(snapshot, area.sheet);
  const used = usedRect(sheet);
  const rect = sizeOf(area) > MOST_POINTS && used ? intersection(area, { ...used, top: 0, left: 0 }) : area;
  if (!rect) return [];
  if (sizeOf(rect) > MOST_POINTS) refuse(`A series has more than ${MOST_POINTS.toLocaleString("en-US")} points.`);
  return [...positionsIn(rect)]
    .filter(({ row, column }) => !sheet.rowLines.get(row)?.hidden && !sheet.columnLines.get(column)?.hidden)
    .map(({ row, column }) => cellAt(sheet, row, column));
}

/** Excel plots text as zero, which is how a number stored as text gives itself away. */
function measuresOf(cells: readonly (Cell | undefined)[]): Measures {
  return {
    numbers: cells.map((cell) =>
      typeof cell?.value === "number" ? cell.value : typeof cell?.value === "string" ? 0 : null,
    ),
    numberFormat: cells.find((cell) => typeof cell?.value === "number")?.style?.numberFormat,
  };
}

/** Throws a WorkbookError that says why, for a chart that cannot be drawn. */
export function plotOf(snapshot: Snapshot, home: string, chart: Chart): Plot {
  const { type, series } = chart;
  if (!type) refuse("It is of a type, or a combination of types, that only Excel draws.");
  if (!series?.length) refuse("It has no series that could be read.");
  const cellsOf = (reference: string | undefined) => (reference ? plottedCells(snapshot, home, reference) : []);
  const textsOf = (reference: string | undefined, format?: string) =>
    cellsOf(reference).map((cell) =>
      displayText(cell?.value ?? null, format || cell?.style?.numberFormat, snapshot.date1904).trim(),
    );

  const measured = (cells: readonly (Cell | undefined)[], format: string | undefined): Measures => ({
    ...measuresOf(cells),
    ...(format && { numberFormat: format }),
  });
  const shown = ({ numbers, numberFormat }: Measures) =>
    numbers.map((number) => displayText(number, numberFormat, snapshot.date1904).trim());
  const amounts = waterfallAmounts(chart);

  const plotted = series.map(({ name, categories, values }, index): PlottedSeries => {
    const [isLine, isSecondary = false, isLabelled] = SERIES_LISTS.map((key) => chart[key]?.includes(index + 1));
    const y = measured(cellsOf(values), isSecondary ? chart.secondaryFormat : chart.valueFormat);
    const along = type === "scatter" ? cellsOf(categories) : [];
    const isCounted = along.length === 0 || along.some((cell) => typeof cell?.value === "string");
    return {
      name: (name?.startsWith("=") ? textsOf(name).join(" ") : name) || `Series${index + 1}`,
      x: isCounted ? { numbers: y.numbers.map((_, point) => point + 1) } : measured(along, chart.categoryFormat),
      y,
      type: isLine ? "line" : type,
      isSecondary,
      ...(isLabelled && { labels: amounts && isLine ? textsOf(formatArea(amounts)) : shown(y) }),
    };
  });
  const given = textsOf(series[0]?.categories, chart.categoryFormat);
  const length = Math.max(...plotted.map(({ y }) => y.numbers.length));
  const categories = Array.from({ length }, (_, point) => given[point] ?? (given.length > 0 ? "" : String(point + 1)));
  return { type, categories, series: plotted };
}
