import type { Area } from "../../formula/address.ts";
import { covers, enclose, intersection, type Rect } from "../../formula/rect.ts";
import type { Edit } from "../edit.ts";
import { dataKey } from "../same-data.ts";
import type { Sheet } from "../snapshot.ts";

type Bound = { readonly rect: Rect; readonly source?: string };

/** The areas in which two lists differ, each with what it has to hold. One box, unless some of that was not read. */
function changedAreas<Item extends Bound>(sheet: Sheet, from: readonly Item[], to: readonly Item[]): [Area, Item[]][] {
  if (from === to) return [];
  const keyOf = (item: Item) => dataKey(item) + (item.source ?? "");
  const missingFrom = (present: readonly Item[], wanted: readonly Item[]) => {
    const keys = new Set(present.map(keyOf));
    return wanted.filter((item) => !keys.has(keyOf(item)));
  };
  const rects = [...missingFrom(to, from), ...missingFrom(from, to)].map(({ rect }) => rect);
  if (rects.length === 0) return [];
  const box = rects.reduce(enclose);
  const isRead = sheet.formatsRead?.some((read) => covers(read, box)) ?? true;
  return (isRead ? [box] : rects).map((area) => [
    { ...area, sheet: sheet.name },
    to.flatMap((item) => {
      const rect = intersection(item.rect, area);
      return rect ? { ...item, rect } : [];
    }),
  ]);
}

export const boundBetween = (from: Sheet, to: Sheet): Edit[] => [
  ...changedAreas(to, from.links, to.links).map(([area, links]): Edit => ({ kind: "set_links", area, links })),
  ...changedAreas(to, from.sparklines, to.sparklines).map(
    ([area, sparklines]): Edit => ({ kind: "set_sparklines", area, sparklines }),
  ),
];
