import type { Area, CellAddress } from "../formula/address.ts";
import { sameFormula } from "../formula/normal-form.ts";
import { gridOf } from "../formula/rect.ts";
import { type Cell, type FormulaMode, type Span, sameValue, type Value } from "./snapshot.ts";
import type { Style } from "./style.ts";

/** What is entered in a cell. A string value is text whatever it looks like, and a null value empties the cell. */
export type Content =
  | { readonly value: Value; readonly rich?: string }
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

/** What would have to be entered to get this cell. A spilled value belongs to its anchor, so that cell is empty. */
export function contentOf(cell: Cell | undefined): Content {
  if (cell?.rich !== undefined && cell.formula === undefined) return { value: cell.value, rich: cell.rich };
  if (cell?.formula === undefined) return { value: cell && !cell.spilled ? cell.value : null };
  const keepsSpan = cell.span && (cell.mode === "array" || cell.mode === "data-table");
  return { formula: cell.formula, ...(cell.mode && { mode: cell.mode }), ...(keepsSpan && { span: cell.span }) };
}

/** The cell as it is once the content is entered, before any calculation. */
export const cellOf = (content: Content, style?: Style): Cell => ({ value: null, ...content, ...(style && { style }) });

/** Rich text does not count, since a host reads it only where it reads formats. */
export function sameContent(a: Content, b: Content): boolean {
  if ("formula" in a) return "formula" in b && sameFormula(a.formula, b.formula);
  return "value" in b && sameValue(a.value, b.value);
}

export function setCellsOf(area: Area, contentAt: (row: number, column: number) => Content | null): SetCells {
  return { kind: "set_cells", area, cells: gridOf(area, contentAt) };
}

export type WrittenCell = CellAddress & { readonly content: Content };

/** The cells that the edit writes, without those that it leaves alone. */
export function* writtenCells({ area, cells }: SetCells): Generator<WrittenCell> {
  for (const [down, row] of cells.entries()) {
    for (const [across, content] of row.entries()) {
      if (content) yield { sheet: area.sheet, row: area.top + down, column: area.left + across, content };
    }
  }
}
