import { positionsIn } from "../formula/rect.ts";
import type { LineAxis } from "../formula/shift.ts";
import { apply, applyAll } from "./apply.ts";
import { editsBetween } from "./between.ts";
import { formatEdits } from "./between-cells.ts";
import { cellAt, styleAt } from "./cells.ts";
import { contentOf, type Edit, type SetCells, type SetColumnWidth } from "./edit.ts";
import { indexesOf, linesOf, runsOf } from "./lines.ts";
import { requireSheet } from "./resolve.ts";
import { type Calculation, findSheet, type Sheet, type Snapshot } from "./snapshot.ts";
import type { LineStyles, SetLines } from "./structure-edits.ts";
import { styleBefore } from "./style.ts";
import { findTable, touchesHeader } from "./tables.ts";

/** The edits that reverse `edit`, given the snapshot just before it, read as `readTargets` reads it. */
export const invert = (before: Snapshot, edit: Edit): Edit[] => invertAll(before, [edit]);

/** The edits that reverse a batch, newest first. */
export function invertAll(before: Snapshot, edits: readonly Edit[]): Edit[] {
  const inverses: Edit[][] = [];
  let snapshot = before;
  for (const edit of edits) {
    const [opposite, after] = [oppositeOf(snapshot, edit), apply(snapshot, edit)];
    const repairs = isUndoneByOpposite(snapshot, edit) ? [] : editsBetween(applyAll(after, opposite), snapshot);
    inverses.push([...opposite, ...repairs]);
    snapshot = after;
  }
  return inverses.reverse().flat();
}

function isUndoneByOpposite(before: Snapshot, edit: Edit): boolean {
  return edit.kind === "set_cells" ? !touchesHeader(before, edit) : edit.kind === "format" || edit.kind === "add_sheet";
}

/** The first step back. Comparing snapshots finds the rest, which for most objects is all there is to do. */
function oppositeOf(before: Snapshot, edit: Edit): Edit[] {
  switch (edit.kind) {
    case "set_cells":
      return [restoreCells(requireSheet(before, edit.area.sheet), edit)];
    case "format": {
      // Restores only the keys that were set, so that what a Style does not model is never rewritten.
      const sheet = requireSheet(before, edit.area.sheet);
      return formatEdits(sheet.name, positionsIn(edit.area), ({ row, column }) =>
        styleBefore(styleAt(sheet, row, column), edit.change),
      );
    }
    case "set_column_width":
      return restoreWidths(requireSheet(before, edit.sheet), edit);
    case "set_lines":
      return restoreLines(requireSheet(before, edit.sheet), edit);
    case "set_part":
      return [{ ...edit, text: before.parts[edit.name] ?? null }];
    case "set_calculation": {
      const keys = Object.keys(edit.change) as (keyof Calculation)[];
      return [{ ...edit, change: Object.fromEntries(keys.map((key) => [key, before.calculation[key]])) }];
    }
    case "insert_lines": {
      const { restores: _, ...lines } = edit;
      return [{ ...lines, kind: "delete_lines" }];
    }
    case "delete_lines": {
      const styles = lineStyles(requireSheet(before, edit.sheet), edit.axis, edit.first, edit.last);
      return [{ ...edit, kind: "insert_lines", restores: { styles } }];
    }
    case "group_lines":
      return requireSheet(before, edit.sheet).levelsUnread ? [{ ...edit, by: edit.by === 1 ? -1 : 1 }] : [];
    case "add_sheet":
      // A name that is taken is refused, and the sheet that has it is not ours to remove.
      return findSheet(before, edit.sheet) ? [] : [{ kind: "remove_sheet", sheet: edit.sheet }];
    case "remove_sheet":
      return restoreSheet(before, requireSheet(before, edit.sheet));
    case "rename_sheet":
      return [{ ...edit, sheet: edit.name, name: requireSheet(before, edit.sheet).name }];
    case "set_sheet": {
      const position = before.sheets.indexOf(requireSheet(before, edit.sheet));
      return edit.change.position === undefined ? [] : [{ ...edit, change: { position } }];
    }
    case "set_table": {
      const table = findTable(requireSheet(before, edit.sheet), edit.name);
      return table && edit.table ? [{ ...edit, name: edit.table.name, table }] : [];
    }
    case "set_merge":
    case "set_name":
    case "set_filter":
    case "set_validation":
    case "set_conditional_format":
    case "set_comment":
    case "set_chart":
    case "set_pivot":
      return [];
  }
}

function restoreCells(sheet: Sheet, edit: SetCells): SetCells {
  const { top, left } = edit.area;
  const cells = edit.cells.map((row, down) =>
    row.map((content, across) => content && contentOf(cellAt(sheet, top + down, left + across))),
  );
  return { ...edit, cells };
}

function restoreWidths(sheet: Sheet, edit: SetColumnWidth): SetColumnWidth[] {
  const columns = indexesOf({ first: edit.left, last: edit.right });
  return runsOf(columns, (column) => sheet.columnLines.get(column)?.size ?? null).map(({ first, last, setting }) => ({
    ...edit,
    left: first,
    right: last,
    width: setting,
  }));
}

/** Covers every line of the edit, changed or not, since a filter beside it may hide and show them too. */
function restoreLines(sheet: Sheet, edit: SetLines): SetLines[] {
  if (edit.change.hidden === undefined) return [];
  const runs = runsOf(indexesOf(edit), (index) => linesOf(sheet, edit.axis).get(index)?.hidden === true);
  return runs.map(({ setting: hidden, ...run }) => ({ ...edit, ...run, change: { hidden } }));
}

function lineStyles(sheet: Sheet, axis: LineAxis, first = 0, last = Infinity): LineStyles {
  const lines = [...linesOf(sheet, axis)].filter(([index]) => index >= first && index <= last);
  return Object.fromEntries(lines.flatMap(([index, { style }]) => (style ? [[index - first, style]] : [])));
}

function restoreSheet({ sheets }: Snapshot, sheet: Sheet): Edit[] {
  const { id, name, defaultRowHeight, defaultColumnWidth } = sheet;
  const styles = { rowStyles: lineStyles(sheet, "rows"), columnStyles: lineStyles(sheet, "columns") };
  const add: Edit = {
    kind: "add_sheet",
    sheet: name,
    restores: { id, defaultRowHeight, defaultColumnWidth, ...styles },
  };
  if (sheet === sheets.at(-1)) return [add];
  return [add, { kind: "set_sheet", sheet: name, change: { position: sheets.indexOf(sheet) } }];
}
