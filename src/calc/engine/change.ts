import { graphOf } from "../../analysis/graph/graph.ts";
import type { Area, CellAddress } from "../../formula/address.ts";
import { rectAt } from "../../formula/rect.ts";
import { apply, applyAll } from "../../workbook/apply.ts";
import { cellsIn, findCell } from "../../workbook/cells.ts";
import { contentOf, type Edit, type SetCells, writtenCells } from "../../workbook/edit.ts";
import { followCell, movesCells, movesIn } from "../../workbook/moves.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { type Cell, findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import { touchesHeader } from "../../workbook/tables.ts";
import { sameIteration } from "./honesty.ts";

export interface Entry extends CellAddress {
  readonly cell: Cell;
}

/** Edits as a calculation needs them. Written cells are kept apart, since copying a sheet costs more than most what-ifs. */
export interface Change {
  /** With the new sheets and settings, but without the entries. */
  readonly snapshot: Snapshot;
  readonly entries: readonly Entry[];
  /** Formulas whose meaning may have changed though no cell that they read has. */
  readonly disturbed: readonly Area[];
  /** Cells have moved, or names and tables changed, so nothing that is known by address still holds. */
  readonly reshaped: boolean;
}

/** Whether formulas may mean something else after the edit, though nothing is written to them or to what they read. */
function reshapes(before: Snapshot, edit: Edit): boolean {
  switch (edit.kind) {
    case "set_cells":
      return touchesHeader(before, edit);
    case "set_sheet":
      return edit.change.position !== undefined;
    case "set_lines":
      return edit.axis === "rows" && edit.change.hidden !== undefined;
    default:
      return movesCells(edit) || ["set_name", "set_table", "set_filter", "set_pivot"].includes(edit.kind);
  }
}

function entriesOf(snapshot: Snapshot, edit: SetCells): Entry[] {
  const sheet = requireSheet(snapshot, edit.area.sheet).name;
  return [...writtenCells(edit)].map(({ row, column, content }) => ({
    sheet,
    row,
    column,
    cell: { value: null, ...content },
  }));
}

const lastOfEach = (entries: readonly Entry[]): Entry[] => [
  ...new Map(entries.map((entry) => [`${entry.row} ${entry.column} ${entry.sheet}`, entry])).values(),
];

export function changeOf(before: Snapshot, edits: readonly Edit[]): Change {
  if (edits.some((edit) => reshapes(before, edit))) return reshaping(before, edits);
  const snapshot = applyAll(
    before,
    edits.filter(({ kind }) => kind === "add_sheet" || kind === "set_calculation"),
  );
  const entries = lastOfEach(edits.flatMap((edit) => (edit.kind === "set_cells" ? entriesOf(snapshot, edit) : [])));
  const disturbed = [
    ...(snapshot.sheets === before.sheets ? [] : reachingNewSheets(before, snapshot)),
    ...(sameIteration(before.calculation, snapshot.calculation) ? [] : inCycles(snapshot)),
  ];
  return { snapshot, entries, disturbed, reshaped: false };
}

/** Every formula is judged again. The entries are at their last addresses, with their references followed. */
function reshaping(before: Snapshot, edits: readonly Edit[]): Change {
  let [edited, snapshot] = [before, before];
  const written = edits.flatMap((edit, index) => {
    const next = apply(edited, edit);
    if (edit.kind !== "set_cells" || touchesHeader(edited, edit))
      snapshot = snapshot === edited ? next : apply(snapshot, edit);
    edited = next;
    if (edit.kind !== "set_cells") return [];
    const later = movesIn(edits.slice(index + 1));
    return entriesOf(edited, edit).flatMap((entry) => followCell(entry, later) ?? []);
  });
  const entries = written.map((address) => ({
    ...address,
    cell: { value: null, ...contentOf(findCell(edited, address)) },
  }));
  return { snapshot, entries: lastOfEach(entries), disturbed: graphOf(snapshot).blocks(), reshaped: true };
}

/** The formulas that a sheet's coming may affect. */
function reachingNewSheets(before: Snapshot, after: Snapshot): Area[] {
  return graphOf(after)
    .blocks()
    .filter(({ refers }) => refers.computed || refers.links.some((link) => !findSheet(before, link.sheet)));
}

/** Marked cells are included, since a cycle through a computed reference is not in the graph. */
function inCycles(snapshot: Snapshot): Area[] {
  const marked = snapshot.sheets.flatMap((sheet) =>
    [...cellsIn(sheet)]
      .filter(({ cell }) => cell.formula !== undefined && cell.uncalculated)
      .map(({ row, column }) => ({ sheet: sheet.name, row, column })),
  );
  return [...graphOf(snapshot).cycles().flat(), ...marked].map((cell) => ({ sheet: cell.sheet, ...rectAt(cell) }));
}
