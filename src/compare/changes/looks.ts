import { memoize } from "es-toolkit";
import { describeStyle } from "../../analysis/preview/actions.ts";
import { areaLabel } from "../../analysis/preview/cell-rows.ts";
import { groupBy } from "../../base/lists.ts";
import { formatArea } from "../../formula/address.ts";
import { coalesce, covers, enclose, type Position, type Rect, rectAt } from "../../formula/rect.ts";
import { type LineAxis, linesRect } from "../../formula/shift.ts";
import { cellAt, isFilled, styleAt, usedRect } from "../../workbook/cells.ts";
import type { Edit } from "../../workbook/edit.ts";
import { linesOf, runsOf } from "../../workbook/lines.ts";
import { sameData } from "../../workbook/same-data.ts";
import type { Line, Snapshot } from "../../workbook/snapshot.ts";
import { type Style, type StyleChange, styleKey } from "../../workbook/style.ts";
import type { SheetPair } from "../align/sheet-pair.ts";
import { described, type Found } from "./found.ts";

const PLAIN: Style = {};

/** Inside Excel, only number formats are read of a whole sheet. */
export const hasAllFormats = ({ old, now }: SheetPair): boolean => !old.formatsRead && !now.formatsRead;

export const hasAllLines = ({ old, now }: SheetPair): boolean =>
  [old, now].every((sheet) => {
    const used = usedRect(sheet);
    return !used || (sheet.formatsRead?.some((rect) => covers(rect, used)) ?? true);
  });

interface Restyling {
  readonly key: string;
  readonly before: StyleChange;
  readonly after: StyleChange;
}

/** Programs write a literal as `"$"`, `\$` or `$`, and the letters of a date in either case. */
const spelledOut = (format = "General"): string =>
  format.replace(/"([^"]*)"|\\(.)|([$+() -])|[a-z]/gi, (whole, quoted, escaped, bare) => {
    const literal: string | undefined = quoted ?? escaped ?? bare;
    return literal?.replace(/./g, "\\$&") ?? whole.toLowerCase();
  });

function restyling(old: Style, now: Style, isWhole: boolean): Restyling | undefined {
  const all = isWhole ? (Object.keys({ ...old, ...now }) as (keyof Style)[]) : (["numberFormat"] as const);
  const settingOf = (style: Style, key: keyof Style) => (key === "numberFormat" ? spelledOut(style[key]) : style[key]);
  const keys = all.filter((key) => key !== "pattern" && !sameData(settingOf(old, key), settingOf(now, key)));
  const [before = {}, after = {}] = [old, now].map(
    (style): StyleChange => Object.fromEntries(keys.map((key) => [key, style[key] ?? null])),
  );
  return keys.length > 0 ? { key: styleKey(before) + styleKey(after), before, after } : undefined;
}

/** The rectangle around where a rectangle's corners were. */
function originOf(pair: SheetPair, rect: Rect): Rect {
  const corners = [pair.origin(rect.top, rect.left), pair.origin(rect.bottom, rect.right)];
  return corners.flatMap((corner) => (corner ? rectAt(corner) : [])).reduce(enclose);
}

