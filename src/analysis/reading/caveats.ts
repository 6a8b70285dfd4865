import { someOf } from "../../base/wording.ts";
import { type Area, areasOverlap, columnName, formatArea } from "../../formula/address.ts";
import { type Rect, WHOLE_SHEET } from "../../formula/rect.ts";
import { stretchOf } from "../../formula/shift.ts";
import { linesOf, runsOf } from "../../workbook/lines.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { isHiddenLine } from "../invisible.ts";
import { oneLine } from "./notation.ts";

const VISIBILITY = { visible: "", hidden: " [hidden sheet]", veryHidden: " [very hidden sheet]" };

export const visibilityRemark = (sheet: Sheet): string => VISIBILITY[sheet.visibility];

/** As in `hidden rows 5:9, 12:12`, with at most `most` stretches each way. */
export function hiddenLines(sheet: Sheet, most: number, rect: Rect = WHOLE_SHEET): string[] {
  return (["rows", "columns"] as const).flatMap((axis) => {
    const [start, end] = stretchOf(rect, axis);
    const lines = [...linesOf(sheet, axis)].filter(
      ([index, line]) => index >= start && index <= end && isHiddenLine(line),
    );
    const hidden = lines.map(([index]) => index).sort((a, b) => a - b);
    const name = axis === "rows" ? (row: number) => row + 1 : columnName;
    const texts = runsOf(hidden, () => true).map(({ first, last }) => `${name(first)}:${name(last)}`);
    return texts.length > 0 ? `hidden ${axis} ${someOf(texts, most)}` : [];
  });
}

/** What the host left out of the workbook, or of one area. */
export function unreadLines(snapshot: Snapshot, within?: Area): string[] {
  return snapshot.unread
    .filter(({ area }) => !within || areasOverlap(area, within))
    .map(({ area, reason }) => oneLine(`Not read: ${formatArea(area)} (${reason})`));
}

export function staleLines({ calculation }: Snapshot): string[] {
  return calculation.mode === "manual" ? ["Calculation is manual, so results may be out of date."] : [];
}
