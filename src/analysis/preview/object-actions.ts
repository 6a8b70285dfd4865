import { formatRect, quoteSheet } from "../../formula/address.ts";
import type { ObjectEdit, SetTable } from "../../workbook/object-edits.ts";
import {
  describeChart,
  describeFilters,
  describeFormat,
  describeLayout,
  describeValidation,
} from "../reading/rules.ts";

function describeTable({ name, table }: SetTable): string {
  if (!table) return `Turn the table ${name} into a plain range`;
  const filters = describeFilters(table.filters ?? [], table.rect);
  return `${table.name === name ? `Table ${name}` : `Rename the table ${name} to ${table.name}`}${filters && `, showing ${filters}`}`;
}

export function describeObjectEdit(edit: ObjectEdit): string {
  switch (edit.kind) {
    case "set_merge":
      return edit.merged ? "Merge" : "Unmerge";
    case "set_name": {
      const name = `${edit.name}${edit.sheet === undefined ? "" : ` on ${quoteSheet(edit.sheet)}`}`;
      return edit.definition ? `Define ${name} as ${edit.definition.formula}` : `Delete the name ${name}`;
    }
    case "set_table":
      return describeTable(edit);
    case "set_filter":
      if (!edit.filter) return `Remove the filter on ${quoteSheet(edit.sheet)}`;
      return `Filter, showing ${describeFilters(edit.filter.columns, edit.filter.rect) || "all rows"}`;
    case "set_validation":
      return edit.rule ? `Validation: ${describeValidation(edit.rule)}` : "Remove validation";
    case "set_conditional_format": {
      const { old, format } = edit;
      if (!format) return `Remove the conditional format${old ? `: ${describeFormat(old)}` : ""}`;
      return `Conditional format${old ? `, until now on ${old.rects.map(formatRect).join(", ")}` : ""}: ${describeFormat(format)}`;
    }
    case "set_comment":
      return edit.comment ? `Comment: "${edit.comment.text}"` : "Delete the comment";
    case "set_chart":
      return edit.chart ? `Chart "${edit.name}": ${describeChart(edit.chart)}` : `Delete the chart "${edit.name}"`;
    case "set_pivot":
      if (!edit.pivot) return `Delete the pivot table "${edit.name}"`;
      return `Pivot table "${edit.name}"${edit.pivot.layout ? `: ${describeLayout(edit.pivot.layout)}` : ""}`;
  }
}
