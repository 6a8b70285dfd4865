import { compare, ORDERS } from "../../calc/values/comparison.ts";
import { type Area, formatArea, sameName } from "../../formula/address.ts";
import { overlaps, type Rect, rectOf } from "../../formula/rect.ts";
import { wildcardTest } from "../../formula/wildcards.ts";
import { cellAt } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import type { Edit } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { indexesOf, runsOf } from "../../workbook/lines.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { ColumnFilter } from "../../workbook/rules.ts";
import { patched } from "../../workbook/same-data.ts";
import { type Cell, isError, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { bodyOf } from "../../workbook/tables.ts";
import { columnIn } from "./sort.ts";

const CONDITION = /^(<>|<=|>=|<|>|=)(.*)$/s;

function meets({ value }: Cell, text: string, condition: string): boolean {
  const [, operator = "=", operand = condition] = CONDITION.exec(condition) ?? [];
  if (operator === "<>") return !meets({ value }, text, `=${operand}`);
  const bound = operand.trim() !== "" && Number.isFinite(Number(operand)) ? Number(operand) : operand;
  if (operator === "=" && typeof bound === "string") return wildcardTest(bound)(text);
  return !isError(value) && typeof value === typeof bound && ORDERS[operator]?.(compare(value, bound)) === true;
}

function passes({ values, conditions = [] }: ColumnFilter, cell: Cell, date1904: boolean): boolean {
  const text = displayText(cell.value, cell.style?.numberFormat, date1904).trim();
  return values
    ? values.some((value) => sameName(value.trim(), text))
    : conditions.every((one) => meets(cell, text, one));
}

/** Shows and hides the rows as the filters would. Under one that we cannot evaluate, hidden rows stay hidden. */
function rowEdits({ date1904 }: Snapshot, sheet: Sheet, body: Rect, filters: readonly ColumnFilter[]): Edit[] {
  const isUnsure = filters.some(({ values, conditions }) => !values && !conditions);
  const runs = runsOf(indexesOf({ first: body.top, last: body.bottom }), (row) => {
    const wasHidden = sheet.rowLines.get(row)?.hidden === true;
    const fails = filters.some(
      (filter) => !passes(filter, cellAt(sheet, row, body.left + filter.offset) ?? { value: null }, date1904),
    );
    const hidden = fails || (isUnsure && wasHidden);
    return hidden || wasHidden ? hidden : undefined;
  });
  return runs.map(({ setting: hidden, ...run }) => ({
    kind: "set_lines",
    sheet: sheet.name,
    axis: "rows",
    ...run,
    change: { hidden },
  }));
}

function columnFilter(offset: number, keep: readonly string[]): ColumnFilter {
  const conditions = keep.filter((text) => CONDITION.test(text));
  if (conditions.length === 0) return { offset, values: keep };
  if (conditions.length < keep.length || conditions.length > 2)
    refuse("Give values to keep, or one or two conditions, but not both.");
  return { offset, conditions };
}

const underHeader = (rect: Rect): Rect => ({ ...rect, top: rect.top + 1 });

/** Sets one column's filter on a table or a range with its header, and keeps those of its other columns. */
export function filterEdits(
  snapshot: Snapshot,
  given: Area,
  column: string | undefined,
  keep: readonly string[],
): Edit[] {
  const sheet = requireSheet(snapshot, given.sheet);
  const table = sheet.tables.find(({ rect }) => overlaps(rect, given));
  const present = table ? { rect: table.rect, columns: table.filters ?? [] } : sheet.filter;
  if (present && !overlaps(present.rect, given))
    refuse(
      `A sheet has one filter, and there is one on ${formatArea({ ...given, ...present.rect })}. Unfilter that first.`,
    );
  if (column === undefined && keep.length > 0) refuse("Give the column to filter in by.");
  const area = { ...given, ...present?.rect };
  const offset = column === undefined ? -1 : columnIn(sheet, area, area.top, column) - area.left;
  const others = (present?.columns ?? []).filter((filter) => filter.offset !== offset);
  const columns = [...others, ...(keep.length > 0 ? [columnFilter(offset, keep)] : [])].sort(
    (a, b) => a.offset - b.offset,
  );
  const filters = columns.length > 0 ? columns : undefined;
  const edit: Edit = table
    ? { kind: "set_table", sheet: sheet.name, name: table.name, table: patched(table, { filters }) }
    : { kind: "set_filter", sheet: sheet.name, filter: { rect: rectOf(area), columns } };
  return [edit, ...(offset < 0 ? [] : rowEdits(snapshot, sheet, table ? bodyOf(table) : underHeader(area), columns))];
}

export function unfilterEdits(snapshot: Snapshot, area: Area): Edit[] {
  const sheet = requireSheet(snapshot, area.sheet);
  const tables = sheet.tables.filter(({ rect, filters }) => filters && overlaps(rect, area));
  const filter = sheet.filter && overlaps(sheet.filter.rect, area) ? [sheet.filter] : [];
  return [
    ...tables.flatMap((table): Edit[] => [
      { kind: "set_table", sheet: sheet.name, name: table.name, table: patched(table, { filters: undefined }) },
      ...rowEdits(snapshot, sheet, bodyOf(table), []),
    ]),
    ...filter.flatMap(({ rect, columns }): Edit[] => [
      { kind: "set_filter", sheet: sheet.name, filter: null },
      ...(columns.length > 0 ? rowEdits(snapshot, sheet, underHeader(rect), []) : []),
    ]),
  ];
}
