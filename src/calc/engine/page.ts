import type { Scope } from "../../analysis/graph/scope.ts";
import type { Rect } from "../../formula/rect.ts";
import { cellAt, isFilled } from "../../workbook/cells.ts";
import type { Cell, Sheet } from "../../workbook/snapshot.ts";
import { Programs } from "../formulas/programs.ts";
import type { Size } from "../values/matrix.ts";
import { Slot } from "./slot.ts";

/** The first and last row that a column has something in. */
type Reach = Map<number, { top: number; bottom: number }>;

function extend(reach: Reach, row: number, column: number): void {
  const known = reach.get(column);
  if (!known) reach.set(column, { top: row, bottom: row });
  else if (row > known.bottom) known.bottom = row;
  else if (row < known.top) known.top = row;
}

/** How much of the rectangle lies before the last of what is there. */
function sizeReached(reach: Reach, rect: Rect): Size {
  let [height, width] = [0, 0];
  const few = rect.right - rect.left < reach.size;
  const columns = few
    ? Array.from({ length: rect.right - rect.left + 1 }, (_, across) => rect.left + across)
    : reach.keys();
  for (const column of columns) {
    const rows = reach.get(column);
    if (!rows || column < rect.left || column > rect.right || rows.top > rect.bottom || rows.bottom < rect.top)
      continue;
    height = Math.max(height, rows.bottom - rect.top + 1);
    width = Math.max(width, column - rect.left + 1);
  }
  return { height, width };
}

const reaches = new WeakMap<Sheet["rows"], Reach>();

function reachOf({ rows }: Sheet): Reach {
  const known = reaches.get(rows);
  if (known) return known;
  const reach: Reach = new Map();
  for (const [row, cells] of rows) {
    for (const [column, cell] of cells) if (isFilled(cell) || cell.spilled) extend(reach, row, column);
  }
  reaches.set(rows, reach);
  return reach;
}

/** A sheet during one calculation: its cells, those that it was saved with, and the slots laid over them. */
export class Page {
  readonly slots: Slot[] = [];
  private readonly columns = new Map<number, Map<number, Slot>>();
  private readonly reach: Reach = new Map();
  private readonly programs: Programs;

  constructor(
    readonly sheet: Sheet,
    readonly saved: Sheet | undefined,
    scope: Scope,
  ) {
    this.programs = Programs.of(scope, sheet.name);
  }

  slotAt(row: number, column: number): Slot | undefined {
    return this.columns.get(column)?.get(row);
  }

  /** @param written what was entered in the cell, if anything */
  addSlot(row: number, column: number, written?: Cell): Slot {
    const before = cellAt(this.sheet, row, column);
    const content = written ?? before;
    const program = content?.formula === undefined ? undefined : this.programs.at(content, row, column);
    const slot = new Slot(this.sheet.name, row, column, before, content, program);
    const rows = this.columns.get(column);
    if (rows) rows.set(row, slot);
    else this.columns.set(column, new Map([[row, slot]]));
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
