import { columnName, formatArea, quoteSheet, sameName } from "../../formula/address.ts";
import { BROKEN } from "../../formula/follow.ts";
import type { TableReference } from "../../formula/follow-tables.ts";
import { heightOf, type Position, widthOf } from "../../formula/rect.ts";
import { cellAt } from "../cells.ts";
import { refuse } from "../errors.ts";
import { requireSheet } from "../resolve.ts";
import type { Filter } from "../rules.ts";
import { patched, sameData } from "../same-data.ts";
import { shiftFilter, shiftTable } from "../shift/objects.ts";
import { type Sheet, type Snapshot, type Table, withSheet } from "../snapshot.ts";
import { bodyOf, findTable, mapReferencesTo, offsetsOf } from "../tables.ts";
import { changeSheet, type EditKind, none, refuseDeleted, replaced, same, sheetOrEmpty } from "./kind.ts";
import { requireClearOf, requireFreeName, tableRects } from "./limits.ts";

/**
 * Makes a table, or changes the one called `name`: its name, which formulas follow, its range or its filters. No cell
 * changes, so the header cells already hold `columns`. null leaves a plain range without the table's banding, and
 * turns references to the table into addresses.
 */
export interface SetTable {
  readonly kind: "set_table";
  readonly sheet: string;
  readonly name: string;
  readonly table: Table | null;
}

/** Hides and shows no row in a Snapshot: the `set_lines` that come with it do, and repeat what Excel does itself. */
export interface SetFilter {
  readonly kind: "set_filter";
  readonly sheet: string;
  readonly filter: Filter | null;
}

function rowsOf(table: Table, sections: readonly string[]): number[] {
  const [{ top, bottom }, body] = [table.rect, bodyOf(table)];
  const rows: Record<string, number[]> = {
    all: [top, bottom],
    data: [body.top, body.bottom],
    headers: table.hasHeader ? [top] : [],
    totals: table.hasTotals ? [bottom] : [],
  };
  return (sections.length > 0 ? sections : ["data"]).flatMap((section) => rows[section] ?? []);
}

function addressOf(table: Table, reference: TableReference, at: Position | undefined): string | undefined {
  const [first, last] = offsetsOf(table, reference);
  const isOwnRow = reference.sections.includes("this row");
  const rows = isOwnRow && at ? [at.row] : rowsOf(table, reference.sections);
  if (first < 0 || rows.length === 0) return undefined;
  const corner = (offset: number, row: number) =>
    `$${columnName(table.rect.left + offset)}${isOwnRow ? "" : "$"}${row + 1}`;
  return [...new Set([corner(first, Math.min(...rows)), corner(last, Math.max(...rows))])].join(":");
}

function followTable(snapshot: Snapshot, sheet: string, old: Table, table: Table | null): Snapshot {
  if (table?.name === old.name) return snapshot;
  return mapReferencesTo(snapshot, sheet, old, (reference, home, at) => {
    if (table) return reference.table === undefined ? undefined : { ...reference, table: table.name };
    const address = addressOf(old, reference, at);
    if (address === undefined) return BROKEN;
    return home === sheet && at ? address : `${quoteSheet(sheet)}!${address}`;
  });
}

function setTable(snapshot: Snapshot, { sheet: name, name: tableName, table }: SetTable): Snapshot {
  const home = requireSheet(snapshot, name);
  const old = findTable(home, tableName);
  const followed = old ? followTable(snapshot, home.name, old, table) : snapshot;
  return withSheet(followed, { ...requireSheet(followed, name), tables: replaced(home.tables, old, table) });
}

function validateHeaders(sheet: Sheet, { name, rect, columns, hasHeader }: Table): void {
  const isUnique = (column: string, offset: number) => columns.findIndex((other) => sameName(other, column)) === offset;
  const isShown = (column: string, offset: number) => cellAt(sheet, rect.top, rect.left + offset)?.value === column;
  if (columns.length === widthOf(rect) && columns.every(isUnique) && (!hasHeader || columns.every(isShown))) return;
  refuse(`The first row of the table ${name} must hold a different text for each column. Write its headers first.`);
}

function validateTable(snapshot: Snapshot, sheet: Sheet, { name, table }: SetTable): void {
  if (!table) return;
  const [old, area] = [findTable(sheet, name), { sheet: sheet.name, ...table.rect }];
  if (!old || !sameName(old.name, table.name)) requireFreeName(snapshot, table.name, true);
  if (heightOf(area) <= Number(table.hasHeader) + Number(table.hasTotals))
    refuse(`${formatArea(area)} has no row under its headers, and a table needs one. Name one more row.`);
  if (old && (old.rect.top !== area.top || old.rect.left !== area.left))
    refuse(`The table ${name} can only be resized from its top-left cell. Name a range that starts there.`);
  requireClearOf(area, tableRects(sheet, old), "a table");
  requireClearOf(area, sheet.merges, "the merged range");
  requireClearOf(area, [sheet.filter?.rect], "the sheet's filter");
  if (!old || old.columns !== table.columns) validateHeaders(sheet, table);
}

export const SET_TABLE: EditKind<SetTable> = {
  apply: setTable,
  covers: ({ table }) => [table?.rect],
  opposite(before, edit) {
    const table = findTable(requireSheet(before, edit.sheet), edit.name);
    return table && edit.table ? [{ ...edit, name: edit.table.name, table }] : [];
  },
  shift: (edit, shift) => [{ ...edit, table: edit.table && (shiftTable(edit.table, shift) ?? refuseDeleted()) }],
  mapFormulas: same,
  validate: (before, edit, { isProposal }) =>
    isProposal && validateTable(before, requireSheet(before, edit.sheet), edit),
  differences: (snapshot, { sheet, name, table }) =>
    sameData(findTable(sheetOrEmpty(snapshot, sheet), table?.name ?? name) ?? null, table) ? [] : [`the table ${name}`],
};

export const SET_FILTER: EditKind<SetFilter> = {
  isLocal: true,
  effect: () => "hidden",
  apply: (snapshot, edit) =>
    changeSheet(snapshot, edit.sheet, (sheet) => patched(sheet, { filter: edit.filter ?? undefined })),
  covers: ({ filter }) => [filter?.rect],
  opposite: none,
  shift: (edit, shift) => [{ ...edit, filter: edit.filter && (shiftFilter(edit.filter, shift) ?? refuseDeleted()) }],
  mapFormulas: same,
  validate(before, edit, { isProposal }) {
    const { name: sheet, tables } = requireSheet(before, edit.sheet);
    const rects = tables.map(({ rect }) => rect);
    if (isProposal && edit.filter) requireClearOf({ sheet, ...edit.filter.rect }, rects, "a table");
  },
  differences: (snapshot, { sheet, filter }) =>
    sameData(sheetOrEmpty(snapshot, sheet).filter ?? null, filter) ? [] : [`the filter on ${quoteSheet(sheet)}`],
};
