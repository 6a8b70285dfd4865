import { positionsIn } from "../formula/rect.ts";
import { cellAt, cellsIn, type PlacedCell, spanRect, styleAt, withCells } from "./cells.ts";
import { type Edit, type Format, type SetCells, type SetColumnWidth, writtenCells } from "./edit.ts";
import { requireSheet } from "./resolve.ts";
import { emptySheet, type Sheet, type Snapshot, withSheet } from "./snapshot.ts";
import { changeStyle, type Style } from "./style.ts";

/** The snapshot after an edit, not recalculated: a new formula has no value yet, and its dependents keep theirs. */
export function apply(snapshot: Snapshot, edit: Edit): Snapshot {
  switch (edit.kind) {
    case "set_cells":
      return withSheet(snapshot, setCells(requireSheet(snapshot, edit.area.sheet), edit));
    case "format":
      return withSheet(snapshot, format(requireSheet(snapshot, edit.area.sheet), edit));
    case "set_column_width":
      return withSheet(snapshot, setColumnWidth(requireSheet(snapshot, edit.sheet), edit));
    case "add_sheet":
      return { ...snapshot, sheets: [...snapshot.sheets, emptySheet(edit.sheet, unusedId(snapshot, edit.sheet))] };
    case "remove_sheet": {
      const removed = requireSheet(snapshot, edit.sheet);
      return { ...snapshot, sheets: snapshot.sheets.filter((sheet) => sheet !== removed) };
    }
    case "set_part": {
      const { [edit.name]: _replaced, ...others } = snapshot.parts;
      return { ...snapshot, parts: edit.text === null ? others : { ...others, [edit.name]: edit.text } };
    }
    case "set_calculation":
      return { ...snapshot, calculation: { ...snapshot.calculation, ...edit.change } };
  }
}

export const applyAll = (snapshot: Snapshot, edits: readonly Edit[]): Snapshot => edits.reduce(apply, snapshot);

function unusedId(snapshot: Snapshot, name: string): string {
  let id = `new:${name}`;
  while (snapshot.sheets.some((sheet) => sheet.id === id)) id += "+";
  return id;
}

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

function setColumnWidth(sheet: Sheet, { left, right, width }: SetColumnWidth): Sheet {
  const columnLines = new Map(sheet.columnLines);
  for (let column = left; column <= right; column++) {
    const { size: _replaced, ...others } = columnLines.get(column) ?? {};
    const line = width === null ? others : { ...others, size: width };
    if (Object.keys(line).length > 0) columnLines.set(column, line);
    else columnLines.delete(column);
  }
  return { ...sheet, columnLines };
}
