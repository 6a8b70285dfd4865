import { quoteSheet } from "../../formula/address.ts";
import { type Shift, stretchOf } from "../../formula/shift.ts";
import { refuse } from "../errors.ts";
import { DEEPEST_LEVEL, indexesOf, type Lines, linesArea, linesName, linesOf, runsOf, withLines } from "../lines.ts";
import { requireSheet } from "../resolve.ts";
import type { Line, Sheet } from "../snapshot.ts";
import { POINTS_PER_PIXEL } from "../style.ts";
import {
  changeSheet,
  type EditKind,
  patching,
  same,
  sheetOrEmpty,
  shiftPieces,
  type ValidationContext,
} from "./kind.ts";
import { requireOnGrid } from "./limits.ts";

/** In points. null returns the columns to the sheet's default. */
export interface SetColumnWidth {
  readonly kind: "set_column_width";
  readonly sheet: string;
  readonly left: number;
  readonly right: number;
  readonly width: number | null;
}

export interface SetLines extends Lines {
  readonly kind: "set_lines";
  /** `height` is for rows, in points, and null lets them fit their contents. Columns have `set_column_width`. */
  readonly change: { readonly hidden?: boolean; readonly height?: number | null };
}

/** One level deeper into the outline, or one out. Relative, so that it can be undone where levels cannot be read. */
export interface GroupLines extends Lines {
  readonly kind: "group_lines";
  readonly by: 1 | -1;
}

const TALLEST_ROW = 409;

const MOST_LINES = 500_000;

const columnsOf = ({ sheet, left, right }: SetColumnWidth): Lines => ({
  sheet,
  axis: "columns",
  first: left,
  last: right,
});

function shiftLines(lines: Lines, shift: Shift): { first: number; last: number }[] {
  const areas =
    shift.axis === lines.axis ? shiftPieces(linesArea(lines), shift).map(({ area }) => area) : [linesArea(lines)];
  return areas.map((area) => stretchOf(area, lines.axis)).map(([first, last]) => ({ first, last }));
}

function validateLines(lines: Lines, { isProposal }: ValidationContext): void {
  requireOnGrid(linesArea(lines));
  if (isProposal && lines.last - lines.first >= MOST_LINES)
    refuse(
      `At most ${MOST_LINES.toLocaleString("en-US")} rows can be hidden, shown, sized or grouped at once. Name fewer.`,
    );
}

/** Excel rounds a width to whole pixels. */
function widthDiffers(sheet: Sheet, { left, right, width }: SetColumnWidth): boolean {
  for (let column = left; column <= right; column++) {
    const present = sheet.columnLines.get(column)?.size ?? sheet.defaultColumnWidth;
    if (Math.abs(present - (width ?? sheet.defaultColumnWidth)) > POINTS_PER_PIXEL) return true;
  }
  return false;
}

export const SET_COLUMN_WIDTH: EditKind<SetColumnWidth> = {
  ...patching(
    (edit: SetColumnWidth) => linesArea(columnsOf(edit)),
    (draft, edit) => draft.patchLines(columnsOf(edit), () => ({ size: edit.width ?? undefined })),
  ),
  needsNoDetails: true,
  effect: () => "none",
  // One row is enough to learn the widths of its columns.
  reach: (edit) => ({ ...linesArea(columnsOf(edit)), bottom: 0 }),
  opposite(before, edit) {
    const { columnLines } = requireSheet(before, edit.sheet);
    const runs = runsOf(indexesOf(columnsOf(edit)), (column) => columnLines.get(column)?.size ?? null);
    return runs.map(({ first, last, setting }) => ({ ...edit, left: first, right: last, width: setting }));
  },
  shift: (edit, shift) =>
    shiftLines(columnsOf(edit), shift).map(({ first, last }) => ({ ...edit, left: first, right: last })),
  mapFormulas: same,
  validate: (_, edit, context) => validateLines(columnsOf(edit), context),
  differences: (snapshot, edit) =>
    widthDiffers(sheetOrEmpty(snapshot, edit.sheet), edit) ? [`column widths on ${quoteSheet(edit.sheet)}`] : [],
};

