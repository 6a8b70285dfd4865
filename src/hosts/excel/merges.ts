import { uniqBy } from "es-toolkit";
import { formatRect } from "../../formula/address.ts";
import { LAST_COLUMN, LAST_ROW, overlaps, type Rect, sizeOf } from "../../formula/rect.ts";
import { unlessRefused } from "./failure.ts";
import type { Queries } from "./queries.ts";
import { cutInto, queueRects } from "./ranges.ts";

/** Excel misses a merge whose first cell is outside the range asked about. */
const MARGIN = 64;
const MOST_MERGES_PER_QUESTION = 512;

const widened = ({ top, left, bottom, right }: Rect): Rect => ({
  top: Math.max(0, top - MARGIN),
  left: Math.max(0, left - MARGIN),
  bottom: Math.min(LAST_ROW, bottom + 1),
  right: Math.min(LAST_COLUMN, right + 1),
});

async function mergesIn(questions: Queries, id: string, rect: Rect): Promise<Rect[]> {
  const ask = (asked: Rect) => questions.askRange(id, asked, (range) => queueRects(range.getMergedAreasOrNullObject()));
  const found = await unlessRefused(ask(rect));
  if (found) return found;
  // A refusal for one cell is not about how many there are.
  await ask({ ...rect, bottom: rect.top, right: rect.left });
  if (sizeOf(rect) <= MOST_MERGES_PER_QUESTION) return ask(rect);
  return (await Promise.all(cutInto(rect, 4).map((part) => mergesIn(questions, id, part)))).flat();
}

/** On Windows the question alone can erase the user's undo history. */
export async function askMerges(questions: Queries, id: string, area: Rect): Promise<Rect[]> {
  return (await mergesIn(questions, id, widened(area))).filter((merge) => overlaps(area, merge));
}

/** `known`, with those in the area replaced. */
export function withMerges(known: readonly Rect[], area: Rect, found: readonly Rect[]): Rect[] {
  const merges = [...known.filter((merge) => !overlaps(area, merge)), ...found];
  return uniqBy(merges, formatRect).sort((a, b) => a.top - b.top || a.left - b.left);
}
