import { type Area, formatArea } from "../formula/address.ts";
import { type LineAxis, linesRect } from "../formula/shift.ts";
import { drafted } from "./cells.ts";
import type { Line, Sheet } from "./snapshot.ts";
import type { Style } from "./style.ts";

/** Whole rows or columns, counted from 0, both ends included. */
export interface Lines {
  readonly sheet: string;
  readonly axis: LineAxis;
  readonly first: number;
  readonly last: number;
}

/** The formats of whole rows or columns, by index. */
export type LineStyles = Readonly<Record<number, Style>>;

export const DEEPEST_LEVEL = 7;

export const linesOf = (sheet: Sheet, axis: LineAxis): ReadonlyMap<number, Line> =>
  axis === "rows" ? sheet.rowLines : sheet.columnLines;

export function* indexesOf({ first, last }: Pick<Lines, "first" | "last">): Generator<number> {
  for (let index = first; index <= last; index++) yield index;
}

export const linesArea = ({ sheet, axis, first, last }: Lines): Area => ({ sheet, ...linesRect(axis, [first, last]) });

export const linesName = (lines: Lines): string => `${lines.axis} ${formatArea(linesArea(lines))}`;

export const withLines = (sheet: Sheet, stretch: Omit<Lines, "sheet">, patchOf: (index: number) => Line): Sheet =>
  drafted(sheet, (draft) => draft.patchLines(stretch, patchOf));

export function lineStyles(sheet: Sheet, axis: LineAxis, first = 0, last = Infinity): LineStyles {
  const lines = [...linesOf(sheet, axis)].filter(([index]) => index >= first && index <= last);
  return Object.fromEntries(lines.flatMap(([index, { style }]) => (style ? [[index - first, style]] : [])));
}

/** Consecutive lines with the same setting, from ascending indexes. Those whose setting is undefined are left out. */
export function runsOf<Setting>(indexes: Iterable<number>, settingOf: (index: number) => Setting | undefined) {
  const runs: { first: number; last: number; setting: Setting }[] = [];
  for (const index of indexes) {
    const [setting, run] = [settingOf(index), runs.at(-1)];
    if (setting === undefined) continue;
    if (run?.last === index - 1 && run.setting === setting) run.last = index;
    else runs.push({ first: index, last: index, setting });
  }
  return runs;
}
