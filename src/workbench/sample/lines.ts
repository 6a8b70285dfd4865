import type { Style } from "../../workbook/style.ts";

/** A number is an input. In a formula, `{key}`, `{key:prior}`, `{key:last}` and `{key:years}` refer to another line. */
export type CellInput = number | string;

/** A row of the sample: a label, a unit, then one figure or the base year's, then the five forecast years. */
export interface ModelLine {
  readonly key: string;
  readonly label: string;
  readonly measure: Measure;
  readonly base?: CellInput;
  /** One formula for every year, or an input for each. */
  readonly years?: string | readonly number[];
  readonly look?: Style;
  /** A defined name for the line's one figure, which formulas then use. */
  readonly name?: string;
}

export interface Measure {
  readonly unit: string;
  readonly numberFormat: string;
}

export interface ModelSheet {
  readonly name: string;
  readonly title: string;
  readonly sections: Readonly<Record<string, readonly ModelLine[]>>;
}

export const MONEY: Measure = { unit: "$000", numberFormat: '#,##0_);(#,##0);"-"_)' };
export const PRICE: Measure = { unit: "$ per kg", numberFormat: "0.00_)" };
export const TONNES: Measure = { unit: "tonnes", numberFormat: "#,##0_)" };
export const PERCENT: Measure = { unit: "%", numberFormat: "0.0%_);(0.0%)" };
export const DAYS: Measure = { unit: "days", numberFormat: "0_)" };
export const YEAR: Measure = { unit: "year", numberFormat: "0_)" };
export const MULTIPLE: Measure = { unit: "times", numberFormat: '0.0"x"_)' };
export const FACTOR: Measure = { unit: "factor", numberFormat: "0.000_)" };
export const TEST: Measure = { unit: "check", numberFormat: "General" };

export const SUBTOTAL: Style = { bold: true, borderTop: { line: "thin" } };
export const TOTAL: Style = { ...SUBTOTAL, borderBottom: { line: "double" } };
export const RATIO: Style = { italic: true };

export function line(
  key: string,
  label: string,
  measure: Measure,
  rest: Pick<ModelLine, "base" | "years" | "look" | "name">,
): ModelLine {
  return { key, label, measure, ...rest };
}
