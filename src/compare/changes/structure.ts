import { diffArrays } from "diff";
import { headingText } from "../../analysis/structure/headings.ts";
import { columnLabel } from "../../analysis/structure/labels.ts";
import { capitalized, counted, someOf } from "../../base/wording.ts";
import { type Area, coalesceCells, columnName, formatArea, formatRect, quoteSheet } from "../../formula/address.ts";
import { type Rect, sizeOf, WHOLE_SHEET } from "../../formula/rect.ts";
import { type LineAxis, linesRect, type Stretch } from "../../formula/shift.ts";
import { cellsIn, type PlacedCell } from "../../workbook/cells.ts";
import { type Edit, setCellsOf } from "../../workbook/edit.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import type { Alignment } from "../align/alignment.ts";
import type { Sort } from "../align/line-map.ts";
import type { SheetPair } from "../align/sheet-pair.ts";
import type { StructureChange } from "../comparison.ts";
import { typedIn } from "./cells.ts";

export interface FoundStructure {
  readonly change: StructureChange;
  /** For what was inserted or deleted: where it is in the version that has it, and what empties it there. */
  readonly contents?: { readonly area: Area; readonly clear: readonly Edit[] };
}

const MOST_LABELS = 3;
const LONGEST_LABEL = 40;

const typedCells = (sheet: Sheet, rect: Rect): PlacedCell[] =>
  [...cellsIn(sheet, rect)].filter(({ cell }) => typedIn(cell));

function contentsOf(sheet: Sheet, rect: Rect, cells: readonly PlacedCell[]): FoundStructure["contents"] {
  const areas = coalesceCells(cells.map(({ row, column }) => ({ sheet: sheet.name, row, column })));
  const clear = areas.map((area) => setCellsOf(area, () => ({ value: null })));
  return clear.length > 0 ? { area: { sheet: sheet.name, ...rect }, clear } : undefined;
}

