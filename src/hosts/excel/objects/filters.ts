import { isNil, omitBy } from "es-toolkit";
import { quoteSheet } from "../../../formula/address.ts";
import type { SetFilter } from "../../../workbook/edits/tables.ts";
import type { ColumnFilter, Filter } from "../../../workbook/rules.ts";
import type { Queries } from "../queries.ts";
import { queueRect, rangeOn } from "../ranges.ts";
import { parseSource } from "../vocabulary.ts";
import type { Writer } from "../writer.ts";

const isSet = ({ values, criterion1, color, dynamicCriteria, icon }: Excel.FilterCriteria) =>
  Boolean(
    values?.length ||
      criterion1 ||
      color ||
      (dynamicCriteria ?? "Unknown") !== "Unknown" ||
      (icon?.set ?? "Invalid") !== "Invalid",
  );

function meaningOf({ filterOn, values = [], criterion1, criterion2, operator }: Excel.FilterCriteria) {
  if (filterOn === "Values") return values.every((value) => typeof value === "string") ? { values } : undefined;
  if (filterOn !== "Custom") return undefined;
  const conditions = [criterion1, criterion2].flatMap((condition) => condition || []);
  const isEither = conditions.length === 1 || operator === "Or";
  // Excel stores a choice of one or two values as conditions.
  if (isEither && conditions.every((condition) => /^=[^*?~]*$/.test(condition))) {
    return { values: conditions.map((condition) => condition.slice(1)) };
  }
  return conditions.length === 1 || operator === "And" ? { conditions } : undefined;
}

export function queueColumnFilters(filter: Excel.AutoFilter): () => ColumnFilter[] {
  filter.load("criteria");
  return () =>
    (filter.criteria ?? []).flatMap((criteria, offset) => {
      if (!criteria || !isSet(criteria)) return [];
      return { offset, ...(meaningOf(criteria) ?? { partial: true, source: JSON.stringify(criteria) }) };
    });
}

/** Undefined for a filter that cannot be made, which only an inverse from another host would ask for. */
export function criteriaOf({ values, conditions, source }: ColumnFilter): Excel.FilterCriteria | undefined {
  if (values) return { filterOn: "Values", values: [...values] };
  const [criterion1, criterion2] = conditions ?? [];
  if (criterion1) return { filterOn: "Custom", criterion1, ...(criterion2 && { criterion2, operator: "And" }) };
  const { filterOn, ...original } = parseSource<Excel.FilterCriteria>(source);
  // They are read with nulls in them, which Excel rejects.
  return filterOn && { filterOn, ...omitBy(original, isNil) };
}

const queueFilterRect = (sheet: Excel.Worksheet) => queueRect(sheet.autoFilter.getRangeOrNullObject());

export async function readFilter(questions: Queries, sheet: string): Promise<Filter | undefined> {
  const rect = await questions.ask(sheet, queueFilterRect, "filter");
  const queueColumns = ({ autoFilter }: Excel.Worksheet) => queueColumnFilters(autoFilter);
  return rect && { rect, columns: await questions.ask(sheet, queueColumns, "filter columns") };
}

export async function setFilter(writer: Writer, { sheet: name, filter }: SetFilter): Promise<void> {
  const hasOne = await writer.ask(queueFilterRect);
  await writer.step(`set the filter on ${quoteSheet(name)}`, (sheet) => {
    if (hasOne) sheet.autoFilter.remove();
    if (!filter) return;
    const range = rangeOn(sheet, filter.rect);
    sheet.autoFilter.apply(range);
    for (const column of filter.columns) {
      const criteria = criteriaOf(column);
      if (criteria) sheet.autoFilter.apply(range, column.offset, criteria);
    }
  });
}
