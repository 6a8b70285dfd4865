import { formatArea } from "../formula/address.ts";
import type { Rect } from "../formula/rect.ts";
import {
  linesRect,
  type Shift,
  type Stretch,
  shiftIndex,
  shiftPosition,
  shiftRect,
  stretchOf,
  withStretch,
} from "../formula/shift.ts";
import { type Edit, type SetCells, setCellsOf, targetOf } from "./edit.ts";
import { refuse } from "./errors.ts";
import type { SetConditionalFormat, SetValidation } from "./object-edits.ts";
import { shiftFilter, shiftFrozen, shiftObject, shiftTable } from "./shift-objects.ts";
import { shiftFormat, shiftValidation } from "./shift-rules.ts";

function deleted(edit: Edit): never {
  const target = targetOf(edit);
  refuse(`${target ? `some of what was ${formatArea(target)}` : "part of what it changed"} has since been deleted`);
}

/** Where the edit's cells are after the shift: in two pieces when new lines part them. `by` is how far each moved. */
function piecesOf<Shape extends Rect>(edit: Edit, rect: Shape, shift: Shift): { rect: Shape; by: number }[] {
  const { axis, at, count } = shift;
  const [first, last] = stretchOf(rect, axis);
  const piece = ([start, end]: Stretch, by: number) => ({ rect: withStretch(rect, axis, [start + by, end + by]), by });
  if (last < at) return [piece([first, last], 0)];
  if (first >= at && shiftIndex(first, shift) !== undefined) return [piece([first, last], count)];
  return count < 0 ? deleted(edit) : [piece([first, at - 1], 0), piece([at, last], count)];
}

function shiftCells(edit: SetCells, shift: Shift): SetCells[] {
  const { area, cells } = edit;
  return piecesOf(edit, area, shift).map(({ rect, by }) => {
    const [down, across] = shift.axis === "rows" ? [by, 0] : [0, by];
    return setCellsOf(rect, (row, column) => cells[row - down - area.top]?.[column - across - area.left] ?? null);
  });
}

function shiftValidationEdit(edit: SetValidation, shift: Shift): SetValidation[] {
  const { area, rule } = edit;
  const pieces = shiftValidation({ rect: area, rule: rule ?? { type: "any", formulas: [] } }, area.sheet, shift);
  return pieces.map((piece) => ({ ...edit, area: { ...area, ...piece.rect }, rule: rule && piece.rule }));
}

/** Either rule may split. */
function shiftFormatEdit(edit: SetConditionalFormat, shift: Shift): SetConditionalFormat[] {
  const olds = edit.old ? shiftFormat(edit.old, edit.sheet, shift) : [];
  const formats = edit.format ? shiftFormat(edit.format, edit.sheet, shift) : [];
  return Array.from({ length: Math.max(olds.length, formats.length) }, (_, index) => ({
    ...edit,
    old: olds[index] ?? null,
    format: formats[index] ?? null,
    priority: edit.priority + index,
  }));
}

/** Rules move their formulas together with their ranges. Every other edit's formulas are left to the caller. */
export const shiftsOwnFormulas = ({ kind }: Edit): boolean =>
  kind === "set_validation" || kind === "set_conditional_format";

/** The edit, aimed at the same cells after a shift on its own sheet. Throws if some of them have been deleted. */
export function shiftPlaces(edit: Edit, shift: Shift): Edit[] {
  switch (edit.kind) {
    case "set_cells":
      return shiftCells(edit, shift);
    case "format":
      return piecesOf(edit, edit.area, shift).map(({ rect: area }) => ({ ...edit, area }));
    case "set_column_width": {
      if (shift.axis === "rows") return [edit];
      const pieces = piecesOf(edit, linesRect("columns", [edit.left, edit.right]), shift);
      return pieces.map(({ rect: { left, right } }) => ({ ...edit, left, right }));
    }
    case "set_lines":
    case "group_lines":
      if (shift.axis !== edit.axis) return [edit];
      return piecesOf(edit, linesRect(edit.axis, [edit.first, edit.last]), shift).map(({ rect }) => {
        const [first, last] = stretchOf(rect, edit.axis);
        return { ...edit, first, last };
      });
    case "set_sheet": {
      const { frozen } = edit.change;
      return [frozen ? { ...edit, change: { ...edit.change, frozen: shiftFrozen(frozen, shift) ?? null } } : edit];
    }
    case "set_merge":
      return [{ ...edit, area: shiftRect(edit.area, shift) ?? deleted(edit) }];
    case "set_table":
      return [{ ...edit, table: edit.table && (shiftTable(edit.table, shift) ?? deleted(edit)) }];
    case "set_filter":
      return [{ ...edit, filter: edit.filter && (shiftFilter(edit.filter, shift) ?? deleted(edit)) }];
    case "set_validation":
      return shiftValidationEdit(edit, shift);
    case "set_conditional_format":
      return shiftFormatEdit(edit, shift);
    case "set_comment":
      return [{ ...edit, cell: shiftPosition(edit.cell, shift) ?? deleted(edit) }];
    case "set_chart":
      return [{ ...edit, chart: edit.chart && shiftObject(edit.chart, shift) }];
    case "set_pivot":
      return [{ ...edit, pivot: edit.pivot && shiftObject(edit.pivot, shift) }];
    default:
      return [edit];
  }
}
