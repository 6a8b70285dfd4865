import { omit } from "es-toolkit";
import type { OpenedFile } from "../../files/xlsx/opened-file.ts";
import { sameName } from "../../formula/address.ts";
import type { Edit, EditsByKind } from "../../workbook/edit.ts";
import { findChart, type SetChart, type SetPivot } from "../../workbook/edits/objects.ts";
import { refuse } from "../../workbook/errors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import { requirePossible, requireTypeable } from "../../workbook/validate.ts";

/** What this host cannot save in this file. `batch` holds the edit and those that come with it. */
type Refusal<Own> = (edit: Own, snapshot: Snapshot, file: OpenedFile, batch: readonly Edit[]) => string | undefined;

function tabRefusal({ otherTabs, structureProtected }: OpenedFile, name?: string): string | undefined {
  if (structureProtected)
    return "Sheets cannot be added, removed, renamed, moved or hidden, because the workbook is protected. Unprotect it on Excel's Review tab, then try again.";
  const isTaken = name !== undefined && otherTabs.some((other) => sameName(other, name));
  return isTaken ? `There is already a chart or macro sheet named "${name}". Choose another name.` : undefined;
}

/** In the file, or in the record that an undo brings with it. */
const isKept = (source: string, sheetId: string, { snapshot }: OpenedFile, batch: readonly Edit[]): boolean =>
  batch.some(({ kind }) => kind === "recall") ||
  snapshot.sheets.some(({ id, objects }) => id === sheetId && objects.some((object) => object.source === source));

const gone = (what: string): string =>
  `${what} was saved out of this file, and only Excel can make it again. Open a copy from before it was deleted.`;

function pivotRefusal({ sheet, name, pivot }: SetPivot, snapshot: Snapshot, file: OpenedFile, batch: readonly Edit[]) {
  if (pivot?.source) {
    return isKept(pivot.source, requireSheet(snapshot, sheet).id, file, batch)
      ? undefined
      : gone(`The pivot table ${name}`);
  }
  // An undo takes a pivot table away to put it back as it was, and a redo to delete its lines or sheet again.
  const isReason = (other: Edit) =>
    other.kind === "set_pivot"
      ? other.name === name && other.pivot?.source
      : other.kind === "delete_lines" || other.kind === "remove_sheet";
  if (!pivot && batch.some(isReason)) return undefined;
  return `The pivot table ${name} can only be made, changed or deleted in Excel. Summarise with SUMIFS here, or open the file in Excel.`;
}

function chartRefusal({ sheet, name, chart }: SetChart, snapshot: Snapshot, file: OpenedFile, batch: readonly Edit[]) {
  const home = requireSheet(snapshot, sheet);
  const old = findChart(home, name);
  if (!chart) return undefined;
  if (!old)
    return chart.type || !chart.source || isKept(chart.source, home.id, file, batch)
      ? undefined
      : gone(`The chart "${name}"`);
  const isNewerKind = old.source !== undefined && !old.series;
  const changesData = Object.keys(omit(chart, ["rect", "title", "source", "partial"])).length > 0;
  if (!isNewerKind || !(changesData || (chart.title ?? old.title) !== old.title)) return undefined;
  return `"${name}" is a waterfall or another of the kinds that came with Excel 2016, which can only be moved or deleted here. Change it in Excel.`;
}

const saved = () => undefined;

const REFUSALS: { readonly [Kind in keyof EditsByKind]: Refusal<EditsByKind[Kind]> } = {
  add_sheet: ({ sheet }, _, file) => tabRefusal(file, sheet),
  rename_sheet: ({ name }, _, file) => tabRefusal(file, name),
  remove_sheet: (_edit, _, file) => tabRefusal(file),
  set_sheet: ({ change }, _, file) =>
    change.position !== undefined || change.visibility ? tabRefusal(file) : undefined,
  set_chart: chartRefusal,
  set_pivot: pivotRefusal,
  set_cells: saved,
  format: saved,
  set_column_width: saved,
  set_lines: saved,
  group_lines: saved,
  insert_lines: saved,
  delete_lines: saved,
  set_page: saved,
  set_part: saved,
  set_calculation: saved,
  set_name: saved,
  set_table: saved,
  set_filter: saved,
  set_merge: saved,
  set_validation: saved,
  set_conditional_format: saved,
  set_comment: saved,
  set_links: saved,
  set_sparklines: saved,
  carry: saved,
  recall: saved,
};

const refusalOf = <Kind extends keyof EditsByKind>(kind: Kind): Refusal<EditsByKind[Kind]> => REFUSALS[kind];

function partsOf({ sheets }: Snapshot): { path?: string; name: string; columns?: number }[] {
  return sheets.flatMap(({ id, name, tables, objects }) => [
    { path: id, name: `The sheet ${name}` },
    ...tables.map((table) => ({ path: table.source, name: `The table ${table.name}`, columns: table.columns.length })),
    ...objects.map((object) => ({ path: object.source, name: `The pivot table ${object.name}` })),
  ]);
}

/** Slicers and queries point to these by id, and Excel would have to repair a file where that led nowhere. */
function connectionRefusal(before: Snapshot, after: Snapshot, { connected = [] }: OpenedFile): string | undefined {
  if (connected.length === 0) return undefined;
  const left = partsOf(after);
  const lost = partsOf(before).find(
    ({ path = "", columns }) =>
      connected.includes(path) && !left.some((part) => part.path === path && part.columns === columns),
  );
  return (
    lost &&
    `${lost.name} may be tied to a slicer or a query, so only Excel can delete it or change its columns. Do this in Excel.`
  );
}

/** Meant for edits that are valid. */
export function fileRefusal(transaction: Transaction, file: OpenedFile): string | undefined {
  for (const step of transaction.steps()) {
    for (const edit of step.edits) {
      const refusal = refusalOf(edit.kind)(edit, step.before, file, transaction.edits);
      if (refusal) return refusal;
    }
    const broken = connectionRefusal(step.before, step.after, file);
    if (broken) return broken;
  }
  return undefined;
}

/** Undo and typing pass no gate. To let these through would give a file that Excel cannot open, or undo a protection. */
export function requireSavable(transaction: Transaction, file: OpenedFile): void {
  requirePossible(transaction);
  // The undo of a deletion puts back formulas as earlier edits left them, which no file need have held.
  if (!transaction.edits.some((edit) => "restores" in edit && edit.restores))
    requireTypeable(transaction, file.snapshot);
  const refusal = fileRefusal(transaction, file);
  if (refusal) refuse(refusal);
}
