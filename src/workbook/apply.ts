import { positionsIn } from "../formula/rect.ts";
import { cellAt, cellsIn, type PlacedCell, spanRect, styleAt, withCells } from "./cells.ts";
import { type Edit, type Format, type SetCells, writtenCells } from "./edit.ts";
import { groupLines, setLines, withLines } from "./lines.ts";
import { requireSheet } from "./resolve.ts";
import { patched } from "./same-data.ts";
import {
  setChart,
  setComment,
  setConditionalFormat,
  setMerge,
  setName,
  setPivot,
  setValidation,
} from "./set-objects.ts";
import { addSheet, removeSheet, renameSheet, setSheet } from "./sheets.ts";
import { shiftLines } from "./shift-lines.ts";
import { type Sheet, type Snapshot, withSheet } from "./snapshot.ts";
import { changeStyle, type Style } from "./style.ts";
import { followHeaders, setTable } from "./tables.ts";

/** The snapshot after an edit, not recalculated: a new formula has no value yet, and its dependents keep theirs. */
export function apply(snapshot: Snapshot, edit: Edit): Snapshot {
  const on = (name: string, change: (sheet: Sheet) => Sheet) =>
    withSheet(snapshot, change(requireSheet(snapshot, name)));
  switch (edit.kind) {
    case "set_cells":
      return followHeaders(
        on(edit.area.sheet, (sheet) => setCells(sheet, edit)),
        edit,
      );
    case "format":
      return on(edit.area.sheet, (sheet) => format(sheet, edit));
    case "set_column_width": {
      const columns = { axis: "columns", first: edit.left, last: edit.right } as const;
      return on(edit.sheet, (sheet) => withLines(sheet, columns, () => ({ size: edit.width ?? undefined })));
    }
    case "set_part": {
      const { [edit.name]: _replaced, ...others } = snapshot.parts;
      return { ...snapshot, parts: edit.text === null ? others : { ...others, [edit.name]: edit.text } };
    }
    case "set_calculation":
      return { ...snapshot, calculation: { ...snapshot.calculation, ...edit.change } };
    case "insert_lines":
    case "delete_lines":
      return shiftLines(snapshot, edit);
    case "set_lines":
      return on(edit.sheet, (sheet) => setLines(sheet, edit));
    case "group_lines":
      return on(edit.sheet, (sheet) => groupLines(sheet, edit));
    case "add_sheet":
      return addSheet(snapshot, edit);
    case "remove_sheet":
      return removeSheet(snapshot, edit);
    case "rename_sheet":
      return renameSheet(snapshot, edit);
    case "set_sheet":
      return setSheet(snapshot, edit);
    case "set_name":
      return setName(snapshot, edit);
    case "set_table":
      return setTable(snapshot, edit);
    case "set_merge":
      return on(edit.area.sheet, (sheet) => setMerge(sheet, edit));
    case "set_filter":
      return on(edit.sheet, (sheet) => patched(sheet, { filter: edit.filter ?? undefined }));
    case "set_validation":
      return on(edit.area.sheet, (sheet) => setValidation(sheet, edit));
    case "set_conditional_format":
      return on(edit.sheet, (sheet) => setConditionalFormat(sheet, edit));
    case "set_comment":
      return on(edit.cell.sheet, (sheet) => setComment(sheet, edit));
    case "set_chart":
      return on(edit.sheet, (sheet) => setChart(sheet, edit));
    case "set_pivot":
      return on(edit.sheet, (sheet) => setPivot(sheet, edit));
  }
}

export const applyAll = (snapshot: Snapshot, edits: readonly Edit[]): Snapshot => edits.reduce(apply, snapshot);

const styled = (style: Style | undefined) => style && { style };

function setCells(sheet: Sheet, edit: SetCells): Sheet {
  const emptied: PlacedCell[] = [];
  const written: PlacedCell[] = [];
  for (const { row, column, content } of writtenCells(edit)) {
    const old = cellAt(sheet, row, column);
    // A spill goes with the formula that made it.
    for (const child of old?.span ? cellsIn(sheet, spanRect({ row, column, cell: old })) : []) {
      if (child.cell.spilled) emptied.push({ ...child, cell: { value: null, ...styled(child.cell.style) } });
    }
    written.push({ row, column, cell: { value: null, ...content, ...styled(styleAt(sheet, row, column)) } });
  }
  return withCells(sheet, [...emptied, ...written]);
}

function format(sheet: Sheet, { area, change }: Format): Sheet {
  const changed = new Map<Style | undefined, Style | undefined>();
  const cells = [...positionsIn(area)].map(({ row, column }) => {
    const before = styleAt(sheet, row, column);
    if (!changed.has(before)) changed.set(before, changeStyle(before, change));
    const { style: _replaced, ...content } = cellAt(sheet, row, column) ?? { value: null };
    return { row, column, cell: { ...content, ...styled(changed.get(before)) } };
  });
  return withCells(sheet, cells);
}
