import { identity } from "es-toolkit";
import { widthOf } from "../../../formula/rect.ts";
import type { ColumnFilter, Filter } from "../../../workbook/rules.ts";
import { sameData } from "../../../workbook/same-data.ts";
import { storedRange } from "../addresses.ts";
import { ORDER } from "../package/vocabulary.ts";
import { FILTER_SIGNS, readCriteria, readFilter } from "../read/filters.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { encodeLabel } from "../xml/escape.ts";
import { parseSource } from "../xml/source.ts";
import { fitSortState, type MovedColumn } from "./sort-state.ts";

function conditionElement(condition: string): XmlElement {
  const [operator, sign = ""] = Object.entries(FILTER_SIGNS).find(([, sign]) => condition.startsWith(sign)) ?? [];
  return element("customFilter", { operator, val: encodeLabel(condition.slice(sign.length)) || " " });
}

function criteriaOf({ values, conditions }: ColumnFilter): XmlElement[] {
  if (conditions)
    return [element("customFilters", { and: conditions.length > 1 || undefined }, conditions.map(conditionElement))];
  if (!values) return [];
  const entries = values.filter(Boolean).map((value) => element("filter", { val: encodeLabel(value) }));
  return [element("filters", { blank: values.includes("") || undefined }, entries)];
}

function columnElement(column: ColumnFilter): XmlElement {
  const original = parseSource(column.source).child("filterColumn");
  const isAsRead = original && sameData({ offset: column.offset, ...readCriteria(original) }, column);
  return (isAsRead ? original : element("filterColumn", {}, criteriaOf(column))).set({ colId: column.offset });
}

/** Gives a worksheet or a table the filter, or none. Hidden buttons and the last sort stay with their columns. */
export function writeFilter(owner: XmlElement, filter: Filter | undefined, movedColumn: MovedColumn = identity): void {
  const old = readFilter(owner);
  if (sameData(old, filter)) return;
  if (!filter) {
    owner.remove(owner.child("autoFilter"));
    return;
  }
  const { rect } = filter;
  const target = owner.ensure("autoFilter", owner.name === "table" ? ORDER.table : ORDER.worksheet);
  const hiddenButtons = target.children("filterColumn").flatMap((entry) => {
    const colId = (movedColumn((old?.rect.left ?? 0) + (entry.number("colId") ?? 0)) ?? -1) - rect.left;
    const isFree = colId >= 0 && colId < widthOf(rect) && !filter.columns.some(({ offset }) => offset === colId);
    return isFree && entry.children().length === 0 ? entry.set({ colId }) : [];
  });
  const columns = [...hiddenButtons, ...filter.columns.map(columnElement)];
  columns.sort((a, b) => (a.number("colId") ?? 0) - (b.number("colId") ?? 0));
  if (!sameData(old?.rect, rect)) fitSortState(target, { ...rect, top: rect.top + 1 }, movedColumn);
  target.set({ ref: storedRange(rect) }).setContent([...columns, ...target.children("sortState")]);
}

/** Excel takes hidden rows for filtered ones only in this mode. */
export function writeSheetFilter(worksheet: XmlElement, filter: Filter | undefined, movedColumn?: MovedColumn): void {
  writeFilter(worksheet, filter, movedColumn);
  if (filter?.columns.length) worksheet.ensure("sheetPr", ORDER.worksheet).set({ filterMode: true });
  else worksheet.child("sheetPr")?.set({ filterMode: undefined });
}