function linesDiffer(sheet: Sheet, edit: SetLines): boolean {
  const { hidden, height } = edit.change;
  for (const index of indexesOf(edit)) {
    const line = linesOf(sheet, edit.axis).get(index);
    if (hidden !== undefined && hidden !== (line?.hidden === true)) return true;
    // Excel gives no height for a hidden row, and gives one for a row that only fits its contents.
    const isComparable = height !== undefined && !(sheet.formatsRead && (line?.hidden || height === null));
    const gap = (line?.size ?? sheet.defaultRowHeight) - (height ?? sheet.defaultRowHeight);
    if (isComparable && Math.abs(gap) > POINTS_PER_PIXEL) return true;
  }
  return false;
}

export const SET_LINES: EditKind<SetLines> = {
  ...patching<SetLines>(linesArea, (draft, edit) => {
    const { hidden, height } = edit.change;
    const patch: Line = {
      ...(hidden !== undefined && { hidden: hidden || undefined }),
      ...(height !== undefined && { size: height ?? undefined }),
    };
    draft.patchLines(edit, () => patch);
  }),
  effect: (_, { axis, change }) => (axis === "rows" && change.hidden !== undefined ? "hidden" : "none"),
  opposite(before, edit) {
    const lines = linesOf(requireSheet(before, edit.sheet), edit.axis);
    const sizes = runsOf(edit.change.height === undefined ? [] : indexesOf(edit), (index) => {
      const size = lines.get(index)?.size ?? null;
      return size === edit.change.height ? undefined : size;
    });
    // Every line, changed or not, since a filter beside the edit may hide and show them too.
    const shown = runsOf(
      edit.change.hidden === undefined ? [] : indexesOf(edit),
      (index) => !!lines.get(index)?.hidden,
    );
    // Sizes first, since Excel shows a line when it is given one.
    return [
      ...sizes.map(({ setting: height, ...run }) => ({ ...edit, ...run, change: { height } })),
      ...shown.map(({ setting: hidden, ...run }) => ({ ...edit, ...run, change: { hidden } })),
    ];
  },
  shift: (edit, shift) => shiftLines(edit, shift).map((piece) => ({ ...edit, ...piece })),
  mapFormulas: same,
  validate(_, edit, context) {
    validateLines(edit, context);
    if ((edit.change.height ?? 0) > TALLEST_ROW)
      refuse(`A row is at most ${TALLEST_ROW} points high. Give ${linesName(edit)} less.`);
  },
  differences: (snapshot, edit) => (linesDiffer(sheetOrEmpty(snapshot, edit.sheet), edit) ? [linesName(edit)] : []),
};

function groupLines(sheet: Sheet, edit: GroupLines): Sheet {
  if (sheet.levelsUnread) return sheet;
  return withLines(sheet, edit, (index) => {
    const level = (linesOf(sheet, edit.axis).get(index)?.level ?? 0) + edit.by;
    return { level: level > 0 ? Math.min(level, DEEPEST_LEVEL) : undefined };
  });
}

function validateLevels(sheet: Sheet, edit: GroupLines): void {
  const limit = edit.by > 0 ? DEEPEST_LEVEL : 0;
  const isAtLimit = (index: number) => (linesOf(sheet, edit.axis).get(index)?.level ?? 0) === limit;
  if (sheet.levelsUnread || ![...indexesOf(edit)].some(isAtLimit)) return;
  refuse(
    `Some of ${linesName(edit)} are ${limit ? `${limit} groups deep already` : "in no group"}. Name only the others.`,
  );
}

export const GROUP_LINES: EditKind<GroupLines> = {
  isLocal: true,
  effect: () => "none",
  target: linesArea,
  apply: (snapshot, edit) => changeSheet(snapshot, edit.sheet, (sheet) => groupLines(sheet, edit)),
  opposite: (before, edit) =>
    requireSheet(before, edit.sheet).levelsUnread ? [{ ...edit, by: edit.by === 1 ? -1 : 1 }] : [],
  shift: (edit, shift) => shiftLines(edit, shift).map((piece) => ({ ...edit, ...piece })),
  mapFormulas: same,
  validate(before, edit, context) {
    validateLines(edit, context);
    if (context.isProposal) validateLevels(requireSheet(before, edit.sheet), edit);
  },
  differences: (_, edit) => [linesName(edit)],
};
