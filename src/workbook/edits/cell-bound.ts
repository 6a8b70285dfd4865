import { type Area, formatArea } from "../../formula/address.ts";
import { around, overlaps, type Rect } from "../../formula/rect.ts";
import { type Shift, shiftRect } from "../../formula/shift.ts";
import type { Edit } from "../edit.ts";
import { mapLink, mapSparkline } from "../formulas.ts";
import type { Link, Sparkline } from "../objects.ts";
import { dataKey } from "../same-data.ts";
import { shiftBound } from "../shift/objects.ts";
import { changeSheet, type EditKind, none, sheetOrEmpty } from "./kind.ts";

/** Takes every link off the area's cells, then adds `links`. No value or format changes. */
export interface SetLinks {
  readonly kind: "set_links";
  readonly area: Area;
  readonly links: readonly Link[];
}

/** Likewise. No tool makes a sparkline, so these only move one or put one back. */
export interface SetSparklines {
  readonly kind: "set_sparklines";
  readonly area: Area;
  readonly sparklines: readonly Sparkline[];
}

interface Bound {
  readonly rect: Rect;
}

export const boundOutside = <Item extends Bound>(items: readonly Item[], hole: Rect): Item[] =>
  items.flatMap((item) =>
    overlaps(item.rect, hole) ? around(item.rect, hole).map((rect) => ({ ...item, rect })) : item,
  );

export const boundOver = <Item extends Bound>(items: readonly Item[], area: Rect): Item[] =>
  items.filter(({ rect }) => overlaps(rect, area));

function differing(present: readonly Bound[], wanted: readonly Bound[], area: Area, noun: string): string[] {
  const keyOf = (items: readonly Bound[]) => boundOver(items, area).map(dataKey).sort().join();
  return keyOf(present) === keyOf(wanted) ? [] : [`the ${noun} of ${formatArea(area)}`];
}

function shifted<Own extends Edit & { readonly area: Area }>(edit: Own, shift: Shift, items: Partial<Own>): Own[] {
  const area = shiftRect(edit.area, shift);
  return area ? [{ ...edit, ...items, area }] : [];
}

const BOUND = {
  isLocal: true,
  effect: () => "none" as const,
  target: ({ area }: { readonly area: Area }) => area,
  opposite: none,
  validate: none,
} as const;

export const SET_LINKS: EditKind<SetLinks> = {
  ...BOUND,
  apply: (snapshot, { area, links }) =>
    changeSheet(snapshot, area.sheet, (sheet) => ({ ...sheet, links: [...boundOutside(sheet.links, area), ...links] })),
  shift: (edit, shift) => shifted(edit, shift, { links: shiftBound(edit.links, shift) }),
  mapFormulas: (edit, rewrite) => ({
    ...edit,
    links: edit.links.map((link) => mapLink(link, (formula) => rewrite(formula, edit.area.sheet))),
  }),
  differences: (snapshot, { area, links }) => differing(sheetOrEmpty(snapshot, area.sheet).links, links, area, "links"),
};

export const SET_SPARKLINES: EditKind<SetSparklines> = {
  ...BOUND,
  apply: (snapshot, { area, sparklines }) =>
    changeSheet(snapshot, area.sheet, (sheet) => ({
      ...sheet,
      sparklines: [...boundOutside(sheet.sparklines, area), ...sparklines],
    })),
  shift: (edit, shift) => shifted(edit, shift, { sparklines: shiftBound(edit.sparklines, shift) }),
  mapFormulas: (edit, rewrite) => ({
    ...edit,
    sparklines: edit.sparklines.map((one) => mapSparkline(one, (formula) => rewrite(formula, edit.area.sheet))),
  }),
  differences: (snapshot, { area, sparklines }) =>
    differing(sheetOrEmpty(snapshot, area.sheet).sparklines, sparklines, area, "sparklines"),
};
