import { columnWidth, fittingWidth } from "../../analysis/text-width.ts";
import type { Edit } from "../../workbook/edit.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { POINTS_PER_PIXEL } from "../../workbook/style.ts";
import { WIDENING } from "./sheet-data.ts";

const NARROWEST = 6;

/** The edit of dragging a column's edge by some pixels, or of double-clicking it to fit. */
export function resizeEdit(snapshot: Snapshot, sheet: Sheet, column: number, by: number | "fit"): Edit {
  const wanted =
    by === "fit"
      ? fittingWidth(snapshot, sheet, column)
      : columnWidth(sheet, column) + (by * POINTS_PER_PIXEL) / WIDENING;
  return {
    kind: "set_column_width",
    sheet: sheet.name,
    left: column,
    right: column,
    width: Math.max(Math.round(wanted), NARROWEST),
  };
}