/** Each line by its first words, or failing those its first value. */
function labelsOf(cells: readonly PlacedCell[], axis: LineAxis, date1904: boolean): string {
  const firsts = new Map<number, PlacedCell>();
  for (const placed of cells) {
    const line = axis === "rows" ? placed.row : placed.column;
    const known = firsts.get(line)?.cell.value;
    const isWords = axis === "rows" && typeof placed.cell.value === "string" && typeof known !== "string";
    if (/\S/.test(String(placed.cell.value ?? "")) && (known === undefined || isWords)) firsts.set(line, placed);
  }
  const labels = [...firsts].sort(([a], [b]) => a - b).map(([, { cell }]) => headingText(cell, date1904));
  const short = labels.map((text) => (text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL)}…` : text));
  return short.length > 0 ? ` (${someOf(short, MOST_LABELS)})` : "";
}

/** As in "row 4" or "columns C:E". */
function linesText(axis: LineAxis, [first, last]: Stretch): string {
  if (first < last) return `${axis} ${formatRect(linesRect(axis, [first, last]))}`;
  return axis === "rows" ? `row ${first + 1}` : `column ${columnName(first)}`;
}

const addressOf = (sheet: Sheet, axis: LineAxis, stretch: Stretch): string =>
  formatArea({ sheet: sheet.name, ...linesRect(axis, stretch) });

function lineChanges(pair: SheetPair, axis: LineAxis, date1904: boolean): FoundStructure[] {
  const onlyIn = (side: "old" | "new") =>
    pair[axis].onlyIn(side).map((stretch): FoundStructure => {
      const [sheet, kind] = side === "old" ? [pair.old, "deleted" as const] : [pair.now, "inserted" as const];
      const rect = linesRect(axis, stretch);
      const all = typedCells(sheet, rect);
      // A cell in both a new row and a new column counts for the row, and one that was moved there is not new.
      const across = side === "old" ? "follow" : "origin";
      const cells = all.filter(
        ({ row, column }) => !pair[across](row, column) && (axis === "rows" || pair.rows[across](row) !== undefined),
      );
      const lines = `${all.length === 0 ? "blank " : ""}${linesText(axis, stretch)}`;
      const description = `${capitalized(lines)} of ${pair.now.name} ${kind}${labelsOf(all, axis, date1904)}`;
      const places = { old: null, new: null, [side]: addressOf(sheet, axis, stretch) };
      const change = { kind, what: axis, ...places, cells: cells.length, description };
      return { change, contents: contentsOf(sheet, rect, cells) };
    });
  const moves = pair[axis].moves.map(({ old, new: now, count }): FoundStructure => {
    const [from, to]: [Stretch, Stretch] = [
      [old, old + count - 1],
      [now, now + count - 1],
    ];
    const labels = labelsOf(typedCells(pair.now, linesRect(axis, to)), axis, date1904);
    const description = `${capitalized(linesText(axis, from))} of ${pair.now.name} moved to ${linesText(axis, to)}${labels}`;
    const places = { old: addressOf(pair.old, axis, from), new: addressOf(pair.now, axis, to) };
    return { change: { kind: "moved", what: axis, ...places, cells: 0, description } };
  });
  return [...pair[axis].sorts.map((sort) => sortChange(pair, sort)), ...moves, ...onlyIn("old"), ...onlyIn("new")];
}

function sortChange({ old, now }: SheetPair, sort: Sort): FoundStructure {
  const { by } = sort;
  const name = by && (columnLabel(now, sort.new[0], by.column) ?? `column ${columnName(by.column)}`);
  const how = by ? `sorted by ${name}${by.isDescending ? ", descending" : ""}` : "put in another order";
  const places = { old: addressOf(old, "rows", sort.old), new: addressOf(now, "rows", sort.new) };
  const description = `${capitalized(linesText("rows", sort.new))} of ${now.name} ${how}`;
  return { change: { kind: "sorted", what: "rows", ...places, cells: 0, description } };
}

function blockChanges({ old, now, blocks }: SheetPair, date1904: boolean): FoundStructure[] {
  return blocks.map(({ rect, down, across }) => {
    const to = {
      top: rect.top + down,
      left: rect.left + across,
      bottom: rect.bottom + down,
      right: rect.right + across,
    };
    const how = down === 0 && across === 0 ? "stayed while the lines through them moved" : `moved to ${formatRect(to)}`;
    const labels = labelsOf(typedCells(old, rect), "rows", date1904);
    const description = `${sizeOf(rect) === 1 ? "Cell" : "Cells"} ${formatRect(rect)} of ${now.name} ${how}${labels}`;
    const places = { old: formatArea({ sheet: old.name, ...rect }), new: formatArea({ sheet: now.name, ...to }) };
    return { change: { kind: "moved", what: "cells", ...places, cells: 0, description } };
  });
}

function sheetChanges(alignment: Alignment): FoundStructure[] {
  const { old, now, pairs } = alignment;
  const alone = (sheet: Sheet, kind: "inserted" | "deleted"): FoundStructure => {
    const cells = typedCells(sheet, WHOLE_SHEET);
    const places = { old: kind === "deleted" ? sheet.name : null, new: kind === "inserted" ? sheet.name : null };
    const what = `${sheet.visibility === "visible" ? "Sheet" : "Hidden sheet"} ${quoteSheet(sheet.name)}`;
    const description = `${what} ${kind === "inserted" ? "added" : kind}, with ${counted(cells.length, "cell")}`;
    const change = { kind, what: "sheet" as const, ...places, cells: cells.length, description };
    return { change, contents: contentsOf(sheet, WHOLE_SHEET, cells) };
  };
  const both = (pair: SheetPair, kind: "renamed" | "moved", description: string): FoundStructure => ({
    change: { kind, what: "sheet", old: pair.old.name, new: pair.now.name, cells: 0, description },
  });
  const oldOrder = old.sheets.flatMap(({ name }) => alignment.ofOld(name) ?? []);
  const moved = diffArrays(oldOrder, [...pairs]).flatMap(({ added, value }) => (added ? value : []));
  return [
    ...old.sheets.filter(({ name }) => !alignment.ofOld(name)).map((sheet) => alone(sheet, "deleted")),
    ...now.sheets.filter(({ name }) => !alignment.ofNew(name)).map((sheet) => alone(sheet, "inserted")),
    ...pairs
      .filter((pair) => pair.old.name !== pair.now.name)
      .map((pair) => both(pair, "renamed", `Sheet ${quoteSheet(pair.old.name)} renamed ${quoteSheet(pair.now.name)}`)),
    ...moved.map((pair) => {
      const previous = now.sheets[now.sheets.indexOf(pair.now) - 1];
      const place = previous ? `after ${quoteSheet(previous.name)}` : "to the front";
      return both(pair, "moved", `Sheet ${quoteSheet(pair.now.name)} moved ${place}`);
    }),
  ];
}

export function structureChanges(alignment: Alignment): FoundStructure[] {
  const { date1904 } = alignment.now;
  const lines = alignment.pairs.flatMap((pair) => [
    ...lineChanges(pair, "columns", date1904),
    ...lineChanges(pair, "rows", date1904),
    ...blockChanges(pair, date1904),
  ]);
  return [...sheetChanges(alignment), ...lines];
}
