import { partition, sumBy } from "es-toolkit";
import type { Area } from "../../formula/address.ts";
import { sizeOf, widthOf } from "../../formula/rect.ts";
import type { Queries } from "./queries.ts";
import { cutInto, queueRect } from "./ranges.ts";

/** A typical cell takes about 60 bytes of a response, which the web limits to 5 MB. */
export const CELLS_PER_READ = 80_000;
/** Blank cells between filled ones count. */
export const MOST_CELLS = 2_000_000;
const MOST_PIECES = 16;

/** Covers the filled cells of a used range with blocks of a readable size, leaving out the emptiness between them. */
export async function findBlocks(questions: Queries, used: Area): Promise<Area[]> {
  const blocks: Area[] = [];
  let open = [used];
  while (open.length > 0) {
    const [large, readable] = partition(open, (area) => sizeOf(area) > CELLS_PER_READ);
    blocks.push(...readable);
    const pieces = large.flatMap((area) =>
      cutInto(area, Math.min(MOST_PIECES, 2 * Math.ceil(sizeOf(area) / CELLS_PER_READ))),
    );
    const shrunk = pieces.map(async (piece) => {
      const queue = (range: Excel.Range) => queueRect(range.getUsedRangeOrNullObject(true));
      const rect = await questions.askRange(piece.sheet, piece, queue);
      return rect ? [{ ...piece, ...rect }] : [];
    });
    open = (await Promise.all(shrunk)).flat();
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
