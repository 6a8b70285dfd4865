import type { Area, CellAddress } from "../formula/address.ts";
import type { Chart, Comment, Pivot } from "./objects.ts";
import type { ConditionalFormat, Filter, ValidationRule } from "./rules.ts";
import type { DefinedName, Table } from "./snapshot.ts";

/** Merging takes in any merge that overlaps the area, and unmerging removes those. Contents and formats stay. */
export interface SetMerge {
  readonly kind: "set_merge";
  readonly area: Area;
  readonly merged: boolean;
}

/** Defines, redefines or, with null, deletes a name. Formulas that use it stay as they are. */
export interface SetName {
  readonly kind: "set_name";
  readonly name: string;
  /** The sheet that it belongs to. Absent for the whole workbook. */
  readonly sheet?: string;
  readonly definition: Pick<DefinedName, "formula" | "hidden"> | null;
}

/**
 * Makes a table, or changes the one called `name`: its name, which formulas follow, its range or its filters. No cell
 * changes, so the header cells already hold `columns`. null leaves a plain range without the table's banding, and
 * turns references to the table into addresses.
 */
export interface SetTable {
  readonly kind: "set_table";
  readonly sheet: string;
  readonly name: string;
  readonly table: Table | null;
}

/** Hides and shows no row in a Snapshot: the `set_lines` that come with it do, and repeat what Excel does itself. */
export interface SetFilter {
  readonly kind: "set_filter";
  readonly sheet: string;
  readonly filter: Filter | null;
}

/** Replaces whatever validation the cells have. Formulas are written for the area's top-left cell. */
export interface SetValidation {
  readonly kind: "set_validation";
  readonly area: Area;
  readonly rule: ValidationRule | null;
}

/** Removes the rule that equals `old` (see `indexOfFormat`), then adds `format`. With both, it changes one rule. */
export interface SetConditionalFormat {
  readonly kind: "set_conditional_format";
  readonly sheet: string;
  readonly old: ConditionalFormat | null;
  readonly format: ConditionalFormat | null;
  /** Its index in the sheet's list, or the end of a shorter list. */
  readonly priority: number;
}

/** A new comment is a note or a thread, whichever the host can make. */
export interface SetComment {
  readonly kind: "set_comment";
  readonly cell: CellAddress;
  readonly comment: Omit<Comment, "row" | "column"> | null;
}

/** Makes, changes or deletes the chart called `name`. A change touches only what differs, so its styling stays. */
export interface SetChart {
  readonly kind: "set_chart";
  readonly sheet: string;
  readonly name: string;
  /** A new one has `rect`, `type` and `series`. One with a `source` comes from an inverse, and is the whole chart. */
  readonly chart: Omit<Chart, "kind" | "name"> | null;
}

/** Makes, replaces or deletes the pivot table called `name`. Excel fills its cells, and deleting empties them. */
export interface SetPivot {
  readonly kind: "set_pivot";
  readonly sheet: string;
  readonly name: string;
  readonly pivot: Omit<Pivot, "kind" | "name"> | null;
}

export type ObjectEdit =
  SetMerge | SetName | SetTable | SetFilter | SetValidation | SetConditionalFormat | SetComment | SetChart | SetPivot;
