import { sameName } from "../../formula/address.ts";
import { formulaShifter } from "../../formula/follow.ts";
import { sizeOf } from "../../formula/rect.ts";
import { linesRect, type Shift, shiftIndex, shiftRect } from "../../formula/shift.ts";
import { cellsIn, type PlacedCell, spanRect, withCells } from "../cells.ts";
import type { DeleteLines, InsertLines } from "../edits/insert-delete.ts";
import { mapFormulas } from "../formulas.ts";
import { linesOf, withLines } from "../lines.ts";
import { requireSheet } from "../resolve.ts";
import { type Cell, type Row, type Sheet, type Snapshot, withSheet } from "../snapshot.ts";
import { headerCells } from "../tables.ts";
import { followDeletedColumns, shiftObjects } from "./objects.ts";
import { shiftFormat, shiftValidation } from "./rules.ts";

const formatOnly = ({ style }: Cell): Cell => ({ value: null, ...(style && { style }) });

function shiftKeys<Item>(items: ReadonlyMap<number, Item>, shift: Shift): Map<number, Item> {
  const moved = new Map<number, Item>();
  for (const [index, item] of items) {
    const to = shiftIndex(index, shift);
    if (to !== undefined) moved.set(to, item);
  }
  return moved;
}

function shiftCells({ rows }: Sheet, shift: Shift): Map<number, Row> {
  if (shift.axis === "rows") return shiftKeys(rows, shift);
  const moved = [...rows].map(([row, cells]) => [row, shiftKeys(cells, shift)] as const);
  return new Map(moved.filter(([, cells]) => cells.size > 0));
}

/** A spill that the lines cut through is taken back, to spill afresh when its formula is next calculated. */
function withoutCutSpills(sheet: Sheet, shift: Shift): Sheet {
  const emptied: PlacedCell[] = [];
  for (const anchor of cellsIn(sheet)) {
    if (!anchor.cell.span) continue;
    const [rect, { span: _cut, ...cell }] = [spanRect(anchor), anchor.cell];
    const moved = shiftRect(rect, shift);
    if (!moved || sizeOf(moved) === sizeOf(rect)) continue;
    emptied.push({ ...anchor, cell });
    for (const child of cellsIn(sheet, rect)) {
      if (child.cell.spilled) emptied.push({ ...child, cell: formatOnly(child.cell) });
    }
  }
  return withCells(sheet, emptied);
}

function* inheritedCells(sheet: Sheet, { axis, first, last }: InsertLines): Generator<PlacedCell> {
  for (const placed of cellsIn(sheet, linesRect(axis, [first - 1, first - 1]))) {
    const cell = formatOnly(placed.cell);
    for (let line = first; line <= last; line++) yield { ...placed, [axis === "rows" ? "row" : "column"]: line, cell };
  }
}

function formatNewLines(sheet: Sheet, edit: InsertLines): Sheet {
  const { axis, first, last, restores } = edit;
  const inherited = { ...linesOf(sheet, axis).get(first - 1), hidden: undefined };
  const lined = withLines(sheet, edit, (index) => (restores ? { style: restores.styles[index - first] } : inherited));
  const formatted = restores ? lined : withCells(lined, inheritedCells(lined, edit));
  const headers = formatted.tables.flatMap((table) => {
    const isNew = (offset: number) => table.rect.left + offset >= first && table.rect.left + offset <= last;
    return axis === "columns" ? headerCells(formatted, table, isNew) : [];
  });
  return withCells(formatted, headers);
}

export function shiftWorkbook(before: Snapshot, edit: InsertLines | DeleteLines, shift: Shift): Snapshot {
  const { name, tables } = requireSheet(before, edit.sheet);
  const renamed = tables.reduce((snapshot, table) => followDeletedColumns(snapshot, name, table, shift), before);
  // The sheet's own rules are left out here, because their formulas move together with their ranges.
  const { conditionalFormats, validations, ...own } = requireSheet(renamed, name);
  const followed = mapFormulas(
    withSheet(renamed, { ...own, conditionalFormats: [], validations: [] }),
    formulaShifter(name, shift),
  );
  const sheet = withoutCutSpills(requireSheet(followed, name), shift);
  const moved: Sheet = {
    ...shiftObjects(sheet, shift),
    rows: shiftCells(sheet, shift),
    [shift.axis === "rows" ? "rowLines" : "columnLines"]: shiftKeys(linesOf(sheet, shift.axis), shift),
    conditionalFormats: conditionalFormats.flatMap((format) => shiftFormat(format, name, shift)),
    validations: validations.flatMap((validation) => shiftValidation(validation, name, shift)),
  };
  const unread = before.unread.flatMap((entry) => {
    const area = sameName(entry.area.sheet, name) ? shiftRect(entry.area, shift) : entry.area;
    return area ? { ...entry, area } : [];
  });
  return withSheet({ ...followed, unread }, edit.kind === "insert_lines" ? formatNewLines(moved, edit) : moved);
}
