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

const isValue = (cell: Cell): boolean =>
  !("formula" in cell) && !cell.spilled && !cell.span && !cell.mode && !cell.uncalculated;

/** Shared, since a large write to blank cells is undone by millions of them. */
const EMPTY: Content = { value: null };

/** What would have to be entered to get this cell. A spilled value belongs to its anchor, so that cell is empty. */
export function contentOf(cell: Cell | undefined): Content {
  if (!cell) return EMPTY;
  // A cell that is only a value is its own content. Sharing the two spares a sort several copies of every cell.
  if (isValue(cell) && !cell.style) return cell;
  if (cell.rich !== undefined && cell.formula === undefined) return { value: cell.value, rich: cell.rich };
  if (cell.formula === undefined) return cell.spilled ? EMPTY : { value: cell.value };
  if (!cell.mode) return { formula: cell.formula };
  const keepsSpan = cell.span && (cell.mode === "array" || cell.mode === "data-table");
  return keepsSpan
    ? { formula: cell.formula, mode: cell.mode, span: cell.span }
    : { formula: cell.formula, mode: cell.mode };
}

/** The cell as it is once the content is entered, before any calculation. */
export function cellOf(content: Content, style?: Style): Cell {
  // The commonest cells are spelled out, since spreading doubles the time and memory that they take.
  if ("formula" in content) {
    const { formula, mode, span } = content;
    if (!mode && !span) return style ? { value: null, formula, style } : { value: null, formula };
    return { value: null, ...content, ...(style && { style }) };
  }
  if (!style) return content;
  return content.rich === undefined ? { value: content.value, style } : { ...content, style };
}

/** The cell in another style, or in none. */
export function restyled(cell: Cell, style: Style | undefined): Cell {
  if (isValue(cell) && cell.rich === undefined) return style ? { value: cell.value, style } : { value: cell.value };
  const { style: _replaced, ...rest } = cell;
  return style ? { ...rest, style } : rest;
}

/** Rich text does not count, since a host reads it only where it reads formats. */
export function sameContent(a: Content, b: Content): boolean {
  if ("formula" in a) return "formula" in b && sameFormula(a.formula, b.formula);
  return "value" in b && sameValue(a.value, b.value);
}

export function setCellsOf(area: Area, contentAt: (row: number, column: number) => Content | null): SetCells {
  return { kind: "set_cells", area, cells: gridOf(area, contentAt) };
}

export type WrittenCell = CellAddress & { readonly content: Content };

/** Visits the cells that the edit writes, without those that it leaves alone. */
export function eachWritten({ area, cells }: SetCells, visit: (content: Content, row: number, column: number) => void) {
  cells.forEach((contents, down) => {
    contents.forEach((content, across) => {
      if (content) visit(content, area.top + down, area.left + across);
    });
  });
}

/** The cells that the edit writes, or those of them that pass a test. */
export function writtenCells(
  edit: SetCells,
  test?: (content: Content, row: number, column: number) => unknown,
): WrittenCell[] {
  const found: WrittenCell[] = [];
  eachWritten(edit, (content, row, column) => {
    if (!test || test(content, row, column)) found.push({ sheet: edit.area.sheet, row, column, content });
  });
  return found;
}
