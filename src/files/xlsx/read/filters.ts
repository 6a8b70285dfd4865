import { parseRect } from "../../../formula/address.ts";
import type { ColumnFilter, Filter } from "../../../workbook/rules.ts";
import type { XmlElement } from "../xml/element.ts";
import { decodeText } from "../xml/escape.ts";
import { sourceOf } from "../xml/source.ts";

/** Longer signs first, so that the first to begin a condition is its own. */
export const FILTER_SIGNS: Readonly<Record<string, string>> = {
  notEqual: "<>",
  greaterThanOrEqual: ">=",
  lessThanOrEqual: "<=",
  greaterThan: ">",
  lessThan: "<",
  equal: "=",
};

const storedValue = (entry: XmlElement): string => decodeText(entry.get("val") ?? "");

/** A file spells blank as one space. */
const readCondition = (entry: XmlElement): string =>
  (FILTER_SIGNS[entry.get("operator") ?? "equal"] ?? "=") + storedValue(entry).replace(/^ $/, "");

export function readCriteria(column: XmlElement): Pick<ColumnFilter, "values" | "conditions" | "partial"> {
  const [list, custom] = [column.child("filters"), column.child("customFilters")];
  if (list && !list.child("dateGroupItem")) {
    return { values: [...list.children("filter").map(storedValue), ...(list.flag("blank") ? [""] : [])] };
  }
  const conditions = custom?.children().map(readCondition) ?? [];
  return conditions.length === 1 || custom?.flag("and") ? { conditions } : { partial: true };
}

/** The `autoFilter` of a worksheet or a table. A column without criteria only hides its button. */
export function readFilter(owner: XmlElement): Filter | undefined {
  const filter = owner.child("autoFilter");
  const rect = parseRect(filter?.get("ref") ?? "");
  if (!filter || !rect) return undefined;
  const columns = filter
    .children("filterColumn")
    .filter((column) => column.children().length > 0)
    .map((column) => ({
      offset: column.number("colId") ?? 0,
      ...readCriteria(column),
      source: sourceOf([column], [owner]),
    }));
  return { rect, columns: columns.sort((a, b) => a.offset - b.offset) };
}
