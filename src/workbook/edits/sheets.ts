import { quoteSheet, sameName } from "../../formula/address.ts";
import { BROKEN, removeSheetIn, renameSheetIn } from "../../formula/follow.ts";
import { WHOLE_SHEET } from "../../formula/rect.ts";
import type { Edit } from "../edit.ts";
import { refuse } from "../errors.ts";
import { mapFormulas } from "../formulas.ts";
import { type LineStyles, lineStyles } from "../lines.ts";
import { requireSheet } from "../resolve.ts";
import { patched, sameData } from "../same-data.ts";
import { shiftFrozen } from "../shift/objects.ts";
import { emptySheet, findSheet, type Line, type Sheet, type Snapshot, type Span, withSheet } from "../snapshot.ts";
import { mapReferencesTo } from "../tables.ts";
import { type EditKind, same, sheetOrEmpty, unmoved } from "./kind.ts";

/** Adds an empty sheet after the last. */
export interface AddSheet {
  readonly kind: "add_sheet";
  readonly sheet: string;
  /** Marks the undoing of a `remove_sheet`. A host that still has the sheet of this id can bring back all of it. */
  readonly restores?: Pick<Sheet, "id" | "defaultRowHeight" | "defaultColumnWidth"> & {
    readonly rowStyles: LineStyles;
    readonly columnStyles: LineStyles;
  };
}

/** With all that it holds, and its own names. References to it become #REF!, and a 3D reference shrinks. */
export interface RemoveSheet {
  readonly kind: "remove_sheet";
  readonly sheet: string;
}

/** Every reference follows. */
export interface RenameSheet {
  readonly kind: "rename_sheet";
  readonly sheet: string;
  readonly name: string;
}

export interface SetSheet {
  readonly kind: "set_sheet";
  readonly sheet: string;
  readonly change: {
    /** Its index in `Snapshot.sheets` afterwards. */
    readonly position?: number;
    readonly visibility?: Sheet["visibility"];
    readonly gridlines?: boolean;
    readonly frozen?: Span | null;
  };
}

const LONGEST_SHEET_NAME = 31;

function validateSheetName(snapshot: Snapshot, name: string, renamed?: Sheet): void {
  if ((findSheet(snapshot, name) ?? renamed) !== renamed)
    refuse(`A sheet named ${quoteSheet(name)} already exists. Write to it, or choose another name.`);
  const valid =
    name.trim() !== "" && name.length <= LONGEST_SHEET_NAME && !/[\\/?*[\]:\p{Cc}]|^'|'$|^history$/iu.test(name);
  if (valid) return;
  refuse(
    `"${name}" cannot name a sheet. Use 1 to ${LONGEST_SHEET_NAME} characters, none of \\ / ? * [ ] :, no apostrophe at either end, and not "History".`,
  );
}

function requireAnotherVisible({ sheets }: Snapshot, sheet: Sheet): void {
  if (sheets.some((other) => other !== sheet && other.visibility === "visible")) return;
  refuse(`${quoteSheet(sheet.name)} is the only visible sheet, and a workbook needs one. Add or show another first.`);
}

const sheetName = (name: string): string => `the sheet ${quoteSheet(name)}`;

const styledLines = (styles: LineStyles = {}): Map<number, Line> =>
  new Map(Object.entries(styles).map(([index, style]) => [Number(index), { style }]));

function addSheet(snapshot: Snapshot, { sheet: name, restores }: AddSheet): Snapshot {
  const { id: wanted = `new:${name}`, rowStyles, columnStyles, ...sizes } = restores ?? {};
  let id = wanted;
  while (snapshot.sheets.some((sheet) => sheet.id === id)) id += "+";
  const sheet = patched(
    { ...emptySheet(name, id), ...sizes, rowLines: styledLines(rowStyles), columnLines: styledLines(columnStyles) },
    { levelsUnread: snapshot.sheets[0]?.levelsUnread },
  );
  return { ...snapshot, sheets: [...snapshot.sheets, sheet] };
}

export const ADD_SHEET: EditKind<AddSheet> = {
  isLocal: true,
  needsNoDetails: true,
  passesProtection: true,
  effect: () => "traced",
  isUndoneByOpposite: () => true,
  apply: addSheet,
  // A name that is taken is refused, and the sheet that has it is not ours to remove.
  opposite: (before, { sheet }) => (findSheet(before, sheet) ? [] : [{ kind: "remove_sheet", sheet }]),
  shift: unmoved,
  mapFormulas: same,
  validate: (before, { sheet }) => validateSheetName(before, sheet),
  differences: (snapshot, { sheet }) => (findSheet(snapshot, sheet) ? [] : [sheetName(sheet)]),
};

