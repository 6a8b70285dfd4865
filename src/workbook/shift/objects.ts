import { BROKEN } from "../../formula/follow.ts";
import { type Rect, sizeOf } from "../../formula/rect.ts";
import { type Shift, shiftIndex, shiftPosition, shiftRect, shiftStretch, withStretch } from "../../formula/shift.ts";
import type { SheetObject } from "../objects.ts";
import { changePage, shiftBreaks } from "../page.ts";
import type { ColumnFilter, Filter } from "../rules.ts";
import { patched } from "../same-data.ts";
import type { Sheet, Snapshot, Span, Table } from "../snapshot.ts";
import { mapReferencesTo, offsetsOf, unusedColumnName } from "../tables.ts";
import { shiftFormatted } from "./rules.ts";

function shiftColumnFilters(filters: readonly ColumnFilter[], old: Rect, rect: Rect, shift: Shift): ColumnFilter[] {
  return filters.flatMap((filter) => {
    const column = shift.axis === "rows" ? old.left + filter.offset : shiftIndex(old.left + filter.offset, shift);
    return column === undefined ? [] : { ...filter, offset: column - rect.left };
  });
}

/** A filter goes with its header row. */
export function shiftFilter({ rect: old, columns }: Filter, shift: Shift): Filter | undefined {
  const rect = shiftRect({ ...old, bottom: old.top }, shift) && shiftRect(old, shift);
  return rect && { rect, columns: shiftColumnFilters(columns, old, rect, shift) };
}

function shiftColumnNames({ columns, rect }: Table, shift: Shift): string[] {
  const names = columns.filter((_, offset) => shiftIndex(rect.left + offset, shift) !== undefined);
  const isInside = shift.at > rect.left && shift.at <= rect.right;
  for (let added = 0; isInside && added < shift.count; added++) {
    names.splice(shift.at - rect.left + added, 0, unusedColumnName("", names));
  }
  return names;
}

export function shiftTable(table: Table, shift: Shift): Table | undefined {
  const rect = shiftRect(table.rect, shift);
  if (!rect) return undefined;
  const filters = shiftColumnFilters(table.filters ?? [], table.rect, rect, shift);
  const moved = patched(table, { rect, filters: filters.length > 0 ? filters : undefined });
  if (shift.axis === "columns") return { ...moved, columns: shiftColumnNames(table, shift) };
  return { ...moved, hasTotals: table.hasTotals && shiftIndex(table.rect.bottom, shift) !== undefined };
}

/** Structured references need no shifting, unless the table or the columns that they name are deleted. */
export function followDeletedColumns(snapshot: Snapshot, sheet: string, table: Table, shift: Shift): Snapshot {
  const left = shiftTable(table, shift)?.columns;
  if (left && left.length >= table.columns.length) return snapshot;
  return mapReferencesTo(snapshot, sheet, table, (reference) => {
    if (!left) return BROKEN;
    if (reference.columns.length === 0) return undefined;
    const [first, last] = offsetsOf(table, reference);
    const named = table.columns.slice(first, last + 1);
    const kept = named.filter((column) => left.includes(column));
    if (first < 0 || (kept[0] === named[0] && kept.at(-1) === named.at(-1))) return undefined;
    const columns = kept.filter((_, index) => index === 0 || index === kept.length - 1);
    return columns.length > 0 ? { ...reference, columns } : BROKEN;
  });
}

/** A chart outlives the lines under it, flattened. A pivot table does not. */
export function shiftObject<Shown extends Pick<SheetObject, "rect">>(object: Shown, shift: Shift): Shown {
  if (!object.rect) return object;
  return {
    ...object,
    rect: shiftRect(object.rect, shift) ?? withStretch(object.rect, shift.axis, [shift.at, shift.at]),
  };
}

export function shiftFrozen(frozen: Span | undefined, shift: Shift): Span | undefined {
  if (!frozen || frozen[shift.axis] === 0) return frozen;
  const last = shiftStretch([0, frozen[shift.axis] - 1], shift)?.[1] ?? -1;
  const moved = { ...frozen, [shift.axis]: last + 1 };
  return moved.rows + moved.columns > 0 ? moved : undefined;
}

export function shiftBound<Item extends { readonly rect: Rect }>(items: readonly Item[], shift: Shift): Item[] {
  return items.flatMap((item) => {
    const rect = shiftRect(item.rect, shift);
    return rect ? { ...item, rect } : [];
  });
}

/** Moves all that a sheet holds besides its cells, lines and rules. */
export function shiftObjects(sheet: Sheet, shift: Shift): Sheet {
  const survives = ({ kind, rect }: SheetObject) => kind === "chart" || !rect || shiftRect(rect, shift);
  return patched(sheet, {
    merges: sheet.merges.flatMap((merge) => shiftRect(merge, shift) ?? []).filter((merge) => sizeOf(merge) > 1),
    tables: sheet.tables.flatMap((table) => shiftTable(table, shift) ?? []),
    objects: sheet.objects.filter(survives).map((object) => shiftObject(object, shift)),
    comments: sheet.comments.flatMap((comment) => shiftPosition(comment, shift) ?? []),
    links: shiftBound(sheet.links, shift),
    sparklines: shiftBound(sheet.sparklines, shift),
    filter: sheet.filter && shiftFilter(sheet.filter, shift),
    frozen: shiftFrozen(sheet.frozen, shift),
    page: sheet.page && changePage(shiftBreaks(sheet.page, shift), {}),
    formatsRead: sheet.formatsRead?.flatMap((rect) => shiftFormatted(rect, shift) ?? []),
  });
}