export function formatChanges(pair: SheetPair, snapshot: Snapshot): Found[] {
  const isWhole = hasAllFormats(pair);
  const between = memoize((old: Style) => memoize((now: Style) => restyling(old, now, isWhole)));
  const cells: (Position & Restyling)[] = [];
  const look = (from: Position | undefined, to: Position | undefined) => {
    if (!from || !to) return;
    const [old = PLAIN, now = PLAIN] = [styleAt(pair.old, from.row, from.column), styleAt(pair.now, to.row, to.column)];
    const change = old === now ? undefined : between(old)(now);
    if (!change || pair.isVacated(from, to) || !sameData(pair.origin(to.row, to.column), from)) return;
    const isBlank =
      !isFilled(cellAt(pair.old, from.row, from.column)) || !isFilled(cellAt(pair.now, to.row, to.column));
    if (isBlank && (!isWhole || pair.rows.isUncertain(from.row) || pair.columns.isUncertain(from.column))) return;
    // A sort moves records, and may leave their formats where they were.
    const sort = pair.rows.sortAt("new", to.row);
    const inPlace = sort && (styleAt(pair.old, to.row - sort.new[0] + sort.old[0], from.column) ?? PLAIN);
    if (!inPlace || between(inPlace)(now)) cells.push({ ...to, ...change });
  };
  for (const [row, own] of pair.now.rows)
    for (const column of own.keys()) look(pair.origin(row, column), { row, column });
  for (const [row, own] of pair.old.rows) {
    for (const column of own.keys()) {
      const to = pair.follow(row, column);
      if (to && !cellAt(pair.now, to.row, to.column)) look({ row, column }, to);
    }
  }
  return [...groupBy(cells, ({ key }) => key).values()].flatMap((group) => {
    const [{ before, after }] = group;
    return coalesce(group).map((rect) => {
      const area = { sheet: pair.now.name, ...rect };
      const places = [formatArea({ sheet: pair.old.name, ...originOf(pair, rect) }), formatArea(area)] as const;
      const revert: Edit[] = [{ kind: "format", area, change: before }];
      const rest = { label: areaLabel(snapshot, area), revert };
      return { change: described("format", places, [describeStyle(before), describeStyle(after)], rest) };
    });
  });
}

/** Programs round a width differently by up to a character. */
const WIDTH_NOISE = 6;

/** Lines that were hidden or shown, and columns of another width. A row's height follows its text, and is left out. */
export function lineChanges(pair: SheetPair, axis: LineAxis): Found[] {
  if (!hasAllLines(pair)) return [];
  const [lines, old, now] = [pair[axis], linesOf(pair.old, axis), linesOf(pair.now, axis)];
  const indexes = [...new Set([...now.keys(), ...[...old.keys()].flatMap((index) => lines.follow(index) ?? [])])];
  const runs = (settingOf: (before: Line, after: Line) => string | undefined) =>
    runsOf(
      indexes.sort((a, b) => a - b),
      (index) => {
        const from = lines.origin(index);
        if (from === undefined || lines.isUncertain(from)) return undefined;
        return settingOf(old.get(from) ?? {}, now.get(index) ?? {});
      },
    ).map(({ first, last, setting }) => {
      const ends = [first, last].map((index) => lines.origin(index) ?? index);
      const area = { sheet: pair.now.name, ...linesRect(axis, [first, last]) };
      const oldArea = { sheet: pair.old.name, ...linesRect(axis, [Math.min(...ends), Math.max(...ends)]) };
      const [before, after] = setting.split("\n");
      return { first, last, area, places: [formatArea(oldArea), formatArea(area)] as const, before, after };
    });
  const state = ({ hidden }: Line) => (hidden ? "hidden" : "shown");
  const hidden = runs((a, b) => (a.hidden === b.hidden ? undefined : `${state(a)}\n${state(b)}`)).map(
    ({ first, last, area, places, before, after }): Found => {
      const change = { hidden: before === "hidden" };
      const revert: Edit[] = [{ kind: "set_lines", sheet: area.sheet, axis, first, last, change }];
      const undo = axis === "rows" ? { stage: "setting" as const, area, edits: revert } : undefined;
      return { change: described("hidden", places, [before, after], { revert }), undo };
    },
  );
  if (axis === "rows" || !hasAllFormats(pair)) return hidden;
  const widths = runs((a, b) => {
    const [before, after] = [a.size ?? pair.old.defaultColumnWidth, b.size ?? pair.now.defaultColumnWidth];
    const isSame = a.hidden || b.hidden || Math.abs(before - after) <= WIDTH_NOISE;
    return isSame ? undefined : `width ${Math.round(before)}\nwidth ${Math.round(after)}`;
  });
  return [
    ...hidden,
    ...widths.map(({ places, before, after }) => ({ change: described("format", places, [before, after]) })),
  ];
}
