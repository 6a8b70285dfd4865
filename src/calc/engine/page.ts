import type { Scope } from "../../analysis/graph/scope.ts";
import type { Rect } from "../../formula/rect.ts";
import { cachedByRows, cellAt, isFilled } from "../../workbook/cells.ts";
import type { Cell, Sheet } from "../../workbook/snapshot.ts";
import { Programs } from "../formulas/programs.ts";
import type { Size } from "../values/matrix.ts";
import { Slot } from "./slot.ts";

/** The first and last row that each column has something in. */
type Reach = ({ top: number; bottom: number } | undefined)[];

function extend(reach: Reach, row: number, column: number): void {
  const known = reach[column];
  if (!known) reach[column] = { top: row, bottom: row };
  else if (row > known.bottom) known.bottom = row;
  else if (row < known.top) known.top = row;
}

/** How much of the rectangle lies before the last of what is there. */
function sizeReached(reach: Reach, { top, left, bottom, right }: Rect): Size {
  let height = 0;
  let width = 0;
  for (let column = left; column <= right && column < reach.length; column++) {
    const rows = reach[column];
    if (!rows || rows.top > bottom || rows.bottom < top) continue;
    height = Math.max(height, rows.bottom - top + 1);
    width = column - left + 1;
  }
  return { height, width };
}

const reachOf = cachedByRows((rows) => {
  const reach: Reach = [];
  for (const [row, cells] of rows) {
    for (const [column, cell] of cells) if (isFilled(cell) || cell.spilled) extend(reach, row, column);
  }
  return reach;
});

/** A sheet during one calculation: its cells, those that it was saved with, and the slots laid over them. */
export class Page {
  readonly slots: Slot[] = [];
  private readonly columns: ((Slot | undefined)[] | undefined)[] = [];
  private readonly reach: Reach = [];
  private readonly programs: Programs;

  constructor(
    readonly sheet: Sheet,
    readonly saved: Sheet | undefined,
    scope: Scope,
  ) {
    this.programs = Programs.of(scope, sheet.name);
  }

  slotAt(row: number, column: number): Slot | undefined {
    return this.columns[column]?.[row];
  }

  /** @param written what was entered in the cell, if anything */
  addSlot(row: number, column: number, written?: Cell): Slot {
    const before = cellAt(this.sheet, row, column);
    const content = written ?? before;
    const program = content?.formula === undefined ? undefined : this.programs.at(content, row, column);
    const slot = new Slot(this.sheet.name, row, column, before, content, program);
    const rows = this.columns[column] ?? [];
    this.columns[column] = rows;
    rows[row] = slot;
    extend(this.reach, row, column);
    this.slots.push(slot);
    return slot;
  }

  savedAt(row: number, column: number): Cell | undefined {
    return this.saved && cellAt(this.saved, row, column);
  }

  /** False only if no slot lies in the rectangle. */
  mayHaveSlotsIn(rect: Rect): boolean {
    return sizeReached(this.reach, rect).height > 0;
  }

  /** Sizes that between them cover every cell of the rectangle that is or was filled. */
  sizesInUse(rect: Rect): Size[] {
    return [this.reach, reachOf(this.sheet), reachOf(this.saved ?? this.sheet)].map((reach) =>
      sizeReached(reach, rect),
    );
  }
}
