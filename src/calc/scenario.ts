import type { Area, CellAddress } from "../formula/address.ts";
import { contains, inReadingOrder } from "../formula/rect.ts";
import { cellAt } from "../workbook/cells.ts";
import { sameValue, type Value } from "../workbook/snapshot.ts";
import { markOf } from "./engine/marks.ts";
import type { Overlay } from "./engine/overlay.ts";
import type { Slot } from "./engine/slot.ts";

export interface ChangedCell extends CellAddress {
  readonly before: Value;
  readonly after: Value;
  /** An edit wrote this cell. The others follow from those. */
  readonly written: boolean;
}

export interface UnpredictableCell extends CellAddress {
  readonly reason: string;
}

/** The workbook as it would be after some edits. */
export class Scenario {
  constructor(private readonly overlay: Overlay) {}

  /** The work that it took. */
  get evaluations(): number {
    return this.overlay.evaluations;
  }

  /** Whether any of the cells is written, or depends on one that is. */
  reaches(area: Area): boolean {
    const page = this.overlay.page(area.sheet);
    return page.mayHaveSlotsIn(area) && page.slots.some(({ row, column }) => contains(area, row, column));
  }

  /** Undefined if the cell cannot be predicted. */
  value(address: CellAddress): Value | undefined {
    const { value, mark } = this.shown(address);
    return mark === undefined ? value : undefined;
  }

  /** Why the cell cannot be predicted, if so. */
  reason(address: CellAddress): string | undefined {
    return this.shown(address).mark;
  }

  /** The cells that would certainly have another value, in reading order. */
  changed(): ChangedCell[] {
    const isChanged = ({ value, mark, before }: Slot) => mark === undefined && !sameValue(value, before?.value ?? null);
    return this.slotsWhere(isChanged).map(({ sheet, row, column, value, before, content }) => ({
      sheet,
      row,
      column,
      before: before?.value ?? null,
      after: value,
      written: content !== before,
    }));
  }

  /** The cells that the edits reach and whose values cannot be foretold, in reading order. */
  unpredictable(): UnpredictableCell[] {
    const slots = this.slotsWhere(({ mark, moved }) => moved && mark !== undefined);
    return slots.map(({ sheet, row, column, mark = "" }) => ({ sheet, row, column, reason: mark }));
  }

  private shown({ sheet, row, column }: CellAddress): { value: Value; mark: string | undefined } {
    const page = this.overlay.page(sheet);
    const slot = page.slotAt(row, column);
    if (slot) return slot;
    const cell = cellAt(page.sheet, row, column) ?? { value: null };
    return { value: cell.value, mark: markOf(cell) };
  }

  private slotsWhere(test: (slot: Slot) => boolean): Slot[] {
    const { pages, snapshot } = this.overlay;
    return snapshot.sheets.flatMap(({ name }) => pages.get(name)?.slots.filter(test).sort(inReadingOrder) ?? []);
  }
}
