import type { Area, CellAddress } from "../formula/address.ts";
import { sameFormula } from "../formula/normal-form.ts";
import { LAST_ROW } from "../formula/rect.ts";
import type { Calculation, Cell, FormulaMode, Span } from "./snapshot.ts";
import type { StyleChange } from "./style.ts";
import { sameValue, type Value } from "./value.ts";

/** What is entered in a cell. A string value is text whatever it looks like, and a null value empties the cell. */
export type Content =
  | { readonly value: Value }
  /** `mode` and `span` let an inverse restore a formula just as it was. */
  | { readonly formula: string; readonly mode?: FormulaMode; readonly span?: Span };

/** Formats stay. `cells` has the shape of `area`, and a null in it leaves that cell alone. */
export interface SetCells {
  readonly kind: "set_cells";
  readonly area: Area;
  readonly cells: readonly (readonly (Content | null)[])[];
}

/** The change applies to each cell of the area, borders included. */
export interface Format {
  readonly kind: "format";
  readonly area: Area;
  readonly change: StyleChange;
}

/** In points. null returns the columns to the sheet's default. */
export interface SetColumnWidth {
  readonly kind: "set_column_width";
  readonly sheet: string;
  readonly left: number;
  readonly right: number;
  readonly width: number | null;
}

/** Adds an empty sheet after the last. */
export interface AddSheet {
  readonly kind: "add_sheet";
  readonly sheet: string;
}

/** The inverse of `add_sheet`, so the sheet is empty by the time it goes. */
export interface RemoveSheet {
  readonly kind: "remove_sheet";
  readonly sheet: string;
}

/** Stores one of `Snapshot.parts`, or removes it with null. */
export interface SetPart {
  readonly kind: "set_part";
  readonly name: string;
  readonly text: string | null;
}

export interface SetCalculation {
  readonly kind: "set_calculation";
  readonly change: Partial<Calculation>;
}

/** One change to a workbook, as plain data that can be previewed, stored and inverted. */
export type Edit = SetCells | Format | SetColumnWidth | AddSheet | RemoveSheet | SetPart | SetCalculation;

/** What would have to be entered to get this cell. A spilled value belongs to its anchor, so that cell is empty. */
export function contentOf(cell: Cell | undefined): Content {
  if (cell?.formula === undefined) return { value: cell && !cell.spilled ? cell.value : null };
  const keepsSpan = cell.span && (cell.mode === "array" || cell.mode === "data-table");
  return { formula: cell.formula, ...(cell.mode && { mode: cell.mode }), ...(keepsSpan && { span: cell.span }) };
}

export function sameContent(a: Content, b: Content): boolean {
  if ("formula" in a) return "formula" in b && sameFormula(a.formula, b.formula);
  return "value" in b && sameValue(a.value, b.value);
}

/** The cells that the edit writes, without those that it leaves alone. */
export function* writtenCells({ area, cells }: SetCells): Generator<CellAddress & { readonly content: Content }> {
  for (const [down, row] of cells.entries()) {
    for (const [across, content] of row.entries()) {
      if (content) yield { sheet: area.sheet, row: area.top + down, column: area.left + across, content };
    }
  }
}

/** The cells whose contents or looks the edit sets. A width covers its whole columns. */
export function targetOf(edit: Edit): Area | undefined {
  if (edit.kind !== "set_column_width") return "area" in edit ? edit.area : undefined;
  return { sheet: edit.sheet, top: 0, left: edit.left, bottom: LAST_ROW, right: edit.right };
}

export function sheetOf(edit: Edit): string | undefined {
  return "sheet" in edit ? edit.sheet : targetOf(edit)?.sheet;
}
