import { type Area, formatArea, sameName } from "../../formula/address.ts";
import { BROKEN, mapRanges, mayName, type RangeReference, rangesIn } from "../../formula/follow.ts";
import { contains, covers, LAST_COLUMN, LAST_ROW, overlaps, positionsIn, type Rect } from "../../formula/rect.ts";
import { cellAt, cellsIn, fixedSpans, spanRect, styleAt, withCells, withoutCells } from "../../workbook/cells.ts";
import { cellOf } from "../../workbook/content.ts";
import { diffContents } from "../../workbook/diff/diff.ts";
import { contentOf, type Edit } from "../../workbook/edit.ts";
import { carried } from "../../workbook/edits/carry.ts";
import { refuse } from "../../workbook/errors.ts";
import { mapFormulas, type Rewrite } from "../../workbook/formulas.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { type Sheet, type Snapshot, withSheet } from "../../workbook/snapshot.ts";
import { type Offset, offsetRect, withCellObjects, withoutCellObjects, withRecordObjects } from "./cell-objects.ts";
import { rulesAfter } from "./moved-rules.ts";

function referencedRect({ range: { top, left, bottom, right } }: RangeReference): Rect {
  return { top: top ?? 0, left: left ?? 0, bottom: bottom ?? top ?? LAST_ROW, right: right ?? left ?? LAST_COLUMN };
}

/** As in Excel, a reference to moved cells goes with them, and one to the cells that they replace is lost. */
function follower(from: Area, to: Area, offset: Offset): Rewrite {
  const sheets = [from.sheet, to.sheet];
  return (formula, home, at) => {
    if (!sheets.some((sheet) => sheet === home || mayName(formula, sheet))) return formula;
    const newHome = home === from.sheet && at && contains(from, at.row, at.column) ? to.sheet : home;
    return mapRanges(formula, (reference) => {
      const [sheet, rect] = [reference.sheet ?? home, referencedRect(reference)];
      // A name's relative references point somewhere else from every cell.
      if (sheet === undefined || (home === undefined && !(reference.range.$top && reference.range.$left)))
        return undefined;
      const isIn = (area: Area) => sameName(area.sheet, sheet) && covers(area, rect);
      const prefix = (name: string) => (reference.sheet === undefined && name === newHome ? undefined : name);
      if (isIn(from))
        return { ...reference, sheet: prefix(to.sheet), range: { ...reference.range, ...offsetRect(rect, offset) } };
      if (isIn(to)) return BROKEN;
      return newHome === home ? undefined : { ...reference, sheet: prefix(sheet) };
    });
  };
}

function requireLoose(sheet: Sheet, area: Area): void {
  const table = sheet.tables.find(({ rect }) => overlaps(rect, area));
  if (table)
    refuse(
      `${formatArea(area)} is in the table ${table.name}, which a move would break. Copy the cells, or insert and delete lines.`,
    );
  const blocks = [
    ...sheet.merges,
    ...[...cellsIn(sheet, area)].filter(({ cell }) => cell.mode === "array").map(spanRect),
  ];
  const cut = blocks.find((block) => overlaps(block, area) && !covers(area, block));
  if (cut)
    refuse(
      `${formatArea(area)} cuts through ${formatArea({ ...area, ...cut })}, which is merged or an array. Take in all of it.`,
    );
}

/** A data table cannot be entered again in Excel, and its inputs and headings must stay where it looks for them. */
function requireNoDataTable(sheet: Sheet, area: Area): void {
  for (const { rect, what } of fixedSpans(sheet)) {
    if (what !== "a data table") continue;
    const inputs = rangesIn(cellAt(sheet, rect.top, rect.left)?.formula ?? "").map(referencedRect);
    if ([{ ...rect, top: rect.top - 1, left: rect.left - 1 }, ...inputs].some((part) => overlaps(part, area)))
      refuse(
        `${formatArea(area)} holds an input, heading or result of the data table ${formatArea({ ...area, ...rect })}. Insert or delete lines instead, or clear the table and make it again.`,
      );
  }
}

export function moveEdits(snapshot: Snapshot, from: Area, to: Area): Edit[] {
  for (const area of [from, to]) {
    requireLoose(requireSheet(snapshot, area.sheet), area);
    requireNoDataTable(requireSheet(snapshot, area.sheet), area);
  }
  const offset = { down: to.top - from.top, across: to.left - from.left };
  const follow = follower(from, to, offset);
  // A rule has one formula for many cells, which may fare differently, so rules are followed apart.
  const rulesOf = rulesAfter(snapshot.sheets, { from, to, follow });
  const bare = snapshot.sheets.map((sheet) => ({ ...sheet, validations: [], conditionalFormats: [] }));
  const followed = mapFormulas({ ...snapshot, sheets: bare }, follow);
  const source = requireSheet(followed, from.sheet);
  const left = withSheet(followed, withoutCellObjects(withoutCells(source, from), from));
  const cells = [...positionsIn(from)].map(({ row, column }) => ({
    row: row + offset.down,
    column: column + offset.across,
    cell: cellOf(contentOf(cellAt(source, row, column)), styleAt(source, row, column)),
  }));
  const target = withoutCellObjects(withCells(requireSheet(left, to.sheet), cells), to);
  const withObjects = withCellObjects(target, source, from, offset);
  const moved = withSheet(left, withRecordObjects(withObjects, source, [from, to], [offset]));
  const sheets = moved.sheets.map((sheet) => ({ ...sheet, ...rulesOf(sheet.name) }));
  return carried(diffContents(snapshot, { ...moved, sheets }), { from, to });
}
