import { type Area, formatArea, formatCell } from "../../formula/address.ts";
import { overlaps, rectOf, sizeOf } from "../../formula/rect.ts";
import { shiftRect } from "../../formula/shift.ts";
import { cellsIn, isFilled } from "../cells.ts";
import { refuse } from "../errors.ts";
import { requireSheet } from "../resolve.ts";
import { sameData } from "../same-data.ts";
import type { Sheet } from "../snapshot.ts";
import { changeSheet, type EditKind, none, refuseDeleted, same, sheetOrEmpty } from "./kind.ts";
import { requireClearOf, requireWritableArea, tableRects } from "./limits.ts";

/** Merging takes in any merge that overlaps the area, and unmerging removes those. Contents and formats stay. */
export interface SetMerge {
  readonly kind: "set_merge";
  readonly area: Area;
  readonly merged: boolean;
}

function setMerge(sheet: Sheet, { area, merged }: SetMerge): Sheet {
  const others = sheet.merges.filter((merge) => !overlaps(merge, area));
  return { ...sheet, merges: merged ? [...others, rectOf(area)] : others };
}

function validateMerge(sheet: Sheet, { area, merged }: SetMerge): void {
  if (!merged) return;
  if (sizeOf(area) === 1) refuse(`${formatArea(area)} is one cell. Name two or more to merge.`);
  requireClearOf(area, sheet.merges, "the merged range");
  requireClearOf(area, tableRects(sheet), "a table");
  for (const { row, column, cell } of cellsIn(sheet, area)) {
    if ((row === area.top && column === area.left && !cell.span) || !isFilled(cell)) continue;
    refuse(`Merging would lose what ${formatCell({ sheet: sheet.name, row, column })} holds. Clear or move it first.`);
  }
}

export const SET_MERGE: EditKind<SetMerge> = {
  isLocal: true,
  target: ({ area }) => area,
  // It can stand in the way of a spill.
  effect: () => "traced",
  apply: (snapshot, edit) => changeSheet(snapshot, edit.area.sheet, (sheet) => setMerge(sheet, edit)),
  opposite: none,
  shift: (edit, shift) => [{ ...edit, area: shiftRect(edit.area, shift) ?? refuseDeleted(edit.area) }],
  mapFormulas: same,
  validate(before, edit, context) {
    if (!context.isProposal) return;
    requireWritableArea(edit.area, context);
    validateMerge(requireSheet(before, edit.area.sheet), edit);
  },
  differences(snapshot, { area, merged }) {
    const merges = sheetOrEmpty(snapshot, area.sheet).merges.filter((merge) => overlaps(merge, area));
    return sameData(merges, merged ? [rectOf(area)] : []) ? [] : [`the merging of ${formatArea(area)}`];
  },
};
