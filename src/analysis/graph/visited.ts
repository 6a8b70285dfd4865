import { memoize } from "es-toolkit";
import type { Area } from "../../formula/address.ts";
import { heightOf, type Rect, widthOf } from "../../formula/rect.ts";
import type { Block, BlockSlice } from "./blocks.ts";

/**
 * The cells that a walk has been to. It jumps over them, so a range that thousands of formulas overlap, as running
 * totals do, is paid for once.
 */
export class Visited {
  /** A block's cells are numbered along its longer side. A visited one points to a later one that may not be. */
  private readonly jumpsIn = memoize((_: Block) => new Map<number, number>());

  /** Marks and returns all of the slice's unvisited cells, in runs. */
  takeAll(slice: BlockSlice): Area[] {
    const runs: Area[] = [];
    for (let run = this.take(slice, Infinity); run; run = this.take(slice, Infinity)) runs.push(run);
    return runs;
  }

  /** Marks and returns the slice's next run of at most `limit` unvisited cells. */
  take({ block, rect }: BlockSlice, limit: number): Area | undefined {
    const jumps = this.jumpsIn(block);
    const tall = heightOf(block) >= widthOf(block);
    const [frame, wanted] = tall ? [transposed(block), transposed(rect)] : [block, rect];
    const length = widthOf(frame);
    const [first, last] = [wanted.left - frame.left, wanted.right - frame.left];
    let index = (wanted.top - frame.top) * length + first;
    for (;;) {
      index = nextFree(jumps, index);
      const line = Math.floor(index / length);
      const offset = index - line * length;
      if (line > wanted.bottom - frame.top) return undefined;
      if (offset >= first && offset <= last) {
        let count = 0;
        for (; count < limit && offset + count <= last && !jumps.has(index + count); count++) {
          jumps.set(index + count, index + count + 1);
        }
        const [along, across] = [frame.left + offset, frame.top + line];
        return tall
          ? { sheet: block.sheet, top: along, left: across, bottom: along + count - 1, right: across }
          : { sheet: block.sheet, top: across, left: along, bottom: across, right: along + count - 1 };
      }
      index = (offset < first ? line : line + 1) * length + first;
    }
  }
}

const transposed = ({ top, left, bottom, right }: Rect): Rect => ({
  top: left,
  left: top,
  bottom: right,
  right: bottom,
});

function nextFree(jumps: Map<number, number>, start: number): number {
  let free = start;
  for (let next = jumps.get(free); next !== undefined; next = jumps.get(free)) free = next;
  for (let index = start; index < free; ) {
    const next = jumps.get(index) ?? free;
    jumps.set(index, free);
    index = next;
  }
  return free;
}
