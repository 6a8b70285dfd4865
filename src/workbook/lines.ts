import type { LineAxis } from "../formula/shift.ts";
import { patched } from "./same-data.ts";
import type { Line, Sheet } from "./snapshot.ts";
import type { GroupLines, Lines, SetLines } from "./structure-edits.ts";

export const DEEPEST_LEVEL = 7;

export const linesOf = (sheet: Sheet, axis: LineAxis): ReadonlyMap<number, Line> =>
  axis === "rows" ? sheet.rowLines : sheet.columnLines;

export function* indexesOf({ first, last }: Pick<Lines, "first" | "last">): Generator<number> {
  for (let index = first; index <= last; index++) yield index;
}

/** Sets the keys that `patchOf` gives for each line, and takes away those that it gives as undefined. */
export function withLines(sheet: Sheet, stretch: Omit<Lines, "sheet">, patchOf: (index: number) => Line): Sheet {
  const lines = new Map(linesOf(sheet, stretch.axis));
  for (const index of indexesOf(stretch)) {
    const line = patched(lines.get(index) ?? {}, patchOf(index));
    if (Object.keys(line).length > 0) lines.set(index, line);
    else lines.delete(index);
  }
  const ascending = new Map([...lines].sort(([a], [b]) => a - b));
  return stretch.axis === "rows" ? { ...sheet, rowLines: ascending } : { ...sheet, columnLines: ascending };
}

export function setLines(sheet: Sheet, edit: SetLines): Sheet {
  const { hidden, height } = edit.change;
  const patch: Line = {
    ...(hidden !== undefined && { hidden: hidden || undefined }),
    ...(height !== undefined && { size: height ?? undefined }),
  };
  return withLines(sheet, edit, () => patch);
}

export function groupLines(sheet: Sheet, edit: GroupLines): Sheet {
  if (sheet.levelsUnread) return sheet;
  return withLines(sheet, edit, (index) => {
    const level = (linesOf(sheet, edit.axis).get(index)?.level ?? 0) + edit.by;
    return { level: level > 0 ? Math.min(level, DEEPEST_LEVEL) : undefined };
  });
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
