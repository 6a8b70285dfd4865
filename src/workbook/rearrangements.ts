import { cellsIn, isFilled } from "./cells.ts";
import type { Edit } from "./edit.ts";
import { linesArea } from "./lines.ts";
import { requireSheet } from "./resolve.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Transaction } from "./transaction.ts";

function rearranges(before: Snapshot, edit: Edit): boolean {
  if (edit.kind === "set_sheet") return edit.change.position !== undefined;
  if (edit.kind !== "delete_lines") return edit.kind === "insert_lines" || edit.kind === "rename_sheet";
  for (const { cell } of cellsIn(requireSheet(before, edit.sheet), linesArea(edit))) if (isFilled(cell)) return false;
  return true;
}

/** The edits that neither add nor remove any content, and so are expected to leave every result as it is. */
export const rearrangementsIn = (transaction: Transaction): Edit[] =>
  [...transaction].flatMap(([before, edit]) => (rearranges(before, edit) ? edit : []));
