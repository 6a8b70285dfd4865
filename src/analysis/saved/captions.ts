import { type Area, cornerOf } from "../../formula/address.ts";
import { findCell } from "../../workbook/cells.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";

// A snapshot's caption is a formula that puts one of two warnings before its text. All three are in users' files.
export const SNAPSHOT = "Snapshot, not live: ";
export const OUT_OF_DATE = "OUT OF DATE. ";
export const IN_DOUBT = "MAY BE OUT OF DATE. ";

export const textLiteral = (text: string): string => `"${text.replaceAll('"', '""')}"`;

/** It reads the model's inputs only to see whether they have changed, and is no use of them. */
export const isSnapshotCaption = (formula: string): boolean => formula.includes(`)&"${SNAPSHOT}`);

/** A table is ours for as long as its first cell has the caption that we gave it. */
export function hasCaption(snapshot: Snapshot, area: Area, caption: string): boolean {
  const cell = findCell(snapshot, cornerOf(area));
  return cell?.formula === undefined ? cell?.value === caption : cell.formula.endsWith(`&${textLiteral(caption)}`);
}
