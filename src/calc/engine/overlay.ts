import { type Scope, scopeOf } from "../../analysis/graph/scope.ts";
import type { Area, CellAddress } from "../../formula/address.ts";
import { heightOf, widthOf } from "../../formula/rect.ts";
import { cellAt } from "../../workbook/cells.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import {
  type Cell,
  findSheet,
  isError,
  type Sheet,
  type Snapshot,
  type Span,
  sameValue,
  type Value,
} from "../../workbook/snapshot.ts";
import { following } from "../../workbook/uncalculated.ts";
import { absorb, type Cells, type Frame, type Trace } from "../formulas/operand.ts";
import { SPILL_ERROR } from "../values/coercion.ts";
import { largest, Matrix, requireRoom, type Size, type Values } from "../values/matrix.ts";
import type { LinkedValues } from "./linked-values.ts";
import { markOf } from "./marks.ts";
import { Page } from "./page.ts";
import { RangeCache, type ReadCell, type Reading } from "./range-cache.ts";
import type { Slot } from "./slot.ts";

/** The snapshot whose results are trusted, and what has been learned from it. */
export interface Baseline {
  readonly snapshot: Snapshot;
  readonly ranges: WeakMap<Sheet["rows"], RangeCache>;
  readonly linked: LinkedValues;
  readonly languagesOf: Cells["languagesOf"];
  readonly solveTable: (overlay: Overlay, frame: Frame, anchor: Cell) => Values;
}

const WORTH_CACHING = 16;
/** A range of more cells is stored only as far as it is in use. */
const WORTH_TRIMMING = 10_000;

type Shown = Pick<Cell, "value" | "span" | "uncalculated">;

/** Whether a reader would find the same in both. */
export function showsSame(a: Shown | undefined, b: Shown | undefined): boolean {
  const sameSpan = a?.span?.rows === b?.span?.rows && a?.span?.columns === b?.span?.columns;
  return sameValue(a?.value ?? null, b?.value ?? null) && a?.uncalculated === b?.uncalculated && sameSpan;
}

export const isBlocked = (value: Value | undefined): boolean => isError(value) && value.error === SPILL_ERROR.error;

/** A snapshot with slots laid over it, as formulas read it. */
export class Overlay implements Cells {
  readonly scope: Scope;
  readonly pages = new Map<string, Page>();
  /** How many times a formula has been evaluated in it. */
  evaluations = 0;
  private readonly ranges = new Map<Page, RangeCache>();

  /** @param need makes a slot's value ready, and says whether it is final */
  constructor(
    readonly snapshot: Snapshot,
    readonly baseline: Baseline,
    private readonly need: (slot: Slot) => boolean = () => true,
  ) {
    this.scope = scopeOf(snapshot);
  }

  page(name: string): Page {
    const known = this.pages.get(name);
    if (known) return known;
    const linked = this.baseline.linked.sheet(name);
    const sheet = linked ?? requireSheet(this.snapshot, name);
    const saved = linked ?? findSheet(this.baseline.snapshot, sheet.name);
    const page = this.pages.get(sheet.name) ?? new Page(sheet, saved, this.scope);
    this.pages.set(sheet.name, page);
    return page;
  }

  slots(): Slot[] {
    return this.snapshot.sheets.reduce(
      (slots: Slot[], { name }) => slots.concat(this.pages.get(name)?.slots ?? []),
      [],
    );
  }

  value(trace: Trace, sheet: string, row: number, column: number): Value {
    return this.read(this.page(sheet), trace, row, column);
  }

  matrix(trace: Trace, area: Area): Matrix {
    const page = this.page(area.sheet);
    const size = { height: heightOf(area), width: widthOf(area) };
    const stored =
      size.height * size.width > WORTH_TRIMMING ? trimmed(size, largest(this.sizesInUse(page, area))) : size;
    requireRoom(stored);
    const readCell: ReadCell = (reading, row, column) => this.read(page, reading, row, column);
    const cached =
      size.height * size.width > WORTH_CACHING && this.cacheFor(page, area).read(trace, area, size, stored, readCell);
    return cached || Matrix.build(size, (row, column) => readCell(trace, area.top + row, area.left + column), stored);
  }

  formula(trace: Trace, { sheet, row, column }: CellAddress): string | undefined {
    const page = this.page(sheet);
    const before = cellAt(page.sheet, row, column);
    const formula = (page.slotAt(row, column)?.content ?? before)?.formula;
    trace.moved ||= formula !== before?.formula;
    trace.differs ||= formula !== page.savedAt(row, column)?.formula;
    return formula;
  }

  span(trace: Trace, address: CellAddress): Span | undefined {
    const { sheet, row, column } = address;
    const page = this.page(sheet);
    if (isBlocked(this.read(page, trace, row, column)) || this.formula(trace, address) === undefined) return undefined;
    return (page.slotAt(row, column) ?? cellAt(page.sheet, row, column))?.span ?? { rows: 1, columns: 1 };
  }

  linkedArea(reference: string): Area | undefined {
    return this.baseline.linked.storedArea(reference);
  }

  languagesOf(code: string): readonly string[] {
    return this.baseline.languagesOf(code);
  }

  dataTable(frame: Frame, anchor: Cell): Values {
    return this.baseline.solveTable(this, frame, anchor);
  }

  protected sizesInUse(page: Page, area: Area): Size[] {
    return page.sizesInUse(area);
  }

  /** A range that no slot touches is the same in every what-if, so it outlives this calculation. */
  private cacheFor(page: Page, area: Area): RangeCache {
    if (page.mayHaveSlotsIn(area)) {
      const own = this.ranges.get(page) ?? new RangeCache();
      this.ranges.set(page, own);
      return own;
    }
    const shared = this.baseline.ranges.get(page.sheet.rows) ?? new RangeCache();
    this.baseline.ranges.set(page.sheet.rows, shared);
    return shared;
  }

  protected read(page: Page, trace: Reading, row: number, column: number): Value {
    const slot = page.slotAt(row, column);
    if (slot) return this.readSlot(slot, trace);
    const cell = cellAt(page.sheet, row, column);
    if (page.saved?.rows !== page.sheet.rows) trace.differs ||= !showsSame(cell, page.savedAt(row, column));
    if (!cell) return null;
    const mark = markOf(cell);
    if (mark !== undefined) trace.doubt ??= following({ sheet: page.sheet.name, row, column }, mark);
    return cell.value;
  }

  private readSlot(slot: Slot, trace: Reading): Value {
    let isFinal = slot.state === "done" || this.need(slot);
    if (slot.anchors) for (const anchor of slot.anchors) isFinal = this.need(anchor) && isFinal;
    if (isFinal) absorb(trace, slot);
    else trace.provisional = true;
    return slot.value;
  }
}

/** One blank row and column stand for all that follow. */
const trimmed = (size: Size, inUse: Size): Size => ({
  height: Math.min(size.height, inUse.height + 1),
  width: Math.min(size.width, inUse.width + 1),
});
