import { uniqBy } from "es-toolkit";
import { type Area, formatRect } from "../../formula/address.ts";
import { LAST_COLUMN, LAST_ROW, overlaps, type Rect, sizeOf } from "../../formula/rect.ts";
import { forEach } from "./batches.ts";
import { type Link, unlessRefused } from "./link.ts";
import { cutInto, queueRects, rangeOf } from "./ranges.ts";

/** Excel misses a merge whose first cell is outside the range asked about. */
const MARGIN = 64;
const MOST_MERGES_PER_QUESTION = 512;

const widened = ({ sheet, top, left, bottom, right }: Area): Area => ({
  sheet,
  top: Math.max(0, top - MARGIN),
  left: Math.max(0, left - MARGIN),
  bottom: Math.min(LAST_ROW, bottom + 1),
  right: Math.min(LAST_COLUMN, right + 1),
});

async function mergesIn(link: Link, areas: readonly Area[], signal: AbortSignal | undefined): Promise<Rect[]> {
  const question = forEach(link, areas, {
    queue: (context, area) => queueRects(rangeOf(context, area).getMergedAreasOrNullObject()),
    signal,
  });
  const mayBeTooMany = (area: Area) => sizeOf(area) > MOST_MERGES_PER_QUESTION;
  const found = await (areas.some(mayBeTooMany) ? unlessRefused(question) : question);
  if (found) return found.flat();
  const merges: Rect[] = [];
  for (const area of areas)
    merges.push(...(await mergesIn(link, mayBeTooMany(area) ? cutInto(area, 4) : [area], signal)));
  return merges;
}

/** `known`, brought up to date in the areas. On Windows the question alone can erase the user's undo history. */
export async function readMerges(
  link: Link,
  known: readonly Rect[],
  areas: readonly Area[],
  signal?: AbortSignal,
): Promise<Rect[]> {
  const isAsked = (merge: Rect) => areas.some((area) => overlaps(area, merge));
  const found = await mergesIn(link, areas.map(widened), signal);
  const merges = [...known.filter((merge) => !isAsked(merge)), ...found.filter(isAsked)];

  return uniqBy(merges, formatRect).sort((a, b) => a.top - b.top || a.left - b.left);
}
