import { Calculator } from "../../calc/calculator.ts";
import { applyAll } from "../../workbook/apply.ts";
import { findCell } from "../../workbook/cells.ts";
import { contentOf, type Edit } from "../../workbook/edit.ts";
import { invertAll } from "../../workbook/invert.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";

/** The edit, writing to its cells what they hold in `snapshot`. */
function asItStands(snapshot: Snapshot, edit: Edit): Edit {
  if (edit.kind !== "set_cells") return edit;
  const { sheet, top, left } = edit.area;
  const contentAt = (row: number, column: number) => contentOf(findCell(snapshot, { sheet, row, column }));
  const cells = edit.cells.map((row, down) =>
    row.map((content, across) => content && contentAt(top + down, left + across)),
  );
  return { ...edit, cells };
}

/**
 * Calculates edits that renamed table columns. `renamed` is their uncalculated result. A calculator follows edits
 * alone, so a new one starts from the old cells under the new names.
 */
export function calculateRenamed(before: Snapshot, edits: readonly Edit[], renamed: Snapshot): Calculator {
  const calculator = new Calculator(applyAll(renamed, invertAll(before, edits)));
  calculator.apply(edits.map((edit) => asItStands(renamed, edit)));
  return calculator;
}
