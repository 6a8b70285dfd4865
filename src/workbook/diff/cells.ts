import { memoize } from "es-toolkit";
import { Coalescer, contains, type Position, type Rect, WHOLE_SHEET } from "../../formula/rect.ts";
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

const NONE: ReadonlyMap<number, never> = new Map<number, never>();

/** In ascending order, as the keys of each are. */
function keysOfBoth(a: ReadonlyMap<number, unknown>, b: typeof a): number[] {
  const keys = [...a.keys()];
  for (const key of b.keys()) if (!a.has(key)) keys.push(key);
  return a.size > 0 && keys.length > a.size ? keys.sort((one, other) => one - other) : keys;
}

/** Visits the cells that two sheets do not share, in reading order. Rows that they share are skipped unread. */
function eachUnshared(from: Sheet, to: Sheet, visit: (row: number, column: number, a?: Cell, b?: Cell) => void): void {
  const pivots = pivotRects(to);
  for (const row of from.rows === to.rows ? [] : keysOfBoth(from.rows, to.rows)) {
    const old = from.rows.get(row) ?? NONE;
    const cells = to.rows.get(row) ?? NONE;
    if (old === cells) continue;
    for (const column of keysOfBoth(old, cells)) {
      const a = old.get(column);
      const b = cells.get(column);
      if (a !== b && !pivots.some((rect) => contains(rect, row, column))) visit(row, column, a, b);
    }
  }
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
  const differing = new Coalescer();
  eachUnshared(from, to, (row, column, a, b) => {
    if (!sameEntry(a, b) && within.some((rect) => contains(rect, row, column)) && differ(contentOf(a), contentOf(b)))
      differing.add(row, column);
  });
  return differing
    .finish()
    .map((rect) => setCellsOf({ ...rect, sheet: to.name }, (row, column) => contentOf(cellAt(to, row, column))));
}

/** Only the keys that differ, so that what a Style does not model is never rewritten. */
function changeBetween(from: Style | undefined, to: Style | undefined): StyleChange | undefined {
  if (from === to) return undefined;
  const keys = (Object.keys({ ...from, ...to }) as (keyof Style)[]).filter((key) => !sameData(from?.[key], to?.[key]));
  return keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, to?.[key] ?? null])) : undefined;
}

export function formatsBetween(from: Sheet, to: Sheet): Format[] {
  const positions: Position[] = [];
  eachUnshared(from, to, (row, column, a, b) => {
    if ((a ? a.style : styleAt(from, row, column)) !== (b ? b.style : styleAt(to, row, column)))
      positions.push({ row, column });
  });
  const between = memoize((old: Style | undefined) => memoize((style: Style | undefined) => changeBetween(old, style)));
  return formatEdits(to.name, positions, ({ row, column }) =>
    between(styleAt(from, row, column))(styleAt(to, row, column)),
  );
}

function linesAlong(from: Sheet, to: Sheet, axis: LineAxis): Edit[] {
  const [old, lines, sheet] = [linesOf(from, axis), linesOf(to, axis), to.name];
  if (old === lines) return [];
  const indexes = keysOfBoth(old, lines);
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
