import { type Area, type CellAddress, sameName } from "../../formula/address.ts";
import { mayName } from "../../formula/follow.ts";
import type { Position, Rect } from "../../formula/rect.ts";
import { type LineAxis, linesRect, stretchOf } from "../../formula/shift.ts";
import { cellsIn, type PlacedCell, usedRect, valueAt } from "../cells.ts";
import { type Edit, kindOf, sheetOf } from "../edit.ts";
import { reachesOf } from "../moves.ts";
import { findSheet, type Sheet, type Snapshot, type Value } from "../snapshot.ts";

/** A typed value that shows whether lines were inserted or deleted when no event said so. */
export interface Landmark extends CellAddress {
  readonly axis: LineAxis;
  readonly value: Value;
  /** How many cells of the sheet hold the value. While that stays the same, it has moved and not been edited. */
  readonly count: number;
  /** On one at the far end of the sheet, the last line in use. Sorting moves such a landmark, but not that line. */
  readonly edge?: number;
}

export const AXES = ["rows", "columns"] as const;
const MOST_TARGETS = 6;
const MOST_CANDIDATES = 12;
const LONGEST_TEXT = 200;

export const lineOf = ({ row, column }: Position, axis: LineAxis): number => (axis === "rows" ? row : column);

function isTyped({ cell: { value, formula, spilled } }: PlacedCell): boolean {
  const isShort = typeof value === "number" || (typeof value === "string" && value.length <= LONGEST_TEXT);
  return isShort && formula === undefined && !spilled;
}

function candidatesIn(sheet: Sheet, axis: LineAxis, line: number): PlacedCell[] {
  const found: PlacedCell[] = [];
  for (const placed of cellsIn(sheet, linesRect(axis, [line, line]))) {
    if (isTyped(placed) && found.push(placed) === MOST_CANDIDATES) break;
  }
  return found;
}

/** The typed cells that hold each of the values. */
function placesOf(sheet: Sheet, values: readonly Value[]): Map<Value, Position[]> {
  const places = new Map(values.map((value): [Value, Position[]] => [value, []]));
  for (const [row, cells] of sheet.rows) {
    for (const [column, { value, formula, spilled }] of cells) {
      if (formula === undefined && !spilled) places.get(value)?.push({ row, column });
    }
  }
  return places;
}

function lastTypedLine(sheet: Sheet, axis: LineAxis, used: Rect): PlacedCell[] {
  const [first, last] = stretchOf(used, axis);
  for (let line = last; line >= Math.max(first, last - MOST_CANDIDATES); line--) {
    const candidates = candidatesIn(sheet, axis, line);
    if (candidates.length > 0) return candidates;
  }
  return [];
}

/** One in line with each corner of a few targets, such as its label and heading, and one at each far end. */
function landmarksOn(sheet: Sheet, targets: readonly Area[]): Landmark[] {
  const used = usedRect(sheet);
  if (!used) return [];
  const spots = AXES.flatMap((axis) => {
    const lines = new Set(targets.slice(0, MOST_TARGETS).flatMap((target) => stretchOf(target, axis)));
    return [
      ...[...lines].map((line) => ({ axis, candidates: candidatesIn(sheet, axis, line) })),
      { axis, candidates: lastTypedLine(sheet, axis, used), edge: stretchOf(used, axis)[1] },
    ];
  });
  const places = placesOf(
    sheet,
    spots.flatMap(({ candidates }) => candidates.map(({ cell }) => cell.value)),
  );
  return spots.flatMap(({ candidates, ...spot }) =>
    candidates
      .map(({ cell: { value }, ...at }) => ({
        ...spot,
        ...at,
        sheet: sheet.name,
        value,
        count: places.get(value)?.length ?? 0,
      }))
      .sort((a, b) => a.count - b.count)
      .slice(0, 1),
  );
}

/** On every sheet that the edits aim at or refer to. */
export function landmarksFor(snapshot: Snapshot, edits: readonly Edit[]): Landmark[] {
  const concerned = new Set(edits.map((edit) => findSheet(snapshot, sheetOf(edit) ?? "")));
  const note = (formula: string) => {
    for (const sheet of snapshot.sheets)
      if (!concerned.has(sheet) && mayName(formula, sheet.name)) concerned.add(sheet);
    return formula;
  };
  for (const edit of edits) kindOf(edit).mapFormulas(edit, note);
  const reaches = reachesOf(edits);
  const reachesOn = ({ name }: Sheet) => reaches.filter(({ sheet }) => sameName(sheet, name));
  return snapshot.sheets
    .filter((sheet) => concerned.has(sheet))
    .flatMap((sheet) => landmarksOn(sheet, reachesOn(sheet)));
}

export function hasMoved(now: Snapshot, landmark: Landmark): boolean {
  const { axis, value, count, edge } = landmark;
  const sheet = findSheet(now, landmark.sheet);
  const used = sheet && valueAt(now, landmark) !== value && usedRect(sheet);
  if (!used || stretchOf(used, axis)[1] === edge) return false;
  const places = placesOf(sheet, [value]).get(value) ?? [];
  const staysInLine = count === 1 && places.some((place) => lineOf(place, axis) === lineOf(landmark, axis));
  return places.length === count && !staysInLine;
}
