import { coalesce, contains, type Position, type Rect, WHOLE_SHEET } from "../../formula/rect.ts";
import type { LineAxis } from "../../formula/shift.ts";
import { cellAt, styleAt } from "../cells.ts";
import { type Content, contentOf, type Edit, type SetCells, setCellsOf } from "../edit.ts";
import { type Format, formatEdits } from "../edits/format.ts";
import { DEEPEST_LEVEL, linesOf, runsOf } from "../lines.ts";
import { sameData } from "../same-data.ts";
import { type Cell, type Line, type Sheet, sameValue } from "../snapshot.ts";
import type { Style, StyleChange } from "../style.ts";

/** Excel fills these itself when it makes the pivot table again from its layout. */
const pivotRects = ({ objects }: Sheet): Rect[] =>
  objects.flatMap((object) => (object.kind === "pivot" && object.layout && !object.source && object.rect) || []);

function keysOfBoth(a: ReadonlyMap<number, unknown> = new Map(), b: typeof a = new Map()): number[] {
  const keys = [...a.keys()];
  for (const key of b.keys()) if (!a.has(key)) keys.push(key);
  return keys;
}

/** Where two sheets differ, by a test of their cells. Rows that they share are skipped unread. */
function unshared(from: Sheet, to: Sheet, same: (a?: Cell, b?: Cell) => boolean): Position[] {
  const [found, pivots]: [Position[], Rect[]] = [[], pivotRects(to)];
  for (const row of from.rows === to.rows ? [] : keysOfBoth(from.rows, to.rows)) {
    const [old, cells] = [from.rows.get(row), to.rows.get(row)];
    if (old === cells) continue;
    for (const column of keysOfBoth(old, cells)) {
      const isSame = same(old?.get(column), cells?.get(column));
      if (!isSame && !pivots.some((rect) => contains(rect, row, column))) found.push({ row, column });
    }
  }
  return found;
}

const sameEntry = (a?: Cell, b?: Cell): boolean =>
  a?.formula === b?.formula &&
  (a?.formula === undefined
    ? a?.value === b?.value && a?.rich === b?.rich && a?.spilled === b?.spilled
    : a.mode === b?.mode && a.span === b?.span);

const differ = (a: Content, b: Content): boolean =>
  "value" in a && "value" in b ? !sameValue(a.value, b.value) || a.rich !== b.rich : !sameData(a, b);

export function contentsBetween(from: Sheet, to: Sheet, within: readonly Rect[] = [WHOLE_SHEET]): SetCells[] {
  if (within.length === 0) return [];
  const contentAt = (sheet: Sheet, row: number, column: number) => contentOf(cellAt(sheet, row, column));
  const differing = unshared(from, to, sameEntry).filter(
    ({ row, column }) =>
      within.some((rect) => contains(rect, row, column)) &&
      differ(contentAt(from, row, column), contentAt(to, row, column)),
  );
  return coalesce(differing).map((rect) =>
    setCellsOf({ ...rect, sheet: to.name }, (row, column) => contentAt(to, row, column)),
  );
}

/** Only the keys that differ, so that what a Style does not model is never rewritten. */
function changeBetween(from: Style | undefined, to: Style | undefined): StyleChange | undefined {
  if (from === to) return undefined;
  const keys = (Object.keys({ ...from, ...to }) as (keyof Style)[]).filter((key) => !sameData(from?.[key], to?.[key]));
  return keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, to?.[key] ?? null])) : undefined;
}

export function formatsBetween(from: Sheet, to: Sheet): Format[] {
  return formatEdits(
    to.name,
    unshared(from, to, (a, b) => a === b || (!!a && !!b && a.style === b.style)),
    ({ row, column }) => changeBetween(styleAt(from, row, column), styleAt(to, row, column)),
  );
}

function linesAlong(from: Sheet, to: Sheet, axis: LineAxis): Edit[] {
  const [old, lines, sheet] = [linesOf(from, axis), linesOf(to, axis), to.name];
  if (old === lines) return [];
  const indexes = keysOfBoth(old, lines).sort((a, b) => a - b);
  const changed = <Setting>(settingOf: (line: Line) => Setting) =>
    runsOf(indexes, (index) => {
      const setting = settingOf(lines.get(index) ?? {});
      return setting === settingOf(old.get(index) ?? {}) ? undefined : setting;
    });
  const deeper = (index: number) => (lines.get(index)?.level ?? 0) - (old.get(index)?.level ?? 0);
  const levels = Array.from({ length: DEEPEST_LEVEL }, (_, step) =>
    runsOf(indexes, (index) => (deeper(index) > step ? 1 : deeper(index) < -step ? -1 : undefined)),
  );
  return [
    ...changed(({ size }) => size ?? null).map(
      ({ first, last, setting }): Edit =>
        axis === "rows"
          ? { kind: "set_lines", sheet, axis, first, last, change: { height: setting } }
          : { kind: "set_column_width", sheet, left: first, right: last, width: setting },
    ),
    ...levels.flat().map(({ setting: by, ...run }): Edit => ({ kind: "group_lines", sheet, axis, ...run, by })),
    // Last, since Excel shows a line when it is given a size.
    ...changed(({ hidden }) => hidden === true).map(
      ({ setting: hidden, ...run }): Edit => ({ kind: "set_lines", sheet, axis, ...run, change: { hidden } }),
    ),
  ];
}

export const linesBetween = (from: Sheet, to: Sheet): Edit[] => [
  ...linesAlong(from, to, "rows"),
  ...linesAlong(from, to, "columns"),
];
