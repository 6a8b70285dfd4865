import { type Area, coalesceCells, formatArea, quoteSheet } from "../formula/address.ts";
import { positionsIn } from "../formula/rect.ts";
import { linesRect } from "../formula/shift.ts";
import { cellAt, styleAt } from "./cells.ts";
import {
  contentOf,
  type Edit,
  type Format,
  type SetCells,
  type SetColumnWidth,
  sameContent,
  sheetOf,
  writtenCells,
} from "./edit.ts";
import { indexesOf, linesOf } from "./lines.ts";
import { hasObject, objectName } from "./object-differences.ts";
import { sameData } from "./same-data.ts";
import { emptySheet, findSheet, type Sheet, type Snapshot } from "./snapshot.ts";
import type { Lines, SetLines, SetSheet } from "./structure-edits.ts";
import { POINTS_PER_PIXEL, type StyleChange, styleBefore, styleKey } from "./style.ts";

/** Excel rounds a width to whole pixels. */
const BLACK = "#000000";

const sheetOrEmpty = (snapshot: Snapshot, name: string): Sheet => findSheet(snapshot, name) ?? emptySheet(name, "");

/** Excel reads a setting that equals the default back as no setting. */
function withoutDefaults(change: StyleChange, { defaultFont }: Snapshot): Record<string, unknown> {
  const defaults: Record<string, unknown> = {
    numberFormat: "General",
    fontName: defaultFont.name,
    fontSize: defaultFont.size,
    fontColor: BLACK,
    indent: 0,
  };
  const plain = (value: StyleChange[keyof StyleChange]) =>
    typeof value === "object" && value?.color === BLACK ? { line: value.line } : value;
  return Object.fromEntries(
    Object.entries(change).map(([key, value]) => [
      key,
      value !== undefined && value === defaults[key] ? null : plain(value),
    ]),
  );
}

/** The cells that the edit would really change. */
export function differingAreas(snapshot: Snapshot, edit: SetCells | Format): Area[] {
  const sheet = sheetOrEmpty(snapshot, edit.area.sheet);
  if (edit.kind === "set_cells") {
    const cells = [...writtenCells(edit)];
    return coalesceCells(
      cells.filter(({ row, column, content }) => !sameContent(contentOf(cellAt(sheet, row, column)), content)),
    );
  }
  const keyOf = (change: StyleChange) => styleKey(withoutDefaults(change, snapshot));
  const wanted = keyOf(edit.change);
  const positions = [...positionsIn(edit.area)].filter(
    ({ row, column }) => keyOf(styleBefore(styleAt(sheet, row, column), edit.change)) !== wanted,
  );
  return coalesceCells(positions.map((position) => ({ sheet: edit.area.sheet, ...position })));
}

function widthDiffers(sheet: Sheet, { left, right, width }: SetColumnWidth): boolean {
  for (let column = left; column <= right; column++) {
    const present = sheet.columnLines.get(column)?.size ?? sheet.defaultColumnWidth;
    if (Math.abs(present - (width ?? sheet.defaultColumnWidth)) > POINTS_PER_PIXEL) return true;
  }
  return false;
}

export const linesName = ({ sheet, axis, first, last }: Lines): string =>
  `${axis} ${formatArea({ sheet, ...linesRect(axis, [first, last]) })}`;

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

function sheetDiffers(snapshot: Snapshot, { sheet: name, change }: SetSheet): boolean {
  const sheet = sheetOrEmpty(snapshot, name);
  const { visibility, gridlines, frozen = null } = sheet;
  const present = { visibility, gridlines, frozen, position: snapshot.sheets.indexOf(sheet) };
  return !sameData(present, { ...present, ...change });
}

/** Where the workbook is not as the edit would leave it, named for a reader. Empty when it would change nothing. */
export function differences(snapshot: Snapshot, edit: Edit): string[] {
  switch (edit.kind) {
    case "set_cells":
      return differingAreas(snapshot, edit).map(formatArea);
    case "format":
      return differingAreas(snapshot, edit).map((area) => `the format of ${formatArea(area)}`);
    case "set_column_width":
      return widthDiffers(sheetOrEmpty(snapshot, edit.sheet), edit)
        ? [`column widths on ${quoteSheet(edit.sheet)}`]
        : [];
    case "add_sheet":
      return findSheet(snapshot, edit.sheet) ? [] : [`the sheet ${quoteSheet(edit.sheet)}`];
    case "remove_sheet":
      return findSheet(snapshot, edit.sheet) ? [`the sheet ${quoteSheet(edit.sheet)}`] : [];
    case "set_part":
      return (snapshot.parts[edit.name] ?? null) === edit.text ? [] : [`the stored ${edit.name}`];
    case "set_calculation":
      return sameData(snapshot.calculation, { ...snapshot.calculation, ...edit.change })
        ? []
        : ["the calculation settings"];
    case "insert_lines":
    case "delete_lines":
    case "group_lines":
      return [linesName(edit)];
    case "set_lines":
      return linesDiffer(sheetOrEmpty(snapshot, edit.sheet), edit) ? [linesName(edit)] : [];
    case "rename_sheet":
      return findSheet(snapshot, edit.name)?.name === edit.name ? [] : [`the name of ${quoteSheet(edit.sheet)}`];
    case "set_sheet":
      return sheetDiffers(snapshot, edit) ? [`the settings of the sheet ${quoteSheet(edit.sheet)}`] : [];
    default:
      return hasObject(snapshot, sheetOrEmpty(snapshot, sheetOf(edit) ?? ""), edit) ? [] : [objectName(edit)];
  }
}

export const allDifferences = (snapshot: Snapshot, edits: readonly Edit[]): string[] => [
  ...new Set(edits.flatMap((edit) => differences(snapshot, edit))),
];
