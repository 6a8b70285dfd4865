import type { OpenedFile } from "../../files/xlsx/opened-file.ts";
import { sameName } from "../../formula/address.ts";
import type { Edit } from "../../workbook/edit.ts";
import type { SetChart, SetPivot } from "../../workbook/object-edits.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { findChart } from "../../workbook/set-objects.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";

export const UNPROTECT = "Unprotect it on Excel's Review tab, then try again.";

function tabRefusal(edit: Edit, { otherTabs, structureProtected }: OpenedFile): string | undefined {
  const name = edit.kind === "add_sheet" ? edit.sheet : edit.kind === "rename_sheet" ? edit.name : undefined;
  const movesTab = edit.kind === "set_sheet" && (edit.change.position !== undefined || edit.change.visibility);
  if (structureProtected && (name !== undefined || movesTab || edit.kind === "remove_sheet")) {
    return `Sheets cannot be added, removed, renamed, moved or hidden, because the workbook is protected. ${UNPROTECT}`;
  }
  const isTaken = name !== undefined && otherTabs.some((other) => sameName(other, name));
  return isTaken ? `There is already a chart or macro sheet named "${name}". Choose another name.` : undefined;
}

const isInFile = (source: string | undefined, sheetId: string, { snapshot }: OpenedFile): boolean =>
  source !== undefined &&
  snapshot.sheets.some(({ id, objects }) => id === sheetId && objects.some((object) => object.source === source));

const gone = (what: string): string =>
  `${what} was saved out of this file, and only Excel can make it again. Open a copy from before it was deleted.`;

function pivotRefusal({ sheet, name, pivot }: SetPivot, snapshot: Snapshot, file: OpenedFile, batch: readonly Edit[]) {
  if (pivot?.source) {
    return isInFile(pivot.source, requireSheet(snapshot, sheet).id, file) ? undefined : gone(`The pivot table ${name}`);
  }
  // An undo takes a pivot table away to put it back as it was, and a redo to delete its lines or sheet again.
  const isReason = (other: Edit) =>
    other.kind === "set_pivot"
      ? other.name === name && other.pivot?.source
      : other.kind === "delete_lines" || other.kind === "remove_sheet";
  if (!pivot && batch.some(isReason)) return undefined;
  return `The pivot table ${name} can only be made, changed or deleted in Excel. Summarise with SUMIFS here, or open the file in Excel.`;
}

function chartRefusal({ sheet, name, chart }: SetChart, snapshot: Snapshot, file: OpenedFile): string | undefined {
  const home = requireSheet(snapshot, sheet);
  const old = findChart(home, name);
  if (!chart) return undefined;
  if (!old)
    return chart.type || !chart.source || isInFile(chart.source, home.id, file)
      ? undefined
      : gone(`The chart "${name}"`);
  const isNewerKind = old.source !== undefined && !old.series;
  const changesData = chart.type || chart.series || chart.categoryTitle || chart.valueTitle;
  if (!isNewerKind || !(changesData || (chart.title ?? old.title) !== old.title)) return undefined;
  return `"${name}" is a waterfall or another of the newer charts, which can only be moved or deleted here. Change it in Excel.`;
}

/** What this host cannot save in this file. `batch` holds the edit and those that come with it. */
export function fileRefusal(
  edit: Edit,
  snapshot: Snapshot,
  file: OpenedFile,
  batch: readonly Edit[],
): string | undefined {
  if (edit.kind === "set_pivot") return pivotRefusal(edit, snapshot, file, batch);
  if (edit.kind === "set_chart") return chartRefusal(edit, snapshot, file);
  return tabRefusal(edit, file);
}

function partsOf({ sheets }: Snapshot): { path?: string; name: string; columns?: number }[] {
  return sheets.flatMap(({ id, name, tables, objects }) => [
    { path: id, name: `The sheet ${name}` },
    ...tables.map((table) => ({ path: table.source, name: `The table ${table.name}`, columns: table.columns.length })),
    ...objects.map((object) => ({ path: object.source, name: `The pivot table ${object.name}` })),
  ]);
}

/** Slicers and queries point to these by id, and Excel would have to repair a file where that led nowhere. */
export function connectionRefusal(
  before: Snapshot,
  after: Snapshot,
  { connected = [] }: OpenedFile,
): string | undefined {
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
