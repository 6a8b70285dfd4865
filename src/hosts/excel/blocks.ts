import { partition, sumBy } from "es-toolkit";
import type { Area } from "../../formula/address.ts";
import { sizeOf, widthOf } from "../../formula/rect.ts";
import { forEach } from "./batches.ts";
import type { Link } from "./link.ts";
import { cutInto, queueRect, rangeOf } from "./ranges.ts";

/** A typical cell takes about 60 bytes of a response, which the web limits to 5 MB. */
export const CELLS_PER_READ = 80_000;
/** Blank cells between filled ones count. */
export const MOST_CELLS = 2_000_000;
const MOST_PIECES = 16;

/** Covers the filled cells of used ranges with blocks of a readable size, leaving out the emptiness between them. */
export async function findBlocks(link: Link, used: readonly Area[], signal?: AbortSignal): Promise<Area[]> {
  const blocks: Area[] = [];
  let open = used;
  while (open.length > 0) {
    signal?.throwIfAborted();
    const [large, readable] = partition(open, (area) => sizeOf(area) > CELLS_PER_READ);
    blocks.push(...readable);
    const pieces = large.flatMap((area) =>
      cutInto(area, Math.min(MOST_PIECES, 2 * Math.ceil(sizeOf(area) / CELLS_PER_READ))),
    );
    const shrunk = await forEach(link, pieces, {
      signal,
      queue: (context, piece) => {
        const filled = queueRect(rangeOf(context, piece).getUsedRangeOrNullObject(true));
        return () => {
          const rect = filled();
          return rect ? [{ ...piece, ...rect }] : [];
        };
      },
    });
    open = shrunk.flat();
  }
  return blocks;
}

/** As much of the areas as fits in `room` cells, in whole rows from the top, and what is left over. */
export function withinLimit(areas: readonly Area[], room: number): { within: Area[]; beyond: Area[] } {
  const [within, beyond]: [Area[], Area[]] = [[], []];
  let left = room;
  for (const area of areas) {
    const cut = Math.min(area.bottom + 1, area.top + Math.floor(left / widthOf(area)));
    if (cut > area.top) within.push({ ...area, bottom: cut - 1 });
    if (cut <= area.bottom) beyond.push({ ...area, top: cut });
    left -= (cut - area.top) * widthOf(area);
  }
  return { within, beyond };
}

export const cellCount = (areas: readonly Area[]): number => sumBy(areas, sizeOf);
