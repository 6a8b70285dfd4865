import { splitWhere } from "../../base/lists.ts";
import { someOf } from "../../base/wording.ts";
import { type Area, areasOverlap, columnName, formatArea } from "../../formula/address.ts";
import { type Rect, WHOLE_SHEET } from "../../formula/rect.ts";
import type { Line, Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { isHiddenLine } from "../invisible.ts";
import { oneLine } from "./notation.ts";

const VISIBILITY = { visible: "", hidden: " [hidden sheet]", veryHidden: " [very hidden sheet]" };

export const visibilityRemark = (sheet: Sheet): string => VISIBILITY[sheet.visibility];

function hiddenStretches(lines: ReadonlyMap<number, Line>, first: number, last: number): number[][] {
  const hidden = [...lines].flatMap(([index, line]) =>
    index >= first && index <= last && isHiddenLine(line) ? index : [],
  );
  return splitWhere(
    hidden.sort((a, b) => a - b),
    (before, next) => next !== before + 1,
  );
}

/** As in `hidden rows 5:9, 12:12`, with at most `most` stretches each way. */
export function hiddenLines(sheet: Sheet, most: number, rect: Rect = WHOLE_SHEET): string[] {
  const describe = (noun: string, stretches: number[][], name: (index: number) => string) => {
    const texts = stretches.map((stretch) => `${name(stretch[0] ?? 0)}:${name(stretch.at(-1) ?? 0)}`);
    return texts.length > 0 ? [`hidden ${noun} ${someOf(texts, most)}`] : [];
  };
  return [
    ...describe("rows", hiddenStretches(sheet.rowLines, rect.top, rect.bottom), (row) => String(row + 1)),
    ...describe("columns", hiddenStretches(sheet.columnLines, rect.left, rect.right), columnName),
  ];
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
