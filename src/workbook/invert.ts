import { coalesce, type Position, positionsIn } from "../formula/rect.ts";
import { apply } from "./apply.ts";
import { cellAt, styleAt } from "./cells.ts";
import { contentOf, type Edit, type Format, type SetCells, type SetColumnWidth } from "./edit.ts";
import { requireSheet } from "./resolve.ts";
import type { Calculation, Sheet, Snapshot } from "./snapshot.ts";
import { type StyleChange, styleBefore, styleKey } from "./style.ts";

/** The edits that reverse `edit`, given the snapshot just before it, with the formats of its target read. */
export function invert(before: Snapshot, edit: Edit): Edit[] {
  switch (edit.kind) {
    case "set_cells":
      return [restoreCells(requireSheet(before, edit.area.sheet), edit)];
    case "format":
      return restoreFormats(requireSheet(before, edit.area.sheet), edit);
    case "set_column_width":
      return restoreWidths(requireSheet(before, edit.sheet), edit);
    case "add_sheet":
      return [{ kind: "remove_sheet", sheet: edit.sheet }];
    case "remove_sheet":
      return [{ kind: "add_sheet", sheet: edit.sheet }];
    case "set_part":
      return [{ ...edit, text: before.parts[edit.name] ?? null }];
    case "set_calculation": {
      const keys = Object.keys(edit.change) as (keyof Calculation)[];
      return [{ ...edit, change: Object.fromEntries(keys.map((key) => [key, before.calculation[key]])) }];
    }
  }
}

/** The edits that reverse a batch, newest first. */
export function invertAll(before: Snapshot, edits: readonly Edit[]): Edit[] {
  const inverses: Edit[][] = [];
  let snapshot = before;
  for (const edit of edits) {
    inverses.unshift(invert(snapshot, edit));
    snapshot = apply(snapshot, edit);
  }
  return inverses.flat();
}

function restoreCells(sheet: Sheet, edit: SetCells): SetCells {
  const { top, left } = edit.area;
  const cells = edit.cells.map((row, down) =>
    row.map((content, across) => content && contentOf(cellAt(sheet, top + down, left + across))),
  );
  return { ...edit, cells };
}

/** Restores only the keys that changed, so that what a Style does not model is never rewritten. */
function restoreFormats(sheet: Sheet, edit: Format): Format[] {
  const groups = new Map<string, { change: StyleChange; positions: Position[] }>();
  for (const position of positionsIn(edit.area)) {
    const change = styleBefore(styleAt(sheet, position.row, position.column), edit.change);
    const key = styleKey(change);
    const group = groups.get(key) ?? { change, positions: [] };
    group.positions.push(position);
    groups.set(key, group);
  }
  return [...groups.values()].flatMap(({ change, positions }) =>
    coalesce(positions).map((rect) => ({ ...edit, area: { sheet: sheet.name, ...rect }, change })),
  );
}

function restoreWidths(sheet: Sheet, edit: SetColumnWidth): SetColumnWidth[] {
  const runs: SetColumnWidth[] = [];
  for (let column = edit.left; column <= edit.right; column++) {
    const width = sheet.columnLines.get(column)?.size ?? null;
    const left = runs.at(-1)?.width === width ? (runs.pop()?.left ?? column) : column;
    runs.push({ ...edit, left, right: column, width });
  }
  return runs;
}
