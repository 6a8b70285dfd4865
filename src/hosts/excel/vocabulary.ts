import { parseJson } from "../../base/json.ts";
import type { Chart, PivotLayout } from "../../workbook/objects.ts";
import type { Comparison } from "../../workbook/rules.ts";
import type { Calculation, Sheet } from "../../workbook/snapshot.ts";
import type { BorderLine, Style } from "../../workbook/style.ts";

type Words<Ours extends string | undefined> = Readonly<Record<NonNullable<Ours>, string>>;

export const VISIBILITIES = {
  visible: "Visible",
  hidden: "Hidden",
  veryHidden: "VeryHidden",
} as const satisfies Words<Sheet["visibility"]>;

export const CALCULATION_MODES = {
  automatic: "Automatic",
  automaticExceptTables: "AutomaticExceptTables",
  manual: "Manual",
} as const satisfies Words<Calculation["mode"]>;

export const UNDERLINES = {
  single: "Single",
  double: "Double",
  singleAccounting: "SingleAccountant",
  doubleAccounting: "DoubleAccountant",
} as const satisfies Words<Style["underline"]>;

export const HORIZONTALS = {
  left: "Left",
  center: "Center",
  right: "Right",
  fill: "Fill",
  justify: "Justify",
  centerAcross: "CenterAcrossSelection",
  distributed: "Distributed",
} as const satisfies Words<Style["horizontal"]>;

export const VERTICALS = {
  top: "Top",
  center: "Center",
  justify: "Justify",
  distributed: "Distributed",
} as const satisfies Words<Style["vertical"]>;

export const BORDER_LINES = {
  hair: { style: "Continuous", weight: "Hairline" },
  thin: { style: "Continuous", weight: "Thin" },
  medium: { style: "Continuous", weight: "Medium" },
  thick: { style: "Continuous", weight: "Thick" },
  double: { style: "Double", weight: "Thick" },
  dashed: { style: "Dash", weight: "Thin" },
  dotted: { style: "Dot", weight: "Thin" },
} as const satisfies Record<BorderLine, Excel.CellBorder>;

export const BORDER_SIDES = [
  { key: "borderTop", side: "top", edge: "EdgeTop", inside: "InsideHorizontal" },
  { key: "borderBottom", side: "bottom", edge: "EdgeBottom", inside: "InsideHorizontal" },
  { key: "borderLeft", side: "left", edge: "EdgeLeft", inside: "InsideVertical" },
  { key: "borderRight", side: "right", edge: "EdgeRight", inside: "InsideVertical" },
] as const;

/** Office.js reports the automatic colour as black, and cannot set it by any other name. */
export const AUTOMATIC_COLOR = "#000000";

export const keysOf = <Key extends string>(record: Partial<Record<Key, unknown>>): Key[] =>
  Object.keys(record) as Key[];

export function fromExcel<Ours extends string>(words: Record<Ours, string>, theirs: unknown): Ours | undefined {
  return keysOf(words).find((ours) => words[ours] === theirs);
}

export const FORMAT_OPERATORS = {
  between: "Between",
  notBetween: "NotBetween",
  equal: "EqualTo",
  notEqual: "NotEqualTo",
  greaterThan: "GreaterThan",
  greaterThanOrEqual: "GreaterThanOrEqual",
  lessThan: "LessThan",
  lessThanOrEqual: "LessThanOrEqual",
} as const satisfies Words<Comparison>;

export const VALIDATION_OPERATORS = {
  ...FORMAT_OPERATORS,
  greaterThanOrEqual: "GreaterThanOrEqualTo",
  lessThanOrEqual: "LessThanOrEqualTo",
} as const satisfies Words<Comparison>;

export const CHART_KINDS = {
  column: "ColumnClustered",
  stackedColumn: "ColumnStacked",
  bar: "BarClustered",
  stackedBar: "BarStacked",
  line: "Line",
  area: "Area",
  pie: "Pie",
  doughnut: "Doughnut",
  scatter: "XYScatter",
} as const satisfies Words<Chart["type"]>;

export const AGGREGATIONS = {
  sum: "Sum",
  count: "Count",
  average: "Average",
  min: "Min",
  max: "Max",
} as const satisfies Words<PivotLayout["values"][number]["summary"]>;

/** What we put in a `source`. It may have been stored in a journal, or come from another host, so it can be anything. */
export function parseSource<Original>(source: string | undefined): Partial<Original> {
  const original = parseJson(source ?? "{}");
  return typeof original === "object" && original !== null ? original : {};
}

/** Excel gives the operand of a rule as a number, a formula, or a constant that has lost its `=`. */
export const asFormula = (operand: unknown): string => String(operand).replace(/^=?/, "=");
