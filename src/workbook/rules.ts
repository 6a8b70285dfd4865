import type { Rect } from "../formula/rect.ts";
import type { Style } from "./style.ts";

/** Something that a workbook may hold more of than we model. Neither key counts when two are compared. */
export interface PartlyModelled {
  /** Made afresh from these fields it would not be the same, so a host without `source` cannot undo its removal. */
  readonly partial?: true;
  /** The host's own record of the original, which an inverse hands back to it. It may outlive a reload. */
  readonly source?: string;
}

export type Comparison =
  | "between"
  | "notBetween"
  | "equal"
  | "notEqual"
  | "greaterThan"
  | "greaterThanOrEqual"
  | "lessThan"
  | "lessThanOrEqual";

export interface ConditionalFormat extends PartlyModelled {
  readonly rects: readonly Rect[];
  /**
   * - `formula`: `style` where the one formula is true.
   * - `cellValue`: `style` where the cell compares, by `operator`, with the one or two formulas.
   * - `colorScale`: two or three `colors`, from the lowest value through the median to the highest.
   * - `dataBar`: one of `colors`.
   * - `other`: icon sets, top ten and the rest, named by `label`. Always `partial`.
   */
  readonly type: "formula" | "cellValue" | "colorScale" | "dataBar" | "other";
  /** Each with its `=`, written for the top-left cell of the first of `rects`. */
  readonly formulas: readonly string[];
  readonly operator?: Comparison;
  readonly style?: Pick<Style, "fill" | "fontColor" | "bold" | "italic" | "numberFormat">;
  readonly colors?: readonly string[];
  readonly stopIfTrue?: true;
  readonly label?: string;
}

export interface ValidationRule extends PartlyModelled {
  /** `any` only shows its prompt. */
  readonly type: "list" | "whole" | "decimal" | "date" | "time" | "textLength" | "custom" | "any";
  /** Absent for `list`, `custom` and `any`, and present for the others. */
  readonly operator?: Comparison;
  /** Each with its `=`, written for the top-left cell of the range. A typed list is one string: `="Low,Base,High"`. */
  readonly formulas: readonly string[];
  /** Shown while the cell is selected. */
  readonly prompt?: string;
  /** Shown when an entry is refused. Unless the rule is `partial`, it stops bad entries and allows blanks. */
  readonly message?: string;
}

/** No two on a sheet overlap. How cells with one rule are divided into rectangles has no meaning. */
export interface Validation {
  readonly rect: Rect;
  readonly rule: ValidationRule;
}

/** Shows the rows that display one of `values`, or that meet all of `conditions`. With neither it is `partial`. */
export interface ColumnFilter extends PartlyModelled {
  /** Counted from the left of the filter's or table's range. */
  readonly offset: number;
  /** The empty string stands for blanks. */
  readonly values?: readonly string[];
  /** One or two, as COUNTIF takes them: `>=100`, `<>Closed`. */
  readonly conditions?: readonly string[];
}

/** A sheet's filter buttons, outside any table. */
export interface Filter {
  /** With the header row. */
  readonly rect: Rect;
  /** By ascending offset. */
  readonly columns: readonly ColumnFilter[];
}
