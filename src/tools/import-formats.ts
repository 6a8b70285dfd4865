import { memoize } from "es-toolkit";
import { getFormatInfo, isValidFormat } from "numfmt";
import { widenings, widestCells } from "../analysis/widening.ts";
import { someOf } from "../base/wording.ts";
import { type Area, formatArea } from "../formula/address.ts";
import type { Rect } from "../formula/rect.ts";
import { cellAt, styleAt } from "../workbook/cells.ts";
import { showsCalendarDate } from "../workbook/display.ts";
import type { Edit } from "../workbook/edit.ts";
import { requireSheet } from "../workbook/resolve.ts";
import type { Cell, Sheet, Snapshot } from "../workbook/snapshot.ts";

interface Run {
  readonly numberFormat: string;
  readonly area: { -readonly [Key in keyof Area]: Area[Key] };
  replaces: boolean;
}

/** What a format makes a reader take a number for. */
const formatMeanings = () =>
  memoize((code: string): string => {
    const { isDate, isPercent, isText } = getFormatInfo(isValidFormat(code) ? code : "General");
    if (isDate) return showsCalendarDate(code) ? "date" : code.includes("[h") ? "duration" : "time";
    return isText ? "text" : isPercent ? "percent" : (/\p{Sc}/u.exec(code.replaceAll("[$", "["))?.[0] ?? "number");
  });

/** A bare number can be a rate or an amount, and money may be shown without its sign. */
function canShow(own: string, wanted: string): boolean {
  const isMoney = (meaning: string) => /\p{Sc}/u.test(meaning);
  if (wanted === "number") return own === "number" || own === "percent" || isMoney(own);
  return own === wanted || (isMoney(wanted) && own === "number") || (wanted === "time" && own === "duration");
}

/**
 * The formats and widths with which the values of `from` read as they should in `to`. The workbook's own formats stay,
 * unless they would show a value as something else, such as a date as 45,688.
 */
export function importFormats(
  from: Sheet,
  rect: Rect,
  snapshot: Snapshot,
  to: Area,
): { edits: Edit[]; notes: string[] } {
  const target = requireSheet(snapshot, to.sheet);
  if (target.protected)
    return { edits: [], notes: ["The sheet is protected, so formats and widths stay as they are."] };
  const [down, across] = [to.top - rect.top, to.left - rect.left];
  const meaningOf = formatMeanings();
  const ownAt = (row: number, column: number) => styleAt(target, row + down, column + across)?.numberFormat;
  function formatFor(cell: Cell | undefined, own: string | undefined): string | undefined {
    if (typeof cell?.value !== "number") return own;
    const wanted = cell.style?.numberFormat;
    return own !== undefined && canShow(meaningOf(own), meaningOf(wanted ?? "General")) ? own : wanted;
  }

  const runs: Run[] = [];
  for (let column = rect.left; column <= rect.right; column++) {
    let run: Run | undefined;
    for (let row = rect.top; row <= rect.bottom; row++) {
      const [cell, own] = [cellAt(from, row, column), ownAt(row, column)];
      // A run goes on over gaps and words, so that a column with many is still one edit.
      if (typeof cell?.value !== "number" && own === undefined) continue;
      const [numberFormat = "General", at] = [formatFor(cell, own), { row: row + down, column: column + across }];
      if (numberFormat === (own ?? "General")) run = undefined;
      else if (run?.numberFormat === numberFormat) run.area.bottom = at.row;
      else {
        const area = { sheet: to.sheet, top: at.row, bottom: at.row, left: at.column, right: at.column };
        run = { numberFormat, area, replaces: false };
        runs.push(run);
      }
      if (run && own !== undefined) run.replaces = true;
    }
  }

  const widest = widestCells(from, rect).map(({ row, column, cell }) => {
    const at = { row: row + down, column: column + across };
    const style = { ...styleAt(target, at.row, at.column), numberFormat: formatFor(cell, ownAt(row, column)) };
    return { ...at, cell: { value: cell.value, style } };
  });
  const replaced = runs.filter(({ replaces }) => replaces).map(({ area }) => formatArea(area));
  return {
    edits: [
      ...runs.map(
        ({ area, numberFormat }): Edit => ({
          kind: "format",
          area,
          change: { numberFormat: numberFormat === "General" ? null : numberFormat },
        }),
      ),
      ...widenings(snapshot, target, widest),
    ],
    notes:
      replaced.length > 0
        ? [`The number format of ${someOf(replaced, 4)} is replaced, since it would show the values as something else.`]
        : [],
  };
}
