import { type Graph, graphOf } from "../../analysis/graph/graph.ts";
import type { Area, CellAddress } from "../../formula/address.ts";
import { rectAt } from "../../formula/rect.ts";
import { apply } from "../../workbook/apply.ts";
import { cellsIn } from "../../workbook/cells.ts";
import { type Edit, writtenCells } from "../../workbook/edit.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Cell, Snapshot } from "../../workbook/snapshot.ts";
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
}

export function changeOf(before: Snapshot, edits: readonly Edit[]): Change {
  let snapshot = before;
  const entries = new Map<string, Map<string, Entry>>();
  for (const edit of edits) {
    switch (edit.kind) {
      case "set_cells": {
        const sheet = requireSheet(snapshot, edit.area.sheet).name;
        const written = entries.get(sheet) ?? new Map<string, Entry>();
        entries.set(sheet, written);
        for (const { row, column, content } of writtenCells(edit)) {
          written.set(`${row} ${column}`, { sheet, row, column, cell: { value: null, ...content } });
        }
        break;
      }
      case "remove_sheet":
        entries.delete(requireSheet(snapshot, edit.sheet).name);
        snapshot = apply(snapshot, edit);
        break;
      case "add_sheet":
      case "set_calculation":
        snapshot = apply(snapshot, edit);
        break;
      default:
        edit.kind satisfies "format" | "set_column_width" | "set_part";
    }
  }
  const disturbed = [
    ...(snapshot.sheets === before.sheets ? [] : reachingOtherSheets(before, snapshot)),
    ...(sameIteration(before.calculation, snapshot.calculation) ? [] : inCycles(snapshot)),
  ];
  return { snapshot, entries: [...entries.values()].flatMap((written) => [...written.values()]), disturbed };
}

/** The formulas that a sheet's coming or going may affect. */
function reachingOtherSheets(before: Snapshot, after: Snapshot): Area[] {
  const kept = new Set(after.sheets.filter((sheet) => before.sheets.includes(sheet)).map(({ name }) => name));
  const reaching = (graph: Graph) =>
    graph
      .blocks()
      .filter(
        ({ sheet, refers }) =>
          kept.has(sheet) && (refers.computed || refers.links.some((link) => !kept.has(link.sheet))),
      );
  return [...reaching(graphOf(before)), ...reaching(graphOf(after))];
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
