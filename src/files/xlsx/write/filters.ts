import { widthOf } from "../../../formula/rect.ts";
import type { ColumnFilter, Filter } from "../../../workbook/rules.ts";
import { sameData } from "../../../workbook/same-data.ts";
import { storedRange } from "../addresses.ts";
import { ORDER } from "../package/vocabulary.ts";
import { FILTER_SIGNS, readCriteria, readFilter } from "../read/filters.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { encodeLabel } from "../xml/escape.ts";
import { parseSource } from "../xml/source.ts";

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

/** Gives a worksheet or a table the filter, or none. */
export function writeFilter(owner: XmlElement, filter: Filter | undefined): void {
  const old = readFilter(owner);
  if (sameData(old, filter)) return;
  if (!filter) {
    owner.remove(owner.child("autoFilter"));
    return;
  }
  const target = owner.ensure("autoFilter", owner.name === "table" ? ORDER.table : ORDER.worksheet);
  const keepsColumns = old !== undefined && widthOf(old.rect) === widthOf(filter.rect);
  const hiddenButtons = target.children("filterColumn").filter((column) => {
    const isFiltered = filter.columns.some(({ offset }) => offset === column.number("colId"));
    return keepsColumns && !isFiltered && column.children().length === 0;
  });
  const columns = [...hiddenButtons, ...filter.columns.map(columnElement)];
  // The last sort is remembered by address.
  const sort = sameData(old?.rect, filter.rect) ? target.children("sortState") : [];
  columns.sort((a, b) => (a.number("colId") ?? 0) - (b.number("colId") ?? 0));
  target.set({ ref: storedRange(filter.rect) }).setContent([...columns, ...sort]);
}
