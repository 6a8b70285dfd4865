import { someOf, withAnd } from "../../base/wording.ts";
import { columnName, formatArea } from "../../formula/address.ts";
import type { Rect } from "../../formula/rect.ts";
import { waterfallAmounts } from "../../workbook/charts.ts";
import type { Chart, PivotLayout } from "../../workbook/objects.ts";
import type { ColumnFilter, Comparison, ConditionalFormat, ValidationRule } from "../../workbook/rules.ts";
import { quote } from "./notation.ts";

const MOST_VALUES = 8;

const COMPARISONS: Readonly<Record<Comparison, string>> = {
  between: "between",
  notBetween: "not between",
  equal: "=",
  notEqual: "<>",
  greaterThan: ">",
  greaterThanOrEqual: ">=",
  lessThan: "<",
  lessThanOrEqual: "<=",
};

function condition({ operator, formulas }: Pick<ValidationRule, "operator" | "formulas">): string {
  if (!operator) return formulas.join(", ");
  return `${COMPARISONS[operator]} ${formulas.map((formula) => formula.slice(1)).join(" and ")}`;
}

export function describeValidation(rule: ValidationRule): string {
  const messages = Object.entries({ prompt: rule.prompt, message: rule.message });
  const texts = messages.flatMap(([what, text]) => (text ? `${what} ${quote(text)}` : []));
  return [`${rule.type} ${condition(rule)}`.trim(), ...texts].join(", ");
}

export function describeFormat(format: ConditionalFormat): string {
  const { type, colors = [], style = {}, label = "a rule" } = format;
  if (type === "colorScale" || type === "dataBar")
    return `${type === "dataBar" ? "data bar" : "colour scale"} ${colors.join(" ")}`.trim();
  if (type === "other") return `${label} ${condition(format)}`.trim();
  const { fill, fontColor, bold, italic, numberFormat } = style;
  const looks = [
    fill && `fill ${fill}`,
    fontColor && `font ${fontColor}`,
    bold && "bold",
    italic && "italic",
    numberFormat,
  ];
  return `${looks.filter(Boolean).join(", ") || "a format"} where ${type === "cellValue" ? "value " : ""}${condition(format)}`;
}

/** Empty when no column is filtered. */
export function describeFilters(filters: readonly ColumnFilter[], { left }: Rect): string {
  const test = ({ values, conditions }: ColumnFilter) =>
    values ? someOf(values.map(quote), MOST_VALUES) : (conditions?.map(quote).join(" and ") ?? "filtered");
  return filters.map((filter) => `${columnName(left + filter.offset)}: ${test(filter)}`).join("; ");
}

export function describeChart(chart: Partial<Chart>): string {
  const { type, series = [], lineSeries, secondarySeries, labelledSeries } = chart;
  const texts = Object.entries({
    title: chart.title,
    "x title": chart.categoryTitle,
    "y title": chart.valueTitle,
    "y2 title": chart.secondaryTitle,
    "x format": chart.categoryFormat,
    "y format": chart.valueFormat,
    "y2 format": chart.secondaryFormat,
  });
  const amounts = waterfallAmounts(chart);
  const plotted = amounts ? [formatArea(amounts)] : series.map(({ values }) => values.slice(1));
  const lists = amounts
    ? {}
    : { "as lines": lineSeries, "on a second axis": secondarySeries, "with data labels": labelledSeries };
  const categories = series[0]?.categories;
  const parts = [
    amounts ? "waterfall" : type,
    ...texts.map(([what, text]) => text && `${what} ${quote(text)}`),
    plotted.length > 0 && `of ${someOf(plotted, MOST_VALUES)}`,
    categories && `by ${categories.slice(1)}`,
    ...Object.entries(lists).map(
      ([what, numbers]) =>
        numbers &&
        (numbers.length > 0
          ? `series ${withAnd(numbers.map(String))} ${what}`
          : !type && !chart.series && `no series ${what}`),
    ),
  ];
  return parts.filter(Boolean).join(", ") || "a chart";
}

export function describeLayout({ data, rows, columns, values }: PivotLayout): string {
  const measures = values.map(({ field, summary }) => `${summary} of ${quote(field)}`).join(", ");
  const fields = [...rows, ...columns].map(quote).join(", ");
  return `${measures}${fields && ` by ${fields}`} in ${data.slice(1)}`;
}
