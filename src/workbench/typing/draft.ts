import { tokenize } from "@borgar/fx";
import { type Area, type CellAddress, formatArea, formatRect } from "../../formula/address.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";

/** Typing that has not been entered yet. */
export interface Draft {
  readonly cell: CellAddress;
  readonly text: string;
  /** Begun with F2, a double click or the formula bar, so that the arrow keys move the caret and not the selection. */
  readonly keepsArrows: boolean;
  /** Where the address that the user last pointed at begins, until they type again. */
  readonly pointedFrom?: number;
}

/** Whether selecting cells now adds their address to the formula, as it does in Excel after an operator. */
export function isPointing({ text, pointedFrom }: Draft): boolean {
  if (pointedFrom !== undefined) return true;
  if (!/^[=+-]/.test(text) || !/[=(,:&^*/<>+-]\s*$/.test(text)) return false;
  return !tokenize(text).at(-1)?.unterminated;
}

/** The draft on its sheet's new name, if that has changed. */
export function followRename(draft: Draft, before: Snapshot, after: Snapshot): Draft {
  const id = findSheet(before, draft.cell.sheet)?.id;
  const sheet = after.sheets.find((other) => other.id === id)?.name ?? draft.cell.sheet;
  return { ...draft, cell: { ...draft.cell, sheet } };
}

export function pointAt(draft: Draft, area: Area): Draft {
  const pointedFrom = draft.pointedFrom ?? draft.text.length;
  const address = area.sheet === draft.cell.sheet ? formatRect(area) : formatArea(area);
  return { ...draft, text: draft.text.slice(0, pointedFrom) + address, pointedFrom };
}
