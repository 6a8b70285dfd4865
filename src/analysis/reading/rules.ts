import { someOf } from "../../base/wording.ts";
import { columnName } from "../../formula/address.ts";
import type { Rect } from "../../formula/rect.ts";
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

export function describeChart({ type, title, categoryTitle, valueTitle, series = [] }: Partial<Chart>): string {
  const titles = Object.entries({ title, "x title": categoryTitle, "y title": valueTitle });
  const plotted = series.map(({ values }) => values.slice(1));
  const categories = series[0]?.categories;
  const parts = [
    type,
    ...titles.map(([what, text]) => text && `${what} ${quote(text)}`),
    plotted.length > 0 && `of ${someOf(plotted, MOST_VALUES)}`,
    categories && `by ${categories.slice(1)}`,
  ];
  return parts.filter(Boolean).join(", ") || "a chart";
}

export function describeLayout({ data, rows, columns, values }: PivotLayout): string {
  const measures = values.map(({ field, summary }) => `${summary} of ${quote(field)}`).join(", ");
  const fields = [...rows, ...columns].map(quote).join(", ");
  return `${measures}${fields && ` by ${fields}`} in ${data.slice(1)}`;
}
