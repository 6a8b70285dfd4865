import { once, range } from "es-toolkit";
import type { Area, CellAddress } from "../../formula/address.ts";
import { heightOf, type Rect, widthOf } from "../../formula/rect.ts";
import { cellAt, entriesBetween } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { textOf } from "../structure/headings.ts";
import { keyOf } from "./locate.ts";
import type { ControlTotal } from "./record.ts";
import type { Source } from "./sources.ts";

/** A prime whose square is still an exact number. */
const PRIME = 67_108_859;
const bits = new DataView(new ArrayBuffer(8));

function hashOf(value: number): number {
  bits.setFloat64(0, (keyOf(value) ?? 0) + 0);
  const mixed = Math.imul(bits.getUint32(0) ^ (bits.getUint32(0) >>> 15), 0x85ebca6b) ^ bits.getUint32(4);
  const spread = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return ((spread ^ (spread >>> 16)) >>> 0) % PRIME;
}

export function* numbersDown(
  sheet: Sheet,
  { top, bottom }: Rect,
  column: number,
): Generator<[row: number, value: number]> {
  for (const [row, cells] of entriesBetween(sheet.rows, top, bottom)) {
    const value = cells.get(column)?.value;
    if (typeof value === "number") yield [row, value];
  }
}

/** The same in any order, so that a sort changes nothing. */
export function controlTotalOf(sheet: Sheet, rect: Rect, column: number): ControlTotal {
  let [count, total, sum, squares] = [0, 0, 0, 0];
  for (const [, value] of numbersDown(sheet, rect, column)) {
    const hash = hashOf(value);
    count++;
    total += value;
    sum = (sum + hash) % PRIME;
    squares = (squares + hash * hash) % PRIME;
  }
  const heading = textOf(cellAt(sheet, rect.top, column))?.slice(0, 200) ?? "";
  return { across: column - rect.left, heading, count, total, hashes: [sum, squares] };
}

const agree = (a: ControlTotal, b: ControlTotal): boolean => a.count === b.count && `${a.hashes}` === `${b.hashes}`;

/** If one hash a took the place of b, the sums differ by a − b and the squares by (a − b)(a + b), which gives a. */
function changedRows(sheet: Sheet, area: Area, then: ControlTotal, now: ControlTotal): number[] {
  const [gap = 0, squares] = [0, 1].map((at) => ((now.hashes[at] ?? 0) - (then.hashes[at] ?? 0) + PRIME) % PRIME);
  const fits = (value: number) => (gap * ((2 * hashOf(value) - gap + PRIME) % PRIME)) % PRIME === squares;
  return now.count === then.count
    ? [...numbersDown(sheet, area, area.left)].flatMap(([row, value]) => (fits(value) ? row : []))
    : [];
}

/** A column of a large import, where it stands now. */
export interface HeldColumn {
  readonly source: Source;
  readonly area: Area;
  readonly then: ControlTotal;
  /** Undefined while it agrees. */
  difference(): Difference | undefined;
}

export interface Difference {
  readonly now: ControlTotal;
  /** If a single figure was changed: its cell, and any others that hold the same number. */
  readonly cells: readonly CellAddress[];
  /** Rows have come or gone, or may have been sorted among others, so that a difference shows no edit. */
  readonly isRearranged: boolean;
}

export function heldColumns(source: Source): HeldColumn[] {
  if (!source.block || !source.bulk) return [];
  const { sheet, area: block } = source.block;
  const columns = range(block.left, block.right + 1);
  return source.bulk.totals.flatMap((then) => {
    const namesakes = columns.filter(
      (at) => then.heading !== "" && textOf(cellAt(sheet, block.top, at)) === then.heading,
    );
    const column =
      (namesakes.length === 1 ? namesakes[0] : undefined) ??
      (widthOf(block) === source.width ? block.left + then.across : undefined) ??
      columns.find((at) => agree(then, controlTotalOf(sheet, block, at)));
    if (column === undefined) return [];
    const area = { ...block, left: column, right: column };
    const difference = once(() => {
      const now = controlTotalOf(sheet, block, column);
      if (agree(then, now)) return undefined;
      const cells = changedRows(sheet, area, then, now).map((row) => ({ sheet: sheet.name, row, column }));
      const isInList = [block.top - 1, block.bottom + 1].some((row) => {
        const cell = cellAt(sheet, row, column);
        return typeof cell?.value === "number" && !cell.formula;
      });
      return { now, cells, isRearranged: cells.length === 0 && (heightOf(block) !== source.height || isInList) };
    });
    return { source, area, then, difference };
  });
}
