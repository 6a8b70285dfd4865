import { sameName } from "../formula/address.ts";
import { BROKEN, removeSheetIn, renameSheetIn } from "../formula/follow.ts";
import { mapFormulas } from "./formulas.ts";
import { requireSheet } from "./resolve.ts";
import { patched } from "./same-data.ts";
import { emptySheet, type Line, type Snapshot, withSheet } from "./snapshot.ts";
import type { AddSheet, LineStyles, RemoveSheet, RenameSheet, SetSheet } from "./structure-edits.ts";
import { mapReferencesTo } from "./tables.ts";

const styledLines = (styles: LineStyles = {}): Map<number, Line> =>
  new Map(Object.entries(styles).map(([index, style]) => [Number(index), { style }]));

export function addSheet(snapshot: Snapshot, { sheet: name, restores }: AddSheet): Snapshot {
  const { id: wanted = `new:${name}`, rowStyles, columnStyles, ...sizes } = restores ?? {};
  let id = wanted;
  while (snapshot.sheets.some((sheet) => sheet.id === id)) id += "+";
  const sheet = patched(
    { ...emptySheet(name, id), ...sizes, rowLines: styledLines(rowStyles), columnLines: styledLines(columnStyles) },
    { levelsUnread: snapshot.sheets[0]?.levelsUnread },
  );
  return { ...snapshot, sheets: [...snapshot.sheets, sheet] };
}

export function removeSheet(snapshot: Snapshot, edit: RemoveSheet): Snapshot {
  const removed = requireSheet(snapshot, edit.sheet);
  const order = snapshot.sheets.map(({ name }) => name);
  const rest: Snapshot = {
    ...snapshot,
    sheets: snapshot.sheets.filter((sheet) => sheet !== removed),
    names: snapshot.names.filter(({ sheet = "" }) => !sameName(sheet, removed.name)),
    unread: snapshot.unread.filter(({ area }) => !sameName(area.sheet, removed.name)),
  };
  return removed.tables.reduce(
    (left, table) => mapReferencesTo(left, removed.name, table, () => BROKEN),
    mapFormulas(rest, (formula) => removeSheetIn(formula, removed.name, order)),
  );
}

export function renameSheet(snapshot: Snapshot, { sheet: given, name }: RenameSheet): Snapshot {
  const old = requireSheet(snapshot, given).name;
  const followed = mapFormulas(snapshot, (formula) => renameSheetIn(formula, old, name));
  const renamed = <Owned extends { readonly sheet?: string }>(owned: Owned): Owned =>
    sameName(owned.sheet ?? "", old) ? { ...owned, sheet: name } : owned;
  return {
    ...withSheet(followed, { ...requireSheet(followed, old), name }),
    names: followed.names.map(renamed),
    unread: followed.unread.map((entry) => ({ ...entry, area: renamed(entry.area) })),
  };
}

export function setSheet(snapshot: Snapshot, { sheet: name, change }: SetSheet): Snapshot {
  const old = requireSheet(snapshot, name);
  const { position = snapshot.sheets.indexOf(old), visibility = old.visibility, gridlines = old.gridlines } = change;
  const frozen = change.frozen === undefined ? old.frozen : (change.frozen ?? undefined);
  const others = snapshot.sheets.filter((sheet) => sheet !== old);
  return { ...snapshot, sheets: others.toSpliced(position, 0, patched(old, { visibility, gridlines, frozen })) };
}
