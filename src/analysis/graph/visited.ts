import type { Area } from "../../formula/address.ts";
import { heightOf, sizeOf, widthOf } from "../../formula/rect.ts";
import type { Block, BlockSlice } from "./blocks.ts";

/** Most blocks are one line, reached whole, and need no record of their cells. */
const ALL = "all";

/**
 * The cells that a walk has been to. It jumps over them, so a range that thousands of formulas overlap, as running
 * totals do, is paid for once.
 */
export class Visited {
  /**
   * A block's cells are numbered along its longer side. A visited one points to a later one that may not be, and the
   * others hold 0.
   */
  private readonly jumps = new Map<Block, Int32Array | typeof ALL>();

  /** Marks and returns all of the slice's unvisited cells, in runs. */
  takeAll(slice: BlockSlice): Area[] {
    const runs: Area[] = [];
    for (let run = this.take(slice, Infinity); run; run = this.take(slice, Infinity)) runs.push(run);
    return runs;
  }

  /** Marks and returns the slice's next run of at most `limit` unvisited cells. */
  take({ block, rect }: BlockSlice, limit: number): Area | undefined {
    let jumps = this.jumps.get(block);
    if (jumps === ALL) return undefined;
    const tall = heightOf(block) >= widthOf(block);
    const length = tall ? heightOf(block) : widthOf(block);
    if (!jumps && length <= limit && length === sizeOf(block) && length === sizeOf(rect)) {
      this.jumps.set(block, ALL);
      return { sheet: block.sheet, top: rect.top, left: rect.left, bottom: rect.bottom, right: rect.right };
    }
    if (!jumps) {
      jumps = new Int32Array(sizeOf(block));
      this.jumps.set(block, jumps);
    }
    const first = tall ? rect.top - block.top : rect.left - block.left;
    const last = tall ? rect.bottom - block.top : rect.right - block.left;
    const lastLine = tall ? rect.right - block.left : rect.bottom - block.top;
    let index = (tall ? rect.left - block.left : rect.top - block.top) * length + first;
    for (;;) {
      index = nextFree(jumps, index);
      const line = Math.floor(index / length);
      const offset = index - line * length;
      if (line > lastLine) return undefined;
      if (offset >= first && offset <= last) {
        let count = 0;
        for (; count < limit && offset + count <= last && !jumps[index + count]; count++)
          jumps[index + count] = index + count + 1;
        const along = (tall ? block.top : block.left) + offset;
        const across = (tall ? block.left : block.top) + line;
        return tall
          ? { sheet: block.sheet, top: along, left: across, bottom: along + count - 1, right: across }
          : { sheet: block.sheet, top: across, left: along, bottom: across, right: along + count - 1 };
      }
      index = (offset < first ? line : line + 1) * length + first;
    }
  }
}

function nextFree(jumps: Int32Array, start: number): number {
  let free = start;
  for (let next = jumps[free]; next; next = jumps[free]) free = next;
  for (let index = start; index < free; ) {
    const next = jumps[index] ?? free;
    jumps[index] = free;
    index = next;
  }
  return free;
}
