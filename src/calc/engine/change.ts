import { memoize } from "es-toolkit";
import { graphOf } from "../../analysis/graph/graph.ts";
import { type Area, areaOf, type CellAddress, coalesceCells } from "../../formula/address.ts";
import { cellAt, formulasWhere } from "../../workbook/cells.ts";
import { cellOf, eachWritten } from "../../workbook/content.ts";
import { contentOf, type Edit, setCellsOf, valueEffect } from "../../workbook/edit.ts";
import { cellsWritten } from "../../workbook/moves.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { type Cell, findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import { disturbedBy } from "./disturbed.ts";
import { sameIteration } from "./saved-result-judge.ts";

export interface EnteredCell extends CellAddress {
  readonly cell: Cell;
}

/** Edits as a calculation needs them. Written cells are kept apart, since copying a sheet costs more than most what-ifs. */
export interface Change {
  /** With the new sheets and settings, but without the entries. */
  readonly snapshot: Snapshot;
  readonly entries: readonly EnteredCell[];
  /** Formulas whose meaning may have changed though no cell that they read has. */
  readonly disturbed: readonly Area[];
  /** Cells have moved, or names and tables changed, so nothing that is known by address still holds. */
  readonly reshaped: boolean;
  /** `disturbed` holds every formula. */
  readonly isTotal: boolean;
}

/** A cell that is written again keeps its place in the list, and gets the later content. */
function entriesOf(snapshot: Snapshot, edits: readonly Edit[]): EnteredCell[] {
  const entries: EnteredCell[] = [];
  const placesIn = memoize((_sheet: string): number[][] => []);
  for (const edit of edits) {
    if (edit.kind !== "set_cells") continue;
    const sheet = requireSheet(snapshot, edit.area.sheet).name;
    const columns = placesIn(sheet);
    eachWritten(edit, (content, row, column) => {
      const places = columns[column] ?? [];
      columns[column] = places;
      places[row] ??= entries.length;
      entries[places[row]] = { sheet, row, column, cell: cellOf(content) };
    });
  }
  return entries;
}

/** Under precision as displayed, a number format decides what its cell holds. */
const rounds = ({ precisionAsDisplayed }: Snapshot, edit: Edit): boolean =>
  precisionAsDisplayed === true && edit.kind === "format" && "numberFormat" in edit.change;

/** @param isStale some results are out of date, at addresses that a reshaping would lose */
export function changeOf(transaction: Transaction, isStale: boolean): Change {
  const { before, edits } = transaction;
  const reshaping = [...transaction].filter(
    ([snapshot, edit]) => rounds(snapshot, edit) || ["hidden", "any"].includes(valueEffect(snapshot, edit)),
  );
  const snapshot = transaction.only((edit, then) => {
    const effect = valueEffect(then, edit);
    return edit.kind === "set_cells" ? effect === "any" : reshaping.length > 0 || effect !== "none";
  });
  const settings = [
    ...(edits.some(({ kind }) => kind === "add_sheet") ? reachingNewSheets(before, snapshot) : []),
    ...(sameIteration(before.calculation, snapshot.calculation) ? [] : inCycles(snapshot)),
  ];
  if (reshaping.length === 0)
    return { snapshot, entries: entriesOf(snapshot, edits), disturbed: settings, reshaped: false, isTotal: false };
  const some = isStale || edits.some((edit) => rounds(before, edit)) ? undefined : disturbedBy(reshaping, snapshot);
  const disturbed = some ? [...some, ...settings] : graphOf(snapshot).blocks();
  return { snapshot, entries: movedEntries(transaction), disturbed, reshaped: true, isTotal: !some };
}

/** At their last addresses, with their references followed. */
function movedEntries(transaction: Transaction): EnteredCell[] {
  const { after } = transaction;
  const edits = coalesceCells(cellsWritten(transaction.edits)).map((area) => {
    const sheet = requireSheet(after, area.sheet);
    return setCellsOf(area, (row, column) => contentOf(cellAt(sheet, row, column)));
  });
  return entriesOf(after, edits);
}

/** The formulas that a sheet's coming may affect. */
function reachingNewSheets(before: Snapshot, after: Snapshot): Area[] {
  return graphOf(after)
    .blocks()
    .filter(({ refers }) => refers.computed || refers.links.some((link) => !findSheet(before, link.sheet)));
}

/** Marked cells are included, since a cycle through a computed reference is not in the graph. */
function inCycles(snapshot: Snapshot): Area[] {
  const marked = formulasWhere(snapshot, ({ uncalculated }) => Boolean(uncalculated));
  return [...graphOf(snapshot).cycles().flat(), ...marked].map(areaOf);
}
