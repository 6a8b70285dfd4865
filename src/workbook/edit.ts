import { type Area, areaOf, type CellAddress } from "../formula/address.ts";
import { sameFormula } from "../formula/normal-form.ts";
import { heightOf, type Rect, widthOf } from "../formula/rect.ts";
import { linesRect } from "../formula/shift.ts";
import type { ObjectEdit } from "./object-edits.ts";
import type { Calculation, Cell, FormulaMode, Span } from "./snapshot.ts";
import type { StructureEdit } from "./structure-edits.ts";
import type { StyleChange } from "./style.ts";
import { sameValue, type Value } from "./value.ts";

/** What is entered in a cell. A string value is text whatever it looks like, and a null value empties the cell. */
export type Content =
  | { readonly value: Value }
  /** `mode` and `span` let an inverse restore a formula just as it was. */
  | { readonly formula: string; readonly mode?: FormulaMode; readonly span?: Span };

/**
 * Formats stay. `cells` has the shape of `area`, and a null in it leaves that cell alone.
 * Writing to a table's header renames its column, in formulas too.
 */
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
export type Edit = SetCells | Format | SetColumnWidth | SetPart | SetCalculation | StructureEdit | ObjectEdit;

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

export function setCellsOf(area: Area, contentAt: (row: number, column: number) => Content | null): SetCells {
  const cells = Array.from({ length: heightOf(area) }, (_, down) =>
    Array.from({ length: widthOf(area) }, (_, across) => contentAt(area.top + down, area.left + across)),
  );
  return { kind: "set_cells", area, cells };
}

/** The cells that the edit writes, without those that it leaves alone. */
export function* writtenCells({ area, cells }: SetCells): Generator<CellAddress & { readonly content: Content }> {
  for (const [down, row] of cells.entries()) {
    for (const [across, content] of row.entries()) {
      if (content) yield { sheet: area.sheet, row: area.top + down, column: area.left + across, content };
    }
  }
}

/** The cells whose contents or looks the edit sets. Absent for an edit that moves cells, or sets something else. */
export function targetOf(edit: Edit): Area | undefined {
  switch (edit.kind) {
    case "set_column_width":
      return { sheet: edit.sheet, ...linesRect("columns", [edit.left, edit.right]) };
    case "set_lines":
    case "group_lines":
      return { sheet: edit.sheet, ...linesRect(edit.axis, [edit.first, edit.last]) };
    case "set_comment":
      return areaOf(edit.cell);
    default:
      return "area" in edit ? edit.area : undefined;
  }
}

function rectsOf(edit: Edit): readonly (Rect | undefined)[] {
  if (edit.kind === "set_conditional_format") return (edit.format ?? edit.old)?.rects ?? [];
  if (edit.kind === "set_table") return [edit.table?.rect];
  if (edit.kind === "set_filter") return [edit.filter?.rect];
  if (edit.kind === "set_chart") return [edit.chart?.rect];
  return [edit.kind === "set_pivot" ? edit.pivot?.rect : targetOf(edit)];
}

/** Where the edit shows: its target, or the cells under the object that it sets. */
export function areasOf(edit: Edit): Area[] {
  const sheet = sheetOf(edit);
  return rectsOf(edit).flatMap((rect) => (rect && sheet !== undefined ? { ...rect, sheet } : []));
}

export function sheetOf(edit: Edit): string | undefined {
  return "sheet" in edit ? edit.sheet : targetOf(edit)?.sheet;
}
