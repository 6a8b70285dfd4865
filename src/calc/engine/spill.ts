import type { Area } from "../../formula/address.ts";
import { covers, overlaps, type Position, positionsIn, type Rect, WHOLE_SHEET } from "../../formula/rect.ts";
import { cellAt, cellsIn, isFilled, spanRect } from "../../workbook/cells.ts";
import type { Cell, Sheet, Span } from "../../workbook/snapshot.ts";
import { SPILL_ERROR } from "../values/coercion.ts";
import { itemOf, Matrix, type Values } from "../values/matrix.ts";
import type { Page } from "./page.ts";
import type { Slot } from "./slot.ts";

/** All that a formula's cell shows, with what it spills. */
export function shownResult(sheet: Sheet, { row, column }: Position, { value, span }: Cell): Values {
  if (!span || span.rows * span.columns === 1 || value === null) return value;
  return Matrix.build(
    { height: span.rows, width: span.columns },
    (down, across) => cellAt(sheet, row + down, column + across)?.value ?? null,
  );
}

/** Gives slots to the cells that the formula filled before, so that they are emptied unless it fills them again. */
export function adoptSpill(page: Page, anchor: Slot): Slot[] {
  const { row, column, before } = anchor;
  if (!before?.span) return [];
  const spilled = [...cellsIn(page.sheet, spanRect({ row, column, cell: before }))].filter(({ cell }) => cell.spilled);
  const children = spilled.map(
    (child) => page.slotAt(child.row, child.column) ?? page.addSlot(child.row, child.column),
  );
  anchor.filled = children.filter((child) => child.content === child.before);
  for (const child of anchor.filled) child.filledBy = anchor;
  return children;
}

/** Makes whoever reads a cell of the rectangle wait for the formula. True if that is new for any cell. */
export function claim(page: Page, anchor: Slot, rect: Rect): boolean {
  let isNew = false;
  for (const { row, column } of positionsIn(rect)) {
    if (holdsContent(page, row, column)) continue;
    const slot = page.slotAt(row, column) ?? page.addSlot(row, column);
    if (slot.anchors?.includes(anchor)) continue;
    slot.anchors = [...(slot.anchors ?? []), anchor];
    isNew = true;
  }
  return isNew;
}

function holdsContent(page: Page, row: number, column: number): boolean {
  const slot = page.slotAt(row, column);
  const cell = slot ? slot.content : cellAt(page.sheet, row, column);
  // A spilled cell without a slot belongs to a formula that is not being calculated.
  return cell?.spilled ? !slot : isFilled(cell);
}

function isObstructed(page: Page, anchor: Slot, rect: Rect): boolean {
  const { merges, tables } = page.sheet;
  const obstacles = [...merges, ...tables.map((table) => table.rect)];
  if (!covers(WHOLE_SHEET, rect) || obstacles.some((other) => overlaps(other, rect))) return true;
  for (const { row, column } of positionsIn(rect)) {
    const slot = page.slotAt(row, column);
    if (slot !== anchor && (slot?.filledBy || holdsContent(page, row, column))) return true;
  }
  return false;
}

export function emptySpill(anchor: Slot): void {
  for (const child of anchor.filled ?? []) {
    child.value = null;
    child.mark = child.filledBy = undefined;
  }
  anchor.filled = undefined;
}

/** Puts a result in the formula's cell and those that it fills. Returns their area if it takes in unclaimed cells. */
export function place(page: Page, anchor: Slot, result: Values): Area | undefined {
  emptySpill(anchor);
  const { sheet, row, column, content, mark } = anchor;
  const isFixed = content?.mode === "array" || content?.mode === "data-table";
  const span = isFixed ? content.span : spanOf(result);
  // A blank is kept only where there is no result at all.
  const valueAt = (down: number, across: number) => itemOf(result, down, across) ?? (mark === undefined ? 0 : null);
  anchor.value = valueAt(0, 0);
  anchor.span = span;
  if (!span) return undefined;
  const area = { sheet, top: row, left: column, bottom: row + span.rows - 1, right: column + span.columns - 1 };
  if (!isFixed && isObstructed(page, anchor, area)) {
    anchor.value = SPILL_ERROR;
    anchor.span = undefined;
    return undefined;
  }
  const grew = claim(page, anchor, area);
  anchor.filled = [];
  for (const position of positionsIn(area)) {
    const child = page.slotAt(position.row, position.column);
    if (!child?.anchors?.includes(anchor)) continue;
    child.value = valueAt(position.row - row, position.column - column);
    child.mark = mark;
    child.filledBy = anchor;
    anchor.filled.push(child);
  }
  return grew ? area : undefined;
}

function spanOf(result: Values): Span | undefined {
  return result instanceof Matrix && result.height * result.width > 1
    ? { rows: result.height, columns: result.width }
    : undefined;
}