function removeSheet(snapshot: Snapshot, edit: RemoveSheet): Snapshot {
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

function restoreSheet({ sheets }: Snapshot, sheet: Sheet): Edit[] {
  const { id, name, defaultRowHeight, defaultColumnWidth } = sheet;
  const styles = { rowStyles: lineStyles(sheet, "rows"), columnStyles: lineStyles(sheet, "columns") };
  const add: Edit = {
    kind: "add_sheet",
    sheet: name,
    restores: { id, defaultRowHeight, defaultColumnWidth, ...styles },
  };
  if (sheet === sheets.at(-1)) return [add];
  return [add, { kind: "set_sheet", sheet: name, change: { position: sheets.indexOf(sheet) } }];
}

export const REMOVE_SHEET: EditKind<RemoveSheet> = {
  apply: removeSheet,
  reach: ({ sheet }) => ({ sheet, ...WHOLE_SHEET }),
  opposite: (before, { sheet }) => restoreSheet(before, requireSheet(before, sheet)),
  shift: unmoved,
  mapFormulas: same,
  validate: (before, { sheet }) => requireAnotherVisible(before, requireSheet(before, sheet)),
  differences: (snapshot, { sheet }) => (findSheet(snapshot, sheet) ? [sheetName(sheet)] : []),
};

function renameSheet(snapshot: Snapshot, { sheet: given, name }: RenameSheet): Snapshot {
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

export const RENAME_SHEET: EditKind<RenameSheet> = {
  passesProtection: true,
  apply: renameSheet,
  opposite: (before, edit) => [{ ...edit, sheet: edit.name, name: requireSheet(before, edit.sheet).name }],
  shift: unmoved,
  mapFormulas: same,
  validate: (before, { sheet, name }) => validateSheetName(before, name, requireSheet(before, sheet)),
  differences: (snapshot, { sheet, name }) =>
    findSheet(snapshot, name)?.name === name ? [] : [`the name of ${quoteSheet(sheet)}`],
};

function setSheet(snapshot: Snapshot, { sheet: name, change }: SetSheet): Snapshot {
  const old = requireSheet(snapshot, name);
  const { position = snapshot.sheets.indexOf(old), visibility = old.visibility, gridlines = old.gridlines } = change;
  const frozen = change.frozen === undefined ? old.frozen : (change.frozen ?? undefined);
  const others = snapshot.sheets.filter((sheet) => sheet !== old);
  return { ...snapshot, sheets: others.toSpliced(position, 0, patched(old, { visibility, gridlines, frozen })) };
}

function validateSettings(snapshot: Snapshot, sheet: Sheet, { change }: SetSheet): void {
  const { position = 0, visibility = "visible" } = change;
  if (visibility !== "visible") requireAnotherVisible(snapshot, sheet);
  if (position < 0 || position >= snapshot.sheets.length)
    refuse(`${quoteSheet(sheet.name)} cannot move there. Give a position from 1 to ${snapshot.sheets.length}.`);
}

function sheetDiffers(snapshot: Snapshot, { sheet: name, change }: SetSheet): boolean {
  const sheet = sheetOrEmpty(snapshot, name);
  const { visibility, gridlines, frozen = null } = sheet;
  const present = { visibility, gridlines, frozen, position: snapshot.sheets.indexOf(sheet) };
  return !sameData(present, { ...present, ...change });
}

export const SET_SHEET: EditKind<SetSheet> = {
  isLocal: true,
  passesProtection: true,
  // A 3D reference takes in the sheets between its ends.
  effect: (_, { change }) => (change.position === undefined ? "none" : "any"),
  apply: setSheet,
  opposite(before, edit) {
    const position = before.sheets.indexOf(requireSheet(before, edit.sheet));
    return edit.change.position === undefined ? [] : [{ ...edit, change: { position } }];
  },
  shift(edit, shift) {
    const { frozen } = edit.change;
    return [frozen ? { ...edit, change: { ...edit.change, frozen: shiftFrozen(frozen, shift) ?? null } } : edit];
  },
  mapFormulas: same,
  validate: (before, edit) => validateSettings(before, requireSheet(before, edit.sheet), edit),
  differences: (snapshot, edit) => (sheetDiffers(snapshot, edit) ? [`the settings of ${sheetName(edit.sheet)}`] : []),
};
