import { widthOf } from "../../../src/formula/rect.ts";
import { invalid } from "../refusal.ts";

const TOP_TEN = { filterOn: "TopItems", criterion1: "10", color: null, icon: null, values: null };

/** A column that is `partial` in the Snapshot shows its top ten. */
function criteriaFor(column) {
  if (!column) return { filterOn: "Unknown", criterion1: "", values: [], dynamicCriteria: "Unknown" };
  if (column.partial) return TOP_TEN;
  if (column.values?.length > 2) return { filterOn: "Values", values: column.values };
  const [criterion1, criterion2] = column.conditions ?? column.values.map((value) => `=${value}`);
  return { filterOn: "Custom", criterion1, criterion2, operator: column.values ? "Or" : "And" };
}

export const listCriteria = (rect, columns = []) =>
  Array.from({ length: widthOf(rect) }, (_, offset) => criteriaFor(columns.find((column) => column.offset === offset)));

/** Unlike Excel's, these filters hide no rows. */
export function withCriteria({ quirks }, columns = [], offset, criteria) {
  const { filterOn, values, criterion1, criterion2 } = criteria;
  if (quirks.rejectsNullCriteria && Object.values(criteria).includes(null)) invalid("a criterion is null");
  const meanings = {
    Values: { values },
    Custom: { conditions: [criterion1, criterion2].filter(Boolean) },
    TopItems: { partial: true },
  };
  const column = { offset, ...(meanings[filterOn] ?? invalid(filterOn)) };
  return [...columns.filter((other) => other.offset !== offset), column].sort((a, b) => a.offset - b.offset);
}

export class AutoFilter {
  constructor(readonly worksheet) {}

  get #filter() {
    return this.worksheet.sheet.filter;
  }

  #set(filter) {
    const { book, name } = this.worksheet;
    book.change({ kind: "set_filter", sheet: book.unprotected(name).name, filter });
  }

  get criteria() {
    return listCriteria(this.#filter?.rect ?? invalid("there is no filter"), this.#filter.columns);
  }

  getRangeOrNullObject() {
    return this.#filter ? this.worksheet.rangeAt(this.#filter.rect) : null;
  }

  apply({ area: { sheet: _, ...rect } }, offset, criteria) {
    const columns = this.#filter?.columns ?? [];
    this.#set({ rect, columns: criteria ? withCriteria(this.worksheet.book, columns, offset, criteria) : columns });
  }

  remove() {
    this.#set(null);
  }
}
